//! Scene files, read through the library.

use crate::{
    CUBE,
    common::{Folder, project_file},
};
use glam::{Vec3, vec3};
use goldvale::{
    file::FilePath,
    scene::{Effect, LightKind, Loader, MaterialId, Scene},
    shader::state::Cull,
};
use std::sync::Arc;

pub fn load(folder: &Folder) -> miette::Result<Scene> {
    Loader::default().load(&FilePath::Disk(folder.path("scene.toml")), &[], None)
}

const PREFAB: &str = "[[prefab.p.part]]\nmesh = 'cube'\nmaterial = 'wood'\n[[scatter]]\nprefab = 'p'\n";

#[test]
fn a_grid_follows_its_formula_and_a_mask_keeps_only_its_white_cells() {
    let folder =
        Folder::with_scene(&format!("{CUBE}{PREFAB}count = 7\nspacing = 2\nyaw_step = 100\nposition = [10, 1, 0]"));
    for (i, copy) in load(&folder).unwrap().scatters[0].copies.instances.iter().enumerate() {
        assert_eq!(copy.position, vec3(10.0 + 2.0 * ((i % 3) as f32 - 1.0), 1.0, 2.0 * ((i / 3) as f32 - 1.0)));
        assert!((copy.yaw.to_degrees() - (100 * i % 360) as f32).abs() < 1e-3);
    }
    // Only the image's top right is white, which is +X and +Z.
    image::GrayImage::from_vec(2, 2, vec![0, 255, 0, 0]).unwrap().save(folder.path("mask.png")).unwrap();
    folder.write("scene.toml", format!("{CUBE}{PREFAB}count = 1000\nmask = 'mask.png'\nscale = [1, 2]"));
    let copies = load(&folder).unwrap().scatters.remove(0).copies;
    assert_eq!(copies.instances.len(), 1000);
    assert!(copies.whole.positions.low.min_element() >= 0.0 && copies.whole.positions.high.max_element() < 96.0);
    assert!(copies.whole.scales[0] < 1.01 && copies.whole.scales[1] > 1.99);
}

#[test]
fn a_scene_as_people_save_it_reads_like_a_clean_one() {
    let clean = format!("color_space = \"linear\"\n{CUBE}position = [1, 2, 3]\n[sun]\ncolor = \"#ff8000\"\n");
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts =
        [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace('\n', " \n\n\t"), clean.to_uppercase()];
    let folder = Folder::with_scene(&clean);
    let expected = load(&folder).unwrap();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        folder.write("scene.toml", bytes);
        let scene = load(&folder).unwrap();
        assert_eq!(
            (scene.environment, scene.renderers[0].transform),
            (expected.environment.clone(), expected.renderers[0].transform)
        );
    }
}

#[test]
fn changing_a_material_keeps_the_copies_and_changing_their_file_does_not() {
    let folder = Folder::with_scene(&format!("{CUBE}{PREFAB}file = 'p.csv'"));
    folder.write("p.csv", "x,z\n1,2\n");
    let (mut loader, file) = (Loader::default(), FilePath::Disk(folder.path("scene.toml")));
    let mut copies = |edit: &str| loader.load(&file, &[edit.parse().unwrap()], None).unwrap().scatters.remove(0).copies;
    let first = copies("material.wood._MainColor=1,0,0");
    assert!(Arc::ptr_eq(&first, &copies("material.wood._MainColor=0,1,0")));
    folder.write("p.csv", "x,z\n10,20\n");
    assert_eq!(copies("sun.intensity=1").instances[0].position, vec3(10.0, 0.0, 20.0));
}

#[test]
fn a_path_passes_through_its_waypoints_without_overshooting() {
    let folder = Folder::with_scene(
        "[camera]\nposition = [0, 1, 0]\nvia = [{ position = [5, 1, 0] }]\nend = { position = [6, 900, 0], fov = 20 }",
    );
    let view = load(&folder).unwrap().views.remove(0);
    assert!(view.camera_at(0.5).position.abs_diff_eq(vec3(5.0, 1.0, 0.0), 1e-5));
    let places: Vec<Vec3> = (0..=50).map(|step| view.camera_at(step as f32 / 50.0).position).collect();
    assert!(places.windows(2).all(|pair| pair[0].cmple(pair[1]).all()));
}

#[test]
fn lights_effects_and_the_sky_material_are_read_as_written() {
    let folder = Folder::with_scene(&format!(
        "hdr = true\nsky.material = 'Wood'\ncamera.position = [8192000, 0, 0]\neffect = [{{ material = 'wood', pass = 0 }}]\n\
         {CUBE}[[light]]\ntype = 'Spot'\nangle = 40\nposition = [8192000.125, 2, 3]\nrotation = [90, 0, 0]\n\
         color = [1, 0.5, 0]\nintensity = 3\nshadows = true\n[[light]]\ntype = 'directional'"
    ));
    let scene = load(&folder).unwrap();
    let (spot, wood) = (scene.lights[0], MaterialId(0));
    assert_eq!((spot.kind, spot.position), (LightKind::Spot { angle: 40.0 }, vec3(0.125, 2.0, 3.0)));
    assert_eq!((spot.color, spot.intensity, spot.shadows), (vec3(1.0, 0.5, 0.0), 3.0, true));
    assert!(spot.forward().abs_diff_eq(Vec3::NEG_Y, 1e-6));
    assert_eq!((scene.lights[1].kind, scene.lights[1].shadows), (LightKind::Directional, false));
    assert_eq!((scene.environment.hdr, scene.environment.sky.material), (true, Some(wood)));
    assert_eq!(scene.effects, [Effect { material: wood, pass: Some(0) }]);
}

#[test]
fn keywords_and_a_queue_reach_the_variant() {
    let folder = Folder::with_scene(
        "material.a = { shader = 'cube.glsl', keywords = ['_rim_on'], queue = 2010 }\n\
         material.b = { shader = 'cube.glsl', _Rim = 1 }\nmaterial.c.shader = 'cube.glsl'",
    );
    folder.write("cube.glsl", crate::cubes::SHADER);
    let scene = load(&folder).unwrap();
    let variants = scene.materials.iter().map(|material| (material.variant.keywords.join(" "), material.variant.queue));
    assert_eq!(Vec::from_iter(variants), [("_RIM_ON".into(), 2010), ("_RIM_ON".into(), 2000), (String::new(), 2000)]);
}

#[test]
fn another_shader_keeps_the_cull_that_was_written_for_a_material() {
    let folder = Folder::with_scene(
        "material.a = { shader = 'lambert', cull = 'off' }\nmaterial.b.shader = 'outline'\n\
         material.'m.obj#stone'.cull = 'front'\n\
         object = [{ mesh = 'cube', material = 'a' }, { mesh = 'cube', material = 'b' }, { mesh = 'm.obj' }]",
    );
    folder.write("m.obj", "mtllib m.mtl\nusemtl stone\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("m.mtl", "newmtl stone\n");
    let scene = Loader::default().load(&FilePath::Disk(folder.path("scene.toml")), &[], Some("rim_light")).unwrap();
    let culls = scene.renderers.iter().map(|renderer| scene[renderer.materials[0]].variant.passes[0].state.cull);
    assert_eq!(Vec::from_iter(culls), [Cull::Off, Cull::Back, Cull::Front]);
}

/// It uses every key of format 1, and must never be edited: users' stored files look like it.
#[test]
fn a_stored_scene_of_format_1_opens_whole() {
    let scene =
        Loader::default().load(&FilePath::Disk(project_file("tests/commands/format-1.toml")), &[], None).unwrap();
    let counts = (scene.views.len(), scene.materials.len(), scene.renderers.len(), scene.scattered_copies());
    assert_eq!((counts, scene.lights.len(), scene.notes.len()), ((2, 3, 3, 52), 1, 0));
}

#[test]
fn no_damage_to_a_scene_makes_the_reader_panic() {
    let text = std::fs::read_to_string(project_file("tests/commands/format-1.toml")).unwrap();
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(7));
    let values = ["0", "-1", "[]", "{}", "''", "1e9", "[0, 0, 0]", "true", "[[]]", "'é'", "inf"];
    let lines: Vec<&str> = text.lines().filter(|line| !line.contains(".png") && !line.contains(".csv")).collect();
    for _ in 0..400 {
        let mut damaged: Vec<String> = lines.iter().map(|&line| line.into()).collect();
        let line = &mut damaged[rng.usize(..lines.len())];
        *line = line
            .split_once('=')
            .map_or(String::new(), |(key, _)| format!("{key}= {}", values[rng.usize(..values.len())]));
        folder.write("scene.toml", damaged.join("\n") + "\ncount = 1");
        if let Err(error) = load(&folder) {
            assert!(error.to_string().contains("scene.toml:"), "{error}");
        }
    }
}
