//! Detail that is finer than a pixel neither vanishes nor turns into false patterns.

use crate::{common::Folder, mean};
use image::{RgbImage, RgbaImage};

/// A scene that sees `leaves.png`, with the share of it that is solid.
fn with_leaves(scene: &str) -> (Folder, f32) {
    let mut random = fastrand::Rng::with_seed(1);
    let centers: Vec<[u32; 2]> = (0..200).map(|_| [random.u32(6..250), random.u32(6..250)]).collect();
    let is_leaf = |x: u32, y: u32| centers.iter().any(|&[i, j]| x.abs_diff(i).pow(2) + y.abs_diff(j).pow(2) < 30);
    let leaves = RgbaImage::from_fn(256, 256, |x, y| [if is_leaf(x, y) { 255 } else { 0 }; 4].into());
    let folder = Folder::with_scene(&format!("{scene}\n[material.leaf]\nshader = 'cutout'\n_MainTex = 'leaves.png'"));
    leaves.save(folder.path("leaves.png")).unwrap();
    (folder, leaves.pixels().filter(|pixel| pixel[3] > 0).count() as f32 / 65536.0)
}

/// Straight down, with white light from there or from everywhere.
fn from_above(half_height: f32, [sun, ambient]: [u32; 2]) -> String {
    format!(
        "background = [0, 0, 0]\n[camera]\nposition = [0, 5, 0]\nrotation = [90, 0, 13]\northo_size = {half_height}\n\
         [sun]\nrotation = [90, 0, 0]\ncolor = [1, 1, 1]\nintensity = {sun}\n[ambient]\nsky = [{ambient}, {ambient}, {ambient}]\n"
    )
}

#[track_caller]
fn assert_share(found: f32, wanted: f32, case: &str) {
    assert!((found / wanted - 1.0).abs() < 0.15, "{case}: {found}, not {wanted}");
}

#[test]
fn a_cut_out_keeps_its_coverage_from_near_to_far_below_a_pixel() {
    let scene = from_above(4.0, [0, 1]) + "[[object]]\nmesh = 'plane'\nmaterial = 'leaf'";
    let (folder, coverage) = with_leaves(&scene);
    // The texture is about 34, 7 and 0.1 pixels wide.
    for tiling in [4.7, 23.0, 1501.0] {
        let texture = format!("{{file='leaves.png',tiling=[{tiling},{tiling}]}}");
        let picture = folder.render(&format!("--size 128x128 --set material.leaf._MainTex={texture}"));
        assert_share(mean(&picture, 0, 0, 128).x, coverage, &texture);
    }
}

#[test]
fn the_shadow_of_a_fine_cut_out_keeps_its_coverage() {
    let scene = from_above(4.0, [1, 0])
        + "[material.floor]\nshader = 'lambert'\n[[object]]\nmesh = 'plane'\nmaterial = 'floor'\n\
           [[object]]\nmesh = 'plane'\nmaterial = 'leaf'\nposition = [0, 6, 0]\nscale = 2";
    let (folder, coverage) = with_leaves(&scene);
    let picture = folder.render("--size 128x128 --set material.leaf._MainTex={file='leaves.png',tiling=[917,917]}");
    assert_share(1.0 - mean(&picture, 0, 0, 128).x, coverage, "shadow");
}

#[test]
fn scattered_cards_keep_their_coverage_as_meshes_and_as_splats() {
    let scene = from_above(20.0, [0, 1])
        + "[[prefab.card.part]]\nmesh = 'quad'\nmaterial = 'leaf'\nrotation = [90, 0, 0]\n\
           [[scatter]]\nprefab = 'card'\ncount = 3600\nspacing = 1.5\nyaw = [0, 360]";
    let (folder, coverage) = with_leaves(&scene);
    for options in ["", "--reference"] {
        let picture = folder.render(&format!("--size 160x160 {options}"));
        assert_share(mean(&picture, 0, 0, 160).x, coverage / (1.5 * 1.5), options);
    }
}

const LAKE: &str = "[material.lake]\nshader = 'water'\n[[object]]\nmesh = 'plane'\nmaterial = 'lake'\nscale = 90";

fn contrast(picture: &RgbImage) -> u8 {
    let blues = || picture.pixels().map(|pixel| pixel[2]);
    blues().max().unwrap() - blues().min().unwrap()
}

#[test]
fn waves_that_are_finer_than_a_pixel_fade_out() {
    // The waves are 3 to 4 metres long, and a pixel is 0.25 metres or 3.4.
    let [near, far] =
        [8.0, 110.0].map(|size| Folder::with_scene(&(from_above(size, [1, 0]) + LAKE)).render("--size 64x64"));
    assert!(contrast(&near) > 30, "{}", contrast(&near));
    assert!(contrast(&far) <= 1, "{}", contrast(&far));
}

#[test]
fn vertices_that_are_further_apart_than_the_waves_stay_level() {
    // Level water is seen exactly edge-on, and so covers no pixel.
    let folder = Folder::with_scene(&format!(
        "background = [0, 0, 0]\n[camera]\nposition = [0, 0, -500]\nrotation = [0, 0, 0]\northo_size = 4\nfar = 2000\n{LAKE}"
    ));
    assert_eq!(contrast(&folder.render("--size 64x64")), 0);
    assert!(contrast(&folder.render("--size 64x64 --set object.0.scale=1,20,1")) > 30);
}
