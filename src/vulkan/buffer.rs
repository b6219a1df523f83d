//! Buffers, in device memory or mapped for the CPU.

use super::{Device, Doing, barrier::History, device::Memory, handle::Owned};
use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use miette::{Result, bail};
use std::sync::{Arc, Mutex};

pub struct Buffer {
    pub(super) handle: Owned<vk::Buffer>,
    pub(super) history: Mutex<History>,
    pub size: u64,
    memory: Memory,
}

impl Buffer {
    /// In the GPU's own memory.
    pub fn new(device: &Arc<Device>, name: &str, size: usize, usage: Usage) -> Result<Self> {
        Self::located(device, name, size, usage | Usage::TRANSFER_DST, MemoryLocation::GpuOnly)
    }

    /// For the CPU to write and the GPU to read once.
    pub fn staging(device: &Arc<Device>, name: &str, size: usize) -> Result<Self> {
        Self::located(device, name, size, Usage::TRANSFER_SRC, MemoryLocation::CpuToGpu)
    }

    /// For the GPU to write and the CPU to read.
    pub fn readback(device: &Arc<Device>, name: &str, size: usize) -> Result<Self> {
        Self::located(device, name, size, Usage::TRANSFER_DST, MemoryLocation::GpuToCpu)
    }

    fn located(device: &Arc<Device>, name: &str, size: usize, usage: Usage, location: MemoryLocation) -> Result<Self> {
        // Vulkan has no empty buffers, and a scene may have nothing to put in one.
        let size = size.max(16).next_multiple_of(4) as u64;
        let most = u64::from(device.limits().max_storage_buffer_range);
        if usage.contains(Usage::STORAGE_BUFFER) && size > most {
            bail!("{name} needs {} MiB, and this device's storage buffers end at {} MiB", size >> 20, most >> 20);
        }
        let info = vk::BufferCreateInfo::default().size(size).usage(usage);
        let handle = Owned::new(device, name, unsafe { device.raw.create_buffer(&info, None) })?;
        let requirements = unsafe { device.raw.get_buffer_memory_requirements(handle.raw) };
        let memory = Memory::new(device, name, requirements, location, true)?;
        unsafe { device.raw.bind_buffer_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset()) }
            .doing(format_args!("give {name} its memory"))?;
        Ok(Self { handle, history: Mutex::default(), size, memory })
    }

    /// The contents of a readback buffer. The allocator maps only coherent memory, so nothing needs flushing.
    pub fn mapped<T: Pod>(&self) -> &[T] {
        let bytes = self.memory.allocation.mapped_slice().expect("readback buffers are mapped");
        bytemuck::cast_slice(&bytes[..self.size as usize])
    }

    pub(super) fn mapped_mut(&mut self) -> &mut [u8] {
        self.memory.allocation.mapped_slice_mut().expect("staging buffers are mapped")
    }
}
