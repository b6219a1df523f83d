//! The commands that run shaders: draws, and compute dispatches. An *indirect* one reads its numbers from a buffer
//! when it runs, so that a compute shader can decide them and the CPU need never know.

use super::{Buffer, Commands};
use ash::vk::{self, BufferUsageFlags as Usage};
use glam::UVec3;
use miette::{Result, ensure, miette};
use std::ops::Range;

const INDIRECT_DRAW_BYTES: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;

impl Commands {
    /// Three vertices to a triangle. The shader's `gl_InstanceIndex` runs through `instances`.
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        if self.accepts(self.check_draw(vertices.end)) {
            let (vertex_count, instance_count) = (vertices.len() as u32, instances.len() as u32);
            // SAFETY: rendering, with a pipeline for these attachments, and vertex buffers that are long enough.
            unsafe {
                self.device.raw.cmd_draw(self.raw, vertex_count, instance_count, vertices.start, instances.start)
            };
        }
    }

    /// `first_vertex` is added to each index, so that many meshes can share one vertex buffer.
    pub fn draw_indexed(&mut self, indices: Range<u32>, first_vertex: u32, instances: Range<u32>) {
        if self.accepts(self.check_indexed_draw(indices.start.max(indices.end), first_vertex)) {
            // SAFETY: rendering, with a pipeline for these attachments, its vertex buffers, and all of `indices`.
            unsafe {
                self.device.raw.cmd_draw_indexed(
                    self.raw,
                    indices.len() as u32,
                    instances.len() as u32,
                    indices.start,
                    first_vertex as i32,
                    instances.start,
                )
            };
        }
    }

    /// `draws` counts whole `VkDrawIndexedIndirectCommand`s.
    pub fn draw_indexed_indirect(&mut self, arguments: &Buffer, draws: Range<u32>) {
        let bytes = |draws: u32| u64::from(draws) * u64::from(INDIRECT_DRAW_BYTES);
        let in_bounds = arguments.check_range(Usage::INDIRECT_BUFFER, bytes(draws.start), bytes(draws.len() as u32));
        if !self.accepts(in_bounds.and_then(|()| self.check_indexed_draw(0, 0))) {
            return;
        }
        self.keep(arguments);
        let (buffer, most) = (arguments.handle.raw, self.device.limits().max_draw_indirect_count);
        for first in draws.clone().step_by(most as usize) {
            let (offset, count) = (bytes(first), most.min(draws.end - first));
            // SAFETY: all is bound as for `draw_indexed`. The arguments are inside a buffer that is kept.
            unsafe { self.device.raw.cmd_draw_indexed_indirect(self.raw, buffer, offset, count, INDIRECT_DRAW_BYTES) };
        }
    }

    fn check_draw(&self, vertex_end: u32) -> Result<()> {
        let pipeline = self.bound_pipeline()?;
        let (name, made_for) = (&pipeline.name, pipeline.target);
        let rendering = self.rendering.as_ref().ok_or_else(|| miette!("{name} cannot draw outside rendering"))?;
        ensure!(made_for == Some(rendering.formats), "{name} was made for {made_for:?}, not {:?}", rendering.formats);
        for &(stream, stride) in &pipeline.strides {
            let buffer = self.bound.vertices.get(stream).and_then(Option::as_ref);
            let buffer = buffer.ok_or_else(|| miette!("{name} has no vertex buffer for stream {stream}"))?;
            let fits = u64::from(vertex_end) * stride <= buffer.size;
            ensure!(fits, "{vertex_end} vertices go past the end of {}", buffer.name());
        }
        Ok(())
    }

    fn check_indexed_draw(&self, index_end: u32, first_vertex: u32) -> Result<()> {
        let indices = self.bound.indices.as_ref().ok_or_else(|| miette!("no index buffer is bound"))?;
        indices.check_range(Usage::INDEX_BUFFER, 0, 4 * u64::from(index_end))?;
        self.check_draw(first_vertex)
    }

    /// Unity's `ComputeShader.Dispatch`: `groups` counts workgroups, not threads.
    pub fn dispatch(&mut self, groups: UVec3) {
        if self.accepts(self.check_dispatch(groups)) {
            // SAFETY: recording, outside rendering, with a compute pipeline, and within the device's limits.
            unsafe { self.device.raw.cmd_dispatch(self.raw, groups.x, groups.y, groups.z) };
        }
    }

    /// The three counts of workgroups are at byte `offset`.
    pub fn dispatch_indirect(&mut self, arguments: &Buffer, offset: usize) {
        let (offset, bytes) = (offset as u64, size_of::<vk::DispatchIndirectCommand>() as u64);
        let in_bounds = arguments.check_range(Usage::INDIRECT_BUFFER, offset, bytes);
        if self.accepts(in_bounds.and_then(|()| self.check_dispatch(UVec3::ZERO))) {
            self.keep(arguments);
            // SAFETY: all is bound as for `dispatch`. The arguments are aligned, inside a buffer that is kept.
            unsafe { self.device.raw.cmd_dispatch_indirect(self.raw, arguments.handle.raw, offset) };
        }
    }

    fn check_dispatch(&self, groups: UVec3) -> Result<()> {
        let pipeline = self.bound_pipeline()?;
        ensure!(pipeline.target.is_none(), "{} is not a compute pipeline", pipeline.name);
        let most = UVec3::from(self.device.limits().max_compute_work_group_count);
        ensure!(groups.cmple(most).all(), "{} needs {groups} workgroups, and the limit is {most}", pipeline.name);
        self.outside_rendering("a dispatch")
    }
}
