//! What a command buffer has been told so far. Vulkan cannot be asked, so it is remembered here, in order to skip
//! commands that would change nothing and to check the others.

use super::{Buffer, ImageView, Pipeline, pipeline::TargetFormats};
use ash::vk;

/// A command buffer starts with nothing bound.
#[derive(Default)]
pub(super) struct Bound {
    /// The latest of either kind. Sets and push constants go to this one.
    pub pipeline: Option<Pipeline>,
    pub graphics_sets: Vec<vk::DescriptorSet>,
    pub compute_sets: Vec<vk::DescriptorSet>,
    /// By stream.
    pub vertices: Vec<Option<Buffer>>,
    pub indices: Option<Buffer>,
    pub scissor: Option<vk::Rect2D>,
}

/// The rendering that has begun, with all that it takes to begin it again in the next submission.
pub(super) struct OpenRendering {
    pub color: Option<vk::RenderingAttachmentInfo<'static>>,
    pub depth: Option<vk::RenderingAttachmentInfo<'static>>,
    pub views: Vec<ImageView>,
    pub formats: TargetFormats,
    pub area: vk::Rect2D,
    pub viewport: vk::Viewport,
}
