//! Where the four shadow cascades lie, and which parts of them this frame must draw.
//!
//! Each cascade is a window of fixed size onto an endless grid of texels that faces the sun, and holds a sphere
//! around the camera. So turning changes nothing, and a shadow's edge never crawls. When the camera moves, the
//! window scrolls: the texture wraps around, and only the newly exposed strips are drawn.

use super::{
    tables::{CASCADES, View},
    view::view_through,
};
use crate::scene::{camera::rotation_from_euler, environment::Sun, mesh::Bounds};
use glam::{DMat4, DVec2, DVec3, I64Vec2, IVec2, Mat4, UVec2, Vec3, Vec3Swizzles, Vec4};

pub const MAP_SIZE: i32 = 2048;
const SPLITS: [f32; CASCADES] = [1.0 / 15.0, 1.0 / 5.0, 7.0 / 15.0, 1.0];
/// The window moves in steps of this many texels, so that most frames draw nothing at all.
const SCROLL_STEP: f64 = 64.0;
/// The sphere's radius in texels: half the map, less half a step and room for the filter.
const RADIUS_TEXELS: f64 = (MAP_SIZE / 2) as f64 - SCROLL_STEP / 2.0 - 4.0;
/// The depth range, in radii. When its middle takes a step the cascade is drawn afresh, so it is as long as
/// 16 bits allow: each of them is then an eighth of a texel.
const DEPTH_RADII: f64 = 8.0;
pub const DEPTH_PER_UV: f32 = (MAP_SIZE as f64 / RADIUS_TEXELS / DEPTH_RADII) as f32;

/// The least and the greatest corner, in a window's texels.
type Rectangle = [IVec2; 2];
const WHOLE_WINDOW: Rectangle = [IVec2::ZERO, IVec2::splat(MAP_SIZE)];

#[derive(Clone, Copy)]
struct Window {
    /// On the endless grid.
    center: I64Vec2,
    depth_step: i64,
    /// Where the window's first texel is in the texture.
    wrap: IVec2,
}

/// A rectangle of the texture to clear and draw.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub corner: UVec2,
    pub size: UVec2,
    pub viewport_offset: IVec2,
}

#[derive(Default)]
pub struct Cascade {
    pub view: View,
    pub lookup: Vec4,
    pub end: f32,
    pub patches: Vec<Patch>,
}

/// What the shadow map holds now.
#[derive(Default)]
pub struct KeptCascades {
    sun: Option<Sun>,
    windows: [Option<Window>; CASCADES],
}

/// Y points down the texture, as it does on the screen, so that triangles wind the same way in both.
pub fn relative_to_sun(sun: &Sun) -> Mat4 {
    Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * Mat4::from_quat(rotation_from_euler(sun.rotation)).transpose()
}

impl KeptCascades {
    /// Assumes that the patches will be drawn. A cascade that cannot reach `receivers` gets none.
    /// The shadows of whatever is inside `restless` are drawn anew.
    pub fn advance(
        &mut self,
        sun: &Sun,
        camera: Vec3,
        receivers: Option<Bounds>,
        restless: Option<Bounds>,
    ) -> [Cascade; CASCADES] {
        if self.sun.replace(*sun) != Some(*sun) {
            self.windows = Default::default();
        }
        if sun.shadow_strength == 0.0 || sun.shadow_distance < 1e-6 {
            return Default::default();
        }
        let to_sun = relative_to_sun(sun).as_dmat4();
        let eye = to_sun.transform_point3(camera.as_dvec3());
        std::array::from_fn(|index| {
            let end = SPLITS[index] * sun.shadow_distance;
            let (texel, depth_range) = (f64::from(end) / RADIUS_TEXELS, f64::from(end) * DEPTH_RADII);
            let center = ((eye.xy() / texel / SCROLL_STEP).round() * SCROLL_STEP).as_i64vec2();
            let mut window =
                Window { center, depth_step: (2.0 * eye.z / depth_range).round() as i64, wrap: IVec2::ZERO };

            let half = f64::from(MAP_SIZE / 2);
            let eye_in_clip = ((eye.xy() / texel - center.as_dvec2()) / half)
                .extend(0.5 + 0.5 * window.depth_step as f64 - eye.z / depth_range);
            let scale = DVec2::splat(1.0 / (half * texel)).extend(-1.0 / depth_range);
            let relative_to_clip = DMat4::from_translation(eye_in_clip) * DMat4::from_scale(scale) * to_sun;
            let mut view = view_through(relative_to_clip.as_mat4(), camera, texel.recip() as f32);
            // A caster is never too near the sun: its depth is clamped.
            view.planes[5] = Vec4::W;
            let margin = sun.normal_bias + 1.0;
            let restless = restless.and_then(|bounds| texels_under(bounds, &view, margin));
            // Culling knows only one rectangle, so scrolling under a restless caster means starting afresh.
            let old = self.windows[index].filter(|old| restless.is_none() || old.center == center);
            let stale = match (old.and_then(|old| window.scroll_from(old)), restless) {
                (Some(step), None) => {
                    view.kept = kept_rectangle(step, margin);
                    exposed_strips(step).to_vec()
                }
                (Some(_), Some(rectangle)) => {
                    cull_to(&mut view, rectangle, margin);
                    vec![rectangle]
                }
                (None, _) => vec![WHOLE_WINDOW],
            };
            let eye_in_uv = 0.5 + 0.5 * eye_in_clip.xy() + window.wrap.as_dvec2() / f64::from(MAP_SIZE);
            let lookup = DVec3::from((eye_in_uv, eye_in_clip.z)).extend(0.5 * scale.x).as_vec4();

            let is_needed = receivers.is_none_or(|bounds| bounds.distance_to(camera) < 1.01 * end);
            self.windows[index] = is_needed.then_some(window);
            Cascade { view, lookup, end, patches: if is_needed { patches(&stale, window.wrap) } else { Vec::new() } }
        })
    }
}

impl Window {
    /// How far it has moved, unless drawing it all again is the better way.
    fn scroll_from(&mut self, old: Self) -> Option<IVec2> {
        let step = self.center.saturating_sub(old.center);
        let is_small = step.as_dvec2().abs().element_sum() <= f64::from(MAP_SIZE / 4);
        (is_small && self.depth_step == old.depth_step).then(|| {
            self.wrap = (old.wrap + step.as_ivec2()).rem_euclid(IVec2::splat(MAP_SIZE));
            step.as_ivec2()
        })
    }
}

/// In clip space. It is endless on the sides where nothing was exposed.
fn kept_rectangle(step: IVec2, margin_texels: f32) -> Vec4 {
    let edge =
        |exposed: i32| if exposed > 0 { 1.0 - (exposed as f32 + margin_texels) / (MAP_SIZE / 2) as f32 } else { 1e30 };
    Vec4::new(-edge(-step.x), -edge(-step.y), edge(step.x), edge(step.y))
}

fn exposed_strips(step: IVec2) -> [Rectangle; 2] {
    let low = step.map(|exposed| if exposed > 0 { MAP_SIZE - exposed } else { 0 });
    let high = low + step.abs();
    [[low.with_y(0), high.with_y(MAP_SIZE)], [low.with_x(0), high.with_x(MAP_SIZE)]]
}

/// `None` if no shadow of `bounds` can fall in the window.
fn texels_under(bounds: Bounds, view: &View, margin_texels: f32) -> Option<Rectangle> {
    let in_clip = bounds.transformed(view.relative_to_clip * Mat4::from_translation(-view.position));
    let texel = |clip: Vec3, margin: f32| ((clip.xy() + 1.0) * (MAP_SIZE / 2) as f32 + margin).round().as_ivec2();
    let low = texel(in_clip.low, -margin_texels).max(WHOLE_WINDOW[0]);
    let high = texel(in_clip.high, margin_texels).min(WHOLE_WINDOW[1]);
    low.cmplt(high).all().then_some([low, high])
}

/// Moves the view's four side planes in.
fn cull_to(view: &mut View, [low, high]: Rectangle, margin_texels: f32) {
    let room = Vec4::from((low.as_vec2(), (MAP_SIZE - high).as_vec2())) - margin_texels;
    for (plane, room) in view.planes.iter_mut().zip([room.x, room.z, room.y, room.w]) {
        plane.w -= room / (MAP_SIZE / 2) as f32;
    }
}

/// Cuts rectangles of the window where the texture wraps.
fn patches(rectangles: &[Rectangle], wrap: IVec2) -> Vec<Patch> {
    let mut patches = Vec::new();
    for &[low, high] in rectangles {
        for turns in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let viewport_offset = wrap - turns * MAP_SIZE;
            let (low, high) =
                ((low + viewport_offset).max(WHOLE_WINDOW[0]), (high + viewport_offset).min(WHOLE_WINDOW[1]));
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

    /// Paints each patch of a model of the texture with its place on the endless grid, in blocks of one step.
    #[test]
    fn after_any_walk_the_texture_holds_exactly_the_current_window() {
        let (block, blocks) = (SCROLL_STEP as i32, MAP_SIZE / SCROLL_STEP as i32);
        let mut texture = std::collections::HashMap::new();
        let mut rng = fastrand::Rng::with_seed(4);
        let mut old: Option<Window> = None;
        let mut center = I64Vec2::ZERO;
        for _ in 0..200 {
            center += I64Vec2::new(rng.i64(-5..=5), rng.i64(-5..=5)) * i64::from(block);
            let mut window = Window { center, depth_step: 0, wrap: IVec2::ZERO };
            let step = old.and_then(|old| window.scroll_from(old));
            let all = || (0..blocks * blocks).map(|n| IVec2::new(n % blocks, n / blocks) * block);
            for patch in patches(&step.map_or([WHOLE_WINDOW; 2], exposed_strips), window.wrap) {
                let inside = |texel: &IVec2| texel.as_uvec2().wrapping_sub(patch.corner).cmplt(patch.size).all();
                texture.extend(
                    all().filter(inside).map(|texel| (texel, center.as_ivec2() + texel - patch.viewport_offset)),
                );
            }
            assert!(all().all(|texel| texture[&((texel + window.wrap) % MAP_SIZE)] == center.as_ivec2() + texel));
            old = Some(window);
        }
    }
}
