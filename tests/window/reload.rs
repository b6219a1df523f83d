//! Files that change while the window shows them.

use crate::{SCENE, SHADER, open_plain, paint, project, rendered};
use image::RgbImage;
use std::fs;

#[test]
fn every_kind_of_file_reloads_whether_written_or_renamed_into_place() {
    let folder = project();
    let (window, mut before) = open_plain(&folder);
    let mut follows = |file: &str| {
        let after = rendered(&folder, "");
        assert!(after != before, "the change to {file} does not show");
        window.wait_to_draw(&folder, &after);
        before = after;
    };
    paint(&folder, 50);
    follows("paint.png");
    let changes = [
        ("scene.toml", "[3, 2, 3]", "[2, 2, 3]"),
        ("flag.obj", "v 1 0 0", "v 2 0 0"),
        ("flags.csv", "0,1.2", "-1,1.2"),
        ("mine.glsl", "i.uv)", "i.uv.yx)"),
        ("tint.glsl", "0.8", "0.3"),
    ];
    for (file, old, new) in changes {
        let text = fs::read_to_string(folder.path(file)).unwrap();
        folder.write("draft", text.replace(old, new));
        fs::rename(folder.path("draft"), folder.path(file)).unwrap();
        follows(file);
        folder.write(file, text);
        follows(file);
    }
    window.quit();
}

#[test]
fn a_folder_that_is_removed_and_made_again_is_still_watched() {
    let folder = project();
    folder.write("scene.toml", SCENE.replace("flag.obj", "export/flag.obj"));
    let export = |width: u32| {
        fs::create_dir_all(folder.path("export")).unwrap();
        folder.write("export/flag.obj", format!("v 0 0 0\nv {width} 0 0\nv 0 1 0\nf 1 2 3\n"));
    };
    export(1);
    let (window, _) = open_plain(&folder);
    fs::remove_dir_all(folder.path("export")).unwrap();
    for width in [2, 3] {
        export(width);
        window.wait_to_draw(&folder, &rendered(&folder, ""));
    }
    window.quit();
}

fn shows_an_error(picture: &RgbImage) -> bool {
    picture.pixels().any(|pixel| pixel[0] > 220 && (90..=110).contains(&pixel[1]) && (80..=100).contains(&pixel[2]))
}

#[test]
fn a_broken_file_is_named_with_its_line_and_the_picture_and_camera_stay() {
    let folder = project();
    let (window, _) = open_plain(&folder);
    window.input("key 1 key space");
    let moved = rendered(&folder, "--view side --time 1");
    window.wait_to_show(&moved);
    assert!(!shows_an_error(&moved));

    let slips = [
        ("mine.glsl:17", SHADER.replace("* TINT", "* TNIT")),
        ("tint.glsl:2", "\nconst vec3 TINT = oops;\n".into()),
        ("scene.toml:14", SCENE.replace("intensity", "intesnity")),
    ];
    for (place, broken) in slips {
        let (file, _) = place.split_once(':').unwrap();
        let good = fs::read(folder.path(file)).unwrap();
        window.goldvale.prints_after(place, || folder.write(file, broken));
        window.wait_to_see("the error", shows_an_error);
        assert!(window.screenshot(&folder) == moved);
        folder.write(file, good);
        window.wait_to_see("the error go", |picture| !shows_an_error(picture));
    }
    folder.write("mine.glsl", SHADER.replace("* TINT", "* TINT.bgr"));
    window.wait_to_draw(&folder, &rendered(&folder, "--view side --time 1"));
    window.quit();
}
