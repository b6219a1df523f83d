//! Rectangles in a shadow cascade's scrolling window, and where they fall in its texture, which wraps around.

use super::tables::View;
use crate::scene::mesh::Bounds;
use glam::{IVec2, UVec2, Vec3, Vec3Swizzles, Vec4};

pub const MAP_SIZE: i32 = 2048;

/// The least and the greatest corner, in a window's texels.
pub type Rectangle = [IVec2; 2];
pub const WHOLE_WINDOW: Rectangle = [IVec2::ZERO, IVec2::splat(MAP_SIZE)];

/// A rectangle of the texture to clear and draw.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub corner: UVec2,
    pub size: UVec2,
    pub viewport_offset: IVec2,
}

/// In clip space. It is endless on the sides where nothing was exposed.
pub fn kept_rectangle(step: IVec2, margin_texels: f32) -> Vec4 {
    let edge =
        |exposed: i32| if exposed > 0 { 1.0 - (exposed as f32 + margin_texels) / (MAP_SIZE / 2) as f32 } else { 1e30 };
    Vec4::new(-edge(-step.x), -edge(-step.y), edge(step.x), edge(step.y))
}

pub fn exposed_strips(step: IVec2) -> [Rectangle; 2] {
    let low = step.map(|exposed| if exposed > 0 { MAP_SIZE - exposed } else { 0 });
    let high = low + step.abs();
    [[low.with_y(0), high.with_y(MAP_SIZE)], [low.with_x(0), high.with_x(MAP_SIZE)]]
}

pub fn texels_under(points: [Vec3; 8], view: &View, margin_texels: f32) -> Rectangle {
    let in_clip: Bounds =
        points.into_iter().map(|point| view.relative_to_clip.transform_point3(point - view.position)).collect();
    let texel = |clip: Vec3, margin: f32| ((clip.xy() + 1.0) * (MAP_SIZE / 2) as f32 + margin).round().as_ivec2();
    [texel(in_clip.low, -margin_texels), texel(in_clip.high, margin_texels)]
        .map(|corner| corner.clamp(WHOLE_WINDOW[0], WHOLE_WINDOW[1]))
}

pub fn overlap([a_low, a_high]: Rectangle, [b_low, b_high]: Rectangle) -> Rectangle {
    [a_low.max(b_low), a_high.min(b_high)]
}

pub fn wrap_after(wrap: IVec2, step: IVec2) -> IVec2 {
    (wrap + step).rem_euclid(IVec2::splat(MAP_SIZE))
}

/// Moves the view's four side planes in.
pub fn cull_to(view: &mut View, [low, high]: Rectangle, margin_texels: f32) {
    let room = Vec4::from((low.as_vec2(), (MAP_SIZE - high).as_vec2())) - margin_texels;
    for (plane, room) in view.planes.iter_mut().zip([room.x, room.z, room.y, room.w]) {
        plane.w -= room / (MAP_SIZE / 2) as f32;
    }
}

/// Cuts rectangles of the window where the texture wraps.
pub fn patches(rectangles: &[Rectangle], wrap: IVec2) -> Vec<Patch> {
    let mut patches = Vec::new();
    for &[low, high] in rectangles {
        for turns in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let viewport_offset = wrap - turns * MAP_SIZE;
            let [low, high] = overlap([low + viewport_offset, high + viewport_offset], WHOLE_WINDOW);
            if low.cmplt(high).all() {
                patches.push(Patch { corner: low.as_uvec2(), size: (high - low).as_uvec2(), viewport_offset });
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
                let inside = |texel: &IVec2| texel.as_uvec2().wrapping_sub(patch.corner).cmplt(patch.size).all();
                texture.extend(all().filter(inside).map(|texel| (texel, corner + texel - patch.viewport_offset)));
            }
            assert!(all().all(|texel| texture[&((texel + wrap) % MAP_SIZE)] == corner + texel));
        }
    }
}
