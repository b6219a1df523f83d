//! Everything that is as large as the picture: descriptor set 1.

use super::{layouts::Layouts, passes::pyramid::Pyramid, settings::Settings};
use crate::{
    scene::color::ColorSpace,
    vulkan::{Binding, Buffer, Commands, DescriptorSet, Device, Image, ImageDesc, Use},
};
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use miette::{Result, bail};
use std::sync::Arc;

pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
pub const SPLAT_LAYER_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const SPLAT_BYTES_PER_PIXEL: usize = 16;

/// An sRGB attachment blends in linear light, and still spends its 8 bits where the eye can see them.
pub fn color_format(space: ColorSpace) -> vk::Format {
    match space {
        ColorSpace::Gamma => vk::Format::R8G8B8A8_UNORM,
        ColorSpace::Linear => vk::Format::R8G8B8A8_SRGB,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct TargetsDesc {
    pub size: UVec2,
    pub samples: u32,
    pub color_space: ColorSpace,
    pub splats: bool,
}

impl TargetsDesc {
    pub fn new(device: &Device, settings: &Settings, color_space: ColorSpace, has_impostors: bool) -> Self {
        // A picture too large for the splat buffers is drawn with meshes alone.
        let bytes = settings.size.as_u64vec2().element_product() * SPLAT_BYTES_PER_PIXEL as u64;
        let splats = has_impostors && bytes <= device.limits().max_storage_buffer_range.into();
        Self { size: settings.size, samples: settings.samples, color_space, splats }
    }
}

/// The sample counts that the forward pass can use.
pub fn sample_counts(device: &Device) -> Vec<u32> {
    let limits = device.limits();
    let drawn = limits.framebuffer_color_sample_counts & limits.framebuffer_depth_sample_counts;
    let read = limits.sampled_image_color_sample_counts & limits.sampled_image_depth_sample_counts;
    [1, 2, 4, 8].into_iter().filter(|count| (drawn & read).as_raw() & count != 0).collect()
}

pub fn check_samples(device: &Device, samples: u32) -> Result<()> {
    let offered = sample_counts(device);
    if !offered.contains(&samples) {
        bail!(help = format!("give --msaa one of {offered:?}"), "{} has no {samples}x MSAA", device.adapter.name);
    }
    Ok(())
}

pub struct Targets {
    pub desc: TargetsDesc,
    pub set: DescriptorSet,
    pub color: Image,
    pub depth: Image,
    pub pyramid: Pyramid,
    pub splat_samples: Buffer,
    pub splat_areas: Buffer,
    pub splat_layer: Image,
    pub splat_cover: Buffer,
    /// The finished frame, in the bytes that go into a PNG file or a window.
    pub picture: Image,
}

impl Targets {
    pub fn new(device: &Arc<Device>, layouts: &Layouts, desc: TargetsDesc) -> Result<Self> {
        let image = |name, size, format, usage, samples| {
            Image::new(device, name, ImageDesc { samples, ..ImageDesc::new(size, format, usage | Usage::SAMPLED) })
        };
        let TargetsDesc { size, samples, .. } = desc;
        let picture = image("Picture", size, vk::Format::R8G8B8A8_UNORM, Usage::STORAGE | Usage::TRANSFER_SRC, 1)?;
        let color = image("Forward colour", size, color_format(desc.color_space), Usage::COLOR_ATTACHMENT, samples)?;
        let depth = image("Forward depth", size, DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT, samples)?;
        let pyramid = Pyramid::new(device, layouts, size)?;

        let splat_size = if desc.splats { size } else { UVec2::ONE };
        let splat_layer =
            image("Splat layer", splat_size, SPLAT_LAYER_FORMAT, Usage::STORAGE | Usage::COLOR_ATTACHMENT, 1)?;
        let per_pixel = |name, bytes| {
            Buffer::new(
                device,
                name,
                splat_size.element_product() as usize * bytes,
                vk::BufferUsageFlags::STORAGE_BUFFER,
            )
        };
        let splat_samples = per_pixel("Splat samples", SPLAT_BYTES_PER_PIXEL)?;
        let splat_areas = per_pixel("Splat areas", SPLAT_BYTES_PER_PIXEL)?;
        let splat_cover = per_pixel("Splat cover", 8)?;
        // From here on, each frame leaves them empty for the next.
        Commands::once(device, "Empty the splat buffers", |commands| {
            for buffer in [&splat_samples, &splat_areas] {
                commands.prepare([buffer.used_as(Use::TransferWrite)]);
                commands.zero(buffer);
            }
            Ok(())
        })?;

        let bindings = [
            Binding::Sampled(&color.view, &layouts.unfiltered),
            Binding::Sampled(&depth.view, &layouts.unfiltered),
            Binding::Sampled(&pyramid.image.view, &layouts.unfiltered),
            Binding::Storage(&splat_samples),
            Binding::Storage(&splat_areas),
            Binding::StorageImage(&splat_layer.view),
            Binding::Storage(&splat_cover),
            Binding::Sampled(&splat_layer.view, &layouts.unfiltered),
            Binding::StorageImage(&picture.view),
        ];
        let set = crate::render::layouts::set_in_order("Screen", &layouts.screen, &bindings)?;
        Ok(Self { desc, set, color, depth, pyramid, splat_samples, splat_areas, splat_layer, splat_cover, picture })
    }

    /// For a compute shader with 8 x 8 threads, one for each pixel.
    pub fn pixel_groups(&self) -> glam::UVec3 {
        self.desc.size.map(|side| side.div_ceil(8)).extend(1)
    }
}
