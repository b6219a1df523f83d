//! Moving data to and from the GPU: staged uploads, mip chains and readback.

use super::{Buffer, Commands, Image, ImageDesc, Use};
use ash::vk;
use bytemuck::Pod;
use glam::UVec2;
use miette::Result;

/// The most that `vkCmdUpdateBuffer` carries inside the command buffer.
const INLINE_BYTES: usize = 65536;
/// Uploads are cut into pieces of this size, so that staging never doubles a large scene's memory.
const STAGING_BYTES: usize = 16 << 20;

impl Commands {
    /// A new buffer in device memory that holds `data`.
    pub fn buffer_from(&mut self, name: &str, data: &[impl Pod], usage: vk::BufferUsageFlags) -> Result<Buffer> {
        let buffer = Buffer::new(&self.device, name, size_of_val(data), usage)?;
        self.prepare([buffer.used_as(Use::TransferWrite)]);
        self.write(&buffer, 0, data)?;
        Ok(buffer)
    }

    /// Writes `data` from its element `first` on. Prepare `buffer` for [`Use::TransferWrite`] first.
    pub fn write<T: Pod>(&mut self, buffer: &Buffer, first: usize, data: &[T]) -> Result<()> {
        let mut offset = (first * size_of::<T>()) as u64;
        for bytes in bytemuck::cast_slice::<T, u8>(data).chunks(STAGING_BYTES) {
            if bytes.len() <= INLINE_BYTES {
                unsafe { self.device.raw.cmd_update_buffer(self.raw, buffer.handle.raw, offset, bytes) };
            } else {
                let staging = self.stage(bytes)?;
                let region = vk::BufferCopy::default().dst_offset(offset).size(bytes.len() as u64);
                unsafe { self.device.raw.cmd_copy_buffer(self.raw, staging, buffer.handle.raw, &[region]) };
            }
            offset += bytes.len() as u64;
        }
        Ok(())
    }

    /// Prepare `buffer` for [`Use::TransferWrite`] first.
    pub fn zero(&mut self, buffer: &Buffer) {
        unsafe { self.device.raw.cmd_fill_buffer(self.raw, buffer.handle.raw, 0, vk::WHOLE_SIZE, 0) };
    }

    /// A new texture with a full mip chain.
    pub fn texture_from(&mut self, name: &str, size: UVec2, format: vk::Format, pixels: &[[u8; 4]]) -> Result<Image> {
        use vk::ImageUsageFlags as Usage;
        let usage = Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let desc = ImageDesc { levels: size.max_element().ilog2() + 1, ..ImageDesc::new(size, format, usage) };
        let image = Image::new(&self.device, name, desc)?;
        self.write_image(&image, UVec2::ZERO, size.x, pixels)?;
        Ok(image)
    }

    /// Writes rows of `width` pixels from `corner` on, remakes the mip chain, and leaves the image ready to sample.
    pub fn write_image(&mut self, image: &Image, mut corner: UVec2, width: u32, pixels: &[[u8; 4]]) -> Result<()> {
        self.prepare([image.used_as(Use::TransferWrite)]);
        let rows_at_once = STAGING_BYTES / 4 / width as usize;
        for rows in pixels.chunks(rows_at_once * width as usize) {
            let size = UVec2::new(width, rows.len() as u32 / width);
            let (staging, layout) = (self.stage(rows.as_flattened())?, Use::TransferWrite.scope().2);
            let region = [copy_region(corner, size)];
            unsafe { self.device.raw.cmd_copy_buffer_to_image(self.raw, staging, image.raw, layout, &region) };
            corner.y += size.y;
        }
        self.make_mip_chain(image);
        self.prepare([image.used_as(Use::GraphicsRead)]);
        Ok(())
    }

    /// Each level is filtered down from the one above, which must first change from destination to source.
    fn make_mip_chain(&mut self, image: &Image) {
        let (written, read) = (Use::TransferWrite.scope(), Use::TransferRead.scope());
        let corners = |level| {
            let size = image.desc.level_size(level).as_ivec2();
            [vk::Offset3D::default(), vk::Offset3D { x: size.x, y: size.y, z: 1 }]
        };
        for level in 0..image.desc.levels {
            let range = image.desc.whole().base_mip_level(level).level_count(1);
            self.barrier(&[], &[image.barrier(written, read).subresource_range(range)]);
            if level + 1 < image.desc.levels {
                let blit = [vk::ImageBlit::default()
                    .src_subresource(color_level(level))
                    .src_offsets(corners(level))
                    .dst_subresource(color_level(level + 1))
                    .dst_offsets(corners(level + 1))];
                let (raw, filter) = (image.raw, vk::Filter::LINEAR);
                unsafe { self.device.raw.cmd_blit_image(self.raw, raw, read.2, raw, written.2, &blit, filter) };
            }
        }
        image.assume(Use::TransferRead);
    }

    /// The CPU may read `readback` once these commands have finished.
    pub fn read_image(&mut self, image: &Image, readback: &Buffer) {
        self.prepare([image.used_as(Use::TransferRead), readback.used_as(Use::TransferWrite)]);
        let (layout, region) = (Use::TransferRead.scope().2, [copy_region(UVec2::ZERO, image.desc.size)]);
        unsafe { self.device.raw.cmd_copy_image_to_buffer(self.raw, image.raw, layout, readback.handle.raw, &region) };
        self.prepare([readback.used_as(Use::HostRead)]);
    }

    /// The CPU may read `readback` once these commands have finished.
    pub fn read_buffer(&mut self, buffer: &Buffer, readback: &Buffer) {
        self.prepare([buffer.used_as(Use::TransferRead), readback.used_as(Use::TransferWrite)]);
        let region = [vk::BufferCopy::default().size(buffer.size)];
        unsafe { self.device.raw.cmd_copy_buffer(self.raw, buffer.handle.raw, readback.handle.raw, &region) };
        self.prepare([readback.used_as(Use::HostRead)]);
    }

    fn stage(&mut self, bytes: &[u8]) -> Result<vk::Buffer> {
        if self.staging.iter().map(|buffer| buffer.size as usize).sum::<usize>() >= STAGING_BYTES {
            self.split_submission()?;
        }
        let mut staging = Buffer::staging(&self.device, "Staging", bytes.len())?;
        staging.mapped_mut()[..bytes.len()].copy_from_slice(bytes);
        let raw = staging.handle.raw;
        self.staging.push(staging);
        Ok(raw)
    }
}

fn color_level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).mip_level(level).layer_count(1)
}

fn copy_region(corner: UVec2, size: UVec2) -> vk::BufferImageCopy {
    vk::BufferImageCopy::default()
        .image_subresource(color_level(0))
        .image_offset(vk::Offset3D { x: corner.x as i32, y: corner.y as i32, z: 0 })
        .image_extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
}
