//! Binding: a draw names no shader, mesh or texture, but uses whatever was bound last.
//! Binding what is already bound records nothing, so callers need not keep track.

use super::{
    Buffer, Commands, DescriptorSet, Pipeline, Validation,
    descriptor::{ALL_STAGES, PUSH_CONSTANT_BYTES},
};
use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::Pod;
use miette::{Result, ensure, miette};

impl Commands {
    /// Binds a pipeline with all that it reads: its descriptor sets, from set 0, and its push constants.
    pub fn bind(&mut self, pipeline: &Pipeline, sets: &[&DescriptorSet], constants: &impl Pod) {
        self.bind_pipeline(pipeline);
        self.bind_sets(sets);
        self.push_constants(constants);
    }

    /// Unity's `material.SetPass`, but for the material's values.
    pub fn bind_pipeline(&mut self, pipeline: &Pipeline) {
        if !self.is_recording() || self.bound.pipeline.as_ref() == Some(pipeline) {
            return;
        }
        self.keep(pipeline);
        self.bound.pipeline = Some(pipeline.clone());
        // SAFETY: recording. The pipeline is kept, and goes to the bind point of its own kind.
        unsafe { self.device.raw.cmd_bind_pipeline(self.raw, pipeline.bind_point(), pipeline.handle.raw) };
    }

    /// From set 0 on, for the bound pipeline. Only those from the first that differs are bound again, which is why
    /// the sets that change least have the lowest numbers.
    pub fn bind_sets(&mut self, sets: &[&DescriptorSet]) {
        let is_accepted = self.accepts(self.check_sets(sets));
        let Some(pipeline) = self.bound.pipeline.as_ref().filter(|_| is_accepted) else { return };
        let (bind_point, layout) = (pipeline.bind_point(), pipeline.layout.handle.raw);
        let bound = match bind_point {
            vk::PipelineBindPoint::GRAPHICS => &mut self.bound.graphics_sets,
            _ => &mut self.bound.compute_sets,
        };
        // GPU-assisted checks go by the latest call that bound sets, even if it was for another kind of pipeline.
        if self.device.instance.validation == Some(Validation::Gpu) {
            bound.clear();
        }
        let first = bound.iter().zip(sets).take_while(|(bound, set)| **bound == set.raw).count();
        if first == sets.len() {
            return;
        }
        bound.truncate(first);
        bound.extend(sets[first..].iter().map(|set| set.raw));
        let changed = &bound[first..];
        // SAFETY: recording. Each set fits its place in the layout, and is kept below. The ones before `first` stay
        // bound, as every layout that they fit has the same set layouts up to there, and the same push constants.
        unsafe { self.device.raw.cmd_bind_descriptor_sets(self.raw, bind_point, layout, first as u32, changed, &[]) };
        sets[first..].iter().for_each(|set| self.keep(*set));
    }

    fn check_sets(&self, sets: &[&DescriptorSet]) -> Result<()> {
        let pipeline = self.bound_pipeline()?;
        for (number, set) in sets.iter().enumerate() {
            let fits = pipeline.layout.sets.get(number).is_some_and(|layout| layout.is_compatible(&set.layout));
            ensure!(fits, "{} does not fit set {number} of {}", set.name, pipeline.name);
        }
        Ok(())
    }

    /// A few bytes that travel inside the command buffer: the cheapest way to tell one draw from the next.
    pub fn push_constants(&mut self, constants: &impl Pod) {
        let bytes = bytemuck::bytes_of(constants);
        if bytes.is_empty() || !self.accepts(self.check_constants(bytes)) {
            return;
        }
        if let Some(pipeline) = &self.bound.pipeline {
            // SAFETY: recording. The bytes are whole words, inside the range that every layout has for all stages.
            unsafe { self.device.raw.cmd_push_constants(self.raw, pipeline.layout.handle.raw, ALL_STAGES, 0, bytes) };
        }
    }

    fn check_constants(&self, bytes: &[u8]) -> Result<()> {
        let (name, size) = (&self.bound_pipeline()?.name, bytes.len());
        let fits = size <= PUSH_CONSTANT_BYTES as usize && size.is_multiple_of(4);
        ensure!(fits, "{name} has {size} bytes of push constants, not a multiple of 4 up to {PUSH_CONSTANT_BYTES}");
        Ok(())
    }

    pub(super) fn bound_pipeline(&self) -> Result<&Pipeline> {
        self.bound.pipeline.as_ref().ok_or_else(|| miette!("no pipeline is bound"))
    }

    /// `stream` is the buffer's place among the pipeline's [`super::VertexStream`]s.
    pub fn bind_vertices(&mut self, stream: u32, vertices: &Buffer) {
        let index = stream as usize;
        let is_bound = self.bound.vertices.get(index).is_some_and(|bound| bound.as_ref() == Some(vertices));
        if is_bound || !self.accepts(self.check_stream(stream, vertices)) {
            return;
        }
        self.keep(vertices);
        self.bound.vertices.resize(self.bound.vertices.len().max(index + 1), None);
        self.bound.vertices[index] = Some(vertices.clone());
        // SAFETY: recording. The device has this stream, and the buffer is kept and was made for vertices.
        unsafe { self.device.raw.cmd_bind_vertex_buffers(self.raw, stream, &[vertices.handle.raw], &[0]) };
    }

    fn check_stream(&self, stream: u32, vertices: &Buffer) -> Result<()> {
        ensure!(stream < self.device.limits().max_vertex_input_bindings, "there is no vertex stream {stream}");
        vertices.check_usage(Usage::VERTEX_BUFFER)
    }

    /// Of 32 bits each.
    pub fn bind_indices(&mut self, indices: &Buffer) {
        if self.bound.indices.as_ref() == Some(indices) || !self.accepts(indices.check_usage(Usage::INDEX_BUFFER)) {
            return;
        }
        self.keep(indices);
        self.bound.indices = Some(indices.clone());
        // SAFETY: recording. The buffer is kept, and was made for indices.
        unsafe { self.device.raw.cmd_bind_index_buffer(self.raw, indices.handle.raw, 0, vk::IndexType::UINT32) };
    }
}
