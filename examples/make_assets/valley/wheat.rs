//! Standing wheat for the plots beside the square, where a texture alone would look flat.

use super::{
    at_height,
    fields::{Plot, grid},
    is_flat_land,
};
use crate::{Result, color::rgb, glb::Glb, mesh::Mesh, noise::smoothstep};
use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, ivec2, vec2};
use std::f32::consts::{PI, TAU};

/// Those in the foreground of the cover picture.
const PLOTS: [IVec2; 3] = [ivec2(1, 0), ivec2(0, -1), ivec2(1, -1)];
const ROWS: u16 = 4;
const STALKS_PER_ROW: u16 = 90;
const PATCH_SIZE: f32 = 2.7;
const PATCHES_EACH_WAY: i32 = 3;

/// One kite, widest at the ear. Its material must show both sides.
fn stalk(root: Vec2, random: &mut Rng) -> Mesh {
    let facing = Vec2::from_angle(TAU * random.f32());
    let tip = at_height(0.1 * random.f32() * facing, 0.32 + 0.14 * random.f32());
    let (ear, half_width) = (0.78 * tip, at_height(0.021 * facing.perp(), 0.0));
    let ripe = rgb(0xf4b838).lerp(rgb(0xffe484), random.f32());
    let kite = Mesh::polygon(&[Vec3::ZERO, ear - half_width, tip, ear + half_width]);
    kite.shifted(at_height(root, 0.0)).edited(|vertex| {
        // Lit as the ground is, so that the field does not sparkle.
        (vertex.normal, vertex.uv) = (Vec3::Y, Vec2::ZERO);
        vertex.color = rgb(0xcc9028).lerp(ripe, smoothstep(0.0, 0.33, vertex.position.y));
    })
}

fn patch(random: &mut Rng) -> Mesh {
    let plant = |index: u16| {
        let row = f32::from(index % ROWS) + 0.5 + 0.42 * (random.f32() - random.f32());
        stalk(PATCH_SIZE * (vec2(random.f32(), row / f32::from(ROWS)) - 0.5), random)
    };
    (0..ROWS * STALKS_PER_ROW).map(plant).collect()
}

pub fn write() -> Result {
    let (mut file, mut random) = (Glb::default(), Rng::with_seed(3));
    let patch = file.add_mesh(&patch(&mut random))?;
    for plot in Plot::all().filter(|plot| PLOTS.contains(&plot.index)) {
        for cell in grid(PATCHES_EACH_WAY) {
            let place = plot.place(0.5 + 0.98 * cell.as_vec2() / (2 * PATCHES_EACH_WAY + 1) as f32);
            if is_flat_land(place) {
                file.place(patch, at_height(place, 0.0), if random.bool() { PI } else { 0.0 }, 1.0);
            }
        }
    }
    file.save("wheat")
}
