//! Deliberate mistakes, which prove that a validation run would notice real ones.

use super::{Buffer, Commands, Device, Doing};
use ash::vk;
use miette::Result;
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// Writes a buffer twice with no barrier between.
    MissingBarrier,
    /// Never destroys a fence.
    Leak,
}

impl Fault {
    pub fn commit(self, device: &Arc<Device>) -> Result<()> {
        match self {
            Self::MissingBarrier => {
                let buffer = Buffer::new(device, "Unguarded buffer", 64, vk::BufferUsageFlags::empty())?;
                Commands::once(device, "Deliberate fault", |commands| {
                    commands.write(&buffer, 0, &[1u32])?;
                    commands.write(&buffer, 0, &[2u32])
                })
            }
            Self::Leak => {
                // SAFETY: the device is alive, and a fence needs no settings. Leaking it is the purpose: the layer
                // reports it when the device is destroyed, and nothing ever uses it.
                let fence = unsafe { device.raw.create_fence(&Default::default(), None) }.doing("create a fence")?;
                device.name(fence, "Leaked fence");
                Ok(())
            }
        }
    }
}
