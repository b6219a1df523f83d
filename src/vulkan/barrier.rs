//! Barriers, worked out from how each resource was last used and how it will be used next.
//!
//! All work goes to one queue in the order that it is recorded, so a resource can remember its own history,
//! across frames too. The trade: an image is tracked whole, never by mip level or layer.

use super::{Buffer, Commands, Image, device::lock};
use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
use std::sync::Mutex;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    TransferRead,
    TransferWrite,
    /// Vertices and indices.
    VertexInput,
    Indirect,
    /// Uniforms, storage buffers and sampled images, in vertex and fragment shaders.
    GraphicsRead,
    /// The same in compute shaders.
    ComputeRead,
    /// Storage buffers and images, written and perhaps read.
    ComputeWrite,
    ColorAttachment,
    DepthAttachment,
    HostRead,
    Present,
}

const WRITES: Access = Access::from_raw(
    Access::TRANSFER_WRITE.as_raw()
        | Access::SHADER_WRITE.as_raw()
        | Access::COLOR_ATTACHMENT_WRITE.as_raw()
        | Access::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw(),
);

impl Use {
    pub(super) fn scope(self) -> (Stage, Access, Layout) {
        let shader_read = Access::SHADER_READ | Access::UNIFORM_READ;
        match self {
            Self::TransferRead => (Stage::TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Self::TransferWrite => (Stage::TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            Self::VertexInput => {
                (Stage::VERTEX_INPUT, Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ, Layout::UNDEFINED)
            }
            Self::Indirect => (Stage::DRAW_INDIRECT, Access::INDIRECT_COMMAND_READ, Layout::UNDEFINED),
            Self::GraphicsRead => {
                (Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER, shader_read, Layout::SHADER_READ_ONLY_OPTIMAL)
            }
            Self::ComputeRead => (Stage::COMPUTE_SHADER, shader_read, Layout::SHADER_READ_ONLY_OPTIMAL),
            Self::ComputeWrite => (Stage::COMPUTE_SHADER, Access::SHADER_READ | Access::SHADER_WRITE, Layout::GENERAL),
            Self::ColorAttachment => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
            Self::DepthAttachment => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Self::HostRead => (Stage::HOST, Access::HOST_READ, Layout::UNDEFINED),
            // The swapchain's semaphores wait and signal at this stage, so the barriers on either side chain to them.
            Self::Present => (Stage::COLOR_ATTACHMENT_OUTPUT, Access::NONE, Layout::PRESENT_SRC_KHR),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    write_stage: Stage,
    write_access: Access,
    /// The stages that have already waited for that write. Each reading use has stages of its own.
    read_stages: Stage,
    layout: Layout,
}

impl History {
    /// A swapchain image that the presentation engine may still be reading.
    pub fn acquired() -> Mutex<Self> {
        Mutex::new(Self { read_stages: Use::Present.scope().0, ..Self::default() })
    }

    /// Records a use, and returns what it must wait for, if anything.
    fn advance(&mut self, stage: Stage, access: Access, layout: Layout) -> Option<(Stage, Access)> {
        let writes = access.intersects(WRITES);
        // A change of layout rewrites the image, so it counts as a write.
        if writes || layout != self.layout {
            let earlier = (self.write_stage | self.read_stages, self.write_access);
            let read_stages = if writes { Stage::NONE } else { stage };
            *self = Self { write_stage: stage, write_access: access & WRITES, read_stages, layout };
            return Some(earlier);
        }
        let has_waited = self.read_stages.contains(stage);
        self.read_stages |= stage;
        (!has_waited).then_some((self.write_stage, self.write_access))
    }
}

#[derive(Clone, Copy)]
pub enum Resource<'a> {
    Buffer(&'a Buffer),
    Image(&'a Image),
}

impl Commands {
    /// Declares what the next commands will touch, and records the one barrier that makes it safe.
    pub fn prepare<'a>(&mut self, uses: impl IntoIterator<Item = (Resource<'a>, Use)>) {
        // GPUs flush whole caches, not single buffers, so buffers share one global barrier.
        let mut buffers = vk::MemoryBarrier2::default();
        let mut images = Vec::new();
        for (resource, next) in uses {
            let (stage, access, layout) = next.scope();
            match resource {
                Resource::Buffer(buffer) => {
                    if let Some(earlier) = lock(&buffer.history).advance(stage, access, Layout::UNDEFINED) {
                        buffers.src_stage_mask |= earlier.0;
                        buffers.src_access_mask |= earlier.1;
                        buffers.dst_stage_mask |= stage;
                        buffers.dst_access_mask |= access;
                    }
                }
                Resource::Image(image) => {
                    let mut history = lock(&image.history);
                    let old_layout = history.layout;
                    if let Some(earlier) = history.advance(stage, access, layout) {
                        let barrier = image.barrier((earlier.0, earlier.1, old_layout), next.scope());
                        images.push(barrier);
                    }
                }
            }
        }
        let buffers = if buffers.src_stage_mask.is_empty() { &[][..] } else { &[buffers] };
        self.barrier(buffers, &images);
    }

    pub(super) fn barrier(&mut self, buffers: &[vk::MemoryBarrier2], images: &[vk::ImageMemoryBarrier2]) {
        if !buffers.is_empty() || !images.is_empty() {
            let info = vk::DependencyInfo::default().memory_barriers(buffers).image_memory_barriers(images);
            unsafe { self.device.raw.cmd_pipeline_barrier2(self.raw, &info) };
        }
    }
}

impl Image {
    pub(super) fn barrier(
        &self,
        before: (Stage, Access, Layout),
        after: (Stage, Access, Layout),
    ) -> vk::ImageMemoryBarrier2<'static> {
        vk::ImageMemoryBarrier2::default()
            .src_stage_mask(before.0)
            .src_access_mask(before.1)
            .old_layout(before.2)
            .dst_stage_mask(after.0)
            .dst_access_mask(after.1)
            .new_layout(after.2)
            .image(self.raw)
            .subresource_range(self.desc.whole())
    }

    /// For code that has recorded its own barriers, level by level.
    pub(super) fn assume(&self, current: Use) {
        let (stage, access, layout) = current.scope();
        lock(&self.history).advance(stage, access, layout);
    }

    pub fn used_as(&self, next: Use) -> (Resource<'_>, Use) {
        (Resource::Image(self), next)
    }
}

impl Buffer {
    pub fn used_as(&self, next: Use) -> (Resource<'_>, Use) {
        (Resource::Buffer(self), next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_use_waits_for_the_last_write_and_every_write_for_the_reads_since() {
        let uses = [Use::TransferRead, Use::TransferWrite, Use::Indirect, Use::ComputeRead, Use::ComputeWrite];
        let mut random = fastrand::Rng::with_seed(1);
        let mut history = History::default();
        let (mut writer, mut readers) = (Stage::NONE, Stage::NONE);
        for _ in 0..1000 {
            let (stage, access, _) = uses[random.usize(..uses.len())].scope();
            let waits_for = history.advance(stage, access, Layout::UNDEFINED).map(|(stages, _)| stages);
            if access.intersects(WRITES) {
                assert_eq!(waits_for, Some(writer | readers));
                (writer, readers) = (stage, Stage::NONE);
            } else {
                assert_eq!(waits_for, (!readers.contains(stage)).then_some(writer));
                readers |= stage;
            }
        }
    }
}
