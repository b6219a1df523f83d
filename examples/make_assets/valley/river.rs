//! The river, which winds along Z, just above the fields. Its bends repeat with the tile, as the mask does.

use super::{at_height, fields::TILE_SIZE};
use crate::{
    color::rgb,
    mesh::{Mesh, Vertex},
};
use glam::{Vec2, Vec3, vec2};
use std::f32::consts::TAU;

/// With its banks.
pub const HALF_WIDTH: f32 = 6.5;
const LENGTH: f32 = 9.0 * TILE_SIZE;
/// Across the river: a share of `HALF_WIDTH`, and the colour there.
const SECTION: [(f32, u32); 8] = [
    (-1.0, 0x8c8c3c),
    (-0.76, 0x66702e),
    (-0.72, 0x4c7080),
    (-0.25, 0x8cb4cc),
    (0.25, 0x9cc0d4),
    (0.72, 0x58808c),
    (0.76, 0x66702e),
    (1.0, 0x8c8c3c),
];

pub fn middle(z: f32) -> Vec2 {
    let angle = TAU * z / TILE_SIZE;
    vec2(34.0 - 26.0 * (4.0 * angle - 0.9).sin() + 42.0 * (2.0 * angle).sin().powi(2) + 30.0 * angle.sin(), z)
}

/// The unit vector across the river, towards +X.
pub fn across(z: f32) -> Vec2 {
    (middle(z - 0.5) - middle(z + 0.5)).perp().normalize()
}

/// From the middle of the river; accurate only nearby.
pub fn distance(place: Vec2) -> f32 {
    (place - middle(place.y)).dot(across(place.y)).abs()
}

pub fn mesh() -> Mesh {
    let last = SECTION.len() - 1;
    Mesh::sheet([last, 480], |share| {
        let (offset, color) = SECTION[(share.x * last as f32).round() as usize];
        // The rows crowd together near the square, where the bends are seen from close by.
        let along = 2.0 * share.y - 1.0;
        let z = LENGTH / 2.0 * (0.2 * along + 0.8 * along.powi(3));
        let place = middle(z) + across(z) * offset * HALF_WIDTH;
        Vertex { color: rgb(color), ..Vertex::new(at_height(place, 0.04), Vec3::Y) }
    })
}
