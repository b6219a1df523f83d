//! Dynamic rendering, and the commands that draw.

use super::{Buffer, Commands, Image, ImageView, Use};
use ash::vk;
use glam::{IVec2, UVec2};
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Load {
    Keep,
    /// A colour, or a depth in the first number.
    Clear([f32; 4]),
    /// Whatever is not drawn will not be read.
    Discard,
}

#[derive(Clone, Copy)]
pub struct Attachment<'a> {
    pub image: &'a Image,
    pub view: &'a ImageView,
    pub load: Load,
}

impl Image {
    pub fn attachment(&self, load: Load) -> Attachment<'_> {
        Attachment { image: self, view: &self.view, load }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Rendering<'a> {
    pub color: Option<Attachment<'a>>,
    pub depth: Option<Attachment<'a>>,
    /// The corner and size of the only part that is cleared and drawn. By default, all of it.
    pub area: Option<(UVec2, UVec2)>,
    /// Moves the viewport, which is as large as the attachments.
    pub viewport_offset: IVec2,
}

/// The rendering that has begun, remembered so that it can be begun again in the next submission.
pub(super) struct OpenRendering {
    color: Option<vk::RenderingAttachmentInfo<'static>>,
    depth: Option<vk::RenderingAttachmentInfo<'static>>,
    area: vk::Rect2D,
    viewport: vk::Viewport,
}

impl Commands {
    /// Makes the attachments ready, and lets `record` draw into them. Prepare everything else beforehand.
    pub fn render<T>(&mut self, rendering: Rendering, record: impl FnOnce(&mut Self) -> T) -> T {
        let attachments = [(rendering.color, Use::ColorAttachment), (rendering.depth, Use::DepthAttachment)];
        self.prepare(attachments.iter().filter_map(|&(attachment, next)| Some(attachment?.image.used_as(next))));
        let [color, depth] = attachments.map(|(attachment, next)| Some(attachment_info(attachment?, next)));
        let size = rendering.color.or(rendering.depth).map_or(UVec2::ONE, |attachment| attachment.image.desc.size);
        let (corner, area_size) = rendering.area.unwrap_or((UVec2::ZERO, size));
        let ([x, y], [width, height]) = (rendering.viewport_offset.as_vec2().into(), size.as_vec2().into());
        let viewport = vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 };
        self.begin_rendering(OpenRendering { color, depth, area: rectangle(corner, area_size), viewport });
        let result = record(self);
        self.end_rendering();
        result
    }

    fn begin_rendering(&mut self, rendering: OpenRendering) {
        let mut info = vk::RenderingInfo::default()
            .render_area(rendering.area)
            .layer_count(1)
            .color_attachments(rendering.color.as_slice());
        if let Some(depth) = &rendering.depth {
            info = info.depth_attachment(depth);
        }
        unsafe {
            self.device.raw.cmd_begin_rendering(self.raw, &info);
            self.device.raw.cmd_set_viewport(self.raw, 0, &[rendering.viewport]);
            self.device.raw.cmd_set_scissor(self.raw, 0, &[rendering.area]);
        }
        self.rendering = Some(rendering);
    }

    pub(super) fn end_rendering(&mut self) -> Option<OpenRendering> {
        self.rendering.take().inspect(|_| unsafe { self.device.raw.cmd_end_rendering(self.raw) })
    }

    pub(super) fn begin_rendering_again(&mut self, mut rendering: OpenRendering) {
        let barriers = [Use::ColorAttachment, Use::DepthAttachment].map(|attachment| {
            let (stage, access, _) = attachment.scope();
            let barrier = vk::MemoryBarrier2::default().src_stage_mask(stage).src_access_mask(access);
            barrier.dst_stage_mask(stage).dst_access_mask(access)
        });
        self.barrier(&barriers, &[]);
        for attachment in rendering.color.iter_mut().chain(&mut rendering.depth) {
            attachment.load_op = vk::AttachmentLoadOp::LOAD;
        }
        self.begin_rendering(rendering);
    }

    pub fn set_scissor(&mut self, corner: UVec2, size: UVec2) {
        unsafe { self.device.raw.cmd_set_scissor(self.raw, 0, &[rectangle(corner, size)]) };
    }

    /// Offsets depth by `slope` times its change across one pixel, but by no more than `most`.
    pub fn set_depth_bias(&mut self, slope: f32, most: f32) {
        unsafe { self.device.raw.cmd_set_depth_bias(self.raw, 0.0, most, slope) };
    }

    pub fn bind_vertices(&mut self, stream: u32, vertices: &Buffer) {
        unsafe { self.device.raw.cmd_bind_vertex_buffers(self.raw, stream, &[vertices.handle.raw], &[0]) };
    }

    pub fn bind_indices(&mut self, indices: &Buffer) {
        unsafe { self.device.raw.cmd_bind_index_buffer(self.raw, indices.handle.raw, 0, vk::IndexType::UINT32) };
    }

    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        let counts = (vertices.len() as u32, instances.len() as u32);
        unsafe { self.device.raw.cmd_draw(self.raw, counts.0, counts.1, vertices.start, instances.start) };
    }

    pub fn draw_indexed(&mut self, indices: Range<u32>, first_vertex: u32, instances: Range<u32>) {
        let (counts, first_vertex) = ((indices.len() as u32, instances.len() as u32), first_vertex as i32);
        unsafe {
            self.device.raw.cmd_draw_indexed(self.raw, counts.0, counts.1, indices.start, first_vertex, instances.start)
        };
    }

    /// `draws` counts whole `VkDrawIndexedIndirectCommand`s.
    pub fn draw_indexed_indirect(&mut self, arguments: &Buffer, draws: Range<u32>) {
        let stride = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
        let most = self.device.limits().max_draw_indirect_count;
        for first in draws.clone().step_by(most as usize) {
            let (offset, count) = (u64::from(first) * u64::from(stride), most.min(draws.end - first));
            unsafe { self.device.raw.cmd_draw_indexed_indirect(self.raw, arguments.handle.raw, offset, count, stride) };
        }
    }
}

fn attachment_info(attachment: Attachment, next: Use) -> vk::RenderingAttachmentInfo<'static> {
    let (load, float32) = match attachment.load {
        Load::Keep => (vk::AttachmentLoadOp::LOAD, [0.0; 4]),
        Load::Clear(value) => (vk::AttachmentLoadOp::CLEAR, value),
        Load::Discard => (vk::AttachmentLoadOp::DONT_CARE, [0.0; 4]),
    };
    vk::RenderingAttachmentInfo::default()
        .image_view(attachment.view.raw)
        .image_layout(next.scope().2)
        .load_op(load)
        .store_op(vk::AttachmentStoreOp::STORE)
        // A union: the depth shares its bytes with red.
        .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32 } })
}

fn rectangle(corner: UVec2, size: UVec2) -> vk::Rect2D {
    let offset = vk::Offset2D { x: corner.x as i32, y: corner.y as i32 };
    vk::Rect2D { offset, extent: vk::Extent2D { width: size.x, height: size.y } }
}
