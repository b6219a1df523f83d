//! Keeps shadows from one frame to the next, and draws only what has changed.
//!
//! Casters that a shader keeps moving must be drawn in every frame. Then the still ones are kept in a second map, and
//! each frame copies from that just the part that the moving ones can touch, and draws them over it.

mod patches;
mod window;

use super::culling::CullView;
use crate::{
    render::{
        forward::{
            Plan,
            cascades::{Cascade, sun_cascades},
            light_shadows::{LightView, light_views},
            list_writer::light_area,
            order::{DrawOrder, Item},
            shadow_caster::{Patch, ShadowView},
        },
        gpu_scene::GpuScene,
        settings::{DebugView, Settings, Technique},
        shadow_maps::{CASCADE_SIDE, CASCADES, CascadeMap, FILTER_TEXELS, ShadowMaps},
        uniforms::Moment,
    },
    scene::{
        light::{Light, LightKind},
        mesh::Bounds,
    },
    vulkan::{Commands, Device, Load, Use},
};
use glam::{I64Vec3, Vec3, Vec4Swizzles};
use miette::Result;
use patches::{WHOLE_WINDOW, cull_to, overlap, patches, texels_under};
use std::sync::Arc;
use window::Window;

#[derive(Clone, Copy)]
enum Casters {
    All,
    Still,
    Animated,
}

/// What goes with each of the plan's shadow views.
struct Job {
    /// `None` if there is nothing to draw.
    cull: Option<CullView>,
    casters: Casters,
    /// A cascade, and the patches of it to copy from the map of still casters first.
    restore: Option<(u32, Vec<Patch>)>,
}

/// All of the sun that its shadows depend on: its angles, the distance, and the two biases.
type SunKey = (Vec3, [f32; 3]);

pub struct KeptShadows {
    maps: ShadowMaps,
    /// Only if some casters are animated.
    still_map: Option<CascadeMap>,
    /// In the order of [`Casters`].
    casters: [Vec<Item>; 3],
    keeps: bool,
    draws_only_in_sight: bool,
    sun: Option<SunKey>,
    windows: [Option<Window>; CASCADES],
    /// By tile: what it was drawn for.
    tiles: Vec<Option<(Light, I64Vec3, [f32; 3])>>,
    /// Around whatever has moved or changed its shape since the last frame.
    changed: Option<Bounds>,
    jobs: Vec<Job>,
}

impl KeptShadows {
    pub fn new(
        device: &Arc<Device>,
        scene: &GpuScene,
        order: &DrawOrder,
        maps: &ShadowMaps,
        settings: &Settings,
    ) -> Result<Self> {
        let is_animated = |item: &Item| {
            let variant = scene.variant(item.material);
            variant.caster().is_some_and(|pass| variant.passes[pass].program.traits.is_animated())
        };
        let (animated, still): (Vec<Item>, _) = order.shadow_casters.iter().partition(|item| is_animated(item));
        // With nothing still to keep, clearing the map is quicker than copying an empty one into it.
        let keeps = settings.uses(Technique::KeptShadows) && (animated.is_empty() || !still.is_empty());
        let still_map = (keeps && !animated.is_empty()).then(|| CascadeMap::new(device, "Shadow map of still casters"));
        Ok(Self {
            maps: maps.clone(),
            still_map: still_map.transpose()?,
            casters: [order.shadow_casters.clone(), still, animated],
            keeps,
            draws_only_in_sight: settings.uses(Technique::Frustum) && settings.debug != DebugView::ShadowMap,
            sun: None,
            windows: Default::default(),
            tiles: vec![None; maps.atlas.tile_count()],
            changed: None,
            jobs: Vec::new(),
        })
    }

    pub fn forget(&mut self) {
        self.windows = Default::default();
        self.tiles.fill(None);
    }

    pub fn invalidate(&mut self, bounds: Bounds) {
        self.changed = Some(self.changed.map_or(bounds, |earlier| earlier.union(bounds)));
    }

    /// Adds the shadow views to the plan, and assumes that they will be drawn.
    pub fn plan(&mut self, moment: &Moment, plan: &mut Plan) {
        let sun = &moment.sun;
        let key = (sun.rotation, [sun.shadow_distance, sun.bias, sun.normal_bias]);
        if moment.shot.complete || !self.keeps {
            self.forget();
        }
        if self.sun.replace(key) != Some(key) || sun.shadow_strength == 0.0 {
            self.windows = Default::default();
        }
        let scene = moment.scene;
        let bounds_of = |item: &Item| scene.prototypes.all[scene.instances.batches[item.batch].prototype].bounds();
        let animated: Vec<Bounds> = self.casters[Casters::Animated as usize].iter().map(bounds_of).collect();

        self.jobs.clear();
        for cascade in sun_cascades(moment) {
            self.plan_cascade(moment, &cascade, &animated, plan);
        }
        for tile in light_views(moment, &self.maps.atlas) {
            self.plan_tile(moment, &tile, key.1, &animated, plan);
        }
        self.changed = None;
    }

    fn plan_cascade(&mut self, moment: &Moment, cascade: &Cascade, animated: &[Bounds], plan: &mut Plan) {
        let (view, receivers) = (&cascade.view, moment.scene.bounds);
        let only_in_sight = self.draws_only_in_sight && !moment.shot.complete;
        plan.shadow_lookups.cascades[cascade.index] = cascade.lookup;
        if only_in_sight && receivers.distance_to(view.position) >= 1.01 * cascade.end {
            self.windows[cascade.index] = None;
            return;
        }
        // The normal bias moves casters, and the filter reads past the texel that it is at.
        let margin = moment.sun.normal_bias + 1.0;
        let under = |bounds: Bounds| texels_under(bounds.corners(), view, margin);
        let in_sight = match only_in_sight {
            true => window::in_sight(&moment.projection, receivers, cascade, margin + FILTER_TEXELS),
            false => WHOLE_WINDOW,
        };

        let (window, stale) =
            Window::advance(self.windows[cascade.index], cascade, in_sight, self.changed.map(under), margin);
        self.windows[cascade.index] = Some(window);
        let scrolled = cascade.lookup.xy() + window.wrap.as_vec2() / CASCADE_SIDE as f32;
        plan.shadow_lookups.cascades[cascade.index] = (scrolled, cascade.lookup.zw()).into();

        let stale_patches = patches(&stale.rectangles, window.wrap);
        if !stale_patches.is_empty() {
            let casters = if self.still_map.is_some() { Casters::Still } else { Casters::All };
            let whole = cascade.shadow_view(moment, self.still_map.as_ref().unwrap_or(&self.maps.cascades));
            plan.shadow_views.push(ShadowView { patches: stale_patches.clone(), ..whole });
            self.jobs.push(Job { cull: Some(stale.cull), casters, restore: None });
        }
        if self.still_map.is_none() {
            return;
        }

        let touched =
            animated.iter().map(|&bounds| overlap(under(bounds), in_sight)).filter(|&area| !patches::is_empty(area));
        let touched = touched.reduce(patches::union).unwrap_or_default();
        let touched_patches = patches(&[touched], window.wrap);
        // Where those two overlap, two copies would race. The rare frame with both copies the whole cascade.
        let whole = cascade.shadow_view(moment, &self.maps.cascades);
        let restored = if stale_patches.is_empty() { touched_patches.clone() } else { whole.patches.clone() };
        if !restored.is_empty() {
            let mut cull = CullView::new(*view).without_near_plane();
            cull_to(&mut cull, touched, margin);
            let cull = (!touched_patches.is_empty()).then_some(cull);
            self.jobs.push(Job { cull, casters: Casters::Animated, restore: Some((cascade.index as u32, restored)) });
            let name = format!("{}, animated", whole.name);
            plan.shadow_views.push(ShadowView { name, patches: touched_patches, load: Load::Keep, ..whole });
        }
    }

    /// A tile is drawn whole or not at all.
    fn plan_tile(&mut self, moment: &Moment, tile: &LightView, sun: [f32; 3], animated: &[Bounds], plan: &mut Plan) {
        plan.shadow_lookups.tiles.push(tile.lookup);
        let light = &moment.scene.lights[tile.light];
        let cull = CullView::new(tile.view);
        let cull = if light.kind == LightKind::Directional { cull.without_near_plane() } else { cull };
        let shape = Light { color: Vec3::ONE, intensity: 1.0, shadow_strength: 1.0, ..*light };
        let wanted = Some((shape, tile.snapped, sun));
        if self.changed.iter().chain(animated).any(|&bounds| cull.touches(bounds)) {
            self.tiles[tile.tile] = None;
        }
        let is_seen = moment.shot.complete || light_area(moment, light).is_some();
        if is_seen && self.tiles[tile.tile] != wanted {
            self.tiles[tile.tile] = wanted;
            plan.shadow_views.push(tile.shadow_view(moment, &self.maps.atlas));
            self.jobs.push(Job { cull: Some(cull), casters: Casters::All, restore: None });
        }
    }

    /// Gets one of the plan's views ready. Gives what to cull for and which casters to draw, if there are any.
    pub fn begin_view(&self, commands: &mut Commands, index: usize) -> Option<(CullView, &[Item])> {
        let job = &self.jobs[index];
        if let Some(((layer, patches), still)) = job.restore.as_ref().zip(self.still_map.as_ref()) {
            let map = &self.maps.cascades.image;
            commands.prepare([still.image.used_as(Use::TransferRead), map.used_as(Use::TransferWrite)]);
            patches
                .iter()
                .for_each(|Patch { area, .. }| commands.copy_image(&still.image, map, *layer, area.corner, area.size));
        }
        Some((job.cull?, &self.casters[job.casters as usize]))
    }
}
