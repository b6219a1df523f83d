//! Cube maps. Each picture shows, as a colour, the direction that its pixel should be seen in.

use crate::{common::Folder, scenes::load};
use glam::{Quat, Vec3, vec3};
use goldvale::scene::{image::Image, material::Value};
use image::{Rgb, RgbImage, imageops};
use std::{
    f32::consts::{FRAC_PI_2, PI},
    sync::Arc,
};

pub const SHADER: &str = r#"
Properties {
    _Cube ("Cube", Cube) = "white" {}
    [Toggle] _Rim ("Rim", Float) = 0
}
struct v2f { vec4 pos; vec3 direction; };
v2f vert(appdata v) { return v2f(UnityObjectToClipPos(v.vertex), v.vertex.xyz); }
vec4 frag(v2f i) { return texture(_Cube, i.direction); }
"#;
const SIDE: u32 = 32;

fn color_of(direction: Vec3) -> Rgb<u8> {
    Rgb((direction.normalize() * 127.5 + 127.5).round().to_array().map(|channel| channel as u8))
}

/// What a Unity camera with a field of 90° sees, once turned.
fn photograph(turn: Quat) -> RgbImage {
    let across = |pixel: u32| (pixel as f32 + 0.5) * 2.0 / SIDE as f32 - 1.0;
    RgbImage::from_fn(SIDE, SIDE, |x, y| color_of(turn * vec3(across(x), -across(y), 1.0)))
}

fn yaw(quarters: f32) -> Quat {
    Quat::from_rotation_y(quarters * FRAC_PI_2)
}

/// Downwards.
fn pitch(quarters: f32) -> Quat {
    Quat::from_rotation_x(quarters * FRAC_PI_2)
}

fn sheet(columns: u32, rows: u32, cells: impl IntoIterator<Item = (u32, u32, Quat)>) -> RgbImage {
    let mut sheet = RgbImage::new(columns * SIDE, rows * SIDE);
    for (column, row, turn) in cells {
        imageops::replace(&mut sheet, &photograph(turn), (column * SIDE).into(), (row * SIDE).into());
    }
    sheet
}

/// The nearest texel, by the Vulkan specification's table of faces and axes.
fn look_up(cube: &Image, direction: Vec3) -> [u8; 4] {
    let (Vec3 { x, y, z }, axis) = (direction, direction.abs().max_position());
    let face = 2 * axis + usize::from(direction[axis] < 0.0);
    let (sc, tc) = [(-z, -y), (z, -y), (x, z), (x, -z), (x, -y), (-x, -y)][face];
    let side = cube.width as usize;
    let texel = |c: f32| (((0.5 * c / direction[axis].abs() + 0.5) * side as f32) as usize).min(side - 1);
    cube.pixels[(face * side + texel(tc)) * side + texel(sc)]
}

fn read_cube(folder: &Folder, line: &str) -> Arc<Image> {
    folder.write("cube.glsl", SHADER);
    folder.write("scene.toml", format!("[material.m]\nshader = 'cube.glsl'\n{line}"));
    let scene = load(folder).unwrap();
    let Some(Value::Texture(texture)) = scene.materials[0].get("_Cube") else { panic!("it is not a texture") };
    assert!(texture.image.is_cube && texture.image.width == texture.image.height);
    texture.image.clone()
}

#[test]
fn every_layout_shows_each_direction_where_it_belongs() {
    let folder = Folder::new();
    let faces = [yaw(1.0), yaw(-1.0), pitch(-1.0), pitch(1.0), yaw(0.0), yaw(2.0)];
    let cross = [(0, 1, yaw(-1.0)), (1, 1, yaw(0.0)), (2, 1, yaw(1.0)), (1, 0, pitch(-1.0)), (1, 2, pitch(1.0))];
    let panorama = RgbImage::from_fn(4 * SIDE, 2 * SIDE, |x, y| {
        let [right, down] = [x, y].map(|pixel| (pixel as f32 + 0.5) / SIDE as f32 * FRAC_PI_2);
        color_of(Quat::from_rotation_y(right - PI) * Quat::from_rotation_x(down) * Vec3::Y)
    });
    let mut lines = vec!["_Cube = { faces = ['0.png', '1.png', '2.png', '3.png', '4.png', '5.png'] }".to_owned()];
    (0..6).for_each(|face| photograph(faces[face]).save(folder.path(&format!("{face}.png"))).unwrap());
    for (name, picture) in [
        ("panorama.png", panorama),
        ("wide-cross.png", sheet(4, 3, cross.into_iter().chain([(3, 1, yaw(2.0))]))),
        ("tall-cross.png", sheet(3, 4, cross.into_iter().chain([(1, 3, pitch(2.0))]))),
        ("row.png", sheet(6, 1, (0..).zip(faces).map(|(cell, turn)| (cell, 0, turn)))),
        ("column.png", sheet(1, 6, (0..).zip(faces).map(|(cell, turn)| (0, cell, turn)))),
    ] {
        picture.save(folder.path(name)).unwrap();
        lines.push(format!("_Cube = '{name}'"));
    }

    let mut rng = fastrand::Rng::with_seed(3);
    for line in lines {
        let cube = read_cube(&folder, &line);
        assert_eq!((cube.width, cube.pixels.len() as u32), (SIDE, 6 * SIDE * SIDE));
        for _ in 0..2000 {
            let direction = vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5;
            let (found, expected) = (look_up(&cube, direction), color_of(direction));
            // Half a texel's diagonal is √2/32 radians, or 5.6 of 127.5.
            assert!((0..3).all(|channel| found[channel].abs_diff(expected[channel]) <= 7), "{line} at {direction}");
        }
    }
}

#[test]
fn a_cube_that_is_not_given_is_its_blank_colour() {
    assert_eq!(read_cube(&Folder::new(), "").pixels, [[255; 4]; 6]);
}
