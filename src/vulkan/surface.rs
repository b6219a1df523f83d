//! A surface: Vulkan's name for a window, the same on every system.

use super::{Doing, Instance};
use ash::{khr, vk};
use miette::{IntoDiagnostic, Result};
use std::{
    any::Any,
    sync::{Arc, Mutex, Weak},
};
use winit::{
    raw_window_handle::{HasDisplayHandle, HasWindowHandle},
    window::Window,
};

/// Holds its window, which therefore outlives it.
pub struct Surface {
    pub(super) raw: vk::SurfaceKHR,
    pub(super) functions: khr::surface::Instance,
    /// The latest swapchain, and what keeps it alive. While it is, the next one has to name it.
    pub(super) swapchain: Mutex<Option<(vk::SwapchainKHR, Weak<dyn Any + Send + Sync>)>>,
    _instance: Arc<Instance>,
    _window: Arc<Window>,
}

impl Surface {
    pub fn new(instance: &Arc<Instance>, window: &Arc<Window>) -> Result<Arc<Self>> {
        let display = window.display_handle().into_diagnostic()?.as_raw();
        let handle = window.window_handle().into_diagnostic()?.as_raw();
        // SAFETY: both handles belong to `window`, which the surface keeps alive.
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }
            .doing("make a surface for the window")?;
        let functions = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Arc::new(Self {
            raw,
            functions,
            swapchain: Mutex::default(),
            _instance: instance.clone(),
            _window: window.clone(),
        }))
    }

    pub(super) fn can_show(&self, adapter: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the caller got the adapter and its queue family from the instance that made this surface.
        unsafe { self.functions.get_physical_device_surface_support(adapter, queue_family, self.raw) == Ok(true) }
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: each swapchain holds its surface, so none is left. The instance and the window drop after this.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}
