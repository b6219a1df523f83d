//! Cube maps, from six pictures or from one that holds every direction.
//!
//! Vulkan lays out a cube's faces as Direct3D does, for left-handed axes. Unity's axes are left-handed too, so a
//! world direction needs no flip, and each face is simply the view from inside, with its top row first.

use super::image::Image;
use glam::{Vec2, Vec3, Vec4};
use miette::{Result, bail, ensure};
use rayon::prelude::*;
use std::{f32::consts::PI, sync::Arc};

pub const FACE_NAMES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

/// A picture that is a grid of square cells.
struct Layout {
    columns: u32,
    rows: u32,
    /// Each face's column, and its row from the top.
    cells: [[u32; 2]; 6],
    /// Unfolded downwards, over the bottom face, −Z ends up upside down.
    turns_last_face: bool,
}

const LAYOUTS: [Layout; 4] = [
    Layout { columns: 4, rows: 3, cells: [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]], turns_last_face: false },
    Layout { columns: 3, rows: 4, cells: [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]], turns_last_face: true },
    Layout { columns: 6, rows: 1, cells: [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]], turns_last_face: false },
    Layout { columns: 1, rows: 6, cells: [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5]], turns_last_face: false },
];

/// From six faces in the order of [`FACE_NAMES`], or from one panorama, cross or strip.
pub fn make_cube(pictures: &[Arc<Image>]) -> Result<Image> {
    match pictures {
        [picture] => from_one_picture(picture),
        [_, _, _, _, _, _] => from_faces(pictures),
        _ => bail!(
            help = format!("list them as {}", FACE_NAMES.join(", ")),
            "a cube map has six faces, not {}",
            pictures.len()
        ),
    }
}

fn from_faces(faces: &[Arc<Image>]) -> Result<Image> {
    let side = faces[0].width;
    for (face, direction) in faces.iter().zip(FACE_NAMES) {
        let Image { name, width, height, .. } = &**face;
        ensure!(
            [*width, *height] == [side; 2],
            help = format!("scale all six to {side}×{side}"),
            "a cube map's faces are equal squares, but its {direction} face, {name}, is {width}×{height}"
        );
    }
    Ok(fill(&faces[0].name, side, |face, x, y| from_top(&faces[face], x, y)))
}

fn from_one_picture(picture: &Image) -> Result<Image> {
    let Image { name, width, height, .. } = picture;
    if *width == 2 * height {
        return Ok(from_panorama(picture));
    }
    let Some(layout) = LAYOUTS.iter().find(|layout| width * layout.rows == height * layout.columns) else {
        bail!(
            help = "give a 2:1 panorama, a 4:3 or 3:4 cross, a 6:1 or 1:6 strip, or six pictures as { faces = [...] }",
            "{name} is {width}×{height}, which is not the shape of a cube map"
        );
    };
    let side = width / layout.columns;
    Ok(fill(name, side, |face, x, y| {
        let [column, row] = layout.cells[face];
        let [x, y] = if layout.turns_last_face && face == 5 { [side - 1 - x, side - 1 - y] } else { [x, y] };
        from_top(picture, column * side + x, row * side + y)
    }))
}

/// The middle of the panorama is +Z, with +X to its right.
fn from_panorama(panorama: &Image) -> Image {
    // Four faces go round the horizon.
    let side = panorama.width.div_ceil(4);
    fill(&panorama.name, side, |face, x, y| {
        let on_face = (Vec2::new(x as f32, y as f32) + 0.5) * 2.0 / side as f32 - 1.0;
        let direction = direction_of(face, on_face).normalize();
        let longitude = direction.x.atan2(direction.z);
        let from_zenith = direction.y.clamp(-1.0, 1.0).acos();
        sample_panorama(panorama, Vec2::new(0.5 + longitude / (2.0 * PI), from_zenith / PI))
    })
}

/// The Vulkan specification's "Cube Map Face Selection" table, read backwards. `t` grows down a face.
fn direction_of(face: usize, Vec2 { x: s, y: t }: Vec2) -> Vec3 {
    Vec3::from([[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]][face])
}

/// Bilinear, and joined at the sides. `place` runs from 0 to 1, from the top left.
fn sample_panorama(panorama: &Image, place: Vec2) -> [u8; 4] {
    let size = Vec2::new(panorama.width as f32, panorama.height as f32);
    let texel = place * size - 0.5;
    let (corner, weight) = (texel.floor(), texel - texel.floor());
    let at = |right: f32, down: f32| {
        let x = (corner.x + right).rem_euclid(size.x);
        let y = (corner.y + down).clamp(0.0, size.y - 1.0);
        Vec4::from(from_top(panorama, x as u32, y as u32).map(f32::from))
    };
    let row = |down| at(0.0, down).lerp(at(1.0, down), weight.x);
    row(0.0).lerp(row(1.0), weight.y).round().to_array().map(|channel| channel as u8)
}

fn from_top(picture: &Image, x: u32, y: u32) -> [u8; 4] {
    picture.pixels[(picture.height - 1 - y) as usize * picture.width as usize + x as usize]
}

/// `pixel` is given a face, a column, and a row from the top.
fn fill(name: &str, side: u32, pixel: impl Fn(usize, u32, u32) -> [u8; 4] + Sync) -> Image {
    let row_length = side as usize;
    let mut pixels = vec![[0; 4]; 6 * row_length * row_length];
    pixels.par_chunks_mut(row_length).enumerate().for_each(|(index, row)| {
        let (face, y) = (index / row_length, (index % row_length) as u32);
        (0..).zip(row).for_each(|(x, place)| *place = pixel(face, x, y));
    });
    Image { name: name.into(), width: side, height: side, is_cube: true, pixels }
}
