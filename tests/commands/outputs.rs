//! What `render`, `bench`, `info` and `new` write.

use crate::{CUBE, common::Folder};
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
    let mut expected = image::RgbImage::from_pixel(20, 10, image::Rgb([104; 3]));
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
