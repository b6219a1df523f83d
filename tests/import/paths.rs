//! Paths as they were written on another machine.

use crate::{gltf::Builder, *};
use goldvale::scene::import::read_model;
use serde_json::json;

const GREEN: [u8; 4] = [0, 255, 0, 255];

fn obj_with_map(folder: &Folder, path: &[u8]) -> ModelFile {
    folder.write("models/Walls.MTL", [b"newmtl m\nmap_Kd ", path].concat());
    let text = "mtllib D:\\work\\walls.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    read_model(&folder.write("models/model.obj", text)).unwrap()
}

fn gltf_with_map(folder: &Folder, uri: &str) -> ModelFile {
    let mut file = Builder::new();
    file.material(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    file.json["images"][0] = json!({"uri": uri});
    file.json["buffers"][0]["uri"] = "C:\\\\Export\\\\DATA.BIN".into();
    folder.write("models/data.bin", &file.binary);
    read_model(&folder.write("models/model.gltf", file.json.to_string())).unwrap()
}

#[track_caller]
fn assert_green(model: ModelFile) {
    assert!(model.notes.is_empty(), "{:?}", model.notes);
    assert_eq!(model.materials[0].color_map.as_ref().unwrap().image.pixels, [GREEN]);
}

#[test]
fn the_longest_tail_that_lies_beside_the_model_wins_in_any_letter_case() {
    let folder = Folder::new();
    folder.write("models/Maps/Old Wall.png", one_pixel_png(GREEN));
    folder.write("models/old wall.png", one_pixel_png([255, 0, 0, 255]));
    folder.write("Shared/Tür.png", one_pixel_png(GREEN));
    for path in [
        r"maps\OLD WALL.PNG",
        r".\\maps\\old wall.png",
        r"C:\\Art\\My Pack\\maps\\old wall.png",
        r"\\studio\art\maps\old wall.png",
        "/Users/ann/art/maps/old wall.png",
        "file:///C:/art/Maps/Old%20Wall.png",
        r"..\..\elsewhere\maps\old wall.png",
        r"..\shared\TÜR.png",
    ] {
        assert_green(obj_with_map(&folder, path.as_bytes()));
        assert_green(gltf_with_map(&folder, path));
    }
}

#[test]
fn names_in_a_code_page_find_their_files() {
    let folder = Folder::new();
    // GBK, GBK that happens to be valid UTF-8, Shift JIS that holds the byte of a backslash, and Windows-1252.
    for (name, written) in
        [("屋顶", &b"\xce\xdd\xb6\xa5"[..]), ("木头", b"\xc4\xbe\xcd\xb7"), ("表", b"\x95\x5c"), ("café", b"caf\xe9")]
    {
        folder.write(&format!("models/{name}.png"), one_pixel_png(GREEN));
        assert_green(obj_with_map(&folder, &[written, b".png"].concat()));
    }
}

#[test]
fn a_missing_texture_is_a_note_and_stays_watched() {
    let folder = Folder::new();
    for model in [obj_with_map(&folder, b"gone.png"), gltf_with_map(&folder, "gone.png")] {
        assert!(model.parts.len() == 1 && model.materials[0].color_map.is_none());
        assert!(model.notes[0].contains("gone.png is missing"), "{:?}", model.notes);
        assert!(model.dependencies.iter().any(|file| file.path().ends_with("models/gone.png")));
    }
}

#[test]
fn a_texture_of_an_unknown_kind_is_a_note() {
    let folder = Folder::new();
    folder.write("models/wall.ktx2", b"\xabKTX 20\xbb\r\n\x1a\n");
    for model in [obj_with_map(&folder, b"wall.ktx2"), gltf_with_map(&folder, "wall.ktx2")] {
        assert!(model.notes[0].contains("wall.ktx2 is skipped"), "{:?}", model.notes);
    }
}
