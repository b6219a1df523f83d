//! What a user can do about an error from the layers below, which know nothing of options or installers.

use crate::vulkan::{Error, Missing};
use miette::{Report, miette};

/// `error` on one line and with a remedy, if it is of a known type.
pub fn with_remedy(error: &Report) -> Option<Report> {
    let remedy = error.downcast_ref().map(how_to_get).or_else(|| error.downcast_ref().map(how_to_avoid))?;
    Some(miette!(help = remedy, "{error:#}"))
}

fn how_to_avoid(failure: &Error) -> &'static str {
    match failure {
        Error::DeviceLost => "the driver reset the GPU; look for an endless loop in a shader, or draw less",
        Error::OutOfMemory => "use a smaller --size or --msaa, smaller textures or fewer copies",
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::within;

    #[test]
    fn a_failure_of_the_gpu_gets_its_remedy_under_any_context() {
        let error = within("scene.toml", within("material `bark`", Report::new(Error::OutOfMemory)));
        let advised = with_remedy(&error).unwrap();
        assert_eq!(advised.to_string(), "scene.toml: material `bark`: out of GPU memory");
        assert!(advised.help().unwrap().to_string().contains("--size"));
        assert!(with_remedy(&within("scene.toml", miette!("no such mesh"))).is_none());
    }
}
