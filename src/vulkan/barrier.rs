//! Records barriers. `history.rs` says what they are, and works out which are needed.

use super::{Buffer, Commands, Image, Use, history::Scope};
use ash::vk;
use miette::{Result, ensure};

#[derive(Clone, Copy)]
pub enum Resource<'a> {
    Buffer(&'a Buffer),
    Image(&'a Image),
}

impl Buffer {
    pub fn used_as(&self, next: Use) -> (Resource<'_>, Use) {
        (Resource::Buffer(self), next)
    }
}

impl Image {
    pub fn used_as(&self, next: Use) -> (Resource<'_>, Use) {
        (Resource::Image(self), next)
    }

    pub(super) fn barrier(&self, before: Scope, after: Scope) -> vk::ImageMemoryBarrier2<'static> {
        vk::ImageMemoryBarrier2::default()
            .src_stage_mask(before.stage)
            .src_access_mask(before.access)
            .old_layout(before.layout)
            .dst_stage_mask(after.stage)
            .dst_access_mask(after.access)
            .new_layout(after.layout)
            .image(self.raw())
            .subresource_range(self.desc.whole())
    }
}

impl Commands {
    /// Declares what the next commands will touch, and records the one barrier that makes it safe.
    pub fn prepare<'a>(&mut self, uses: impl IntoIterator<Item = (Resource<'a>, Use)>) {
        if !self.is_recording() {
            return;
        }
        // GPUs flush whole caches, not single buffers, so buffers share one global barrier.
        let mut buffers = vk::MemoryBarrier2::default();
        let mut images = Vec::new();
        for (resource, next) in uses {
            match resource {
                Resource::Buffer(buffer) => self.add_buffer_barrier(&mut buffers, buffer, next),
                Resource::Image(image) => {
                    let added = self.add_image_barrier(&mut images, image, next);
                    self.accepts(added);
                }
            }
        }
        let buffers = if buffers.src_stage_mask.is_empty() { &[][..] } else { &[buffers] };
        self.barrier(buffers, &images);
    }

    fn add_buffer_barrier(&mut self, barrier: &mut vk::MemoryBarrier2, buffer: &Buffer, next: Use) {
        let after = Scope { layout: vk::ImageLayout::UNDEFINED, ..next.scope() };
        if let Some(before) = self.drafts.history(&buffer.tracked).advance(after) {
            barrier.src_stage_mask |= before.stage;
            barrier.src_access_mask |= before.access;
            barrier.dst_stage_mask |= after.stage;
            barrier.dst_access_mask |= after.access;
        }
    }

    fn add_image_barrier(
        &mut self,
        barriers: &mut Vec<vk::ImageMemoryBarrier2>,
        image: &Image,
        next: Use,
    ) -> Result<()> {
        let was_made_for_it = next.image_usage().is_some_and(|usage| image.desc.usage.contains(usage));
        ensure!(was_made_for_it, "{} was not created for {next:?}", image.name());
        let after = next.scope();
        let Some(before) = self.drafts.history(image.tracked()).advance(after) else { return Ok(()) };
        // The barriers of one call run in no order, so two uses of one image have to share theirs.
        if let Some(shared) = barriers.iter_mut().find(|barrier| barrier.image == image.raw()) {
            ensure!(shared.new_layout == after.layout, "{} cannot be in two layouts at once", image.name());
            shared.dst_stage_mask |= after.stage;
            shared.dst_access_mask |= after.access;
        } else {
            barriers.push(image.barrier(before, after));
            self.keep(image);
        }
        Ok(())
    }

    pub(super) fn barrier(&mut self, buffers: &[vk::MemoryBarrier2], images: &[vk::ImageMemoryBarrier2]) {
        let is_needed = !buffers.is_empty() || !images.is_empty();
        if is_needed && self.accepts(self.outside_rendering("a barrier")) {
            let info = vk::DependencyInfo::default().memory_barriers(buffers).image_memory_barriers(images);
            // SAFETY: recording, outside rendering. Whoever made an image's barrier has kept the image.
            unsafe { self.device.raw.cmd_pipeline_barrier2(self.raw, &info) };
        }
    }

    /// Whether commands that were submitted, or these so far, have used `image` in any way.
    /// If not, it holds nothing: an upload whose recording was abandoned has to be made again.
    pub fn has_used(&self, image: &Image) -> bool {
        self.drafts.peek(image.tracked()).layout() != vk::ImageLayout::UNDEFINED
    }

    pub(super) fn check_prepared(&self, image: &Image, wanted: Use) -> Result<()> {
        let layout = self.drafts.peek(image.tracked()).layout();
        ensure!(layout == wanted.scope().layout, "{} was not prepared for {wanted:?}", image.name());
        Ok(())
    }
}
