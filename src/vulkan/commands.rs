//! A command buffer, from beginning it to waiting for it.
//!
//! No `vkCmd…` call does anything at once. As with Unity's `CommandBuffer`, each adds to a list, which is then
//! *submitted* to the GPU's queue. The CPU goes on meanwhile, and a *fence* tells it when the GPU has finished.
//!
//! A method that only records returns nothing. If it is given something wrong, the rest of the recording is skipped,
//! and submitting returns the error.

use super::{
    Device, Doing,
    handle::{KeepAlive, Owned, Shared},
    state::{Bound, OpenRendering},
    timestamps::Timestamps,
    tracking::Drafts,
    validation,
};
use ash::vk;
use miette::{Report, Result, ensure};
use std::{ffi::CString, sync::Arc};

enum Phase {
    Idle,
    Recording,
    /// The recording has a mistake, and will never be submitted.
    Failed(Report),
    /// Only now will the fence signal, so a skipped frame cannot hang the next.
    InFlight,
}

pub struct Commands {
    pub(super) device: Arc<Device>,
    pub(super) raw: vk::CommandBuffer,
    /// The command buffer's memory. One thread at a time may use it, which `&mut self` sees to.
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    phase: Phase,
    submissions: u32,
    timestamps: Timestamps,
    pub(super) open_labels: Vec<CString>,
    pub(super) rendering: Option<OpenRendering>,
    pub(super) bound: Bound,
    pub(super) drafts: Drafts,
    /// All that the recorded commands name, until the GPU has finished them.
    kept: Vec<KeepAlive>,
    /// How much of that is staging buffers.
    pub(super) staged_bytes: usize,
}

impl Commands {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
        // SAFETY: the device has a queue of this family.
        let pool = Owned::new(device, name, unsafe { device.raw.create_command_pool(&info, None) })?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
        // SAFETY: the pool is new, and no other thread has it. Destroying it frees the command buffer.
        let raw = unsafe { device.raw.allocate_command_buffers(&info) }.doing(format_args!("create {name}"))?[0];
        device.name(raw, name);
        // SAFETY: a plain fence needs only a live device.
        let fence = Owned::new(device, name, unsafe { device.raw.create_fence(&Default::default(), None) })?;
        Ok(Self {
            device: device.clone(),
            raw,
            pool,
            fence,
            phase: Phase::Idle,
            submissions: 0,
            timestamps: Timestamps::default(),
            open_labels: Vec::new(),
            rendering: None,
            bound: Bound::default(),
            drafts: Drafts::default(),
            kept: Vec::new(),
            staged_bytes: 0,
        })
    }

    pub fn device(&self) -> &Arc<Device> {
        &self.device
    }

    /// Waits for the last submission, then starts afresh. A recording that was not submitted is forgotten.
    pub fn begin(&mut self) -> Result<()> {
        self.forget_labels();
        self.restart()?;
        self.submissions = 0;
        self.timestamps.clear();
        self.write_timestamp("");
        Ok(())
    }

    pub(super) fn restart(&mut self) -> Result<()> {
        self.wait()?;
        self.phase = Phase::Idle;
        self.device.check_not_lost()?;
        // SAFETY: the GPU has finished with the pool's one command buffer, or was never given it.
        unsafe { self.device.raw.reset_command_pool(self.pool.raw, Default::default()) }.doing("reset commands")?;
        self.drafts.discard();
        self.release();
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: resetting the pool has put the command buffer back in its initial state.
        unsafe { self.device.raw.begin_command_buffer(self.raw, &info) }.doing("record commands")?;
        self.phase = Phase::Recording;
        Ok(())
    }

    /// Hands the recording to the GPU, and returns without waiting.
    pub fn submit(&mut self) -> Result<()> {
        self.submit_between(&[], &[])
    }

    pub(super) fn submit_between(
        &mut self,
        waits: &[vk::SemaphoreSubmitInfo],
        signals: &[vk::SemaphoreSubmitInfo],
    ) -> Result<()> {
        ensure!(!matches!(self.phase, Phase::Idle | Phase::InFlight), "cannot submit commands that were not begun");
        self.accepts(self.outside_rendering("submitting"));
        if let Phase::Failed(mistake) = std::mem::replace(&mut self.phase, Phase::Idle) {
            return Err(mistake);
        }
        let device = &self.device;
        device.check_not_lost()?;
        for _ in &self.open_labels {
            // SAFETY: recording, and each open label was begun in this command buffer.
            unsafe { device.debug_utils.cmd_end_debug_utils_label(self.raw) };
        }
        // SAFETY: recording, outside rendering.
        unsafe { device.raw.end_command_buffer(self.raw) }.doing("record commands")?;
        // SAFETY: `restart` waited for the last submission that had this fence.
        unsafe { device.raw.reset_fences(&[self.fence.raw]) }.doing("reset a fence")?;

        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(waits)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signals);
        let queue = device.queue();
        self.drafts.commit(|| {
            // SAFETY: the queue is locked, the recording is complete, and `kept` holds what it names until the fence.
            let submitted = unsafe { device.raw.queue_submit2(*queue, &[info], self.fence.raw) };
            device.watch(submitted).doing("submit commands")
        })?;
        self.phase = Phase::InFlight;
        self.submissions += 1;
        self.timestamps.mark_submitted();
        Ok(())
    }

    /// How many there have been since [`Self::begin`].
    pub fn submissions(&self) -> u32 {
        self.submissions
    }

    /// Waits until the GPU has finished the last submission, and lets go of what that used.
    pub fn wait(&mut self) -> Result<()> {
        if !matches!(self.phase, Phase::InFlight) {
            return Ok(());
        }
        // SAFETY: the fence was submitted, so it will signal, or the device will be lost.
        let waited = unsafe { self.device.raw.wait_for_fences(&[self.fence.raw], true, u64::MAX) };
        // A lost device runs nothing any more, so that counts as finished too.
        if let Ok(()) | Err(vk::Result::ERROR_DEVICE_LOST) = waited {
            self.phase = Phase::Idle;
            self.drafts.retire();
            self.release();
        }
        self.device.watch(waited).doing("finish the frame")
    }

    fn release(&mut self) {
        self.rendering = None;
        self.bound = Bound::default();
        self.kept.clear();
        self.staged_bytes = 0;
    }

    pub(super) fn keep(&mut self, resource: &impl Shared) {
        self.kept.push(resource.keep_alive());
    }

    pub(super) fn is_recording(&self) -> bool {
        matches!(self.phase, Phase::Recording)
    }

    /// Whether a command with this check may be recorded. The first failure is kept for [`Self::submit`].
    pub(super) fn accepts(&mut self, check: Result<()>) -> bool {
        if let (Err(mistake), Phase::Recording) = (check, &self.phase) {
            self.phase = Phase::Failed(mistake);
        }
        self.is_recording()
    }

    /// While it renders, a GPU may hold the attachments in memory on its chip, so it can do nothing but draw.
    pub(super) fn outside_rendering(&self, what: &str) -> Result<()> {
        ensure!(self.rendering.is_none(), "{what} is not allowed while rendering");
        Ok(())
    }

    /// Books under `name` the GPU's time from the end of the last timed part to the end of this one.
    pub fn timed<T>(&mut self, name: &'static str, record: impl FnOnce(&mut Self) -> T) -> T {
        let result = record(self);
        self.write_timestamp(name);
        result
    }

    fn write_timestamp(&mut self, name: &'static str) {
        if !self.is_recording() {
            return;
        }
        match self.timestamps.next(&self.device, name) {
            Ok(Some((pool, query))) => {
                let once_finished = vk::PipelineStageFlags2::ALL_COMMANDS;
                // SAFETY: recording. The query is inside its pool, and has not been written since its reset.
                unsafe { self.device.raw.cmd_write_timestamp2(self.raw, once_finished, pool, query) };
            }
            Ok(None) => {}
            Err(error) => self.phase = Phase::Failed(error),
        }
    }

    /// Waits for the last submission, and gives each pass's GPU time in milliseconds, in order.
    pub fn pass_times(&mut self) -> Result<Vec<(&'static str, f32)>> {
        self.wait()?;
        self.timestamps.read(&self.device)
    }

    fn forget_labels(&mut self) {
        self.open_labels.drain(..).for_each(|_| validation::leave_pass());
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        self.forget_labels();
        // On a lost device the wait fails at once, and destroying things is allowed.
        let _ = self.wait();
    }
}
