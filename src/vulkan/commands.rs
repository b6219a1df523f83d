//! A command buffer with its fence: recording, labels, pass timing and submission.

use super::{
    Buffer, DescriptorSet, Device, Doing, Pipeline, draw::OpenRendering, handle::Owned, label, pipeline::ALL_STAGES,
    validation,
};
use ash::vk;
use bytemuck::Pod;
use glam::UVec3;
use miette::Result;
use std::{ffi::CString, sync::Arc};

const MOST_TIMESTAMPS: u32 = 32;

pub struct Commands {
    pub(super) device: Arc<Device>,
    pub(super) raw: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    fence: Owned<vk::Fence>,
    /// Whether the fence will signal. It is reset only when submitting, so a skipped frame cannot hang the next.
    in_flight: bool,
    /// Query 0 is the start, and query n + 1 the end of pass n.
    timestamps: Owned<vk::QueryPool>,
    passes: Vec<&'static str>,
    open_labels: Vec<CString>,
    pub(super) rendering: Option<OpenRendering>,
    /// Kept until the GPU has read them.
    pub(super) staging: Vec<Buffer>,
}

impl Commands {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.adapter.queue_family);
        let pool = Owned::new(device, name, unsafe { device.raw.create_command_pool(&info, None) })?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
        let raw = unsafe { device.raw.allocate_command_buffers(&info) }.doing(format_args!("create {name}"))?[0];
        device.name(raw, name);
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(MOST_TIMESTAMPS);
        Ok(Self {
            fence: Owned::new(device, name, unsafe { device.raw.create_fence(&Default::default(), None) })?,
            timestamps: Owned::new(device, name, unsafe { device.raw.create_query_pool(&info, None) })?,
            device: device.clone(),
            raw,
            pool,
            in_flight: false,
            passes: Vec::new(),
            open_labels: Vec::new(),
            rendering: None,
            staging: Vec::new(),
        })
    }

    /// Records, submits and waits.
    pub fn once<T>(device: &Arc<Device>, name: &str, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut commands = Self::new(device, name)?;
        commands.begin()?;
        let made = commands.labelled(name, record)?;
        commands.submit()?;
        commands.wait()?;
        Ok(made)
    }

    /// Waits for the last submission, then starts afresh.
    pub fn begin(&mut self) -> Result<()> {
        self.restart()?;
        self.passes.clear();
        unsafe { self.device.raw.cmd_reset_query_pool(self.raw, self.timestamps.raw, 0, MOST_TIMESTAMPS) };
        self.write_timestamp();
        Ok(())
    }

    fn restart(&mut self) -> Result<()> {
        self.wait()?;
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        unsafe { self.device.raw.reset_command_pool(self.pool.raw, Default::default()) }.doing("reset commands")?;
        unsafe { self.device.raw.begin_command_buffer(self.raw, &info) }.doing("record commands")
    }

    pub fn submit(&mut self) -> Result<()> {
        self.submit_between(&[], &[])
    }

    pub(super) fn submit_between(
        &mut self,
        waits: &[vk::SemaphoreSubmitInfo],
        signals: &[vk::SemaphoreSubmitInfo],
    ) -> Result<()> {
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(waits)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signals);
        let device = &self.device;
        unsafe {
            device.raw.end_command_buffer(self.raw).doing("record commands")?;
            device.raw.reset_fences(&[self.fence.raw]).doing("reset a fence")?;
            device.raw.queue_submit2(*device.queue(), &[info], self.fence.raw).doing("submit commands")?;
        }
        self.in_flight = true;
        Ok(())
    }

    pub fn wait(&mut self) -> Result<()> {
        if std::mem::take(&mut self.in_flight) {
            unsafe { self.device.raw.wait_for_fences(&[self.fence.raw], true, u64::MAX) }.doing("finish the frame")?;
            self.staging.clear();
        }
        Ok(())
    }

    /// Runs what is recorded so far and carries on, so that no one submission trips the driver's watchdog.
    /// Pipelines, descriptor sets and buffers must be bound again.
    pub fn split_submission(&mut self) -> Result<()> {
        let rendering = self.end_rendering();
        for _ in &self.open_labels {
            unsafe { self.device.debug_utils.cmd_end_debug_utils_label(self.raw) };
        }
        self.submit()?;
        self.restart()?;
        self.open_labels.iter().for_each(|name| self.begin_label(name));
        if let Some(rendering) = rendering {
            self.begin_rendering_again(rendering);
        }
        Ok(())
    }

    /// A top-level part of the frame, labelled and timed.
    pub fn pass<T>(&mut self, name: &'static str, record: impl FnOnce(&mut Self) -> T) -> T {
        self.labelled(name, |commands| commands.timed(name, record))
    }

    /// Books under `name` the GPU's time from the end of the last timed part to the end of this one.
    pub fn timed<T>(&mut self, name: &'static str, record: impl FnOnce(&mut Self) -> T) -> T {
        let result = record(self);
        self.passes.push(name);
        self.write_timestamp();
        result
    }

    /// Nests what `record` does under `name`, in RenderDoc and in validation messages.
    pub fn labelled<T>(&mut self, name: &str, record: impl FnOnce(&mut Self) -> T) -> T {
        self.begin_label(&label(name));
        self.open_labels.push(label(name));
        let result = validation::in_pass(name, || record(self));
        self.open_labels.pop();
        unsafe { self.device.debug_utils.cmd_end_debug_utils_label(self.raw) };
        result
    }

    fn begin_label(&self, name: &CString) {
        let info = vk::DebugUtilsLabelEXT::default().label_name(name);
        unsafe { self.device.debug_utils.cmd_begin_debug_utils_label(self.raw, &info) };
    }

    fn write_timestamp(&self) {
        if self.device.adapter.timestamp_bits > 0 {
            let (stage, query) = (vk::PipelineStageFlags2::ALL_COMMANDS, self.passes.len() as u32);
            unsafe { self.device.raw.cmd_write_timestamp2(self.raw, stage, self.timestamps.raw, query) };
        }
    }

    /// Waits for the last submission, and gives each pass's GPU time in milliseconds, in order.
    pub fn pass_times(&mut self) -> Result<Vec<(&'static str, f32)>> {
        self.wait()?;
        let bits = self.device.adapter.timestamp_bits;
        let mut times: Vec<(&str, f32)> = Vec::new();
        if bits == 0 {
            return Ok(times);
        }
        let mut ticks = vec![0u64; self.passes.len() + 1];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        unsafe { self.device.raw.get_query_pool_results(self.timestamps.raw, 0, &mut ticks, flags) }
            .doing("read the timestamps")?;
        for (&name, pair) in self.passes.iter().zip(ticks.windows(2)) {
            // The clock wraps at `bits` bits, and lavapipe's threads can write their stamps out of order.
            let elapsed = ((pair[1].wrapping_sub(pair[0]) << (64 - bits)) as i64 >> (64 - bits)).max(0);
            let milliseconds = elapsed as f32 * self.device.limits().timestamp_period * 1e-6;
            match times.iter_mut().find(|(earlier, _)| *earlier == name) {
                Some((_, total)) => *total += milliseconds,
                None => times.push((name, milliseconds)),
            }
        }
        Ok(times)
    }

    /// Binds a pipeline with all that it reads: its descriptor sets, from set 0, and its push constants.
    pub fn bind(&mut self, pipeline: &Pipeline, sets: &[&DescriptorSet], constants: &impl Pod) {
        let (device, layout) = (&self.device.raw, pipeline.layout.raw);
        let sets: Vec<_> = sets.iter().map(|set| set.raw).collect();
        let constants = bytemuck::bytes_of(constants);
        unsafe {
            device.cmd_bind_pipeline(self.raw, pipeline.bind_point, pipeline.handle.raw);
            device.cmd_bind_descriptor_sets(self.raw, pipeline.bind_point, layout, 0, &sets, &[]);
            if !constants.is_empty() {
                device.cmd_push_constants(self.raw, layout, ALL_STAGES, 0, constants);
            }
        }
    }

    pub fn dispatch(&mut self, groups: UVec3) {
        unsafe { self.device.raw.cmd_dispatch(self.raw, groups.x, groups.y, groups.z) };
    }

    pub fn dispatch_indirect(&mut self, arguments: &Buffer, offset: usize) {
        unsafe { self.device.raw.cmd_dispatch_indirect(self.raw, arguments.handle.raw, offset as u64) };
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // On a lost device the wait fails at once, and destroying things is allowed.
        let _ = self.wait();
    }
}
