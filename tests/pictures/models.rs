//! Model files, from reading to the picture.

use crate::{
    assert_near, center, color_at,
    common::{Folder, printed, project_file},
    mean,
};
use glam::{Vec3, vec3};
use std::path::{Path, PathBuf};

/// Red on its right as seen from its front, and green on its left.
const PAIR: &str = "mtllib pair.mtl\nv -1 -1 0\nv 0 -1 0\nv 1 -1 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\n\
                    usemtl left\nf 1 2 5 4\nusemtl right\nf 2 3 6 5\n";

#[test]
fn a_lone_model_is_framed_from_its_front_and_keeps_its_colours_under_another_shader() {
    let folder = Folder::new();
    folder.write("pair.obj", PAIR);
    folder.write("pair.mtl", "newmtl left\nKd 0 1 0\nnewmtl right\nKd 1 0 0\n");
    for shader in ["", "--shader unlit_texture", "--shader unlit_color"] {
        folder.run(&format!("render pair.obj --size 64x64 -o out.png {shader}"), 0);
        let picture = folder.picture("out.png");
        for (x, color) in [(22, Vec3::Y), (42, Vec3::X)] {
            assert_near(color_at(&picture, x, 32), color, if shader.is_empty() { 70.0 } else { 0.0 });
        }
        assert!(color_at(&picture, 1, 1).z > 0.5, "the sky shows around it");
    }
}

#[test]
fn mirrored_uvs_and_mirrored_objects_light_their_bumps_correctly() {
    // The map tilts every normal towards +u. The sun is low, on the side of world +X.
    let scene = "[camera]\northo_size = 0.3\nposition = [0, 0, -5]\n[sun]\nrotation = [0, -60, 0]\ncolor = [1, 1, 1]\n\
                 [ambient]\nsky = [0, 0, 0]\n[material.m]\nshader = 'normal_half_lambert'\n\
                 _NormalTex = { gradient = [[0.8, 0.5, 1]] }\n[[object]]\nmesh = 'quad.obj'\nmaterial = 'm'";
    let folder = Folder::with_scene(scene);
    // Import negates X, so u = 1 at x = −1 in the file means that u grows along world +X.
    for (u_at_left, scale, tilt) in [(1, 1, 0.6), (0, 1, -0.6), (1, -1, -0.6), (0, -1, 0.6)] {
        let (left, right) = (u_at_left, 1 - u_at_left);
        let uvs = format!("vt {left} 0\nvt {left} 1\nvt {right} 1\nvt {right} 0");
        folder.write("quad.obj", format!("v -1 -1 0\nv -1 1 0\nv 1 1 0\nv 1 -1 0\n{uvs}\nf 1/1 2/2 3/3 4/4\n"));
        let facing = vec3(tilt, 0.0, -0.8).dot(vec3(0.866, 0.0, -0.5));
        let picture = folder.render(&format!("--size 8x8 --set object.0.scale={scale},1,1"));
        assert_near(center(&picture), Vec3::splat(0.5 + 0.5 * facing), 2.0);
    }
}

/// The public sample files are not part of the project, and are checked only where they are present.
fn samples() -> Option<PathBuf> {
    Some(project_file("../shared/samples")).filter(|folder| folder.is_dir())
}

fn models_under(folder: &Path) -> Vec<PathBuf> {
    let is_model =
        |path: &PathBuf| path.extension().is_some_and(|end| ["gltf", "glb", "obj"].iter().any(|known| end == *known));
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| if path.is_dir() { models_under(&path) } else { Vec::from_iter(Some(path).filter(is_model)) })
        .collect()
}

#[test]
fn every_sample_model_draws_or_says_why_not() {
    let folder = Folder::new();
    for model in samples().iter().flat_map(|samples| models_under(samples)) {
        let mut command = folder.command("render --size 48x48 --msaa 1 --set background=1,0,1 -o out.png");
        let text = printed(command.arg(&model).output().unwrap(), 0);
        let drawn = folder.picture("out.png").pixels().filter(|pixel| pixel.0 != [255, 0, 255]).count();
        assert_eq!(drawn < 20, text.contains("no triangles"), "{}: {text}", model.display());
    }
}

#[test]
fn the_bumps_of_normal_tangent_test_light_like_its_real_domes() {
    let Some(samples) = samples() else { return };
    let model = toml_edit::Value::from(
        samples.join("gltf/NormalTangentTest/glTF-Binary/NormalTangentTest.glb").to_str().unwrap(),
    );
    let folder = Folder::with_scene(&format!(
        "[camera]\nposition = [0, 0, 5]\nrotation = [0, 180, 0]\northo_size = 1.25\n[sun]\nshadow_strength = 0\n[[object]]\nmesh = {model}"
    ));
    for (sun, towards_sun) in [("50,180,0", (0, -1)), ("0,130,0", (1, 0))] {
        let picture = folder.render(&format!("--size 500x500 --set sun.rotation={sun}"));
        // How much brighter a dome is on the sun's side.
        let relief = |(x, y): (i32, i32)| {
            let side = |step: i32| {
                mean(&picture, (x + step * towards_sun.0 - 2) as u32, (y + step * towards_sun.1 - 2) as u32, 4)
            };
            (side(10) - side(-10)).element_sum()
        };
        for (x, y) in (0..15).map(|pair| (58 + pair % 3 * 160, 90 + pair / 3 * 80)) {
            let (real, mapped) = (relief((x, y)), relief((x + 64, y)));
            assert!(real.abs() > 0.1 && (mapped / real - 1.0).abs() < 0.3, "{real} and {mapped} under {sun}");
        }
    }
}
