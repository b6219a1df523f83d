//! How a buffer or image was last used, and so what its next use has to wait for.
//!
//! A GPU starts each command without waiting for the one before, and its caches do not talk to each other. Unity's
//! graphics driver hides that. In Vulkan the program says where to wait, with a barrier, which names three things:
//! - *stages*: which steps of the earlier commands must finish before which steps of the later ones start;
//! - *accesses*: which caches to flush, and which to refresh;
//! - *layouts*: how an image's texels are arranged. One that is being drawn into may be compressed in a way that
//!   samplers cannot read, so the barrier converts it.

use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    TransferRead,
    TransferWrite,
    /// Vertices and indices.
    VertexInput,
    /// The arguments of an indirect draw or dispatch.
    Indirect,
    /// Uniforms, storage buffers and sampled images, in vertex and fragment shaders.
    GraphicsRead,
    /// The same in compute shaders.
    ComputeRead,
    /// Storage buffers and images, written and perhaps read.
    ComputeWrite,
    ColorAttachment,
    /// Depth, and stencil if the format has it.
    DepthAttachment,
    HostRead,
    Present,
}

/// One side of a barrier.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Scope {
    pub stage: Stage,
    pub access: Access,
    /// `UNDEFINED` for buffers, which have none.
    pub layout: Layout,
}

const WRITES: Access = Access::from_raw(
    Access::TRANSFER_WRITE.as_raw()
        | Access::SHADER_WRITE.as_raw()
        | Access::COLOR_ATTACHMENT_WRITE.as_raw()
        | Access::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw(),
);

impl Use {
    pub(super) fn scope(self) -> Scope {
        let shader_read = Access::SHADER_READ | Access::UNIFORM_READ;
        let (stage, access, layout) = match self {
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
        };
        Scope { stage, access, layout }
    }

    /// What an image must have been created for. `None` if only buffers are used this way.
    pub(super) fn image_usage(self) -> Option<vk::ImageUsageFlags> {
        use vk::ImageUsageFlags as Usage;
        match self {
            Self::TransferRead => Some(Usage::TRANSFER_SRC),
            Self::TransferWrite => Some(Usage::TRANSFER_DST),
            Self::GraphicsRead | Self::ComputeRead => Some(Usage::SAMPLED),
            Self::ComputeWrite => Some(Usage::STORAGE),
            Self::ColorAttachment | Self::Present => Some(Usage::COLOR_ATTACHMENT),
            Self::DepthAttachment => Some(Usage::DEPTH_STENCIL_ATTACHMENT),
            Self::VertexInput | Self::Indirect | Self::HostRead => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct History {
    last_write: Scope,
    /// The stages that have already waited for that write. Each reading use has stages of its own.
    read_stages: Stage,
    write_count: u64,
}

impl History {
    /// A swapchain image that the window system may still be reading.
    pub fn acquired() -> Self {
        Self { read_stages: Use::Present.scope().stage, ..Self::default() }
    }

    pub fn layout(&self) -> Layout {
        self.last_write.layout
    }

    /// Records a use, and returns what it must wait for, if anything.
    pub fn advance(&mut self, next: Scope) -> Option<Scope> {
        let writes = next.access.intersects(WRITES);
        // A change of layout rewrites the image, so it counts as a write.
        if writes || next.layout != self.layout() {
            let earlier = Scope { stage: self.last_write.stage | self.read_stages, ..self.last_write };
            self.last_write = Scope { access: next.access & WRITES, ..next };
            self.read_stages = if writes { Stage::NONE } else { next.stage };
            self.write_count += 1;
            return Some(earlier);
        }
        let has_waited = self.read_stages.contains(next.stage);
        self.read_stages |= next.stage;
        (!has_waited).then_some(self.last_write)
    }

    /// What this becomes once a recording that took it from `start` to `end` is submitted. `None` if another
    /// submission came in between, and either of the two wrote: then the recording's barriers are wrong.
    pub fn followed_by(self, start: Self, end: Self) -> Option<Self> {
        let both_only_read = self.write_count == start.write_count && end.write_count == start.write_count;
        if both_only_read {
            Some(Self { read_stages: self.read_stages | end.read_stages, ..end })
        } else {
            (self == start).then_some(end)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Written out from the specification: each use's stages, the write that it makes, and the layout that it needs.
    fn facts(next: Use) -> (Stage, Access, Layout) {
        match next {
            Use::TransferRead => (Stage::TRANSFER, Access::NONE, Layout::TRANSFER_SRC_OPTIMAL),
            Use::TransferWrite => (Stage::TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            Use::ComputeRead => (Stage::COMPUTE_SHADER, Access::NONE, Layout::SHADER_READ_ONLY_OPTIMAL),
            Use::ComputeWrite => (Stage::COMPUTE_SHADER, Access::SHADER_WRITE, Layout::GENERAL),
            Use::GraphicsRead => {
                (Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER, Access::NONE, Layout::SHADER_READ_ONLY_OPTIMAL)
            }
            Use::ColorAttachment => {
                (Stage::COLOR_ATTACHMENT_OUTPUT, Access::COLOR_ATTACHMENT_WRITE, Layout::COLOR_ATTACHMENT_OPTIMAL)
            }
            Use::DepthAttachment => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Use::Indirect => (Stage::DRAW_INDIRECT, Access::NONE, Layout::UNDEFINED),
            _ => unreachable!("the test does not pick {next:?}"),
        }
    }

    /// A past use, as Vulkan's memory model sees it.
    struct Event {
        stage: Stage,
        /// It wrote, or its barrier changed the layout.
        changes: bool,
        /// Its write, until a barrier has flushed it.
        unflushed: Access,
        /// The stages that chains of barriers have put after it.
        precedes: Stage,
        /// The stages whose caches were refreshed after the flush.
        visible_to: Stage,
    }

    /// Plays the barriers against a model that keeps every past use, and knows nothing of `History`'s summary.
    fn play(uses: &[Use], is_image: bool, seed: u64) -> usize {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut history, mut events) = (History::default(), Vec::<Event>::new());
        let (mut layout, mut layout_changes) = (Layout::UNDEFINED, 0);
        for _ in 0..60 {
            let next = uses[random.usize(..uses.len())];
            let (stage, write, needed) = facts(next);
            let needed = if is_image { needed } else { Layout::UNDEFINED };
            let changes = !write.is_empty() || needed != layout;
            let is_safe = |event: &Event| match (event.changes, changes) {
                (true, _) => event.precedes.contains(stage) && event.visible_to.contains(stage),
                (false, true) => event.precedes.contains(stage),
                (false, false) => true,
            };
            let was_safe = events.iter().all(is_safe);

            let scope = next.scope();
            let after = if is_image { scope } else { Scope { layout: Layout::UNDEFINED, ..scope } };
            let barrier = history.advance(after);
            if let Some(before) = barrier {
                assert_eq!(before.layout, layout, "a barrier names the layout that the image is in");
                for event in &mut events {
                    let is_direct = before.stage.contains(event.stage);
                    let is_waited_for = is_direct || before.stage.intersects(event.precedes);
                    if is_direct && before.access.contains(event.unflushed) {
                        event.unflushed = Access::NONE;
                    }
                    if is_waited_for {
                        event.precedes |= after.stage;
                        event.visible_to |= if event.unflushed.is_empty() { after.stage } else { Stage::NONE };
                    }
                    let is_done = is_waited_for && event.unflushed.is_empty();
                    assert!(is_done || after.layout == layout, "a change of layout waits for every earlier use");
                }
                layout_changes += usize::from(layout != after.layout);
                layout = after.layout;
            }
            assert_eq!(layout, needed, "{next:?}");
            assert!(events.iter().all(is_safe), "{next:?} races with an earlier use");
            let waits = barrier.is_some_and(|before| !before.stage.is_empty());
            let follows_a_change = events.iter().any(|event| event.changes);
            assert!(changes || !was_safe || !waits || !follows_a_change, "{next:?} waits for no reason");

            // A change of layout happens inside its barrier, so the use that asked for it already sees it.
            let seen = if write.is_empty() && changes { stage } else { Stage::NONE };
            events.push(Event { stage, changes, unflushed: write, precedes: seen, visible_to: seen });
        }
        layout_changes
    }

    #[test]
    fn no_use_races_with_an_earlier_one_or_meets_the_wrong_layout() {
        use Use::*;
        let both = [TransferRead, TransferWrite, ComputeRead, ComputeWrite, GraphicsRead];
        for seed in 0..200 {
            assert_eq!(play(&[&both[..], &[Indirect]].concat(), false, seed), 0);
            assert!(play(&[&both[..], &[ColorAttachment, DepthAttachment]].concat(), true, seed) > 20);
        }
    }
}
