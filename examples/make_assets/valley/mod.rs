//! The land of Golden Valley. Places on the ground are a `Vec2` of x and z, with the square at the origin.

mod fields;
mod hills;
mod mask;
mod planting;
mod props;
mod river;
mod wheat;

use crate::{Result, glb};
use glam::{Vec2, Vec3, vec3};

pub fn write_all() -> Result {
    fields::write()?;
    wheat::write()?;
    hills::write()?;
    glb::save("river", &river::mesh())?;
    glb::save("box-frame", &props::frame([3.4, 4.8, 2.4], 0.04))?;
    glb::save("room-frame", &props::frame([20.0, 20.0, 20.0], 0.8))?;
    let obstacles = planting::write()?;
    mask::write(&obstacles)
}

fn at_height(place: Vec2, height: f32) -> Vec3 {
    vec3(place.x, height, place.y)
}

/// Neither river nor knoll.
fn is_flat_land(place: Vec2) -> bool {
    river::distance(place) > river::HALF_WIDTH + 2.0 && hills::knoll_height(place) < 0.0
}
