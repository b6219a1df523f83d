//! Fills in the sky and the far copies during the resolve, wherever nothing else is drawn over them.

use super::far_copies::Layer;
use crate::{
    render::{
        gpu::{Gpu, pixel_groups},
        programs::fused_resolve,
        targets::Targets,
        view::{Area, Projection},
    },
    shader::shared,
    vulkan::{
        Commands, DescriptorSet, Pipeline,
        Use::{ComputeRead, ComputeWrite},
    },
};
use glam::{Mat4, UVec4};
use miette::Result;

pub struct FusedResolve {
    pipeline: Pipeline,
    set: DescriptorSet,
    targets: Targets,
    layer: Layer,
    has_splats: bool,
}

impl FusedResolve {
    pub fn new(gpu: &Gpu, targets: &Targets, far_copies: Option<&Layer>) -> Result<Self> {
        let layer = far_copies.cloned().map_or_else(|| Layer::new(&gpu.device, glam::UVec2::ONE), Ok)?;
        let set = fused_resolve::Set {
            splat_cover: &layer.cover,
            splat_layer: (&layer.color.view, &gpu.unfiltered),
            color_attachment: (&targets.color.view, &gpu.unfiltered),
            depth_attachment: (targets.depth.depth_view(), &gpu.unfiltered),
            picture: &targets.picture.view,
        };
        Ok(Self {
            pipeline: gpu.compute(&fused_resolve::COMP, targets.desc.samples)?,
            set: set.create(&gpu.device, "Fused resolve")?,
            targets: targets.clone(),
            has_splats: far_copies.is_some(),
            layer,
        })
    }

    /// Inside `finished`, the attachment already holds everything.
    pub fn record(&self, commands: &mut Commands, frame_set: &DescriptorSet, projection: &Projection, finished: Area) {
        commands.prepare([
            self.targets.color.used_as(ComputeRead),
            self.targets.depth.used_as(ComputeRead),
            self.layer.color.used_as(ComputeRead),
            self.layer.cover.used_as(ComputeRead),
            self.targets.picture.used_as(ComputeWrite),
        ]);
        let constants = shared::FusedResolve {
            ndc_to_ray: Mat4::from_mat3(projection.ndc_to_ray()),
            finished: UVec4::from((finished.corner, finished.corner + finished.size)).as_ivec4(),
            has_splats: self.has_splats.into(),
            ..Default::default()
        };
        commands.bind(&self.pipeline, &[frame_set, &self.set], &constants);
        commands.dispatch(pixel_groups(projection.size));
    }
}
