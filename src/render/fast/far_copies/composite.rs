//! Puts the splat layer into the colour and depth buffers, and into the depth texture, for what is drawn afterwards.

use super::splats::Layer;
use crate::{
    render::{
        gpu::Gpu,
        gpu_scene::GpuScene,
        pipeline_state::blend_state,
        programs::{composite, composite_depth},
        targets::Targets,
        view::Area,
    },
    shader::{
        header::LAST_OPAQUE_QUEUE,
        shared,
        state::{Blend, Factor},
    },
    vulkan::{Commands, DescriptorSet, Image, Load, Pipeline, PipelineState, Rendering, Use},
};
use ash::vk;
use miette::Result;

pub struct Composite {
    targets: Targets,
    layer: Layer,
    pipeline: Pipeline,
    set: DescriptorSet,
    depth_texture: Option<(Image, Pipeline, DescriptorSet)>,
}

impl Composite {
    pub fn new(gpu: &Gpu, scene: &GpuScene, targets: &Targets, layer: &Layer) -> Result<Self> {
        // The layer has already been tested against the depth buffer.
        let over = Blend { source: Factor::SrcAlpha, destination: Factor::OneMinusSrcAlpha, ..Blend::OFF };
        let blend = blend_state([over, Blend { source: Factor::One, ..over }]);
        let state = PipelineState { depth_write: true, blend, ..PipelineState::default() };
        let set = composite::Set { splat_cover: &layer.cover, splat_layer: (&layer.color.view, &gpu.unfiltered) };

        // Splats have no normals, and come too late for an opaque shader that reads the depth.
        let reads_early = |submesh: &crate::render::prototypes::Submesh| {
            let variant = scene.variant(submesh.material);
            variant.queue <= LAST_OPAQUE_QUEUE && variant.any_program(|program| program.uses("_CameraDepthTexture"))
        };
        let can_fill = targets.depth_normals.is_none() && !scene.prototypes.submeshes.iter().any(reads_early);
        let depth_texture = targets.depth_texture.as_ref().filter(|_| can_fill).map(|image| -> Result<_> {
            let nearest_wins =
                PipelineState { depth_write: true, depth_compare: vk::CompareOp::GREATER, ..PipelineState::default() };
            let pipeline =
                gpu.full_screen(&composite_depth::FRAG, targets.desc.depth_texture_formats(), nearest_wins)?;
            let set = composite_depth::Set { splat_cover: &layer.cover }.create(&gpu.device, "Splats' depths")?;
            Ok((image.clone(), pipeline, set))
        });
        Ok(Self {
            targets: targets.clone(),
            layer: layer.clone(),
            pipeline: gpu.full_screen(&composite::FRAG, targets.desc.forward_formats(), state)?,
            set: set.create(&gpu.device, "Splat layer")?,
            depth_texture: depth_texture.transpose()?,
        })
    }

    pub fn fills_depth_texture(&self) -> bool {
        self.depth_texture.is_some()
    }

    pub fn record_depth_texture(&self, commands: &mut Commands, frame_set: &DescriptorSet) {
        let Some((image, pipeline, set)) = &self.depth_texture else { return };
        commands.begin_label("Into the depth texture");
        commands.prepare([self.layer.cover.used_as(Use::GraphicsRead)]);
        commands.render(Rendering { depth: Some(image.attachment(Load::Keep)), ..Default::default() }, |commands| {
            commands.bind(pipeline, &[frame_set, set], &());
            commands.draw(0..3, 0..1);
        });
        commands.end_label();
    }

    /// `farthest_later` is the buffer depth of the farthest thing still to be drawn, if it could be behind a splat.
    pub fn record(&self, commands: &mut Commands, frame_set: &DescriptorSet, area: Area, farthest_later: Option<f32>) {
        let sample_count = self.targets.desc.samples;
        let draws = if farthest_later.is_some() { 0..sample_count } else { sample_count..sample_count + 1 };
        commands.prepare([self.layer.cover.used_as(Use::GraphicsRead), self.layer.color.used_as(Use::GraphicsRead)]);
        commands.render(self.targets.continued(), |commands| {
            commands.set_scissor(area.corner, area.size);
            for only_sample in draws {
                let constants =
                    shared::Composite { sample_count, only_sample, farthest_later: farthest_later.unwrap_or(f32::MAX) };
                commands.bind(&self.pipeline, &[frame_set, &self.set], &constants);
                commands.draw(0..3, 0..1);
            }
        });
    }
}
