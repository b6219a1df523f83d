//! Where the four shadow cascades lie, and which parts of them this frame must draw.
//!
//! Each cascade is a window of fixed size onto an endless grid of texels that faces the sun, and holds a sphere
//! around the camera. So turning changes nothing, and a shadow's edge never crawls. When the camera moves, the
//! window scrolls: the texture wraps around, and only the newly exposed strips are drawn.

use super::{
    patches::{
        MAP_SIZE, Patch, Rectangle, WHOLE_WINDOW, cull_to, exposed_strips, kept_rectangle, overlap, patches,
        texels_under, wrap_after,
    },
    tables::{CASCADES, View},
    view::{Projection, view_through},
};
use crate::scene::{camera::rotation_from_euler, environment::Sun, mesh::Bounds};
use glam::{DMat4, DVec2, DVec3, I64Vec2, IVec2, Mat4, Vec3, Vec3Swizzles, Vec4};

const SPLITS: [f32; CASCADES] = [1.0 / 15.0, 1.0 / 5.0, 7.0 / 15.0, 1.0];
/// The window moves in steps of this many texels, so that most frames draw nothing at all.
const SCROLL_STEP: f64 = 64.0;
const FILTER_TEXELS: f32 = 4.0;
/// The sphere's radius in texels: half the map, less half a step and room for the filter.
const RADIUS_TEXELS: f64 = (MAP_SIZE / 2) as f64 - SCROLL_STEP / 2.0 - FILTER_TEXELS as f64;
/// The depth range, in radii. When its middle takes a step the cascade is drawn afresh, so it is as long as
/// 16 bits allow: each of them is then an eighth of a texel.
const DEPTH_RADII: f64 = 8.0;
pub const DEPTH_PER_UV: f32 = (MAP_SIZE as f64 / RADIUS_TEXELS / DEPTH_RADII) as f32;

#[derive(Clone, Copy)]
struct Window {
    /// On the endless grid.
    center: I64Vec2,
    depth_step: i64,
    /// Where the window's first texel is in the texture.
    wrap: IVec2,
    /// False if only the part in sight was drawn.
    is_whole: bool,
}

#[derive(Default)]
pub struct Cascade {
    pub view: View,
    pub lookup: Vec4,
    pub end: f32,
    pub patches: Vec<Patch>,
}

/// What the camera can see shadows on.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub projection: &'a Projection,
    pub receivers: Bounds,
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
    /// Assumes that the patches will be drawn. The shadows of whatever is inside `restless` are drawn anew.
    /// Without `sight`, no part of a cascade is left out for being unseen.
    pub fn advance(
        &mut self,
        sun: &Sun,
        camera: Vec3,
        sight: Option<Sight>,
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
            let mut window = Window {
                center,
                depth_step: (2.0 * eye.z / depth_range).round() as i64,
                wrap: IVec2::ZERO,
                is_whole: true,
            };

            let half = f64::from(MAP_SIZE / 2);
            let eye_in_clip = ((eye.xy() / texel - center.as_dvec2()) / half)
                .extend(0.5 + 0.5 * window.depth_step as f64 - eye.z / depth_range);
            let scale = DVec2::splat(1.0 / (half * texel)).extend(-1.0 / depth_range);
            let relative_to_clip = DMat4::from_translation(eye_in_clip) * DMat4::from_scale(scale) * to_sun;
            let mut view = view_through(relative_to_clip.as_mat4(), camera, texel.recip() as f32);
            // A caster is never too near the sun: its depth is clamped.
            view.planes[5] = Vec4::W;
            let margin = sun.normal_bias + 1.0;
            let restless = restless.map(|bounds| texels_under(bounds.corners(), &view, margin));
            let restless = restless.filter(|[low, high]| low.cmplt(*high).all());
            let in_sight = sight.map_or(WHOLE_WINDOW, |sight| sight.texels(&view, end, margin + FILTER_TEXELS));
            let mut only = |rectangle| {
                cull_to(&mut view, rectangle, margin);
                vec![rectangle]
            };
            let old = self.windows[index].and_then(|old| Some((old, window.step_from(old)?)));
            let stale = match (old, restless) {
                // After a cut, or under a moving sun, the next frame may well throw it all away again.
                (None, _) => {
                    window.is_whole = in_sight == WHOLE_WINDOW;
                    only(in_sight)
                }
                (Some((old, IVec2::ZERO)), Some(rectangle)) if old.is_whole => {
                    window.wrap = old.wrap;
                    only(overlap(rectangle, in_sight))
                }
                (Some((old, step)), None) if old.is_whole => {
                    window.wrap = wrap_after(old.wrap, step);
                    view.kept = kept_rectangle(step, margin);
                    exposed_strips(step).to_vec()
                }
                // Culling knows only one rectangle, so scrolling under a restless caster also starts afresh.
                (Some(_), _) => vec![WHOLE_WINDOW],
            };
            let eye_in_uv = 0.5 + 0.5 * eye_in_clip.xy() + window.wrap.as_dvec2() / f64::from(MAP_SIZE);
            let lookup = DVec3::from((eye_in_uv, eye_in_clip.z)).extend(0.5 * scale.x).as_vec4();

            let is_needed = sight.is_none_or(|sight| sight.receivers.distance_to(camera) < 1.01 * end);
            self.windows[index] = is_needed.then_some(window);
            Cascade { view, lookup, end, patches: if is_needed { patches(&stale, window.wrap) } else { Vec::new() } }
        })
    }
}

impl Window {
    /// How far it has moved, unless drawing it all again is the better way.
    fn step_from(&self, old: Self) -> Option<IVec2> {
        let step = self.center.saturating_sub(old.center);
        let is_small = step.as_dvec2().abs().element_sum() <= f64::from(MAP_SIZE / 4);
        (is_small && self.depth_step == old.depth_step).then_some(step.as_ivec2())
    }
}

impl Sight<'_> {
    /// The part of a cascade that the camera can look anything up in.
    fn texels(&self, cascade: &View, distance: f32, margin_texels: f32) -> Rectangle {
        let corners = self.projection.corners_to(distance);
        let seen = Bounds::from_iter(corners);
        let seen = Bounds { low: seen.low.max(self.receivers.low), high: seen.high.min(self.receivers.high) };
        overlap(texels_under(corners, cascade, margin_texels), texels_under(seen.corners(), cascade, margin_texels))
    }
}
