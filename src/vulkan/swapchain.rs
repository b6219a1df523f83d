//! A swapchain: the few images that a window shows in turn. A frame *acquires* one that is not on the screen, draws
//! into it, and *presents* it. Both calls return at once, so semaphores, which are signals from one piece of GPU work
//! to another, hold back the drawing until the image is free, and the showing until it is drawn.

use super::{
    Commands, Device, Doing, Image, ImageDesc, Use, WindowSurface,
    device::lock,
    handle::{Destroy, KeepAlive, Owned},
};
use ash::{khr, vk};
use glam::UVec2;
use miette::{Result, miette};
use std::sync::Arc;

impl WindowSurface {
    /// Prefers UNORM, which stores the picture's bytes as they are.
    pub fn format(&self, device: &Device) -> Result<vk::Format> {
        use vk::Format as F;
        // SAFETY: the surface and the adapter are alive, and come from one instance.
        let offered = unsafe { self.functions.get_physical_device_surface_formats(device.adapter.raw, self.raw) }
            .doing("list the window's formats")?;
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        [F::B8G8R8A8_UNORM, F::R8G8B8A8_UNORM, F::B8G8R8A8_SRGB, F::R8G8B8A8_SRGB, F::A2R10G10B10_UNORM_PACK32]
            .into_iter()
            .find(|&format| offered.contains(&vk::SurfaceFormatKHR { format, color_space }))
            .ok_or_else(|| miette!("the window offers no sRGB format, only {offered:?}"))
    }
}

impl Destroy for vk::SwapchainKHR {
    unsafe fn destroy(self, device: &Device) {
        // SAFETY: the caller promises that the swapchain is this device's, and that the GPU has finished with it.
        unsafe { khr::swapchain::Device::new(&device.instance.raw, &device.raw).destroy_swapchain(self, None) }
    }
}

type Semaphore = Owned<vk::Semaphore>;

/// Shared with the images, which belong to the swapchain and go when it does.
struct SwapchainOwner {
    handle: Owned<vk::SwapchainKHR>,
    _surface: Arc<WindowSurface>,
}

pub struct Swapchain {
    /// Each image with the semaphore that its present waits on. No fence says when a present has finished
    /// waiting; the only sign is that the image is acquired again. So each image needs its own.
    images: Vec<(Image, Semaphore)>,
    /// One for each frame in flight. The frame's fence shows that the wait on it is over.
    acquired: Vec<Semaphore>,
    owner: Arc<SwapchainOwner>,
    functions: khr::swapchain::Device,
    /// The window has changed: make a new swapchain before the next frame.
    pub is_stale: bool,
    pub size: UVec2,
}

impl Swapchain {
    /// `None` while the window has no area, as when it is minimised.
    pub fn new(
        device: &Arc<Device>,
        surface: &Arc<WindowSurface>,
        window_size: UVec2,
        vsync: bool,
        frames_in_flight: usize,
        old: Option<Self>,
    ) -> Result<Option<Self>> {
        device.wait_idle()?;
        let (adapter, asking) = (device.adapter.raw, "ask about the window");
        // SAFETY: the surface and the adapter are alive, and come from one instance.
        let offer = unsafe { surface.functions.get_physical_device_surface_capabilities(adapter, surface.raw) }
            .doing(asking)?;
        // SAFETY: the same surface and adapter.
        let modes = unsafe { surface.functions.get_physical_device_surface_present_modes(adapter, surface.raw) }
            .doing(asking)?;
        let [current, least, most] = [offer.current_extent, offer.min_image_extent, offer.max_image_extent]
            .map(|extent| UVec2::new(extent.width, extent.height));
        // Wayland has no size of its own: the window becomes as large as what it is given.
        let size = if current.x == u32::MAX { window_size.max(least).min(most) } else { current };
        if size.min(window_size).min_element() == 0 {
            return Ok(None);
        }
        // FIFO waits for the display's refresh, and is the one mode that every device has.
        let unsynced = [vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX];
        let mode = unsynced.into_iter().find(|mode| !vsync && modes.contains(mode)).unwrap_or(vk::PresentModeKHR::FIFO);
        let most_images = if offer.max_image_count == 0 { u32::MAX } else { offer.max_image_count };
        // The lowest bit is OPAQUE wherever that is offered.
        let alpha =
            vk::CompositeAlphaFlagsKHR::from_raw(1 << offer.supported_composite_alpha.as_raw().trailing_zeros());
        let desc = ImageDesc::new(size, surface.format(device)?, vk::ImageUsageFlags::COLOR_ATTACHMENT);
        // Recorded commands may keep the last swapchain alive even when `old` is gone. Naming it retires it.
        let mut latest = lock(&surface.swapchain);
        let retired = latest.take().and_then(|(raw, owner)| Some((raw, owner.upgrade()?)));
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
            .old_swapchain(retired.as_ref().map_or(Default::default(), |(raw, _)| *raw));
        let functions = khr::swapchain::Device::new(&device.instance.raw, &device.raw);
        // SAFETY: `info` keeps to what the surface offers. The lock keeps other threads off the surface.
        let handle = Owned::new(device, "Swapchain", unsafe { functions.create_swapchain(&info, None) })?;
        let owner = Arc::new(SwapchainOwner { handle, _surface: surface.clone() });
        let keep_alive: KeepAlive = owner.clone();
        *latest = Some((owner.handle.raw, Arc::downgrade(&keep_alive)));
        drop(old);

        let semaphore = |name: String| {
            // SAFETY: a plain semaphore needs only a live device.
            Owned::new(device, &name, unsafe { device.raw.create_semaphore(&Default::default(), None) })
        };
        // SAFETY: the swapchain was just made on this device.
        let raw_images =
            unsafe { functions.get_swapchain_images(owner.handle.raw) }.doing("get the window's images")?;
        let images = raw_images.into_iter().enumerate().map(|(n, raw)| {
            let image = Image::of_swapchain(device, &format!("Window image {n}"), raw, desc, keep_alive.clone())?;
            Ok((image, semaphore(format!("Window image {n} is drawn"))?))
        });
        let acquired = (0..frames_in_flight).map(|n| semaphore(format!("Frame {n} has its window image")));
        Ok(Some(Self {
            images: images.collect::<Result<_>>()?,
            acquired: acquired.collect::<Result<_>>()?,
            owner,
            functions,
            is_stale: false,
            size,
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
        if self.is_stale {
            return commands.submit();
        }
        let Owned { raw: swapchain, device } = &self.owner.handle;
        let acquired = self.acquired[frame_in_flight].raw;
        // SAFETY: beginning `commands` waited for the frame that last used this semaphore. A frame that acquired an
        // image and then failed has left the swapchain stale, so it does not get here.
        let next = unsafe { self.functions.acquire_next_image(*swapchain, u64::MAX, acquired, vk::Fence::null()) };
        if next == Err(vk::Result::ERROR_OUT_OF_DATE_KHR) {
            self.is_stale = true;
            return commands.submit();
        }
        // A suboptimal image has still signalled the semaphore, so it must be drawn and presented.
        let (index, suboptimal) = device.watch(next).doing("get an image from the window")?;
        let (image, drawn) = &self.images[index as usize];
        draw(commands, image);
        commands.prepare([image.used_as(Use::Present)]);
        let at_output = vk::SemaphoreSubmitInfo::default().stage_mask(Use::Present.scope().stage);
        let submitted = commands.submit_between(&[at_output.semaphore(acquired)], &[at_output.semaphore(drawn.raw)]);
        // An image that is never presented can be given back only by replacing the swapchain.
        self.is_stale = submitted.is_err();
        submitted?;

        let (waits, swapchains, indices) = ([drawn.raw], [*swapchain], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&swapchains).image_indices(&indices);
        // SAFETY: the queue is locked. The submission above signals `drawn`, and leaves the image fit to present.
        let presented = unsafe { self.functions.queue_present(*device.queue(), &info) };
        self.is_stale = match device.watch(presented) {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => true,
            presented => presented.doing("show the frame")? || suboptimal,
        };
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // No fence covers a present, which may still be waiting on its semaphore.
        let _ = self.owner.handle.device.wait_idle();
    }
}
