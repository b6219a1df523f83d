//! What the conformance scenes leave out, each against its formula.

use crate::{assert_near, center, color_at, common::Folder};
use glam::{Quat, Vec3, vec3};
use std::f32::consts::PI;

const SMALL: &str = "--size 16x16 --msaa 1";

/// An orthographic camera 10 units from a quad with the material `m`.
fn quad(top: &str, material: &str, object: &str) -> String {
    format!(
        "{top}\n[camera]\nposition = [0, 0, -10]\northo_size = 1\n[material.m]\n{material}\n\
         [[object]]\nmesh = 'quad'\nmaterial = 'm'\nscale = [8, 8, 1]\n{object}\n"
    )
}

pub fn decode(color: Vec3) -> Vec3 {
    color.map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
}

pub fn encode(color: Vec3) -> Vec3 {
    color.map(|c| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 })
}

/// Where something with these Euler angles faces.
pub fn facing(pitch: f32, yaw: f32) -> Vec3 {
    Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(pitch.to_radians()) * Vec3::Z
}

#[test]
fn the_lit_ports_follow_their_formulas_for_random_numbers_in_both_colour_spaces() {
    let mut rng = fastrand::Rng::with_seed(6);
    for (round, shader) in ["lambert", "normal_half_lambert", "normal_lambert"].repeat(2).into_iter().enumerate() {
        let mut color = |most: f32| (vec3(rng.f32(), rng.f32(), rng.f32()) * most * 255.0).round() / 255.0;
        let (sun, ambient, texel, own, tint) = (color(0.8), color(0.3), color(1.0), color(1.0), color(1.0));
        let (pitch, yaw, strength, bump) =
            (60.0 * rng.f32() - 30.0, 100.0 * rng.f32() - 50.0, 2.0 * rng.f32(), 0.5 + rng.f32());
        let (is_linear, bumpy) = (round >= 3, vec3(170.0, 100.0, 255.0) / 255.0);
        let properties = match shader {
            "lambert" => format!("_MainColor = {own}"),
            "normal_lambert" => {
                format!("_NormalTex = {{ gradient = [{bumpy}] }}\n_BumpScale = {strength}\n_Color = {own}")
            }
            _ => format!("_NormalTex = {{ gradient = [{bumpy}] }}\n_AoTu = {strength}"),
        };
        let scene = format!(
            "color_space = '{}'\n[camera]\nposition = [0, 0, -10]\northo_size = 0.2\n\
             [sun]\nrotation = [{pitch}, {yaw}, 0]\ncolor = {sun}\nintensity = 1.2\n[ambient]\nsky = {ambient}\n\
             [material.m]\nshader = '{shader}'\n_MainTex = {{ gradient = [{texel}] }}\n{properties}\n\
             [[prefab.p.part]]\nmesh = 'quad'\nmaterial = 'm'\n\
             [[scatter]]\nprefab = 'p'\ncount = 1\ntint = {tint}\nbump = {bump}",
            if is_linear { "linear" } else { "gamma" }
        );
        let [sun, ambient, texel, own, tint] =
            [1.2 * sun, ambient, texel, own, tint].map(|c| if is_linear { decode(c) } else { c });
        // On this quad the tangent is +X, the bitangent +Y and the normal −Z. Normal maps are never decoded.
        let (light, flat) = (-facing(pitch, yaw), (2.0 * bumpy - 1.0).truncate());
        let bumped = (flat * strength * bump).extend(-(1.0 - flat.length_squared()).sqrt()).normalize().dot(light);
        let expected = match shader {
            "lambert" => texel * tint * own * (ambient + sun * (-light.z).max(0.0)),
            "normal_lambert" => sun * texel * tint * own * (1.0 + bumped.max(0.0)),
            _ => sun * texel * tint * (0.5 * bumped + 0.5) + ambient,
        };
        assert_near(
            center(&Folder::with_scene(&scene).render(SMALL)),
            if is_linear { encode(expected) } else { expected },
            2.0,
        );
    }
}

#[test]
fn linear_blends_in_linear_light_and_gamma_writes_a_half_as_128() {
    let glass = "shader = 'alpha_blend'\n_Color = [1, 0, 0.5]\n_AphlaScale = 0.25";
    let (front, behind) = (vec3(1.0, 0.0, 0.5), vec3(0.0, 1.0, 0.5));
    let folder = Folder::with_scene(&quad("background = [0, 1, 0.5]", glass, ""));
    assert_near(
        center(&folder.render(&format!("{SMALL} --set color_space=linear"))),
        encode(decode(behind).lerp(decode(front), 0.25)),
        1.5,
    );
    assert_eq!(folder.render(&format!("{SMALL} --set material.m._AphlaScale=1"))[(8, 8)].0, [255, 0, 128]);
}

#[test]
fn gradient_ambient_is_the_irradiance_of_its_nine_harmonics() {
    let (sky, equator, ground) = (vec3(0.2, 0.4, 1.0), vec3(0.9, 0.5, 0.1), vec3(0.1, 0.6, 0.2));
    let top = format!("[sun]\nintensity = 0\n[ambient]\nsky = {sky}\nequator = {equator}\nground = {ground}");
    for pitch in [-80.0, 0.0, 45.0] {
        // By the addition theorem, projecting onto three bands and convolving is one integral with this kernel.
        let normal = -facing(pitch, 0.0);
        let kernel = |cosine: f32| 1.0 + 2.0 * cosine + 1.25 * (1.5 * cosine * cosine - 0.5);
        let directions = (0..20_000).map(|n| {
            let (y, turn) =
                (1.0 - (n as f32 + 0.5) / 10_000.0, (n as f64 * 0.618_033_988_75).fract() as f32 * 2.0 * PI);
            vec3(turn.cos(), 0.0, turn.sin()) * (1.0 - y * y).sqrt() + Vec3::Y * y
        });
        let light = |v: Vec3| equator.lerp(if v.y > 0.0 { sky } else { ground }, v.y.abs()) * kernel(v.dot(normal));
        let scene = quad(&top, "shader = 'ramp'\n_SomeValue = 0", &format!("rotation = [{pitch}, 0, 0]"));
        assert_near(
            center(&Folder::with_scene(&scene).render(SMALL)),
            directions.map(light).sum::<Vec3>() / 20_000.0,
            1.5,
        );
    }
}

#[test]
fn fog_follows_distance_even_on_an_unlit_shader() {
    for (fog, clear) in [("start = 4\nend = 24", 0.7), ("density = 0.08", (-0.64f32).exp())] {
        let scene =
            quad(&format!("[fog]\ncolor = [0, 0.5, 1]\n{fog}"), "shader = 'unlit_color'\n_MainColor = [1, 0, 0]", "");
        assert_near(center(&Folder::with_scene(&scene).render(SMALL)), vec3(0.0, 0.5, 1.0).lerp(Vec3::X, clear), 1.5);
    }
}

#[test]
fn msaa_and_supersampling_give_an_edge_its_coverage() {
    // A pixel is 1/8 wide, and the quad's edge is three quarters of the way across column 8.
    let folder =
        Folder::with_scene(&quad("background = [0, 0, 0]", "shader = 'unlit_color'", "position = [-3.90625, 0, 0]"));
    for (options, coverage) in [("--msaa 1", 1.0), ("", 0.75), ("--msaa 1 --supersample 4", 0.75)] {
        let picture = folder.render(&format!("--size 16x16 {options}"));
        [1.0, coverage, 0.0]
            .into_iter()
            .zip(7..)
            .for_each(|(share, x)| assert_near(color_at(&picture, x, 5), Vec3::splat(share), 1.0));
    }
}

#[test]
fn textures_are_upright_and_obey_wrap_filter_and_flip_green() {
    let folder = Folder::with_scene(&quad(
        "",
        "shader = 'unlit_texture'\n_MainTex = { file = 'a b.png', filter = 'point' }",
        "",
    ));
    let [red, green, blue, white] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];
    image::RgbImage::from_vec(2, 2, vec![255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255])
        .unwrap()
        .save(folder.path("a b.png"))
        .unwrap();
    let set = "--set material.m._MainTex";
    for (options, corners) in [
        (String::new(), [red, green, blue, white]),
        (format!("{set}.offset=0.5,0"), [green, red, white, blue]),
        (format!("{set}.offset=0.5,0 {set}.wrap=clamp"), [green, green, white, white]),
        (format!("{set}.offset=1,0 {set}.wrap=mirror"), [green, red, white, blue]),
        (format!("{set}.flip_green=true"), [red + green, Vec3::ZERO, blue + green, white - green]),
    ] {
        let picture = folder.render(&format!("{SMALL} {options}"));
        assert_eq!([(7, 7), (8, 7), (7, 8), (8, 8)].map(|(x, y)| color_at(&picture, x, y)), corners, "{options}");
    }
}

#[test]
fn any_size_of_texture_shrinks_to_its_mean_and_gradients_are_evenly_spaced() {
    let folder = Folder::with_scene(&quad(
        "",
        "shader = 'unlit_texture'\n_MainTex = { file = 't.png', tiling = [9000, 9000] }",
        "",
    ));
    for (width, height) in [(256, 1553), (1, 37), (1, 1)] {
        image::RgbImage::from_pixel(width, height, image::Rgb([51, 102, 204])).save(folder.path("t.png")).unwrap();
        assert_near(center(&folder.render(SMALL)), vec3(0.2, 0.4, 0.8), 0.5);
    }
    let scene = quad("", "shader = 'unlit_texture'\n_MainTex = { gradient = ['#ff0000', '#00ff00', '#0000ff'] }", "");
    let picture = Folder::with_scene(&scene).render("--size 64x16");
    assert_near(color_at(&picture, 15, 8), Vec3::X.lerp(Vec3::Y, 15.5 / 32.0), 1.5);
    assert_near(color_at(&picture, 55, 8), Vec3::Y.lerp(Vec3::Z, 23.5 / 32.0), 1.5);
}

#[test]
fn transparent_copies_blend_far_to_near_whatever_their_order_in_the_file() {
    let scene = "background = [0, 0, 0]\n[material.m]\nshader = 'alpha_blend'\n\
                 [[prefab.p.part]]\nmesh = 'quad'\nmaterial = 'm'\nscale = 9\n[[scatter]]\nprefab = 'p'\nfile = 'p.csv'";
    let folder = Folder::with_scene(scene);
    folder.write("p.csv", "x,z,tint\n0,1,#00ff00\n0,0,#ff0000\n0,2,#0000ff\n");
    assert_near(center(&folder.render(SMALL)), vec3(0.5, 0.25, 0.125), 1.5);
}

#[test]
fn map_coordinates_give_the_same_picture_as_the_origin() {
    let [near, far] = [(0.0, 0.0), (612_345.0, 5_432_109.0)].map(|(x, z): (f64, f64)| {
        let scene = format!(
            "[camera]\nposition = [{x}, 2, {}]\nlook_at = [{x}, 0, {z}]\n[material.m]\nshader = 'lambert'\n\
             [[object]]\nmesh = 'plane'\nmaterial = 'm'\nposition = [{x}, 0, {z}]\n\
             [[prefab.p.part]]\nmesh = 'cube'\nmaterial = 'm'\n[[scatter]]\nprefab = 'p'\nfile = 'p.csv'",
            z - 3.1
        );
        let folder = Folder::with_scene(&scene);
        folder.write("p.csv", format!("x,z,yaw\n{},{},30\n", x + 0.37, z + 0.21));
        folder.render("--size 160x120")
    });
    assert!(crate::common::share_different(&near, &far, 40) < 0.004);
}
