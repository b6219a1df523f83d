//! The Vulkan layer: owned handles, barriers, pipelines and descriptors. It knows no scene.
//!
//! Everything frees itself on drop and keeps its [`Device`] alive until then, so teardown needs no code.
//! One rule is left to callers: wait until the GPU is idle before dropping what a submitted frame uses.

#![allow(unsafe_code)]

mod adapter;
mod barrier;
mod buffer;
mod capture;
mod commands;
mod descriptor;
mod device;
mod draw;
mod fault;
mod handle;
mod image;
mod instance;
mod loader;
mod missing;
mod pipeline;
mod swapchain;
mod transfer;
mod validation;

pub use adapter::Adapter;
pub use barrier::{Resource, Use};
pub use buffer::Buffer;
pub use capture::Capturer;
pub use commands::Commands;
pub use descriptor::{Binding, DescriptorSet, SetLayout};
pub use device::Device;
pub use draw::{Attachment, Load, Rendering};
pub use fault::Fault;
pub use image::{Image, ImageDesc, ImageView, Sampler};
pub use instance::Instance;
pub use missing::Missing;
pub use pipeline::{DepthState, GraphicsDesc, Pipeline, PipelineLayout, VertexStream};
pub use swapchain::{Surface, Swapchain};
pub use validation::{Validation, ValidationLog};

use ash::vk;
use miette::{Result, miette};

/// Turns a Vulkan error code into a message that says what failed and what to do.
trait Doing<T> {
    fn doing(self, action: impl std::fmt::Display) -> Result<T>;
}

const LESS_MEMORY: &str = "use a smaller --size or --msaa, smaller textures or fewer copies";

impl<T> Doing<T> for ash::prelude::VkResult<T> {
    fn doing(self, action: impl std::fmt::Display) -> Result<T> {
        self.map_err(|code| match code {
            vk::Result::ERROR_DEVICE_LOST => miette!(
                help = "the driver reset the GPU; look for an endless loop in a shader, or draw less",
                "cannot {action}: the device was lost"
            ),
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                miette!(help = LESS_MEMORY, "cannot {action}: out of GPU memory")
            }
            _ => miette!("cannot {action}: {code} ({code:?})"),
        })
    }
}

/// A name for tools to show. Users' text may hold a NUL, which would end a C string.
fn label(text: &str) -> std::ffi::CString {
    std::ffi::CString::new(text.replace(char::is_control, " ")).unwrap_or_default()
}
