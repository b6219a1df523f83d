//! Choosing what to draw into, like Unity's `SetRenderTarget`. The images are called *attachments*, and draws are
//! allowed only between `vkCmdBeginRendering` and `vkCmdEndRendering`.

use super::{Commands, Image, ImageView, Use, format, pipeline::TargetFormats, state::OpenRendering};
use ash::vk;
use glam::UVec2;
use miette::{Result, bail, ensure};

/// What an attachment starts with: Unity's `RenderBufferLoadAction`.
#[derive(Clone, Copy)]
pub enum Load {
    Keep,
    /// A colour, or a depth in the first number. A stencil is cleared to 0.
    Clear([f32; 4]),
    /// Whatever is not drawn will not be read.
    Discard,
}

#[derive(Clone, Copy)]
pub struct Attachment<'a> {
    pub image: &'a Image,
    /// The image's own view, or one of its slices.
    pub view: &'a ImageView,
    pub load: Load,
}

impl Image {
    pub fn attachment(&self, load: Load) -> Attachment<'_> {
        Attachment { image: self, view: &self.view, load }
    }
}

impl Attachment<'_> {
    fn level(&self) -> u32 {
        self.view.range.base_mip_level
    }

    fn check(&self, corner: UVec2, size: UVec2, samples: u32) -> Result<()> {
        let (name, range) = (self.image.name(), self.view.range);
        let is_its_view = std::sync::Arc::ptr_eq(&self.view.texels, &self.image.view.texels);
        ensure!(is_its_view, "the view to draw into is not one of {name}");
        ensure!(range.aspect_mask == self.image.desc.whole().aspect_mask, "drawing needs the stencil of {name} too");
        ensure!(range.level_count == 1, "drawing needs a slice of {name}, which has mip levels");
        ensure!(self.image.desc.samples == samples, "{name} needs {samples} samples, as the colour has");
        self.image.check_area(self.level(), corner, size)
    }

    fn info(&self, used_as: Use) -> vk::RenderingAttachmentInfo<'static> {
        let (load, value) = match self.load {
            Load::Keep => (vk::AttachmentLoadOp::LOAD, [0.0; 4]),
            Load::Clear(value) => (vk::AttachmentLoadOp::CLEAR, value),
            Load::Discard => (vk::AttachmentLoadOp::DONT_CARE, [0.0; 4]),
        };
        let clear_value = match used_as {
            Use::ColorAttachment => vk::ClearValue { color: vk::ClearColorValue { float32: value } },
            _ => vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: value[0], stencil: 0 } },
        };
        vk::RenderingAttachmentInfo::default()
            .image_view(self.view.handle.raw)
            .image_layout(used_as.scope().layout)
            .load_op(load)
            .store_op(vk::AttachmentStoreOp::STORE)
            .clear_value(clear_value)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Rendering<'a> {
    pub color: Option<Attachment<'a>>,
    /// With its stencil, if its format has one.
    pub depth: Option<Attachment<'a>>,
    /// The corner and size of the only part that is cleared and drawn. By default, all of it.
    pub area: Option<(UVec2, UVec2)>,
    /// Where clip space lands, in pixels. By default, on the whole attachment. A negative height flips the picture.
    pub viewport: Option<vk::Viewport>,
}

impl Rendering<'_> {
    fn open(&self) -> Result<OpenRendering> {
        let Some(first) = self.color.or(self.depth) else { bail!("rendering needs an attachment") };
        let (whole, samples) = (first.image.desc.level_size(first.level()), first.image.desc.samples);
        let (corner, size) = self.area.unwrap_or((UVec2::ZERO, whole));
        let attachments = || self.color.iter().chain(&self.depth);
        attachments().try_for_each(|attachment| attachment.check(corner, size, samples))?;
        let format_of = |attachment: Attachment| attachment.image.desc.format;
        let whole_viewport = vk::Viewport::default().width(whole.x as f32).height(whole.y as f32).max_depth(1.0);
        Ok(OpenRendering {
            color: self.color.map(|color| color.info(Use::ColorAttachment)),
            depth: self.depth.map(|depth| depth.info(Use::DepthAttachment)),
            views: attachments().map(|attachment| attachment.view.clone()).collect(),
            formats: TargetFormats { color: self.color.map(format_of), depth: self.depth.map(format_of), samples },
            area: rectangle(corner, size),
            viewport: self.viewport.unwrap_or(whole_viewport),
        })
    }
}

impl Commands {
    /// Makes the attachments ready, and lets `record` draw into them. Prepare everything else beforehand.
    pub fn render<T>(&mut self, rendering: Rendering, record: impl FnOnce(&mut Self) -> T) -> T {
        let color = rendering.color.map(|color| color.image.used_as(Use::ColorAttachment));
        let depth = rendering.depth.map(|depth| depth.image.used_as(Use::DepthAttachment));
        self.prepare(color.into_iter().chain(depth));
        let begun = rendering.open().map(|open| self.begin_rendering(open));
        self.accepts(begun);
        let result = record(self);
        self.end_rendering();
        result
    }

    fn begin_rendering(&mut self, rendering: OpenRendering) {
        if !self.accepts(self.outside_rendering("more rendering")) {
            return;
        }
        rendering.views.iter().for_each(|view| self.keep(view));
        let mut info = vk::RenderingInfo::default()
            .render_area(rendering.area)
            .layer_count(1)
            .color_attachments(rendering.color.as_slice());
        if let Some(depth) = &rendering.depth {
            info = info.depth_attachment(depth);
            if rendering.formats.depth.is_some_and(format::has_stencil) {
                info = info.stencil_attachment(depth);
            }
        }
        // SAFETY: recording, outside rendering. The views are kept, their images are in the layouts that `info`
        // names, and the area lies inside each.
        unsafe { self.device.raw.cmd_begin_rendering(self.raw, &info) };
        // SAFETY: recording, and every pipeline has one viewport, which it leaves to be set.
        unsafe { self.device.raw.cmd_set_viewport(self.raw, 0, &[rendering.viewport]) };
        self.record_scissor(rendering.area);
        self.rendering = Some(rendering);
    }

    fn end_rendering(&mut self) -> Option<OpenRendering> {
        let rendering = self.rendering.take()?;
        if self.is_recording() {
            // SAFETY: recording, and this command buffer began the rendering.
            unsafe { self.device.raw.cmd_end_rendering(self.raw) };
        }
        Some(rendering)
    }

    /// Only pixels inside this rectangle are drawn, until the rendering ends.
    pub fn set_scissor(&mut self, corner: UVec2, size: UVec2) {
        let Some(OpenRendering { area, .. }) = &self.rendering else { return };
        // Drawing outside the render area is undefined, and Vulkan leaves it to the scissor to prevent it.
        let low = UVec2::new(area.offset.x as u32, area.offset.y as u32);
        let high = low + UVec2::new(area.extent.width, area.extent.height);
        let (start, end) = (corner.clamp(low, high), corner.saturating_add(size).clamp(low, high));
        self.record_scissor(rectangle(start, end - start));
    }

    fn record_scissor(&mut self, scissor: vk::Rect2D) {
        if self.is_recording() && self.bound.scissor.replace(scissor) != Some(scissor) {
            // SAFETY: recording, and the rectangle lies inside an image, so its corners are valid.
            unsafe { self.device.raw.cmd_set_scissor(self.raw, 0, &[scissor]) };
        }
    }

    /// Runs what is recorded so far and carries on, so that no one submission trips the driver's watchdog.
    /// Rendering and labels go on as they were. Pipelines, sets, buffers and the scissor must be set again.
    pub fn split_submission(&mut self) -> Result<()> {
        let rendering = self.end_rendering();
        self.submit()?;
        self.restart()?;
        self.begin_labels_again();
        if let Some(rendering) = rendering {
            self.begin_rendering_again(rendering);
        }
        Ok(())
    }

    fn begin_rendering_again(&mut self, mut rendering: OpenRendering) {
        // Draws are in order within one rendering, but not from one to the next.
        let barriers = [Use::ColorAttachment, Use::DepthAttachment].map(Use::scope).map(|scope| {
            let barrier = vk::MemoryBarrier2::default().src_stage_mask(scope.stage).src_access_mask(scope.access);
            barrier.dst_stage_mask(scope.stage).dst_access_mask(scope.access)
        });
        self.barrier(&barriers, &[]);
        for attachment in rendering.color.iter_mut().chain(&mut rendering.depth) {
            attachment.load_op = vk::AttachmentLoadOp::LOAD;
        }
        self.begin_rendering(rendering);
    }
}

fn rectangle(corner: UVec2, size: UVec2) -> vk::Rect2D {
    let offset = vk::Offset2D { x: corner.x as i32, y: corner.y as i32 };
    vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } }
}
