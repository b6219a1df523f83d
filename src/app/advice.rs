//! What a user can do about an error from the layers below, which know nothing of options or installers.

use crate::vulkan::Missing;
use miette::{Report, miette};

/// Adds a remedy to an error of a known type. Call it before [`crate::text::within`], which keeps only text.
pub fn advised(error: Report) -> Report {
    match error.downcast_ref().map(how_to_get) {
        Some(remedy) => miette!(help = remedy, "{error:#}"),
        None => error,
    }
}

fn how_to_get(missing: &Missing) -> &'static str {
    match missing {
        Missing::Loader(_) => {
            "install it: `apt install libvulkan1`; it comes with the GPU's driver on Windows, \
            and with the Vulkan SDK on macOS"
        }
        Missing::Driver { .. } | Missing::DriverForDisplay => {
            "install your GPU's Vulkan 1.3 driver: on Debian or Ubuntu, `apt install mesa-vulkan-drivers`, \
            which includes a software one; on macOS, the Vulkan SDK"
        }
        Missing::DeviceNamed { .. } => "give --device part of a device's name",
        Missing::ValidationLayer => {
            "install it with `apt install vulkan-validationlayers` or the Vulkan SDK, or leave out --validate"
        }
        Missing::RenderDoc if cfg!(target_os = "macos") => {
            "there is no RenderDoc for macOS; use Xcode's Metal capture, or another system"
        }
        Missing::RenderDoc => "install it from https://renderdoc.org, or with `apt install renderdoc`",
    }
}
