//! The pig and the ox. Both stand on y = 0, face +X, and are the same on both sides of z = 0.

use crate::{
    Result, glb,
    mesh::Mesh,
    noise::smoothstep,
    sculpt::{blend, ellipsoid, limb, standing, surface},
};
use glam::{Vec2, Vec3, vec2, vec3};

const BOUNDS: [[f32; 3]; 2] = [[-3.0, -0.2, -1.8], [3.8, 4.8, 1.8]];

pub fn write_all() -> Result {
    glb::save("pig", &pig())?;
    // `ramp` has neither a texture nor vertex colours, so each of the ox's colours is a mesh.
    glb::save("ox", &surface(ox_hide, BOUNDS, 0.09))?;
    glb::save("ox-horns", &surface(ox_horns_and_muzzle, BOUNDS, 0.055))?;
    glb::save("ox-hooves", &surface(ox_hooves_and_eyes, BOUNDS, 0.06))
}

fn mirrored(point: Vec3) -> Vec3 {
    point.with_z(point.z.abs())
}

/// Its u picks from a gradient: dark at 0, rosy at 0.5 and pink at 1.
/// Its vertex colours lose red where `inflate_painted` should fatten it.
fn pig() -> Mesh {
    let mut pig = surface(pig_skin, BOUNDS, 0.08).edited(|vertex| {
        let point = mirrored(vertex.position);
        let near = |center: Vec3, radius: f32| smoothstep(radius, 0.3 * radius, point.distance(center));
        let rosy = smoothstep(2.85, 3.15, point.x) + near(vec3(2.3, 2.85, 0.8), 0.6);
        let blush = 0.6 * near(vec3(2.5, 1.7, 0.7), 0.42);
        let hoof = smoothstep(0.26, 0.16, point.y);
        vertex.uv = vec2(1.0 - 0.5 * (rosy + blush).min(1.0) - 0.85 * hoof, 0.5);
        let fat = near(vec3(-1.15, 1.8, 0.7), 1.5).max(0.55 * near(vec3(1.85, 1.5, 0.7), 0.85));
        vertex.color.x = 1.0 - fat;
    });
    let eyes_and_nostrils = |point: Vec3| {
        let eye = ellipsoid(mirrored(point), [2.63, 2.24, 0.41], [0.1, 0.12, 0.1]);
        eye.min(ellipsoid(mirrored(point), [3.27, 1.76, 0.15], [0.06, 0.12, 0.075]))
    };
    let face = [[2.4, 1.5, -0.6], [3.5, 2.5, 0.6]];
    pig.append(surface(eyes_and_nostrils, face, 0.045).edited(|vertex| vertex.uv = Vec2::Y * 0.5));
    pig
}

/// The belly is π long and centred on (0, π/2): one arch of `inflate`'s sines, with shifts of −π/2 and 0.
fn pig_skin(point: Vec3) -> f32 {
    let side = mirrored(point);
    let body = ellipsoid(point, [0.0, 1.7, 0.0], [2.05, 1.05, 0.98]);
    let head = ellipsoid(point, [2.05, 1.9, 0.0], [0.85, 0.8, 0.78]);
    let snout = limb(point, &[([2.5, 1.8, 0.0], 0.38), ([3.4, 1.75, 0.0], 0.38)]);
    let flat_snout = -blend(-snout, 3.28 - point.x, 0.12);
    let foreleg = limb(side, &[([1.25, 1.3, 0.45], 0.38), ([1.35, 0.55, 0.5], 0.23), ([1.38, 0.05, 0.5], 0.21)]);
    let hind_leg = limb(side, &[([-1.25, 1.5, 0.42], 0.58), ([-1.5, 0.6, 0.52], 0.24), ([-1.42, 0.05, 0.52], 0.21)]);
    // Squeezing space flattens the cone into a leaf that leans forwards.
    let ear_space = side.with_x(2.0 + 2.2 * (side.x - 2.0 - 0.7 * (side.y - 2.5)));
    let ear = limb(ear_space, &[([2.0, 2.45, 0.45], 0.24), ([2.0, 2.75, 0.66], 0.29), ([2.2, 3.1, 0.9], 0.11)]) / 2.0;
    let curl: [_; 16] = std::array::from_fn(|step| {
        let (sin, cos) = (step as f32 * 0.6).sin_cos();
        ([-1.95 - 0.022 * step as f32 - 0.17 * sin, 2.25 - 0.19 * cos, 0.025 * step as f32], 0.075)
    });
    let trunk = blend(blend(body, head, 0.45), foreleg.min(hind_leg), 0.25);
    standing(point, blend(blend(trunk, flat_snout, 0.2), ear.min(limb(point, &curl)), 0.08))
}

fn ox_hide(point: Vec3) -> f32 {
    let side = mirrored(point);
    let barrel = limb(point, &[([-1.2, 2.15, 0.0], 0.85), ([0.7, 2.15, 0.0], 1.0)]);
    let hump = ellipsoid(point, [0.8, 2.8, 0.0], [0.85, 0.65, 0.6]);
    let neck = limb(point, &[([1.1, 2.2, 0.0], 0.75), ([2.2, 2.8, 0.0], 0.52)]);
    let head = limb(point, &[([2.35, 2.95, 0.0], 0.55), ([2.95, 2.45, 0.0], 0.38)]);
    let foreleg = limb(side, &[([0.9, 2.0, 0.55], 0.52), ([1.0, 0.95, 0.58], 0.27), ([0.98, 0.35, 0.58], 0.21)]);
    let hind_leg = limb(side, &[([-1.3, 2.1, 0.42], 0.6), ([-1.65, 1.0, 0.55], 0.26), ([-1.52, 0.35, 0.55], 0.21)]);
    let ear = ellipsoid(side, [2.15, 2.92, 0.78], [0.12, 0.17, 0.34]);
    let tail = limb(point, &[([-1.9, 2.6, 0.0], 0.12), ([-2.3, 2.3, 0.0], 0.1), ([-2.42, 1.5, 0.0], 0.09)]);
    let trunk = blend(blend(barrel, hump.min(neck), 0.35), head.min(foreleg).min(hind_leg), 0.2);
    blend(trunk, ear.min(tail), 0.1)
}

fn ox_horns_and_muzzle(point: Vec3) -> f32 {
    let outer = [([2.3, 3.2, 0.35], 0.2), ([2.3, 3.35, 0.9], 0.17), ([2.4, 3.7, 1.2], 0.12), ([2.6, 4.2, 1.15], 0.05)];
    let middle = [([2.55, 3.25, 0.0], 0.22), ([2.85, 3.8, 0.0], 0.14), ([2.9, 4.4, 0.0], 0.05)];
    let muzzle = ellipsoid(point, [3.08, 2.33, 0.0], [0.38, 0.35, 0.43]);
    limb(mirrored(point), &outer).min(limb(point, &middle)).min(muzzle)
}

fn ox_hooves_and_eyes(point: Vec3) -> f32 {
    let side = mirrored(point);
    let hoof = |x: f32| ellipsoid(side, [x, 0.1, 0.565], [0.31, 0.32, 0.28]);
    let eye = ellipsoid(side, [2.68, 3.0, 0.38], [0.11, 0.12, 0.11]);
    let nostril = ellipsoid(side, [3.37, 2.42, 0.17], [0.08; 3]);
    let tuft = ellipsoid(point, [-2.44, 1.3, 0.0], [0.17, 0.34, 0.17]);
    standing(point, hoof(1.02).min(hoof(-1.48))).min(eye).min(nostril).min(tuft)
}
