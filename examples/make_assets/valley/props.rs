//! Small faceted things that stand about the valley, coloured by their vertices.

use super::at_height;
use crate::{color::rgb, mesh::Mesh, noise::smoothstep};
use fastrand::Rng;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use std::f32::consts::TAU;

pub const FOLIAGE: [Vec3; 6] =
    [rgb(0xf08828), rgb(0xd8502a), rgb(0xf8bc34), rgb(0xe8a030), rgb(0x8c9838), rgb(0xb83c2c)];
pub const FENCE_LENGTH: f32 = 4.0;
pub const WOOD_RADIUS: f32 = 12.0;
const BARK: Vec3 = rgb(0x60422c);
const TIMBER: Vec3 = rgb(0xa88058);
const STRAW: Vec3 = rgb(0xf4c458);
/// In radians. Turning by it again and again spreads things evenly.
const GOLDEN_ANGLE: f32 = 2.4;

/// Darker towards the ground, where less of the sky reaches.
fn shaded(mesh: Mesh, color: Vec3, [bottom, top]: [f32; 2]) -> Mesh {
    let shadow = color * vec3(0.62, 0.5, 0.55);
    mesh.edited(|vertex| vertex.color = shadow.lerp(color, smoothstep(bottom, top, vertex.position.y)))
}

fn trunk() -> Mesh {
    Mesh::lathe(&[[0.16, -0.3], [0.08, 1.6]], 5).painted(BARK)
}

pub fn broadleaf(color: Vec3, random: &mut Rng) -> Mesh {
    let ball = Mesh::lathe(&[[0.0, -0.9], [0.85, -0.5], [1.0, 0.15], [0.62, 0.75], [0.0, 0.95]], 6);
    let bough = |index: u8| {
        let (reach, height, size) = if index == 0 { (0.0, 2.3, 0.95) } else { (0.68, 1.4 + 0.5 * random.f32(), 0.68) };
        let place = at_height(Vec2::from_angle(f32::from(index) * TAU / 4.0 + random.f32()) * reach, height);
        let tilt = Quat::from_scaled_axis(vec3(random.f32(), random.f32(), random.f32()));
        ball.clone().moved(Affine3A::from_scale_rotation_translation(Vec3::splat(size), tilt, place))
    };
    Mesh::from_iter([shaded((0..5).map(bough).collect(), color, [0.8, 2.6]), trunk()])
}

pub fn poplar(color: Vec3) -> Mesh {
    let crown = Mesh::lathe(&[[0.0, 0.5], [0.5, 0.95], [0.66, 1.9], [0.46, 3.3], [0.0, 4.7]], 6);
    Mesh::from_iter([shaded(crown, color, [0.3, 3.2]), trunk()])
}

/// A whole wood of plain crowns, to be seen from afar.
pub fn wood(random: &mut Rng) -> Mesh {
    const TREES: u8 = 26;
    let tree = |index: u8| {
        let (radius, height) = (1.6 + 0.8 * random.f32(), 3.4 + 2.4 * random.f32());
        let crown = Mesh::lathe(
            &[[0.6 * radius, 0.0], [radius, 0.45 * height], [0.6 * radius, 0.85 * height], [0.0, height]],
            5,
        );
        let reach = WOOD_RADIUS * (f32::from(index) / f32::from(TREES)).sqrt();
        let place = Vec2::from_angle(f32::from(index) * GOLDEN_ANGLE) * reach;
        shaded(crown, FOLIAGE[random.u32(..5) as usize], [0.0, height]).shifted(at_height(place, 0.0))
    };
    (0..TREES).map(tree).collect()
}

pub fn haystack() -> Mesh {
    let hay = Mesh::lathe(&[[0.5, 0.0], [0.6, 0.35], [0.5, 0.72], [0.26, 1.02], [0.0, 1.18]], 9);
    Mesh::from_iter([shaded(hay, STRAW, [-0.2, 0.8]), Mesh::lathe(&[[0.03, 1.1], [0.02, 1.45]], 3).painted(BARK)])
}

/// It runs along Z from the origin.
pub fn fence() -> Mesh {
    let post = |index: u8| Mesh::block([-0.04, 0.0, 0.0], [0.04, 0.5, 0.08]).shifted(Vec3::Z * f32::from(index));
    let rail = |height: f32| Mesh::block([-0.015, height, 0.0], [0.015, height + 0.06, FENCE_LENGTH]);
    (0..=FENCE_LENGTH as u8).map(post).chain([0.17, 0.36].map(rail)).collect::<Mesh>().painted(TIMBER)
}

/// It spans the X axis.
pub fn bridge(half_span: f32) -> Mesh {
    let stride = half_span / 6.0;
    let step = |index: i8| {
        let x = f32::from(index) * stride;
        let top = 1.1 - 0.9 * (x / half_span).powi(2);
        let piece =
            |z: [f32; 2], top: f32| Mesh::block([x - stride / 2.0, top - 0.4, z[0]], [x + stride / 2.0, top, z[1]]);
        [piece([-0.8, 0.8], top), piece([-1.0, -0.8], top + 0.25), piece([0.8, 1.0], top + 0.25)]
    };
    (-6..=6).flat_map(step).collect::<Mesh>().painted(TIMBER)
}

/// Its sails face −Z.
pub fn windmill() -> Mesh {
    let tower = shaded(Mesh::lathe(&[[1.6, -0.5], [1.0, 5.0]], 8), rgb(0xf4e4c8), [-2.0, 3.0]);
    let cap = Mesh::lathe(&[[0.0, 4.9], [1.3, 4.9], [0.9, 5.8], [0.0, 6.4]], 8).painted(rgb(0xa8452c));
    let door = Mesh::block([-0.3, 0.0, -1.6], [0.3, 1.1, -1.0]).painted(BARK);
    let spar = Mesh::block([-0.07, 0.0, -0.1], [0.07, 4.0, 0.06]).painted(BARK);
    let cloth = Mesh::block([0.07, 0.9, 0.0], [0.85, 3.9, 0.04]).painted(rgb(0xfff4e0));
    let hub = Affine3A::from_rotation_translation(Quat::from_rotation_z(0.6), vec3(0.0, 5.1, -1.6));
    let sails = Mesh::from_iter([spar, cloth]).repeated_around(Vec3::Z, 4).moved(hub);
    Mesh::from_iter([tower, cap, door, sails])
}

/// Bars along the edges of a box that stands on the origin; `x` and `z` are half its sides.
pub fn frame([x, y, z]: [f32; 3], margin: f32) -> Mesh {
    let bar = |from: [f32; 3], to: [f32; 3]| Mesh::block(from.map(|low| low - margin), to.map(|high| high + margin));
    let posts = [-x, x].map(|x| bar([x, 0.0, z], [x, y, z]));
    let rails = [0.0, y].into_iter().flat_map(|y| [bar([-x, y, z], [x, y, z]), bar([x, y, -z], [x, y, z])]);
    rails.chain(posts).collect::<Mesh>().repeated_around(Vec3::Y, 2).painted(TIMBER)
}
