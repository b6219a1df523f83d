//! Unity's `Texture` is three objects in Vulkan. An image holds the texels. A view picks the mip levels and layers
//! that a shader or a render pass sees, and says whether they are flat, an array or a cube. A sampler says how to
//! filter and wrap, and belongs to no image.

use super::{
    Device, Doing, format,
    handle::{KeepAlive, Owned, shared},
    history::History,
    memory::Memory,
    tracking::Tracked,
};
use ash::vk::{self, ImageAspectFlags as Aspect};
use glam::UVec2;
use gpu_allocator::MemoryLocation;
use miette::{Result, ensure};
use std::sync::Arc;

pub(super) const CUBE_FACES: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageDesc {
    pub size: UVec2,
    pub format: vk::Format,
    /// All that it will be used for. The driver picks its compression by this.
    pub usage: vk::ImageUsageFlags,
    /// Mip levels.
    pub levels: u32,
    /// `Some` makes an array, even of one layer.
    pub layers: Option<u32>,
    /// Six square layers, in the order +X, -X, +Y, -Y, +Z, -Z.
    pub is_cube: bool,
    pub samples: u32,
}

impl ImageDesc {
    pub fn new(size: UVec2, format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self { size, format, usage, levels: 1, layers: None, is_cube: false, samples: 1 }
    }

    /// With every mip level, down to one texel.
    pub fn with_mips(self) -> Self {
        Self { levels: self.size.max_element().max(1).ilog2() + 1, ..self }
    }

    pub fn level_size(&self, level: u32) -> UVec2 {
        (self.size >> level).max(UVec2::ONE)
    }

    pub fn layer_count(&self) -> u32 {
        self.layers.unwrap_or(if self.is_cube { CUBE_FACES } else { 1 })
    }

    pub(super) fn whole(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(format::aspects(self.format))
            .level_count(self.levels)
            .layer_count(self.layer_count())
    }

    fn flags(&self) -> vk::ImageCreateFlags {
        if self.is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() }
    }

    fn check(&self, device: &Device, name: &str) -> Result<()> {
        let Self { size: UVec2 { x: width, y: height }, format, usage, levels, samples, .. } = *self;
        let limits = device.limits();
        let most = if self.is_cube { limits.max_image_dimension_cube } else { limits.max_image_dimension2_d };
        ensure!(
            width.max(height) <= most,
            "{name} is {width}x{height} pixels, and this device's limit is {most} a side"
        );
        ensure!(width.min(height) > 0, "{name} has no pixels");
        ensure!((1..=self.with_mips().levels).contains(&levels), "{name} cannot have {levels} mip levels");
        let layers = self.layer_count();
        ensure!((1..=limits.max_image_array_layers).contains(&layers), "{name} cannot have {layers} layers");
        ensure!(!self.is_cube || (width == height && layers == CUBE_FACES), "{name} needs six square faces");

        let (kind, tiling) = (vk::ImageType::TYPE_2D, vk::ImageTiling::OPTIMAL);
        let (instance, adapter) = (&device.instance.raw, device.adapter.raw);
        // SAFETY: the adapter came from this instance. A combination that it lacks is an error, not a fault.
        let offer = unsafe {
            instance.get_physical_device_image_format_properties(adapter, format, kind, tiling, usage, self.flags())
        };
        let offer = offer.doing(format_args!("create {name} as {format:?} for {usage:?}"))?;
        let has_samples = samples.is_power_of_two() && offer.sample_counts.as_raw() & samples != 0;
        ensure!(has_samples && (samples == 1 || levels == 1), "{name} cannot have {samples} samples");
        Ok(())
    }
}

/// The image itself, which its views share.
pub(super) struct Texels {
    raw: vk::Image,
    pub desc: ImageDesc,
    pub tracked: Arc<Tracked>,
    /// The handle with its memory, or the swapchain that it belongs to.
    _owner: KeepAlive,
}

shared! {
    /// A texture or a render target, with a view of the whole of it.
    Image(ImageInner)
}

pub struct ImageInner {
    /// Of every level and layer, and of both depth and stencil.
    pub view: ImageView,
    pub desc: ImageDesc,
    depth_view: ImageView,
}

impl Image {
    pub fn new(device: &Arc<Device>, name: &str, desc: ImageDesc) -> Result<Self> {
        desc.check(device, name)?;
        let info = vk::ImageCreateInfo::default()
            .flags(desc.flags())
            .image_type(vk::ImageType::TYPE_2D)
            .format(desc.format)
            .extent(vk::Extent3D { width: desc.size.x, height: desc.size.y, depth: 1 })
            .mip_levels(desc.levels)
            .array_layers(desc.layer_count())
            .samples(vk::SampleCountFlags::from_raw(desc.samples))
            .usage(desc.usage);
        // SAFETY: `check` has compared the description with what the device offers.
        let handle = Owned::new(device, name, unsafe { device.raw.create_image(&info, None) })?;
        let raw = handle.raw;
        // SAFETY: the image was just made on this device.
        let requirements = unsafe { device.raw.get_image_memory_requirements(raw) };
        let memory = Memory::new(device, name, requirements, MemoryLocation::GpuOnly, false)?;
        // SAFETY: the image has no memory yet. This piece meets its requirements, and is freed after it.
        unsafe { device.raw.bind_image_memory(raw, memory.allocation.memory(), memory.allocation.offset()) }
            .doing(format_args!("give {name} its memory"))?;
        let tracked = Tracked::new(name, History::default());
        Self::with_views(device, Texels { raw, desc, tracked, _owner: Arc::new((handle, memory)) })
    }

    pub(super) fn of_swapchain(
        device: &Arc<Device>,
        name: &str,
        raw: vk::Image,
        desc: ImageDesc,
        swapchain: KeepAlive,
    ) -> Result<Self> {
        device.name(raw, name);
        Self::with_views(
            device,
            Texels { raw, desc, tracked: Tracked::new(name, History::acquired()), _owner: swapchain },
        )
    }

    fn with_views(device: &Arc<Device>, texels: Texels) -> Result<Self> {
        let (desc, texels) = (texels.desc, Arc::new(texels));
        let kind = match desc {
            ImageDesc { is_cube: true, .. } => vk::ImageViewType::CUBE,
            ImageDesc { layers: Some(_), .. } => vk::ImageViewType::TYPE_2D_ARRAY,
            _ => vk::ImageViewType::TYPE_2D,
        };
        let view_of = |range| ImageView::new(device, &texels.tracked.name, &texels, kind, range);
        let view = view_of(desc.whole())?;
        let has_stencil = format::has_stencil(desc.format);
        let depth_view = if has_stencil { view_of(desc.whole().aspect_mask(Aspect::DEPTH))? } else { view.clone() };
        Ok(Self(Arc::new(ImageInner { view, desc, depth_view })))
    }

    /// For sampling. A shader reads one aspect at a time, so this leaves out the stencil, if there is one.
    pub fn depth_view(&self) -> &ImageView {
        &self.depth_view
    }

    /// A flat view of one level of one layer, or of one face of a cube.
    pub fn slice(&self, name: &str, level: u32, layer: u32) -> Result<ImageView> {
        let exists = level < self.desc.levels && layer < self.desc.layer_count();
        ensure!(exists, "{} has no level {level} of layer {layer}", self.name());
        let range = self.desc.whole().base_mip_level(level).level_count(1).base_array_layer(layer).layer_count(1);
        ImageView::new(&self.view.handle.device, name, &self.view.texels, vk::ImageViewType::TYPE_2D, range)
    }

    pub fn name(&self) -> &str {
        &self.tracked().name
    }

    pub(super) fn raw(&self) -> vk::Image {
        self.view.texels.raw
    }

    pub(super) fn tracked(&self) -> &Arc<Tracked> {
        &self.view.texels.tracked
    }

    pub(super) fn check_area(&self, level: u32, corner: UVec2, size: UVec2) -> Result<()> {
        let whole = self.desc.level_size(level);
        let fits = corner.saturating_add(size).cmple(whole).all();
        ensure!(fits, "{size} pixels from {corner} go past the edge of {}, which has {whole}", self.name());
        ensure!(size.min_element() > 0, "the area of {} is empty", self.name());
        Ok(())
    }
}

shared! {
    /// Keeps its image alive.
    ImageView(ImageViewInner)
}

pub struct ImageViewInner {
    pub(super) handle: Owned<vk::ImageView>,
    pub(super) range: vk::ImageSubresourceRange,
    pub(super) texels: Arc<Texels>,
}

impl ImageView {
    fn new(
        device: &Arc<Device>,
        name: &str,
        texels: &Arc<Texels>,
        kind: vk::ImageViewType,
        range: vk::ImageSubresourceRange,
    ) -> Result<Self> {
        let info = vk::ImageViewCreateInfo::default()
            .image(texels.raw)
            .view_type(kind)
            .format(texels.desc.format)
            .subresource_range(range);
        // SAFETY: the image has its memory, and both callers keep `range` inside it.
        let handle = Owned::new(device, name, unsafe { device.raw.create_image_view(&info, None) })?;
        Ok(Self(Arc::new(ImageViewInner { handle, range, texels: texels.clone() })))
    }
}

shared! {
    /// A texture's Filter Mode, Wrap Mode and Aniso Level.
    Sampler(Owned<vk::Sampler>)
}

impl Sampler {
    pub fn create(device: &Arc<Device>, name: &str, info: &vk::SamplerCreateInfo) -> Result<Self> {
        let has_anisotropy = device.adapter.features.sampler_anisotropy == vk::TRUE
            && (1.0..=device.limits().max_sampler_anisotropy).contains(&info.max_anisotropy);
        ensure!(info.anisotropy_enable == vk::FALSE || has_anisotropy, "{name} asks for too much anisotropy");
        ensure!(info.p_next.is_null(), "{name} asks for an extension");
        // SAFETY: `info` points to nothing else, and the one feature that a sampler can need was checked.
        let handle = Owned::new(device, name, unsafe { device.raw.create_sampler(info, None) })?;
        Ok(Self(Arc::new(handle)))
    }
}
