//! Scene files, read through the library.

use crate::{
    CUBE,
    common::{Folder, project_file},
};
use glam::{Vec3, vec3};
use goldvale::{
    file::FilePath,
    scene::{Loader, Scene},
};
use std::sync::Arc;

fn load(folder: &Folder) -> miette::Result<Scene> {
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
