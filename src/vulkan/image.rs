//! Images, their views, and samplers.

use super::{Device, Doing, barrier::History, device::Memory, handle::Owned};
use ash::vk;
use glam::UVec2;
use gpu_allocator::MemoryLocation;
use miette::{Result, bail};
use std::sync::{Arc, Mutex};

pub type ImageView = Owned<vk::ImageView>;
pub type Sampler = Owned<vk::Sampler>;

#[derive(Clone, Copy)]
pub struct ImageDesc {
    pub size: UVec2,
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub levels: u32,
    /// `Some` makes an array, even of one layer.
    pub layers: Option<u32>,
    pub samples: u32,
}

impl ImageDesc {
    pub fn new(size: UVec2, format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { size, format, usage, levels: 1, layers: None, samples: 1 }
    }

    pub fn level_size(&self, level: u32) -> UVec2 {
        (self.size >> level).max(UVec2::ONE)
    }

    pub(super) fn whole(&self) -> vk::ImageSubresourceRange {
        let is_depth = matches!(self.format, vk::Format::D32_SFLOAT | vk::Format::D16_UNORM);
        vk::ImageSubresourceRange::default()
            .aspect_mask(if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR })
            .level_count(self.levels)
            .layer_count(self.layers.unwrap_or(1))
    }
}

pub struct Image {
    /// Of every level and layer.
    pub view: ImageView,
    pub desc: ImageDesc,
    pub(super) raw: vk::Image,
    pub(super) history: Mutex<History>,
    /// A swapchain owns its own images.
    _owned: Option<(Owned<vk::Image>, Memory)>,
}

impl Image {
    pub fn new(device: &Arc<Device>, name: &str, desc: ImageDesc) -> Result<Self> {
        let (UVec2 { x: width, y: height }, most) = (desc.size, device.limits().max_image_dimension2_d);
        if width.max(height) > most {
            bail!("{name} is {width}x{height} pixels, and this device's limit is {most} a side");
        }
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(desc.format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(desc.levels)
            .array_layers(desc.layers.unwrap_or(1))
            .samples(vk::SampleCountFlags::from_raw(desc.samples))
            .usage(desc.usage);
        let handle = Owned::new(device, name, unsafe { device.raw.create_image(&info, None) })?;
        let raw = handle.raw;
        let requirements = unsafe { device.raw.get_image_memory_requirements(raw) };
        let memory = Memory::new(device, name, requirements, MemoryLocation::GpuOnly, false)?;
        unsafe { device.raw.bind_image_memory(raw, memory.allocation.memory(), memory.allocation.offset()) }
            .doing(format_args!("give {name} its memory"))?;
        let view = create_view(device, name, raw, &desc, desc.whole())?;
        Ok(Self { view, desc, raw, history: Mutex::default(), _owned: Some((handle, memory)) })
    }

    pub(super) fn of_swapchain(device: &Arc<Device>, name: &str, raw: vk::Image, desc: ImageDesc) -> Result<Self> {
        device.name(raw, name);
        let view = create_view(device, name, raw, &desc, desc.whole())?;
        Ok(Self { view, desc, raw, history: History::acquired(), _owned: None })
    }

    /// A view of one level of one layer.
    pub fn slice(&self, name: &str, level: u32, layer: u32) -> Result<ImageView> {
        let range = self.desc.whole().base_mip_level(level).level_count(1).base_array_layer(layer).layer_count(1);
        create_view(&self.view.device, name, self.raw, &ImageDesc { layers: None, ..self.desc }, range)
    }
}

fn create_view(
    device: &Arc<Device>,
    name: &str,
    image: vk::Image,
    desc: &ImageDesc,
    range: vk::ImageSubresourceRange,
) -> Result<ImageView> {
    let kind = if desc.layers.is_some() { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D };
    let info =
        vk::ImageViewCreateInfo::default().image(image).view_type(kind).format(desc.format).subresource_range(range);
    Owned::new(device, name, unsafe { device.raw.create_image_view(&info, None) })
}

impl Sampler {
    pub fn create(device: &Arc<Device>, name: &str, info: &vk::SamplerCreateInfo) -> Result<Self> {
        Owned::new(device, name, unsafe { device.raw.create_sampler(info, None) })
    }
}
