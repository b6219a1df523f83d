//! The ranges around the valley, and the knolls within it.

use super::at_height;
use crate::{
    Result,
    color::rgb,
    glb,
    mesh::{Mesh, Vertex},
    noise::{fractal, noise, smoothstep},
};
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::TAU;

pub struct Knoll {
    pub center: Vec2,
    pub radius: f32,
    height: f32,
}

/// The `hill` view stands on the first.
pub const KNOLLS: [Knoll; 3] = [
    Knoll { center: vec2(-70.0, -150.0), radius: 75.0, height: 22.0 },
    Knoll { center: vec2(-60.0, 215.0), radius: 80.0, height: 19.0 },
    Knoll { center: vec2(270.0, 290.0), radius: 110.0, height: 30.0 },
];

/// From the square to the foot of the ranges, along X or Z: just beyond the last houses.
const VALLEY_REACH: f32 = 3400.0;
const RANGE_DEPTH: f32 = 1900.0;

impl Knoll {
    /// It ends a little below the fields, so that they cut it cleanly.
    fn height_at(&self, place: Vec2) -> f32 {
        let lumps = 1.0 + 0.2 * noise(place / 1000.0, [22, 22], 30);
        self.height * lumps * smoothstep(self.radius, 0.0, place.distance(self.center)) - 0.6
    }

    fn mesh(&self) -> Mesh {
        Mesh::sheet([36, 12], |share| {
            let place = self.center + Vec2::from_angle(-TAU * share.x) * self.radius * share.y;
            let color = rgb(0x8c9038).lerp(rgb(0xd8ac44), 0.5 + 0.6 * noise(place / 1000.0, [50, 50], 31));
            Vertex { color, ..on_slope(place, 2.0, |place| self.height_at(place)) }
        })
    }
}

/// Negative where there is none.
pub fn knoll_height(place: Vec2) -> f32 {
    KNOLLS.iter().map(|knoll| knoll.height_at(place)).fold(f32::MIN, f32::max)
}

fn on_slope(place: Vec2, step: f32, height: impl Fn(Vec2) -> f32) -> Vertex {
    let fall = |axis: Vec2| height(place - axis * step) - height(place + axis * step);
    Vertex::new(at_height(place, height(place)), vec3(fall(Vec2::X), 2.0 * step, fall(Vec2::Y)).normalize())
}

fn range_height(place: Vec2) -> f32 {
    let depth = (place.abs().max_element() - VALLEY_REACH) / RANGE_DEPTH;
    let ridges = 1.0 - fractal(place / 20_000.0, [16, 16], 32).abs() * 1.1;
    let massifs = 0.75 + 0.4 * noise(place / 20_000.0, [8, 8], 33);
    (210.0 * smoothstep(0.0, 0.22, depth) + 520.0 * smoothstep(0.3, 0.85, depth)) * ridges * massifs - 2.0
}

/// A square ring, like the grid of houses that it surrounds.
fn ranges() -> Mesh {
    Mesh::sheet([240, 18], |share| {
        let direction = Vec2::from_angle(-TAU * share.x.fract());
        let place = direction / direction.abs().max_element() * (VALLEY_REACH + RANGE_DEPTH * share.y);
        let vertex = on_slope(place, 60.0, range_height);
        let woods: Vec3 = rgb(0xa87830).lerp(rgb(0x586038), 0.5 + noise(place / 20_000.0, [60, 60], 34) / 2.0);
        Vertex { color: woods.lerp(rgb(0x24409c), smoothstep(0.0, 260.0, vertex.position.y)), ..vertex }
    })
}

pub fn write() -> Result {
    glb::save("ranges", &ranges())?;
    glb::save("knolls", &KNOLLS.iter().map(Knoll::mesh).collect())
}
