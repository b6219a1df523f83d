//! The sky: ours, or a skybox material. It lies on the far plane, so the depth test leaves it only the empty pixels.

use crate::{
    render::{
        frame_set::FrameSet,
        gpu::{Formats, Gpu},
        gpu_scene::GpuScene,
        pipelines::{Pipelines, Purpose},
        programs::sky,
        targets::Targets,
        uniforms::Moment,
        view::Area,
    },
    scene::MaterialId,
    shader::shared::{Backdrop, SKYBOX_ROWS, SkyRays},
    vulkan::{Commands, DescriptorSet, Pipeline, PipelineState},
};
use ash::vk;
use glam::{Mat3, Mat4, Vec4};
use miette::Result;

pub enum Sky {
    BuiltIn(Pipeline),
    /// The material's set, and a pipeline for each of its passes.
    Skybox(DescriptorSet, Vec<Pipeline>),
}

impl Sky {
    /// `purpose` is `Skybox` or `SkyReflection`, and `formats` are those that go with it.
    pub fn new(
        gpu: &Gpu,
        scene: &GpuScene,
        skybox: Option<MaterialId>,
        pipelines: &Pipelines,
        (purpose, formats): (Purpose, Formats),
    ) -> Result<Self> {
        let Some(material) = skybox else {
            let state = PipelineState { depth_compare: vk::CompareOp::GREATER_OR_EQUAL, ..PipelineState::default() };
            return gpu.full_screen(&sky::FRAG, formats, state).map(Self::BuiltIn);
        };
        let passes =
            scene.variant(material).base_passes().map(|pass| pipelines.get((material, pass, purpose)).cloned());
        Ok(Self::Skybox(scene.material(material).set.clone(), passes.collect::<Result<_>>()?))
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        moment: &Moment,
        frame_set: &FrameSet,
        targets: &Targets,
        area: Area,
    ) {
        frame_set.prepare_textures(commands);
        commands.render(targets.continued(), |commands| {
            commands.set_scissor(area.corner, area.size);
            self.draw(commands, moment, &frame_set.set, moment.projection.ndc_to_ray());
        });
    }

    /// `ndc_to_ray` turns (x, y, 1) on the attachment into a direction.
    pub fn draw(&self, commands: &mut Commands, moment: &Moment, frame_set: &DescriptorSet, ndc_to_ray: Mat3) {
        match self {
            Self::BuiltIn(pipeline) => {
                commands.bind(pipeline, &[frame_set], &SkyRays { ndc_to_ray: Mat4::from_mat3(ndc_to_ray) });
                commands.draw(0..3, 0..1);
            }
            Self::Skybox(material, passes) => {
                // The inverse gives clip x, y and w. Clip z stays 0.
                let [x, y, w] = [0, 1, 2].map(|row| ndc_to_ray.inverse().row(row).extend(0.0));
                let object_to_clip = Mat4::from_cols(x, y, Vec4::ZERO, w).transpose();
                let constants =
                    Backdrop { object_to_clip, is_hdr: moment.scene.environment.hdr.into(), ..Default::default() };
                for pipeline in passes {
                    commands.bind(pipeline, &[frame_set, material], &constants);
                    commands.draw(0..6 * 2 * SKYBOX_ROWS * SKYBOX_ROWS, 0..1);
                }
            }
        }
    }
}
