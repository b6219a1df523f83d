//! Public files that belong to others, and so are kept outside the repository.

use crate::{tangents::assert_matches_mikktspace, *};
use goldvale::scene::import::{read_image, read_model};
use std::path::Path;

#[test]
fn every_sample_loads() {
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples")];
    while let Some(path) = pending.pop() {
        pending.extend(fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
        let file = FilePath::Disk(path);
        match file.extension().as_str() {
            "png" | "jpg" | "tga" => _ = read_image(&file).unwrap(),
            "gltf" | "glb" | "obj" => {
                let model = read_model(&file).unwrap();
                assert_well_formed(&model);
                assert!(!model.parts.is_empty() || model.notes[0].contains("lines"), "{file}");
                let bumpy = model.parts.iter().filter(|part| model.materials[part.material].normal_map.is_some());
                bumpy
                    .filter(|part| part.mesh.tangents.is_empty())
                    .for_each(|part| assert_matches_mikktspace(&part.mesh));
            }
            _ => {}
        }
    }
}
