//! Filling, copying and reading images. Their texels lie in an order that only the driver knows, so pixels always
//! go in and out through a buffer.

use super::{Buffer, Commands, Image, ImageDesc, Use, format, transfer::STAGING_BYTES};
use ash::vk::{self, ImageAspectFlags as Aspect};
use bytemuck::Pod;
use glam::UVec2;
use miette::{Result, ensure, miette};

#[derive(Clone, Copy, Debug)]
pub enum TextureShape {
    Flat(UVec2),
    /// With faces of this many pixels a side.
    Cube(u32),
}

impl From<UVec2> for TextureShape {
    fn from(size: UVec2) -> Self {
        Self::Flat(size)
    }
}

impl TextureShape {
    /// Of a texture that can be uploaded and sampled, with all its mip levels.
    pub fn desc(self, format: vk::Format) -> ImageDesc {
        use vk::ImageUsageFlags as Usage;
        let flat = |size| ImageDesc::new(size, format, Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        match self {
            Self::Flat(size) => flat(size).with_mips(),
            Self::Cube(side) => ImageDesc { is_cube: true, ..flat(UVec2::splat(side)).with_mips() },
        }
    }
}

impl Commands {
    /// A new texture with a full mip chain, ready to sample. A cube's faces come one after the other.
    pub fn texture_from(
        &mut self,
        name: &str,
        shape: impl Into<TextureShape>,
        format: vk::Format,
        pixels: &[impl Pod],
    ) -> Result<Image> {
        let image = Image::new(&self.device, name, shape.into().desc(format))?;
        self.write_level(&image, 0, pixels)?;
        self.make_mips(&image);
        Ok(image)
    }

    /// Writes one whole mip level, layer after layer. Prepare the image for its next use afterwards.
    pub fn write_level(&mut self, image: &Image, level: u32, pixels: &[impl Pod]) -> Result<()> {
        ensure!(level < image.desc.levels, "{} has no level {level}", image.name());
        let (size, bytes) = (image.desc.level_size(level), bytemuck::cast_slice::<_, u8>(pixels));
        let layer_bytes = size.x as usize * size.y as usize * texel_bytes(image)?;
        let needed = layer_bytes * image.desc.layer_count() as usize;
        ensure!(bytes.len() == needed, "{} needs {needed} bytes, and was given {}", image.name(), bytes.len());
        self.prepare([image.used_as(Use::TransferWrite)]);
        for (layer, bytes) in (0..).zip(bytes.chunks(layer_bytes)) {
            self.write_rows(image, one_layer(image, level, layer), UVec2::ZERO, size.x, bytes)?;
        }
        Ok(())
    }

    /// Writes rows of `width` pixels from `corner` on, remakes the mip chain, and leaves the image ready to sample.
    pub fn write_image(&mut self, image: &Image, corner: UVec2, width: u32, pixels: &[impl Pod]) -> Result<()> {
        self.prepare([image.used_as(Use::TransferWrite)]);
        self.write_rows(image, one_layer(image, 0, 0), corner, width, bytemuck::cast_slice(pixels))?;
        self.make_mips(image);
        Ok(())
    }

    fn write_rows(
        &mut self,
        image: &Image,
        layer: vk::ImageSubresourceLayers,
        mut corner: UVec2,
        width: u32,
        bytes: &[u8],
    ) -> Result<()> {
        let row_bytes = width as usize * texel_bytes(image)?;
        let has_whole_rows = width > 0 && bytes.len().is_multiple_of(row_bytes);
        ensure!(has_whole_rows, "the pixels for {} are not whole rows of {width}", image.name());
        let height = u32::try_from(bytes.len() / row_bytes).unwrap_or(u32::MAX);
        image.check_area(layer.mip_level, corner, UVec2::new(width, height))?;
        for rows in bytes.chunks(STAGING_BYTES / row_bytes * row_bytes) {
            let size = UVec2::new(width, (rows.len() / row_bytes) as u32);
            let (staging, region) = (self.stage(rows)?, [buffer_region(layer, corner, size)]);
            if self.accepts_transfer(image, Use::TransferWrite) {
                let layout = Use::TransferWrite.scope().layout;
                // SAFETY: the transfer was accepted. The rows fill the kept staging buffer, and lie inside the level.
                unsafe { self.device.raw.cmd_copy_buffer_to_image(self.raw, staging, image.raw(), layout, &region) };
            }
            corner.y += size.y;
        }
        Ok(())
    }

    /// Fills the other mip levels of every layer from level 0, and leaves the image ready to sample.
    /// Vulkan has no `GenerateMips`. A *blit* is a copy that scales, and each level is blitted from the one above.
    pub fn make_mips(&mut self, image: &Image) {
        if image.desc.levels > 1 {
            self.prepare([image.used_as(Use::TransferWrite)]);
            if self.accepts(self.check_blits(image)) && self.accepts_transfer(image, Use::TransferWrite) {
                self.blit_levels(image);
            }
        }
        self.prepare([image.used_as(Use::GraphicsRead)]);
    }

    fn check_blits(&self, image: &Image) -> Result<()> {
        use vk::FormatFeatureFlags as Feature;
        let ImageDesc { format, usage, .. } = image.desc;
        let needed = Feature::BLIT_SRC | Feature::BLIT_DST | Feature::SAMPLED_IMAGE_FILTER_LINEAR;
        let can_filter =
            self.device.format_features(format).contains(needed) && format::aspects(format) == Aspect::COLOR;
        ensure!(can_filter, "this device cannot filter {format:?}, so {} can have no mip levels", image.name());
        ensure!(usage.contains(vk::ImageUsageFlags::TRANSFER_SRC), "{} was not created for TransferRead", image.name());
        Ok(())
    }

    fn blit_levels(&mut self, image: &Image) {
        let (written, read) = (Use::TransferWrite.scope(), Use::TransferRead.scope());
        let all_layers = |level| one_layer(image, level, 0).layer_count(image.desc.layer_count());
        let corners = |level| {
            let size = image.desc.level_size(level).as_ivec2();
            [vk::Offset3D::default(), vk::Offset3D { x: size.x, y: size.y, z: 1 }]
        };
        for level in 0..image.desc.levels {
            // The level that was just written becomes the next blit's source.
            let range = image.desc.whole().base_mip_level(level).level_count(1);
            self.barrier(&[], &[image.barrier(written, read).subresource_range(range)]);
            if level + 1 < image.desc.levels {
                let blit = [vk::ImageBlit::default()
                    .src_subresource(all_layers(level))
                    .src_offsets(corners(level))
                    .dst_subresource(all_layers(level + 1))
                    .dst_offsets(corners(level + 1))];
                let (raw, filter) = (image.raw(), vk::Filter::LINEAR);
                // SAFETY: the transfer was accepted, and the format can be blitted. The two levels exist, and the
                // barriers so far have put the first in the source layout and left the second as a destination.
                unsafe {
                    self.device.raw.cmd_blit_image(self.raw, raw, read.layout, raw, written.layout, &blit, filter)
                };
            }
        }
        // Level by level, the whole image has now become a source.
        self.drafts.history(image.tracked()).advance(read);
    }

    /// Unity's `CopyTexture`, for an area of level 0, to the same place. `layer` applies to each image that has more
    /// than one. Prepare `from` for [`Use::TransferRead`] and `to` for [`Use::TransferWrite`] first.
    pub fn copy_image(&mut self, from: &Image, to: &Image, layer: u32, corner: UVec2, size: UVec2) {
        let [source, destination] =
            [from, to].map(|image| one_layer(image, 0, if image.desc.layer_count() > 1 { layer } else { 0 }));
        let check = || {
            let (a, b) = (from.desc, to.desc);
            let colour_bytes = |desc: ImageDesc| {
                format::texel_bytes(desc.format).filter(|_| format::aspects(desc.format) == Aspect::COLOR)
            };
            let is_alike = a.format == b.format || colour_bytes(a).is_some_and(|bytes| colour_bytes(b) == Some(bytes));
            ensure!(is_alike && a.samples == b.samples, "{} and {} hold different texels", from.name(), to.name());
            let has_layer = source.base_array_layer < a.layer_count() && destination.base_array_layer < b.layer_count();
            ensure!(has_layer, "{} or {} has no layer {layer}", from.name(), to.name());
            from.check_area(0, corner, size).and(to.check_area(0, corner, size))
        };
        if !self.accepts(check())
            || !self.accepts_transfer(from, Use::TransferRead)
            || !self.accepts_transfer(to, Use::TransferWrite)
        {
            return;
        }
        let region = [vk::ImageCopy::default()
            .src_subresource(source)
            .src_offset(offset(corner))
            .dst_subresource(destination)
            .dst_offset(offset(corner))
            .extent(extent(size))];
        let [read, written] = [Use::TransferRead, Use::TransferWrite].map(|transfer| transfer.scope().layout);
        // SAFETY: both transfers were accepted, the texels are of one size, and the region is inside both images.
        unsafe { self.device.raw.cmd_copy_image(self.raw, from.raw(), read, to.raw(), written, &region) };
    }

    /// Fills every level and layer with a colour, or with the first number as depth and 0 as stencil.
    /// Prepare the image for its next use afterwards.
    pub fn clear_image(&mut self, image: &Image, value: [f32; 4]) {
        self.prepare([image.used_as(Use::TransferWrite)]);
        if !self.accepts_transfer(image, Use::TransferWrite) {
            return;
        }
        let (layout, whole) = (Use::TransferWrite.scope().layout, image.desc.whole());
        if whole.aspect_mask == Aspect::COLOR {
            let color = vk::ClearColorValue { float32: value };
            // SAFETY: the transfer was accepted, and the image holds colour.
            unsafe { self.device.raw.cmd_clear_color_image(self.raw, image.raw(), layout, &color, &[whole]) };
        } else {
            let depth = vk::ClearDepthStencilValue { depth: value[0].clamp(0.0, 1.0), stencil: 0 };
            // SAFETY: the transfer was accepted, and the image holds depth.
            unsafe { self.device.raw.cmd_clear_depth_stencil_image(self.raw, image.raw(), layout, &depth, &[whole]) };
        }
    }

    /// Level 0, layer after layer, without the stencil. The CPU may read `readback` once these commands have been
    /// waited for.
    pub fn read_image(&mut self, image: &Image, readback: &Buffer) {
        self.prepare([image.used_as(Use::TransferRead), readback.used_as(Use::TransferWrite)]);
        let ImageDesc { size, .. } = image.desc;
        let texels = size.as_u64vec2().element_product() * u64::from(image.desc.layer_count());
        let fits = texel_bytes(image).and_then(|bytes| {
            readback.check_range(vk::BufferUsageFlags::TRANSFER_DST, 0, (texels * bytes as u64).next_multiple_of(4))
        });
        if self.accepts(fits) && self.accepts_transfer(image, Use::TransferRead) && self.accepts_write_to(readback) {
            let layers = one_layer(image, 0, 0).layer_count(image.desc.layer_count());
            let (layout, region) = (Use::TransferRead.scope().layout, [buffer_region(layers, UVec2::ZERO, size)]);
            // SAFETY: the transfer was accepted, and the buffer is kept and has room for every texel.
            unsafe {
                self.device.raw.cmd_copy_image_to_buffer(self.raw, image.raw(), layout, readback.handle.raw, &region)
            };
        }
        self.prepare([readback.used_as(Use::HostRead)]);
    }

    /// If so, these commands are recording, outside rendering, and `image` is kept and in the layout for `transfer`.
    fn accepts_transfer(&mut self, image: &Image, transfer: Use) -> bool {
        self.keep(image);
        self.accepts(self.outside_rendering("a transfer").and_then(|()| self.check_prepared(image, transfer)))
    }
}

fn texel_bytes(image: &Image) -> Result<usize> {
    let ImageDesc { format, samples, .. } = image.desc;
    let bytes = format::texel_bytes(format).filter(|_| samples == 1);
    bytes.ok_or_else(|| miette!("{}, {format:?} with {samples} samples, cannot go through a buffer", image.name()))
}

fn one_layer(image: &Image, level: u32, layer: u32) -> vk::ImageSubresourceLayers {
    let aspect_mask = format::aspects(image.desc.format);
    vk::ImageSubresourceLayers { aspect_mask, mip_level: level, base_array_layer: layer, layer_count: 1 }
}

/// A buffer holds one aspect at a time, so this leaves out the stencil.
fn buffer_region(layers: vk::ImageSubresourceLayers, corner: UVec2, size: UVec2) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default()
        .image_subresource(layers.aspect_mask(layers.aspect_mask & !Aspect::STENCIL))
        .image_offset(offset(corner))
        .image_extent(extent(size))
}

fn offset(corner: UVec2) -> vk::Offset3D {
    vk::Offset3D { x: corner.x as i32, y: corner.y as i32, z: 0 }
}

fn extent(size: UVec2) -> vk::Extent3D {
    vk::Extent3D { width: size.x, height: size.y, depth: 1 }
}
