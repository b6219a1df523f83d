//! What `render`, `bench`, `info` and `new` write.

use crate::{CUBE, common::Folder};
use image::{Rgb, RgbImage};
use serde_json::Value;

#[test]
fn bench_prints_a_line_for_each_view_and_saves_the_frame_that_render_would() {
    let views = "[view.a]\nend = { position = [2, 1, -9] }\n[view.'../b \"c\"']\n";
    let scatter = "[[prefab.p.part]]\nmesh = 'quad'\nmaterial = 'wood'\n[[scatter]]\nprefab = 'p'\ncount = 7\n";
    let folder = Folder::with_scene(&format!("{CUBE}{views}{scatter}"));
    let printed = folder.run("bench scene.toml --size 64x48 --frames 3 --warmup 1 --json -o last.png", 0);
    let lines: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.iter().map(|line| &line["view"]).collect::<Vec<_>>(), ["a", "../b \"c\""]);
    assert_eq!((&lines[0]["size"], &lines[0]["instances"]), (&"64x48".into(), &7.into()));
    for figure in ["median_ms", "p99_ms", "cpu_ms", "first_frame_s", "peak_rss_mb", "gpu_memory_mb"] {
        assert!(lines[0][figure].as_f64().unwrap() > 0.0, "{figure}");
    }
    assert!(lines[0]["device"].is_string() && lines[0]["passes"]["Shadow caster"].is_number());
    assert!(folder.picture("last-a.png") == folder.render("--size 64x48 --msaa 1 --view a --time 1"));
    assert!(folder.path("last-.._b _c_.png").exists());
}

#[test]
fn expect_passes_within_its_tolerance_and_otherwise_shows_the_difference() {
    let folder = Folder::with_scene("background = [0.4, 0.4, 0.4]");
    let mut expected = RgbImage::from_pixel(20, 10, Rgb([104; 3]));
    expected.save(folder.path("expected.png")).unwrap();
    folder.run("render scene.toml --expect expected.png", 0);
    folder.run("render scene.toml --expect expected.png --tolerance 1", 4);
    folder.run("render scene.toml --expect expected.png --size 20x11", 4);
    folder.run("render scene.toml --expect expected.png -o ./expected.png", 1);

    (3..7).for_each(|x| expected[(x, 2)].0 = [0; 3]);
    expected.save(folder.path("expected.png")).unwrap();
    folder.run("render scene.toml --expect expected.png --allow 2", 0);
    assert!(folder.run("render scene.toml --expect expected.png -o out.png", 4).contains("2.00%"));
    let difference = folder.picture("out-diff.png");
    let red: Vec<_> =
        difference.enumerate_pixels().filter(|(.., pixel)| pixel[0] > pixel[1]).map(|(x, y, _)| (x, y)).collect();
    assert_eq!(red, [(3, 2), (4, 2), (5, 2), (6, 2)]);
}

/// A white square on black. Its left edge is at x = 70, and its top at y = 20.
const SQUARE: &str = "background = [0, 0, 0]
[camera]
position = [0, 0, -5]
ortho_size = 5
[material.white]
shader = 'unlit_color'
[[object]]
mesh = 'quad'
material = 'white'
scale = 6
";

#[test]
fn expect_fails_a_small_patch_but_passes_scattered_pixels_and_a_moved_edge() {
    let folder = Folder::with_scene(SQUARE);
    let is_inside = |x, y| (70..130).contains(&x) && (20..80).contains(&y);
    let expect = |changed: &[(u32, u32)], color: [u8; 3], options: &str, status| {
        let mut expected = RgbImage::from_fn(200, 100, |x, y| Rgb(if is_inside(x, y) { [255; 3] } else { [0; 3] }));
        changed.iter().for_each(|&pixel| expected[pixel].0 = color);
        expected.save(folder.path("expected.png")).unwrap();
        folder.run(&format!("render scene.toml --expect expected.png {options}"), status)
    };
    let column = |x| Vec::from_iter((30..70).map(|y| (x, y)));
    let scattered = Vec::from_iter((0..40).map(|n| (5 * n, 7 * n % 100)));
    expect(&scattered, [255, 0, 0], "", 0);
    expect(&column(69), [255; 3], "", 0);
    expect(&column(70), [128; 3], "", 0);

    let patch = [(198, 98), (199, 98), (198, 99), (199, 99)];
    assert!(expect(&patch, [0, 0, 9], "", 4).contains("patch of pixels at 198, 98"));
    expect(&patch, [0, 0, 9], "--tolerance 9", 0);
    expect(&patch, [0, 0, 9], "--allow 0.5", 0);
    // An edge that moved by two pixels, and a wire.
    expect(&[column(68), column(69)].concat(), [255; 3], "", 4);
    expect(&[(10, 10), (11, 11), (12, 12), (13, 13)], [255; 3], "", 4);
}

#[test]
fn expect_notices_a_small_object_that_vanishes_or_changes_colour() {
    let speck = "[material.speck]\nshader = 'unlit_color'\n[[object]]\nmesh = 'quad'\nmaterial = 'speck'\n";
    let folder = Folder::with_scene(&format!("{SQUARE}{speck}position = [7, 0, 0]\nscale = 0.3"));
    folder.render("--size 200x100");
    folder.run("render scene.toml --expect out.png", 0);
    folder.run("render scene.toml --expect out.png --set material.speck._MainColor=1,0.9,1", 4);
    folder.write("scene.toml", SQUARE);
    folder.run("render scene.toml --expect out.png", 4);
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_a_failure_but_a_reader_may_stop_early() {
    use crate::common::printed;
    let folder = Folder::with_scene("");
    let full = || std::fs::File::create("/dev/full").unwrap();
    for arguments in ["info", "bench scene.toml --size 8x8 --frames 1 --warmup 0 --json", "new glow", "--help"] {
        let text = printed(folder.command(arguments).stdout(full()).output().unwrap(), 1);
        assert!(text.contains("cannot write the output"), "{arguments}: {text}");
    }
    printed(folder.command("render absent.toml -o out.png").stderr(full()).output().unwrap(), 1);
    let (_, unread) = std::io::pipe().unwrap();
    printed(folder.command("info").stdout(unread).output().unwrap(), 0);
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_and_kept_even_if_it_leads_to_nothing_yet() {
    let folder = Folder::with_scene("");
    let link = |name, target| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    std::fs::create_dir(folder.path("store")).unwrap();
    link("out.png", "store/latest.png");
    link("store/latest.png", "first.png");
    for side in [4, 8] {
        folder.render(&format!("--size {side}x{side}"));
        assert_eq!(folder.picture("store/first.png").width(), side);
    }
    link("lost.png", "absent/lost.png");
    assert!(folder.run("render scene.toml --size 4x4 -o lost.png", 1).contains("there is no folder"));
    link("circle.png", "circle.png");
    assert!(folder.run("render scene.toml --size 4x4 -o circle.png", 1).contains("cannot write circle.png"));
    for name in ["out.png", "store/latest.png", "lost.png", "circle.png"] {
        assert!(folder.path(name).is_symlink(), "{name}");
    }
}

#[test]
fn info_lists_devices_layers_scenes_and_properties() {
    let printed = Folder::new().run("info", 0);
    for wanted in
        ["llvmpipe", "VK_LAYER_KHRONOS_validation", "RenderDoc:", "brick-room", "inflate_painted", "2.5 in 0..10"]
    {
        assert!(printed.contains(wanted), "{wanted}");
    }
}

#[test]
fn new_makes_a_scene_that_draws_and_overwrites_nothing() {
    let folder = Folder::new();
    for shader in ["normal_half_lambert", "ramp", "inflate"] {
        folder.run(&format!("new {shader}-copy --from {shader}"), 0);
        folder.run(&format!("render {shader}-copy/scene.toml --size 64x36 -o own.png"), 0);
        folder.run(&format!("render {shader}-copy --size 64x36 -o port.png --set material.mine.shader={shader}"), 0);
        assert!(folder.picture("own.png") == folder.picture("port.png"), "{shader}");
    }
    folder.write("ramp-copy/shader.glsl", "mine");
    assert!(folder.run("new ramp-copy", 1).contains("already exists"));
    assert_eq!(std::fs::read(folder.path("ramp-copy/shader.glsl")).unwrap(), b"mine");
}
