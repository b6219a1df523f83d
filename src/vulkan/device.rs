//! The logical device, its one queue, and its memory.

use super::{Adapter, Doing, Instance, LESS_MEMORY, Surface, Validation, label};
use ash::{ext, khr, vk};
use gpu_allocator::{
    AllocationError, AllocationSizes, MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};
use miette::{IntoDiagnostic, Result, miette};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Small blocks waste little. A larger resource gets a block of its own.
const MEMORY_BLOCK_BYTES: u64 = 16 << 20;

pub struct Device {
    pub(super) raw: ash::Device,
    pub(super) debug_utils: ext::debug_utils::Device,
    pub adapter: Adapter,
    queue: Mutex<vk::Queue>,
    allocator: Mutex<Option<Allocator>>,
    pub(super) instance: Arc<Instance>,
}

impl Device {
    pub fn new(instance: &Arc<Instance>, wanted: Option<&str>, surface: Option<&Surface>) -> Result<Arc<Self>> {
        let adapter = Adapter::choose(instance, wanted, surface)?;
        let offered = unsafe { instance.raw.enumerate_device_extension_properties(adapter.raw) }
            .doing("list the device's extensions")?;
        let mut extensions = Vec::from_iter(surface.map(|_| khr::swapchain::NAME.as_ptr()));
        // A device that offers this one, as MoltenVK does, must be given it.
        let is_subset =
            offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(khr::portability_subset::NAME));
        extensions.extend(is_subset.then_some(khr::portability_subset::NAME.as_ptr()));
        // There, a comparing sampler in a descriptor set is a feature to ask for. Every Mac has it.
        let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default().mutable_comparison_samplers(true);

        // GPU-assisted validation reports its findings by writing from our shaders.
        let instrumented = u32::from(instance.validation == Some(Validation::Gpu));
        let features = vk::PhysicalDeviceFeatures {
            multi_draw_indirect: vk::TRUE,
            draw_indirect_first_instance: vk::TRUE,
            depth_clamp: vk::TRUE,
            depth_bias_clamp: vk::TRUE,
            sampler_anisotropy: adapter.features.sampler_anisotropy,
            fill_mode_non_solid: adapter.features.fill_mode_non_solid,
            fragment_stores_and_atomics: adapter.features.fragment_stores_and_atomics & instrumented,
            vertex_pipeline_stores_and_atomics: adapter.features.vertex_pipeline_stores_and_atomics & instrumented,
            ..Default::default()
        };
        let mut features_1_3 =
            vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(adapter.queue_family).queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features_1_3);
        let info = if is_subset { info.push_next(&mut subset) } else { info };
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None) }
            .doing(format_args!("open {}", adapter.name))?;

        let device = Self {
            debug_utils: ext::debug_utils::Device::new(&instance.raw, &raw),
            queue: Mutex::new(unsafe { raw.get_device_queue(adapter.queue_family, 0) }),
            allocator: Mutex::new(None),
            instance: instance.clone(),
            adapter,
            raw,
        };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.raw.clone(),
            physical_device: device.adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(MEMORY_BLOCK_BYTES, MEMORY_BLOCK_BYTES),
        });
        *lock(&device.allocator) = Some(allocator.into_diagnostic()?);
        device.name(*device.queue(), "Graphics queue");
        Ok(Arc::new(device))
    }

    pub fn limits(&self) -> &vk::PhysicalDeviceLimits {
        &self.adapter.properties.limits
    }

    pub fn wait_idle(&self) -> Result<()> {
        unsafe { self.raw.queue_wait_idle(*self.queue()) }.doing("wait for the GPU")
    }

    /// Everything taken from the driver, used or not.
    pub fn memory_bytes(&self) -> u64 {
        lock(&self.allocator).as_ref().map_or(0, Allocator::capacity)
    }

    /// Vulkan lets one thread at a time use a queue.
    pub(super) fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        lock(&self.queue)
    }

    pub(super) fn name(&self, handle: impl vk::Handle, name: &str) {
        let name = label(name);
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
        // An object works as well without its name.
        let _ = unsafe { self.debug_utils.set_debug_utils_object_name(&info) };
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // The allocator frees its blocks through the device, so it goes first.
        lock(&self.allocator).take();
        unsafe { self.raw.destroy_device(None) };
    }
}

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
                Err(miette!(help = LESS_MEMORY, "out of GPU memory: no room for {name} ({megabytes} MB)"))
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

/// Teardown must go on after a panic on another thread.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
