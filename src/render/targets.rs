//! The images that are as large as the picture.

use super::{gpu::Formats, gpu_scene::GpuScene, settings::Settings};
use crate::{
    scene::color::ColorSpace,
    shader::variant::Pass,
    vulkan::{Commands, Device, Image, ImageDesc, Load, Rendering, Use},
};
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use miette::{Result, ensure};

pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
pub const DEPTH_NORMALS_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub const HALF_FLOAT_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// The sample counts that the forward pass can use.
pub fn sample_counts(device: &Device) -> Vec<u32> {
    let limits = device.limits();
    let drawn = limits.framebuffer_color_sample_counts
        & limits.framebuffer_depth_sample_counts
        & limits.framebuffer_stencil_sample_counts;
    let read = limits.sampled_image_color_sample_counts & limits.sampled_image_depth_sample_counts;
    [1, 2, 4, 8].into_iter().filter(|count| (drawn & read).as_raw() & count != 0).collect()
}

/// A scene pays only for what its shaders use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TargetsDesc {
    pub size: UVec2,
    pub samples: u32,
    color: vk::Format,
    depth: vk::Format,
    pub has_depth_texture: bool,
    pub has_depth_normals: bool,
}

impl TargetsDesc {
    pub fn new(device: &Device, scene: &GpuScene, settings: &Settings) -> Result<Self> {
        let Settings { size, samples, .. } = *settings;
        ensure!(sample_counts(device).contains(&samples), "{} has no {samples}x MSAA", device.adapter.name);
        let any_pass = |does: &dyn Fn(&Pass) -> bool| {
            scene.materials.iter().flat_map(|material| &material.source.variant.passes).any(does)
        };
        let has_depth_normals = any_pass(&|pass| pass.program.uses("_CameraDepthNormalsTexture"));
        let has_depth_texture = has_depth_normals || any_pass(&|pass| pass.program.uses("_CameraDepthTexture"));
        let color = match scene.environment.color_space {
            _ if scene.environment.hdr => HALF_FLOAT_FORMAT,
            ColorSpace::Gamma => vk::Format::R8G8B8A8_UNORM,
            // An sRGB attachment blends in linear light, and still spends its 8 bits where the eye can see them.
            ColorSpace::Linear => vk::Format::R8G8B8A8_SRGB,
        };
        let depth =
            if any_pass(&|pass| pass.state.stencil.is_on()) { device.depth_stencil_format() } else { DEPTH_FORMAT };
        Ok(Self { size, samples, color, depth, has_depth_texture, has_depth_normals })
    }

    pub fn forward_formats(&self) -> Formats {
        Formats { samples: self.samples, color: Some(self.color), depth: Some(self.depth) }
    }

    pub fn depth_texture_formats(&self) -> Formats {
        Formats { color: self.has_depth_normals.then_some(DEPTH_NORMALS_FORMAT), ..Formats::depth(DEPTH_FORMAT) }
    }
}

#[derive(Clone)]
pub struct Targets {
    pub desc: TargetsDesc,
    pub color: Image,
    pub depth: Image,
    pub depth_texture: Option<Image>,
    pub depth_normals: Option<Image>,
    /// The finished frame, in the bytes that go into a PNG file or a window.
    pub picture: Image,
}

impl Targets {
    pub fn new(device: &std::sync::Arc<Device>, desc: TargetsDesc) -> Result<Self> {
        let image = |name, format, usage, samples| {
            Image::new(device, name, ImageDesc { samples, ..ImageDesc::new(desc.size, format, usage | Usage::SAMPLED) })
        };
        let (drawn, tested) = (Usage::COLOR_ATTACHMENT, Usage::DEPTH_STENCIL_ATTACHMENT);
        let depth_texture = desc.has_depth_texture.then(|| image("_CameraDepthTexture", DEPTH_FORMAT, tested, 1));
        let depth_normals =
            desc.has_depth_normals.then(|| image("_CameraDepthNormalsTexture", DEPTH_NORMALS_FORMAT, drawn, 1));
        Ok(Self {
            desc,
            picture: image("Picture", vk::Format::R8G8B8A8_UNORM, Usage::STORAGE | Usage::TRANSFER_SRC, 1)?,
            color: image("Forward colour", desc.color, drawn, desc.samples)?,
            depth: image("Forward depth", desc.depth, tested, desc.samples)?,
            depth_texture: depth_texture.transpose()?,
            depth_normals: depth_normals.transpose()?,
        })
    }

    /// Draws on top of the picture so far.
    pub fn continued(&self) -> Rendering<'_> {
        let (color, depth) = (self.color.attachment(Load::Keep), self.depth.attachment(Load::Keep));
        Rendering { color: Some(color), depth: Some(depth), ..Default::default() }
    }
}

/// A texture of one black pixel, for a binding that this scene or this pass has nothing to put in.
pub fn blank_texture(commands: &mut Commands, is_cube: bool) -> Result<Image> {
    let desc = ImageDesc::new(UVec2::ONE, vk::Format::R8G8B8A8_UNORM, Usage::SAMPLED | Usage::TRANSFER_DST);
    let image = Image::new(commands.device(), "Blank", ImageDesc { is_cube, ..desc })?;
    commands.clear_image(&image, [0.0; 4]);
    commands.prepare([image.used_as(Use::GraphicsRead), image.used_as(Use::ComputeRead)]);
    Ok(image)
}

/// Draws upside down, which puts an image's bottom row first, as materials expect of a texture.
pub fn bottom_row_first(size: UVec2) -> vk::Viewport {
    let [width, height] = size.as_vec2().to_array();
    vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }
}
