//! A Vulkan handle that is named when made and destroyed when dropped.

use super::{Device, Doing};
use ash::{prelude::VkResult, vk};
use miette::Result;
use std::sync::Arc;

pub struct Owned<H: Destroy> {
    pub(super) raw: H,
    pub(super) device: Arc<Device>,
}

impl<H: Destroy> Owned<H> {
    /// Takes the result of a `vkCreate…` call.
    pub(super) fn new(device: &Arc<Device>, name: &str, created: VkResult<H>) -> Result<Self> {
        let raw = created.doing(format_args!("create {name}"))?;
        device.name(raw, name);
        Ok(Self { raw, device: device.clone() })
    }
}

impl<H: Destroy> Drop for Owned<H> {
    fn drop(&mut self) {
        unsafe { self.raw.destroy(&self.device) };
    }
}

pub trait Destroy: vk::Handle + Copy {
    /// # Safety
    /// The handle came from `device`, and the GPU has finished with it.
    unsafe fn destroy(self, device: &Device);
}

macro_rules! destroyed_by {
    ($($handle:ident => $destroy:ident,)*) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &Device) {
                unsafe { device.raw.$destroy(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer => destroy_buffer,
    CommandPool => destroy_command_pool,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Fence => destroy_fence,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    Sampler => destroy_sampler,
    Semaphore => destroy_semaphore,
    ShaderModule => destroy_shader_module,
}
