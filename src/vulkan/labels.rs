//! Names for the parts of a frame, like Unity's `BeginSample`. They change nothing on the GPU: RenderDoc shows them
//! as a tree, and validation messages quote them.

use super::{Commands, Device, label, validation};
use ash::vk;
use miette::{Result, miette};
use std::{ffi::CStr, sync::Arc};

impl Commands {
    /// Records under one label, submits and waits. For loading, where a stall does no harm.
    pub fn once<T>(device: &Arc<Device>, name: &str, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut commands = Self::new(device, name)?;
        commands.begin()?;
        let made = commands.labelled(name, record)?;
        commands.submit()?;
        commands.wait()?;
        Ok(made)
    }

    /// A top-level part of the frame, labelled and timed.
    pub fn pass<T>(&mut self, name: &'static str, record: impl FnOnce(&mut Self) -> T) -> T {
        self.labelled(name, |commands| commands.timed(name, record))
    }

    /// Nests what `record` does under `name`.
    pub fn labelled<T>(&mut self, name: &str, record: impl FnOnce(&mut Self) -> T) -> T {
        self.begin_label(name);
        let result = record(self);
        self.end_label();
        result
    }

    /// Nests what follows under `name`, until [`Self::end_label`].
    pub fn begin_label(&mut self, name: &str) {
        let text = label(name);
        self.record_label(&text);
        self.open_labels.push(text);
        validation::enter_pass(name);
    }

    pub fn end_label(&mut self) {
        let open = self.open_labels.pop().map(|_| validation::leave_pass());
        if self.accepts(open.ok_or_else(|| miette!("a label was ended that was not begun"))) {
            // SAFETY: recording, and the label was begun in this command buffer.
            unsafe { self.device.debug_utils.cmd_end_debug_utils_label(self.raw) };
        }
    }

    /// Submitting ends them, so the second half of a split submission begins them again.
    pub(super) fn begin_labels_again(&self) {
        self.open_labels.iter().for_each(|text| self.record_label(text));
    }

    fn record_label(&self, text: &CStr) {
        if self.is_recording() {
            let info = vk::DebugUtilsLabelEXT::default().label_name(text);
            // SAFETY: recording. The text ends in a NUL, and the call copies it.
            unsafe { self.device.debug_utils.cmd_begin_debug_utils_label(self.raw, &info) };
        }
    }
}
