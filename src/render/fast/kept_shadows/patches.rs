//! Rectangles in a shadow cascade's scrolling window, and where they fall in its texture, which wraps around.

use crate::{
    render::{
        fast::culling::CullView,
        forward::shadow_caster::Patch,
        shadow_maps::CASCADE_SIDE,
        view::{Area, View},
    },
    scene::mesh::Bounds,
};
use glam::{IVec2, Vec3, Vec3Swizzles, Vec4};

pub const SIDE: i32 = CASCADE_SIDE as i32;

/// The least and the greatest corner, in a window's texels.
pub type Rectangle = [IVec2; 2];
pub const WHOLE_WINDOW: Rectangle = [IVec2::ZERO, IVec2::splat(SIDE)];

pub fn is_empty([low, high]: Rectangle) -> bool {
    low.cmpge(high).any()
}

pub fn union([a_low, a_high]: Rectangle, [b_low, b_high]: Rectangle) -> Rectangle {
    [a_low.min(b_low), a_high.max(b_high)]
}

/// In clip space. It is endless on the sides where nothing was exposed.
pub fn kept_rectangle(step: IVec2, margin_texels: f32) -> Vec4 {
    let edge =
        |exposed: i32| if exposed > 0 { 1.0 - (exposed as f32 + margin_texels) / (SIDE / 2) as f32 } else { 1e30 };
    Vec4::new(-edge(-step.x), -edge(-step.y), edge(step.x), edge(step.y))
}

pub fn exposed_strips(step: IVec2) -> [Rectangle; 2] {
    let low = step.map(|exposed| if exposed > 0 { SIDE - exposed } else { 0 });
    let high = low + step.abs();
    [[low.with_y(0), high.with_y(SIDE)], [low.with_x(0), high.with_x(SIDE)]]
}

pub fn texels_under(points: [Vec3; 8], view: &View, margin_texels: f32) -> Rectangle {
    let in_clip: Bounds =
        points.into_iter().map(|point| view.relative_to_clip.transform_point3(point - view.position)).collect();
    let texel = |clip: Vec3, margin: f32| ((clip.xy() + 1.0) * (SIDE / 2) as f32 + margin).round().as_ivec2();
    [texel(in_clip.low, -margin_texels), texel(in_clip.high, margin_texels)]
        .map(|corner| corner.clamp(WHOLE_WINDOW[0], WHOLE_WINDOW[1]))
}

pub fn overlap([a_low, a_high]: Rectangle, [b_low, b_high]: Rectangle) -> Rectangle {
    [a_low.max(b_low), a_high.min(b_high)]
}

pub fn wrap_after(wrap: IVec2, step: IVec2) -> IVec2 {
    (wrap + step).rem_euclid(IVec2::splat(SIDE))
}

/// Moves the view's four side planes in.
pub fn cull_to(view: &mut CullView, [low, high]: Rectangle, margin_texels: f32) {
    let room = Vec4::from((low.as_vec2(), (SIDE - high).as_vec2())) - margin_texels;
    for (plane, room) in view.planes.iter_mut().zip([room.x, room.z, room.y, room.w]) {
        plane.w -= room / (SIDE / 2) as f32;
    }
}

/// Cuts rectangles of the window where the texture wraps.
pub fn patches(rectangles: &[Rectangle], wrap: IVec2) -> Vec<Patch> {
    let mut patches = Vec::new();
    for &[low, high] in rectangles {
        for turns in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let view_corner = wrap - turns * SIDE;
            let [low, high] = overlap([low + view_corner, high + view_corner], WHOLE_WINDOW);
            if !is_empty([low, high]) {
                patches
                    .push(Patch { area: Area { corner: low.as_uvec2(), size: (high - low).as_uvec2() }, view_corner });
            }
        }
    }
    patches
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Paints each patch of a model of the texture with its place on the endless grid, in blocks of 64 texels.
    #[test]
    fn after_any_walk_the_texture_holds_exactly_the_current_window() {
        let all = || (0..32 * 32).map(|n| IVec2::new(n % 32, n / 32) * 64);
        let mut texture: std::collections::HashMap<_, _> = all().map(|texel| (texel, texel)).collect();
        let (mut rng, mut corner, mut wrap) = (fastrand::Rng::with_seed(4), IVec2::ZERO, IVec2::ZERO);
        for _ in 0..200 {
            let step = IVec2::new(rng.i32(-5..=5), rng.i32(-5..=5)) * 64;
            (corner, wrap) = (corner + step, wrap_after(wrap, step));
            for patch in patches(&exposed_strips(step), wrap) {
                let inside =
                    |texel: &IVec2| texel.as_uvec2().wrapping_sub(patch.area.corner).cmplt(patch.area.size).all();
                texture.extend(all().filter(inside).map(|texel| (texel, corner + texel - patch.view_corner)));
            }
            assert!(all().all(|texel| texture[&((texel + wrap) % SIDE)] == corner + texel));
        }
    }
}
