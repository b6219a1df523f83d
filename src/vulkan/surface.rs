//! A surface: Vulkan's name for a window, the same on every system.

use super::{Doing, VulkanInstance};
use ash::{khr, vk};
use miette::{IntoDiagnostic, Result};
use std::{
    any::Any,
    sync::{Arc, Mutex, Weak},
};
use winit::{raw_window_handle::HasWindowHandle, window::Window};

/// Holds its window, which therefore outlives it.
pub struct WindowSurface {
    pub(super) raw: vk::SurfaceKHR,
    pub(super) functions: khr::surface::Instance,
    /// The latest swapchain, and what keeps it alive. While it is, the next one has to name it.
    pub(super) swapchain: Mutex<Option<(vk::SwapchainKHR, Weak<dyn Any + Send + Sync>)>>,
    _instance: Arc<VulkanInstance>,
    _window: Arc<Window>,
}

impl WindowSurface {
    pub fn new(instance: &Arc<VulkanInstance>, window: &Arc<Window>) -> Result<Arc<Self>> {
        let raw = create_surface(instance, window)?;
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

impl Drop for WindowSurface {
    fn drop(&mut self) {
        // SAFETY: each swapchain holds its surface, so none is left. The instance and the window drop after this.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

#[cfg(not(target_os = "macos"))]
fn create_surface(instance: &VulkanInstance, window: &Window) -> Result<vk::SurfaceKHR> {
    use winit::raw_window_handle::HasDisplayHandle;
    let display = window.display_handle().into_diagnostic()?.as_raw();
    let handle = window.window_handle().into_diagnostic()?.as_raw();
    // SAFETY: both handles belong to `window`, which `WindowSurface` keeps alive.
    unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }
        .doing("make a surface for the window")
}

/// MoltenVK draws into a Metal layer. ash-window's keeps the scale of the screen that it began on, while this one
/// follows the window between Retina and plain screens.
#[cfg(target_os = "macos")]
fn create_surface(instance: &VulkanInstance, window: &Window) -> Result<vk::SurfaceKHR> {
    use winit::raw_window_handle::RawWindowHandle;
    let RawWindowHandle::AppKit(handle) = window.window_handle().into_diagnostic()?.as_raw() else {
        miette::bail!("cannot make a surface for the window: it is not AppKit's");
    };
    // SAFETY: the handle is the view of `window`, which is alive.
    let layer = unsafe { raw_window_metal::Layer::from_ns_view(handle.ns_view) };
    let info = vk::MetalSurfaceCreateInfoEXT::default().layer(layer.as_ptr().as_ptr());
    let functions = ash::ext::metal_surface::Instance::new(&instance.entry, &instance.raw);
    // SAFETY: the view holds the layer from now on, and `WindowSurface` keeps the view's window alive.
    unsafe { functions.create_metal_surface(&info, None) }.doing("make a surface for the window")
}
