//! Paints a window's image: the finished picture, and egui's triangles over it.

use super::FRAMES_IN_FLIGHT;
use crate::{
    shader::spirv,
    vulkan::{
        Binding, Buffer, Commands, DescriptorSet, Device, GraphicsDesc, Image, Load, Pipeline, PipelineLayout,
        Rendering, Sampler, SetLayout, Use, VertexStream,
    },
};
use ash::vk::{self, BufferUsageFlags as Usage};
use egui::{
    ClippedPrimitive, Color32, ImageData, Pos2, Rect, TextureId, TexturesDelta,
    epaint::{Mesh, Primitive, Vertex},
};
use glam::{UVec2, Vec2};
use miette::Result;
use std::{collections::HashMap, mem::offset_of, ops::Range, sync::Arc};

const PICTURE: TextureId = TextureId::User(0);

const STREAM: VertexStream = VertexStream {
    stride: size_of::<Vertex>(),
    attributes: &[
        (vk::Format::R32G32_SFLOAT, offset_of!(Vertex, pos)),
        (vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
        (vk::Format::R8G8B8A8_UNORM, offset_of!(Vertex, color)),
    ],
};

pub struct Painter {
    device: Arc<Device>,
    set_layout: SetLayout,
    pipeline: Pipeline,
    /// For the picture, which must keep its exact bytes, and for egui.
    samplers: [Sampler; 2],
    textures: HashMap<TextureId, (DescriptorSet, Arc<Image>)>,
    /// Each frame in flight has its own vertices and indices, so that they can be replaced when they grow.
    buffers: [Option<[Buffer; 2]>; FRAMES_IN_FLIGHT],
    /// Each mesh's clip rectangle, texture and indices.
    draws: Vec<(Rect, TextureId, Range<u32>)>,
}

impl Painter {
    pub fn new(device: &Arc<Device>, format: vk::Format) -> Result<Self> {
        let set_layout = SetLayout::new(device, "Window texture", &[vk::DescriptorType::COMBINED_IMAGE_SAMPLER])?;
        let desc = GraphicsDesc {
            vertex: spirv("window.vert"),
            fragment: Some(spirv("window.frag")),
            variant: matches!(format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB).into(),
            streams: &[STREAM],
            color: Some(format),
            blend: Some([vk::BlendFactor::ONE, vk::BlendFactor::ONE_MINUS_SRC_ALPHA]),
            ..Default::default()
        };
        let sampler = |name, filter| {
            let edge = vk::SamplerAddressMode::CLAMP_TO_EDGE;
            let info = vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter);
            Sampler::create(device, name, &info.address_mode_u(edge).address_mode_v(edge))
        };
        Ok(Self {
            pipeline: Pipeline::graphics("Window", &PipelineLayout::create(device, "Window", &[&set_layout])?, &desc)?,
            samplers: [sampler("Picture", vk::Filter::NEAREST)?, sampler("Inspector", vk::Filter::LINEAR)?],
            device: device.clone(),
            set_layout,
            textures: HashMap::new(),
            buffers: Default::default(),
            draws: Vec::new(),
        })
    }

    /// Textures change so seldom that it is simplest to wait for the GPU when they do.
    pub fn update_textures(&mut self, picture: &Arc<Image>, changes: &mut TexturesDelta) -> Result<()> {
        let picture_is_new = self.textures.get(&PICTURE).is_none_or(|(_, old)| !Arc::ptr_eq(old, picture));
        if changes.is_empty() && !picture_is_new {
            return Ok(());
        }
        let (set, freed) = (std::mem::take(&mut changes.set), std::mem::take(&mut changes.free));
        self.device.wait_idle()?;
        self.add_texture(PICTURE, picture.clone())?;
        for (id, change) in set.iter().flat_map(|(&id, changes)| changes.iter().map(move |change| (id, change))) {
            let ImageData::Color(image) = &change.image;
            let (size, pixels) = (UVec2::from(image.size.map(|side| side as u32)), bytemuck::cast_slice(&image.pixels));
            let made = Commands::once(&self.device, "Upload an inspector texture", |commands| {
                match change.pos.zip(self.textures.get(&id)) {
                    Some((corner, (_, old))) => {
                        commands.write_image(old, corner.map(|side| side as u32).into(), size.x, pixels).map(|()| None)
                    }
                    None => {
                        commands.texture_from("Inspector texture", size, vk::Format::R8G8B8A8_UNORM, pixels).map(Some)
                    }
                }
            })?;
            made.map(|image| self.add_texture(id, Arc::new(image))).transpose()?;
        }
        self.textures.retain(|id, _| !freed.contains(id));
        Ok(())
    }

    fn add_texture(&mut self, id: TextureId, image: Arc<Image>) -> Result<()> {
        let binding = Binding::Sampled(&image.view, &self.samplers[usize::from(id != PICTURE)]);
        self.textures
            .insert(id, (DescriptorSet::new(&format!("Window texture {id:?}"), &self.set_layout, &[binding])?, image));
        Ok(())
    }

    /// Sends this frame's triangles to the GPU. `screen` is the whole window, in egui's points.
    pub fn upload(
        &mut self,
        commands: &mut Commands,
        frame_in_flight: usize,
        screen: Rect,
        shapes: Vec<ClippedPrimitive>,
    ) -> Result<()> {
        let mut all = Mesh::with_texture(PICTURE);
        all.add_rect_with_uv(screen, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
        self.draws = vec![(Rect::EVERYTHING, PICTURE, 0..all.indices.len() as u32)];
        for ClippedPrimitive { clip_rect, primitive } in shapes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let (first_index, texture) = (all.indices.len() as u32, mesh.texture_id);
            all.append(Mesh { texture_id: PICTURE, ..mesh });
            self.draws.push((clip_rect, texture, first_index..all.indices.len() as u32));
        }
        let sizes = [size_of_val(&all.vertices[..]), size_of_val(&all.indices[..])];
        let has_room =
            |buffers: &[Buffer; 2]| buffers.iter().zip(sizes).all(|(buffer, size)| buffer.size >= size as u64);
        let buffers = match self.buffers[frame_in_flight].take().filter(has_room) {
            Some(buffers) => buffers,
            None => [
                Buffer::new(&self.device, "Window vertices", 2 * sizes[0], Usage::VERTEX_BUFFER)?,
                Buffer::new(&self.device, "Window indices", 2 * sizes[1], Usage::INDEX_BUFFER)?,
            ],
        };
        let buffers = self.buffers[frame_in_flight].insert(buffers);
        commands.prepare(buffers.iter().map(|buffer| buffer.used_as(Use::TransferWrite)));
        commands.write(&buffers[0], 0, &all.vertices)?;
        commands.write(&buffers[1], 0, &all.indices)?;
        commands.prepare(buffers.iter().map(|buffer| buffer.used_as(Use::VertexInput)));
        Ok(())
    }

    pub fn paint(&self, commands: &mut Commands, frame_in_flight: usize, screen: Rect, target: &Image) {
        let Some([vertices, indices]) = &self.buffers[frame_in_flight] else { return };
        let (size, size_in_points) = (target.desc.size.as_vec2(), Vec2::new(screen.width(), screen.height()));
        let to_pixels = |point: Pos2| {
            (Vec2::new(point.x, point.y) / size_in_points * size).round().clamp(Vec2::ZERO, size).as_uvec2()
        };
        commands.pass("Window", |commands| {
            commands.prepare(self.textures.values().map(|(_, image)| image.used_as(Use::GraphicsRead)));
            commands.render(
                Rendering { color: Some(target.attachment(Load::Clear([0.0; 4]))), ..Default::default() },
                |commands| {
                    commands.bind_vertices(0, vertices);
                    commands.bind_indices(indices);
                    for (clip, texture, indices) in &self.draws {
                        let Some((set, _)) = self.textures.get(texture) else { continue };
                        commands.bind(&self.pipeline, &[set], &size_in_points);
                        commands
                            .set_scissor(to_pixels(clip.min), to_pixels(clip.max).saturating_sub(to_pixels(clip.min)));
                        commands.draw_indexed(indices.clone(), 0, 0..1);
                    }
                },
            );
        });
    }
}
