//! `--validate` passes what is right, and fails what is not.

use crate::{SCATTER, common::Folder};
use goldvale::scene::source::built_in_names;

const SMALL: &str = "--size 96x54 -o out.png";

#[test]
fn a_missing_barrier_fails_with_its_object_and_pass() {
    let text = Folder::with_scene("").run(&format!("render scene.toml {SMALL} --fault missing-barrier"), 3);
    assert!(text.contains("Unguarded buffer (BUFFER)") && text.contains("pass: Deliberate fault"), "{text}");
}

#[test]
fn a_leak_fails_with_its_object_even_under_renderdoc() {
    for options in ["", "--capture frame.rdc"] {
        let text = Folder::with_scene("").run(&format!("render scene.toml {SMALL} --fault leak {options}"), 3);
        assert!(text.contains("Leaked fence (FENCE)"), "{text}");
    }
}

#[test]
fn every_built_in_scene_is_clean() {
    assert!(built_in_names().count() > 0);
    for scene in built_in_names() {
        Folder::new().run(&format!("render {scene} {SMALL} --frames 3 --validate"), 0);
    }
}

#[test]
fn the_house_is_clean_under_gpu_assisted_validation() {
    Folder::new().run(&format!("render house {SMALL} --validate=gpu"), 0);
}

#[test]
fn a_scatter_is_clean_under_gpu_assisted_validation() {
    Folder::with_scene(SCATTER).run(&format!("render scene.toml {SMALL} --validate=gpu"), 0);
}

/// Reads one term of the ambient light, of which there are three. It has no loop, which lavapipe 22 would miscompile.
const READS_A_TERM: &str = r#"Properties {
    _Term ("Term", Float) = 2
}

struct v2f {
    vec4 pos;
};

v2f vert(appdata v) {
    return v2f(UnityObjectToClipPos(v.vertex));
}

vec4 frag(v2f i) {
    return unity_SH[int(_Term)];
}
"#;

#[test]
fn a_shader_that_reads_past_its_buffer_fails_gpu_assisted_validation() {
    let folder = Folder::with_scene("[material.m]\nshader = 'm.glsl'\n[[object]]\nmesh = 'cube'\nmaterial = 'm'");
    folder.write("m.glsl", READS_A_TERM);
    let command = "render scene.toml --size 32x18 -o out.png --validate=gpu";
    folder.run(command, 0);
    let text = folder.run(&format!("{command} --set material.m._Term=300"), 3);
    assert!(text.contains("validation ERROR: VUID-vkCmdDraw"), "{text}");
}
