//! Draws the copies that are only a few pixels wide as splats: in compute, from impostors baked with their real shaders.
//! A rasteriser spends longer setting up such a copy's triangles than compute spends on the whole of it.

mod bake;
mod composite;
mod impostors;
mod plan;
mod splats;
mod unfold;

pub use {bake::PipelineCache, impostors::Impostors, plan::LARGEST_SPLAT_PIXELS, splats::Layer};

use super::culling::Culling;
use crate::{
    render::{forward::Passes, gpu::Gpu, gpu_scene::GpuScene, uniforms::Moment, view::Area},
    vulkan::{Buffer, Commands, DescriptorSet, Device},
};
use composite::Composite;
use glam::{UVec2, Vec2};
use miette::Result;
use splats::Splats;

pub struct FarCopies {
    pub impostors: Impostors,
    pub layer: Layer,
    splats: Splats,
    composite: Composite,
    frame_set: crate::render::frame_set::FrameSet,
    /// Set 2 for the bake, which reads none of it.
    any_instances: DescriptorSet,
}

impl FarCopies {
    /// A picture too large for the splat buffers is drawn with meshes alone.
    pub fn fit(device: &Device, size: UVec2) -> bool {
        size.as_u64vec2().element_product() * splats::BYTES_PER_PIXEL as u64
            <= device.limits().max_storage_buffer_range.into()
    }

    pub fn new(
        gpu: &Gpu,
        commands: &mut Commands,
        scene: &GpuScene,
        impostors: Impostors,
        (culling, counts): (&Culling, &Buffer),
        passes: &Passes,
    ) -> Result<Self> {
        let layer = Layer::new(&gpu.device, passes.targets.desc.size)?;
        Ok(Self {
            splats: Splats::new(gpu, commands, scene, &impostors, (culling, counts), passes, &layer)?,
            composite: Composite::new(gpu, scene, &passes.targets, &layer)?,
            frame_set: passes.frame_set.clone(),
            any_instances: culling.pages[0].instance_set.clone(),
            impostors,
            layer,
        })
    }

    /// Otherwise they must go into the depth texture as meshes.
    pub fn fills_depth_texture(&self) -> bool {
        self.composite.fills_depth_texture()
    }

    pub fn bake_if_stale(&mut self, commands: &mut Commands, moment: &Moment) {
        self.impostors.bake_if_stale(commands, moment, (&self.frame_set, &self.any_instances));
    }

    /// Fills the layer. The camera's copies must be the last that were culled.
    pub fn record(&self, commands: &mut Commands, moment: &Moment, by_area: bool) -> Result<()> {
        self.splats.record(commands, &self.frame_set.set, self.depth_range(moment), by_area)?;
        self.composite.record_depth_texture(commands, &self.frame_set.early_set);
        Ok(())
    }

    /// Puts the layer into the attachments inside `area`. What is drawn later reaches `farthest` from the camera.
    pub fn composite(&self, commands: &mut Commands, moment: &Moment, area: Area, farthest: f32) {
        let can_be_behind = farthest >= self.depth_range(moment).x;
        let farthest = can_be_behind.then(|| moment.projection.buffer_depth(farthest.min(moment.shot.camera.far)));
        commands.pass("Far copies", |commands| self.composite.record(commands, &self.frame_set.set, area, farthest));
    }

    /// Splats have only 14 bits of depth, so those are spent where splats can be.
    fn depth_range(&self, moment: &Moment) -> Vec2 {
        let (camera, projection) = (&moment.shot.camera, &moment.projection);
        let depths = self.impostors.bounds.corners().map(|corner| (corner - camera.position).dot(projection.forward));
        let mut near = depths.into_iter().fold(camera.far, f32::min).max(camera.near);
        if projection.is_perspective && moment.shot.frozen.is_none() {
            near =
                near.max(2.0 * self.impostors.smallest_radius * projection.view.pixels_per_unit / LARGEST_SPLAT_PIXELS);
        }
        Vec2::new(near, depths.into_iter().fold(0.0, f32::max).min(camera.far).max(1.01 * near))
    }
}
