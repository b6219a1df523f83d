//! Image effects: Unity's `OnRenderImage` and `Graphics.Blit`. Two textures take turns as the source and the target.

use super::screen_copy::ScreenCopy;
use crate::{
    render::{
        frame_set::FrameSet,
        gpu::Gpu,
        gpu_scene::GpuScene,
        pipelines::{Pipelines, Purpose},
        targets::bottom_row_first,
    },
    scene::MaterialId,
    shader::{shared::Backdrop, state::ALL_CHANNELS},
    vulkan::{Attachment, Commands, DescriptorSet, Image, Load, Pipeline, Rendering, Use},
};
use glam::{Mat4, UVec2, Vec3};
use miette::Result;

struct Blit {
    label: String,
    pipeline: Pipeline,
    /// The material's, with the source as its `_MainTex`.
    set: DescriptorSet,
    wants_mips: bool,
    /// It blends with the picture so far, or may leave some of it showing.
    draws_over_source: bool,
}

pub struct Effects {
    textures: [ScreenCopy; 2],
    blits: Vec<Blit>,
    is_hdr: bool,
}

impl Effects {
    /// `passes` is each material with the index of a pass, in order.
    pub fn new(
        gpu: &Gpu,
        scene: &GpuScene,
        pipelines: &Pipelines,
        passes: &[(MaterialId, usize)],
        color: &Image,
    ) -> Result<Self> {
        let wants_mips =
            |material| scene.material(material).source.shader.header.textures().any(|texture| texture.wants_mips);
        let texture = |index: usize| {
            let has_mips = passes.iter().skip(index).step_by(2).any(|&(material, _)| wants_mips(material));
            ScreenCopy::new(gpu, &format!("Effect texture {index}"), color, has_mips)
        };
        let textures = [texture(0)?, texture(1)?];
        let blit = |(index, &(id, pass)): (usize, &(MaterialId, usize))| {
            let (source, material) = (&textures[index % 2], scene.material(id));
            let view = if wants_mips(id) { &source.image.view } else { &source.top_level };
            let (state, traits) =
                (&scene.variant(id).passes[pass].state, scene.variant(id).passes[pass].program.traits);
            let is_partial = traits.discards() || traits.moves_vertices() || state.color_mask != ALL_CHANNELS;
            Ok(Blit {
                label: material.labels[pass].clone(),
                pipeline: pipelines.get((id, pass, Purpose::ImageEffect))?.clone(),
                set: material.set_with_main_texture(&gpu.device, (view.clone(), gpu.smooth.clone()))?,
                wants_mips: wants_mips(id),
                draws_over_source: state.blends() || is_partial,
            })
        };
        let blits = passes.iter().enumerate().map(blit).collect::<Result<_>>()?;
        Ok(Self { textures, blits, is_hdr: scene.environment.hdr })
    }

    /// What the last effect draws into. Its bottom row is first.
    pub fn result(&self) -> &ScreenCopy {
        &self.textures[self.blits.len() % 2]
    }

    pub fn record(&self, commands: &mut Commands, frame_set: &FrameSet, color: &Image) {
        commands.labelled("Copy the picture", |commands| self.textures[0].record(commands, &frame_set.set));
        frame_set.prepare_textures(commands);
        // The square from 0 to 1 fills clip space, with its top at y = −1 as for any camera here.
        let object_to_clip =
            Mat4::from_translation(Vec3::new(-1.0, 1.0, 0.5)) * Mat4::from_scale(Vec3::new(2.0, -2.0, 0.0));
        let constants = Backdrop { object_to_clip, is_hdr: self.is_hdr.into(), ..Default::default() };
        let size = color.desc.size;

        for (index, blit) in self.blits.iter().enumerate() {
            let (source, target) = (&self.textures[index % 2], &self.textures[1 - index % 2]);
            commands.begin_label(&blit.label);
            if blit.draws_over_source {
                commands.prepare([source.image.used_as(Use::TransferRead), target.image.used_as(Use::TransferWrite)]);
                commands.copy_image(&source.image, &target.image, 0, UVec2::ZERO, size);
            }
            if blit.wants_mips {
                commands.make_mips(&source.image);
            }
            commands.prepare([source.image.used_as(Use::GraphicsRead)]);
            let load = if blit.draws_over_source { Load::Keep } else { Load::Discard };
            let color = Some(Attachment { image: &target.image, view: &target.top_level, load });
            commands.render(
                Rendering { color, viewport: Some(bottom_row_first(size)), ..Default::default() },
                |commands| {
                    commands.bind(&blit.pipeline, &[&frame_set.set, &blit.set], &constants);
                    commands.draw(0..6, 0..1);
                },
            );
            commands.end_label();
        }
    }
}
