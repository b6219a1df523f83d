//! GPU memory. A new buffer or image has none: the program finds some, and binds the two together.
//! Drivers hand out only a few thousand allocations, so `gpu-allocator` takes large blocks and shares them out.

use super::{Device, Error, device::lock};
use ash::vk;
use gpu_allocator::{
    AllocationError, MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
};
use miette::{Result, miette};
use std::sync::Arc;

/// A piece of device memory that returns itself to the allocator.
pub(super) struct Memory {
    device: Arc<Device>,
    pub allocation: Allocation,
}

impl Memory {
    /// `linear` is true for buffers, which must keep their distance from images in a shared block.
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let megabytes = requirements.size.div_ceil(1 << 20);
        match lock(&device.allocator).as_mut().expect("a device has its allocator until it drops").allocate(&desc) {
            Ok(allocation) => Ok(Self { device: device.clone(), allocation }),
            Err(AllocationError::OutOfMemory) => {
                Err(Error::OutOfMemory.during(format_args!("make room for {name} ({megabytes} MB)")))
            }
            Err(error) => Err(miette!("cannot allocate {megabytes} MB for {name}: {error}")),
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(allocator) = lock(&self.device.allocator).as_mut() {
            let _ = allocator.free(std::mem::take(&mut self.allocation));
        }
    }
}
