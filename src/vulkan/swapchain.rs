//! A window's surface and swapchain.

use super::{
    Commands, Device, Doing, Image, ImageDesc, Instance, Use,
    handle::{Destroy, Owned},
};
use ash::{khr, vk};
use glam::UVec2;
use miette::{IntoDiagnostic, Result, miette};
use std::sync::Arc;
use winit::{
    raw_window_handle::{HasDisplayHandle, HasWindowHandle},
    window::Window,
};

/// Holds its window, which therefore outlives it.
pub struct Surface {
    raw: vk::SurfaceKHR,
    functions: khr::surface::Instance,
    _instance: Arc<Instance>,
    _window: Arc<Window>,
}

impl Surface {
    pub fn new(instance: &Arc<Instance>, window: &Arc<Window>) -> Result<Arc<Self>> {
        let display = window.display_handle().into_diagnostic()?.as_raw();
        let handle = window.window_handle().into_diagnostic()?.as_raw();
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }
            .doing("make a surface for the window")?;
        let functions = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Arc::new(Self { raw, functions, _instance: instance.clone(), _window: window.clone() }))
    }

    pub(super) fn can_show(&self, adapter: vk::PhysicalDevice, queue_family: u32) -> bool {
        unsafe { self.functions.get_physical_device_surface_support(adapter, queue_family, self.raw) == Ok(true) }
    }

    /// Prefers UNORM, which stores the picture's bytes as they are.
    pub fn format(&self, device: &Device) -> Result<vk::Format> {
        use vk::Format as F;
        let offered = unsafe { self.functions.get_physical_device_surface_formats(device.adapter.raw, self.raw) }
            .doing("list the window's formats")?;
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        [F::B8G8R8A8_UNORM, F::R8G8B8A8_UNORM, F::B8G8R8A8_SRGB, F::R8G8B8A8_SRGB, F::A2R10G10B10_UNORM_PACK32]
            .into_iter()
            .find(|&format| offered.contains(&vk::SurfaceFormatKHR { format, color_space }))
            .ok_or_else(|| miette!("the window offers no sRGB format, only {offered:?}"))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

impl Destroy for vk::SwapchainKHR {
    unsafe fn destroy(self, device: &Device) {
        unsafe { khr::swapchain::Device::new(&device.instance.raw, &device.raw).destroy_swapchain(self, None) }
    }
}

type Semaphore = Owned<vk::Semaphore>;

pub struct Swapchain {
    /// Each image with the semaphore that its present waits on. No fence says when a present has finished
    /// waiting; the only sign is that the image is acquired again. So each image needs its own.
    images: Vec<(Image, Semaphore)>,
    /// One for each frame in flight. The frame's fence shows that the wait on it is over.
    acquired: Vec<Semaphore>,
    handle: Owned<vk::SwapchainKHR>,
    functions: khr::swapchain::Device,
    /// The window has changed: make a new swapchain before the next frame.
    pub is_stale: bool,
    pub size: UVec2,
    _surface: Arc<Surface>,
}

impl Swapchain {
    /// `None` while the window has no area, as when it is minimised.
    pub fn new(
        device: &Arc<Device>,
        surface: &Arc<Surface>,
        window_size: UVec2,
        vsync: bool,
        frames_in_flight: usize,
        old: Option<Self>,
    ) -> Result<Option<Self>> {
        device.wait_idle()?;
        let (adapter, asking) = (device.adapter.raw, "ask about the window");
        let offer = unsafe { surface.functions.get_physical_device_surface_capabilities(adapter, surface.raw) }
            .doing(asking)?;
        let modes = unsafe { surface.functions.get_physical_device_surface_present_modes(adapter, surface.raw) }
            .doing(asking)?;
        let [current, least, most] = [offer.current_extent, offer.min_image_extent, offer.max_image_extent]
            .map(|extent| UVec2::new(extent.width, extent.height));
        // Wayland has no size of its own: the window becomes as large as what it is given.
        let size = if current.x == u32::MAX { window_size.max(least).min(most) } else { current };
        if size.min(window_size).min_element() == 0 {
            return Ok(None);
        }
        let unsynced = [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX];
        let mode = unsynced.into_iter().find(|mode| !vsync && modes.contains(mode)).unwrap_or(vk::PresentModeKHR::FIFO);
        let most_images = if offer.max_image_count == 0 { u32::MAX } else { offer.max_image_count };
        // The lowest bit is OPAQUE wherever that is offered.
        let alpha =
            vk::CompositeAlphaFlagsKHR::from_raw(1 << offer.supported_composite_alpha.as_raw().trailing_zeros());
        let desc = ImageDesc::new(size, surface.format(device)?, vk::ImageUsageFlags::COLOR_ATTACHMENT);
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((offer.min_image_count + 1).min(most_images))
            .image_format(desc.format)
            .image_extent(vk::Extent2D { width: size.x, height: size.y })
            .image_array_layers(1)
            .image_usage(desc.usage)
            .pre_transform(offer.current_transform)
            .composite_alpha(alpha)
            .present_mode(mode)
            .clipped(true)
            .old_swapchain(old.as_ref().map_or(Default::default(), |old| old.handle.raw));
        let functions = khr::swapchain::Device::new(&device.instance.raw, &device.raw);
        let handle = Owned::new(device, "Swapchain", unsafe { functions.create_swapchain(&info, None) })?;

        let semaphore =
            |name: String| Owned::new(device, &name, unsafe { device.raw.create_semaphore(&Default::default(), None) });
        let raw_images = unsafe { functions.get_swapchain_images(handle.raw) }.doing("get the window's images")?;
        let images = raw_images.into_iter().enumerate().map(|(n, raw)| {
            let image = Image::of_swapchain(device, &format!("Window image {n}"), raw, desc)?;
            Ok((image, semaphore(format!("Window image {n} is drawn"))?))
        });
        let acquired = (0..frames_in_flight).map(|n| semaphore(format!("Frame {n} has its window image")));
        Ok(Some(Self {
            images: images.collect::<Result<_>>()?,
            acquired: acquired.collect::<Result<_>>()?,
            handle,
            functions,
            is_stale: false,
            size,
            _surface: surface.clone(),
        }))
    }

    /// Acquires an image, lets `draw` fill it, submits `commands`, and presents. If the window has changed too
    /// much to draw in, the commands still run, as later frames rely on what they wrote.
    pub fn present(
        &mut self,
        commands: &mut Commands,
        frame_in_flight: usize,
        draw: impl FnOnce(&mut Commands, &Image),
    ) -> Result<()> {
        let acquired = self.acquired[frame_in_flight].raw;
        let next = unsafe { self.functions.acquire_next_image(self.handle.raw, u64::MAX, acquired, vk::Fence::null()) };
        if next == Err(vk::Result::ERROR_OUT_OF_DATE_KHR) {
            self.is_stale = true;
            return commands.submit();
        }
        // A suboptimal image has still signalled the semaphore, so it must be drawn and presented.
        let (index, suboptimal) = next.doing("get an image from the window")?;
        let (image, drawn) = &self.images[index as usize];
        draw(commands, image);
        commands.prepare([image.used_as(Use::Present)]);
        let at_output = vk::SemaphoreSubmitInfo::default().stage_mask(Use::Present.scope().0);
        commands.submit_between(&[at_output.semaphore(acquired)], &[at_output.semaphore(drawn.raw)])?;

        let (waits, swapchains, indices) = ([drawn.raw], [self.handle.raw], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&swapchains).image_indices(&indices);
        self.is_stale |= match unsafe { self.functions.queue_present(*self.handle.device.queue(), &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => true,
            presented => presented.doing("show the frame")? || suboptimal,
        };
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        let _ = self.handle.device.wait_idle();
    }
}
