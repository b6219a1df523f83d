//! Saving an edit changes its value in the file, and no other byte.

use crate::common::Folder;
use goldvale::{
    file::FilePath,
    scene::{Loader, edit::Edit},
};

type Encoder<'a> = &'a dyn Fn(&str) -> Vec<u8>;

fn saved(before: &[u8], edits: &[&str]) -> miette::Result<Vec<u8>> {
    let folder = Folder::new();
    folder.write("scene.toml", before);
    let edits: Vec<Edit> = edits.iter().map(|edit| edit.parse().unwrap()).collect();
    Loader::default().edited_file(&FilePath::Disk(folder.path("scene.toml")), &edits, None)
}

#[test]
fn every_encoding_keeps_its_bytes() {
    let before = "# NOTE\r\n[sun] # NOTE\nintensity = 1   # NOTE\r\n\n[[object]]\nname = 'NOTE'\nscale = 2 # NOTE";
    let after = before.replace("= 1   # NOTE", "= 0.25   # NOTE\r\nbias = 2").replace("scale = 2", "scale = 3")
        + "\r\nposition = [1,2,3]\r\n\r\n[sky]\r\nclouds = 1\r\n";
    let edits = ["sun.intensity=0.25", "sun.bias=2", "object.0.scale=3", "object.0.position=1,2,3", "sky.clouds=1"];
    let utf16 = |text: &str| format!("\u{feff}{}", text.replace("NOTE", "阳光 🌞")).encode_utf16().collect::<Vec<_>>();
    let encodings: [Encoder; 6] = [
        // The second byte of 昞 is a backslash.
        &|text| encoding_rs::GBK.encode(&text.replace("NOTE", "昞阳光很好")).0.into(),
        &|text| encoding_rs::WINDOWS_1252.encode(&text.replace("NOTE", "café “é” à")).0.into(),
        &|text| text.replace("NOTE", "阳光 \u{fffd}").into(),
        &|text| format!("\u{feff}{}", text.replace("NOTE", "阳光")).into(),
        &|text| utf16(text).into_iter().flat_map(u16::to_le_bytes).collect(),
        &|text| utf16(text).into_iter().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        assert_eq!(saved(&encode(before), &edits).unwrap(), encode(&after));
        assert_eq!(saved(&encode(before), &[]).unwrap(), encode(before));
    }
}

#[test]
fn a_new_key_goes_into_its_table_however_that_is_written() {
    for (before, edit, after) in [
        ("", "hdr=true", "hdr = true\n"),
        ("[sun]\n", "hdr=true", "hdr = true\n[sun]\n"),
        ("[sun] # a\n[sky]\n", "sun.bias=1", "[sun] # a\nbias = 1\n[sky]\n"),
        ("sun = {}", "sun.bias=1", "sun = { bias = 1 }"),
        ("sun = { intensity = 2 }", "sun.bias=1", "sun = { intensity = 2, bias = 1 }"),
        ("view = { a.fov = 9 }", "view.a.far=8", "view = { a.fov = 9, a.far = 8 }"),
        ("view = { a.fov = 9 }", "view.b.far=8", "view = { a.fov = 9, b.far = 8 }"),
        ("light = [{ range = 1 }, {}]", "light.0.range=2", "light = [{ range = 2 }, {}]"),
        ("sun.color = [1,\n 1, # g\n 1]", "sun.color.1=0", "sun.color = [1,\n 0, # g\n 1]"),
        (
            "sun.bias = 1\nhdr = true\nsun.intensity = 2\n",
            "SUN.Bias=3",
            "sun.bias = 3\nhdr = true\nsun.intensity = 2\n",
        ),
        ("sun.bias = 1\n[sky]\n", "sun.intensity=2", "sun.bias = 1\nsun.intensity = 2\n[sky]\n"),
        ("[view.a]\n", "view.'b c'.fov=9", "[view.a]\n\n[view.\"b c\"]\nfov = 9\n"),
        ("[camera.end]\n", "camera.fov=9", "[camera.end]\n\n[camera]\nfov = 9\n"),
        ("[camera]\n[sky]\n", "camera.end.fov=9", "[camera]\nend.fov = 9\n[sky]\n"),
        ("[[light]]\n[[light]]\n", "light.0.range=2", "[[light]]\nrange = 2\n[[light]]\n"),
    ] {
        assert_eq!(String::from_utf8(saved(before.as_bytes(), &[edit]).unwrap()).unwrap(), after);
    }
}

#[test]
fn any_bytes_in_comments_survive() {
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..300 {
        let mut noise = || std::iter::repeat_with(|| rng.u8(0x80..)).take(9).collect::<Vec<_>>();
        let comments = [noise(), noise(), noise()];
        let file = |bias: &[u8], clouds: &[u8]| {
            let [first, second, third] = comments.each_ref().map(Vec::as_slice);
            [b"#", first, b"\nsun.bias = ", bias, b"#", second, b"\nsky.clouds = ", clouds, b"#", third].concat()
        };
        assert_eq!(saved(&file(b"1", b"0.5"), &["sun.bias=22", "sky.clouds=0"]).unwrap(), file(b"22", b"0"));
    }
}

#[test]
fn what_cannot_be_saved_whole_is_refused_with_its_cause() {
    for (before, edit, cause) in [
        (&b"# caf\xe9\n"[..], "view.'街'.fov=9", "not UTF-8"),
        (b"[sun]\nbias = 1 # mine\n", "sun={bias=2}", "whole of the table"),
        (b"camera.look_at = [0, 0, 0]", "camera.rotation=0,0,0", "not both"),
    ] {
        let error = saved(before, &[edit]).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
