//! Where houses may stand in one tile: the brighter, the likelier.

use super::{
    fields::{Plot, TILE_SIZE, Use},
    is_flat_land,
};
use crate::{Result, textures};
use glam::{IVec2, Vec2, Vec3, ivec2};
use std::collections::HashSet;

/// Leaves a few gaps, for gardens.
const CHANCE: f32 = 0.88;
/// From a house's middle.
const LANE_CLEARANCE: f32 = 1.3;
const OBSTACLE_CLEARANCE: f32 = 1.7;

/// A pixel is one unit wide.
fn pixel(place: Vec2) -> IVec2 {
    place.floor().as_ivec2().rem_euclid(IVec2::splat(TILE_SIZE as i32))
}

/// The middles of the pixels that cover a rectangle.
fn places_between(low: Vec2, high: Vec2) -> impl Iterator<Item = Vec2> {
    let (low, high) = (low.floor().as_ivec2(), high.floor().as_ivec2());
    (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| ivec2(x, z).as_vec2() + 0.5))
}

pub fn write(obstacles: &[Vec2]) -> Result {
    let mut free = HashSet::new();
    for plot in Plot::all().filter(|plot| plot.usage == Use::Hamlet) {
        let low = plot.corners.into_iter().fold(Vec2::MAX, Vec2::min);
        let high = plot.corners.into_iter().fold(Vec2::MIN, Vec2::max);
        let has_room = |&place: &Vec2| plot.depth(place) > LANE_CLEARANCE && is_flat_land(place);
        free.extend(places_between(low, high).filter(has_room).map(pixel));
    }
    for &obstacle in obstacles {
        let around = places_between(obstacle - OBSTACLE_CLEARANCE, obstacle + OBSTACLE_CLEARANCE);
        for place in around.filter(|place| place.distance(obstacle) < OBSTACLE_CLEARANCE) {
            free.remove(&pixel(place));
        }
    }
    textures::save("hamlets.png", TILE_SIZE as u32, |uv| {
        Vec3::splat(if free.contains(&pixel((uv - 0.5) * TILE_SIZE)) { CHANCE } else { 0.0 })
    })
}
