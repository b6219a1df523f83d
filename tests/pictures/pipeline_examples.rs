//! The example shaders that use passes, the stencil, the screen or the sky.

use crate::{assert_near, center, color_at, common::Folder};
use glam::{Vec3, vec3};
use image::RgbImage;

/// On black, in 40 pixels that span 4 units. `red` is an unlit material.
fn render(materials: &str, objects: &[&str]) -> RgbImage {
    let scene = format!(
        "background = [0, 0, 0]\ncamera = {{ position = [0, 0, -10], ortho_size = 2 }}\n{materials}\n\
         material.red = {{ shader = 'unlit_color', _MainColor = [1, 0, 0] }}\nobject = [{{ {} }}]",
        objects.join(" }, { ")
    );
    Folder::with_scene(&scene).render("--size 40x40 --msaa 1")
}

#[test]
fn glass_shifts_what_is_behind_it_by_snells_law() {
    let picture = render(
        "color_space = 'linear'\nmaterial.m = { shader = 'glass', _Color = [1, 1, 1], _Thickness = 2 }",
        &[
            "mesh = 'quad', material = 'm', rotation = [0, 45, 0], scale = 5",
            "mesh = 'quad', material = 'red', position = [5, 0, 5], scale = 10",
        ],
    );
    let angle = 45f32.to_radians();
    let shift = 2.0 * (angle - (angle.sin() / 1.5).asin()).sin();
    let red_columns = (0..40).filter(|&x| color_at(&picture, x, 20).x > 0.7).count();
    assert!((red_columns as f32 - (20.0 + 10.0 * shift)).abs() <= 1.0, "{red_columns}");
}

#[test]
fn a_portal_shows_its_own_objects_only_and_only_in_its_opening() {
    let picture = render(
        "material.m = { shader = 'portal', _HorizonColor = [0, 0, 1] }\n\
         material.other = { shader = 'beyond_portal', _Color = [0, 0, 0], _EmissionColor = [0, 1, 0] }",
        &[
            "mesh = 'quad', material = 'm', scale = 2",
            "mesh = 'quad', material = 'red', position = [0, 0, 1], scale = 10",
            "mesh = 'quad', material = 'other', position = [5, 0, 2], scale = 10",
        ],
    );
    assert_eq!([5, 15, 25, 35].map(|x| color_at(&picture, x, 20)), [Vec3::X, Vec3::Z, Vec3::Y, Vec3::X]);
}

#[test]
fn toon_draws_its_outline_around_a_lit_body() {
    let picture = render(
        "sun = { rotation = [0, 0, 0], color = [0.5, 0.5, 0.5] }\nambient.sky = [0.1, 0.1, 0.1]\n\
         material.m = { shader = 'toon', _Color = [0, 1, 0], _OutlineColor = [0, 0, 1], _OutlineWidth = 0.2 }",
        &["mesh = 'sphere', material = 'm', scale = 2"],
    );
    for (x, expected) in [(25, vec3(0.0, 0.6, 0.0)), (32, Vec3::Z), (36, Vec3::ZERO)] {
        assert_near(color_at(&picture, x, 20), expected, 2.0);
    }
}

#[test]
fn a_mirror_ball_shows_the_skybox_upright() {
    let picture = render(
        "sun.intensity = 0\nsky.material = 'sky'\nmaterial.m = { shader = 'mirror', _Color = [1, 1, 1] }\n\
         material.sky = { shader = 'skybox', _SkyColor = [0, 0, 1], _GroundColor = [0, 1, 0], _CloudColor = [0, 0, 0, 0] }",
        &["mesh = 'sphere', material = 'm', scale = 3"],
    );
    assert_near(color_at(&picture, 20, 9), Vec3::Z, 2.0);
    assert_near(color_at(&picture, 20, 30), Vec3::Y, 2.0);
}

#[test]
fn shore_water_goes_from_foam_through_shallow_to_deep() {
    let scene = "camera = { position = [0, 5, 0], rotation = [90, 0, 0] }\nsun.intensity = 0\nambient.sky = [1, 1, 1]\n\
                 material.bed.shader = 'lambert'\n\
                 material.m = { shader = 'shore', _ShallowColor = [0, 1, 0, 1], _Color = [0, 0, 1, 1], _Depth = 1 }\n\
                 [[object]]\nmesh = 'plane'\nmaterial = 'm'\n[[object]]\nmesh = 'plane'\nmaterial = 'bed'\n";
    for (depth, expected) in [(0.01, Vec3::ONE), (0.4, vec3(0.0, 0.6, 0.4)), (3.0, Vec3::Z)] {
        let folder = Folder::with_scene(&format!("{scene}position = [0, -{depth}, 0]"));
        assert_near(center(&folder.render("--size 9x9 --msaa 1")), expected, 2.0);
    }
}

#[test]
fn bloom_adds_only_what_is_above_its_threshold_and_spreads_it() {
    let with_bloom = |color: &str, scale: f32| {
        render(
            &format!(
                "hdr = true\neffect = [{{ material = 'bloom' }}]\nmaterial.bloom = {{ shader = 'bloom', _Intensity = 0.5 }}\n\
                 material.m = {{ shader = 'unlit_color', _MainColor = {color} }}"
            ),
            &[&format!("mesh = 'quad', material = 'm', scale = {scale}")],
        )
    };
    // An excess of 1, at half strength, in the colour's own proportions.
    assert_near(center(&with_bloom("[2, 0.4, 0]", 10.0)), vec3(2.5, 0.5, 0.0), 2.0);
    assert_eq!(color_at(&with_bloom("[1, 0, 0]", 1.0), 25, 20), Vec3::ZERO);
    assert!(color_at(&with_bloom("[4, 0, 0]", 1.0), 25, 20).x > 0.1);
}
