//! Toroidal scrolling. A cascade is a window onto an endless grid of texels. When it moves, its texture wraps around,
//! so that only the newly exposed strips have to be drawn.

use super::patches::{
    Rectangle, SIDE, WHOLE_WINDOW, cull_to, exposed_strips, is_empty, kept_rectangle, overlap, texels_under, wrap_after,
};
use crate::{
    render::{fast::culling::CullView, forward::cascades::Cascade, view::Projection},
    scene::mesh::Bounds,
};
use glam::{I64Vec2, IVec2};

/// What one cascade's texture holds.
#[derive(Clone, Copy)]
pub struct Window {
    center: I64Vec2,
    depth_step: i64,
    /// Where the window's first texel is in the texture.
    pub wrap: IVec2,
    /// False if only the part in sight was drawn.
    is_whole: bool,
}

/// The parts of a window to draw, and how to cull for them.
pub struct Stale {
    pub rectangles: Vec<Rectangle>,
    pub cull: CullView,
}

impl Window {
    /// Moves it to where `cascade` is. `changed` is where a caster has changed, and `margin` is in texels.
    pub fn advance(
        old: Option<Self>,
        cascade: &Cascade,
        in_sight: Rectangle,
        changed: Option<Rectangle>,
        margin: f32,
    ) -> (Self, Stale) {
        let mut window =
            Self { center: cascade.center, depth_step: cascade.depth_step, wrap: IVec2::ZERO, is_whole: true };
        let mut cull = CullView::new(cascade.view).without_near_plane();
        let changed = changed.filter(|&rectangle| !is_empty(rectangle));
        let nearby = old.and_then(|old| Some((old, window.step_from(old)?)));

        let rectangles = match (nearby, changed) {
            // After a cut, or under a moving sun, the next frame may well throw it all away again.
            (None, _) => {
                window.is_whole = in_sight == WHOLE_WINDOW;
                cull_to(&mut cull, in_sight, margin);
                vec![in_sight]
            }
            (Some((old, IVec2::ZERO)), Some(rectangle)) if old.is_whole => {
                window.wrap = old.wrap;
                cull_to(&mut cull, rectangle, margin);
                vec![rectangle]
            }
            (Some((old, step)), None) if old.is_whole => {
                window.wrap = wrap_after(old.wrap, step);
                cull.kept = kept_rectangle(step, margin);
                exposed_strips(step).to_vec()
            }
            // Culling knows only one rectangle, so scrolling and a change together also start afresh.
            (Some(_), _) => vec![WHOLE_WINDOW],
        };
        (window, Stale { rectangles, cull })
    }

    /// How far it has moved, unless drawing it all again is the better way.
    fn step_from(&self, old: Self) -> Option<IVec2> {
        let step = self.center.saturating_sub(old.center);
        let is_small = step.as_dvec2().abs().element_sum() <= f64::from(SIDE / 4);
        (is_small && self.depth_step == old.depth_step).then_some(step.as_ivec2())
    }
}

/// The part of a cascade that the camera can look anything up in: where its frustum meets the `receivers`.
pub fn in_sight(camera: &Projection, receivers: Bounds, cascade: &Cascade, margin: f32) -> Rectangle {
    let corners = camera.corners_to(cascade.end);
    let frustum = Bounds::from_iter(corners);
    let seen = Bounds { low: frustum.low.max(receivers.low), high: frustum.high.min(receivers.high) };
    overlap(texels_under(corners, &cascade.view, margin), texels_under(seen.corners(), &cascade.view, margin))
}
