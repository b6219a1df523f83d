//! The Vulkan loader: the system's library that finds the drivers and layers, and passes each call on to them.

use super::{Doing, Missing};
use ash::vk;
use miette::Result;
use std::{ffi::CStr, path::PathBuf};

/// Opens the loader while the program runs, so that a machine without one gets a message and not a linker's error.
pub(super) fn load() -> Result<ash::Entry, Missing> {
    // SAFETY: opening a library runs its initialisers, and the loader's ask nothing of the caller. The `Entry` keeps
    // the library open, and a `VulkanInstance` keeps its `Entry` until everything made through it is gone.
    let on_search_path = unsafe { ash::Entry::load() };
    on_search_path.or_else(|error| {
        let sdk = std::env::var_os("VULKAN_SDK").map(PathBuf::from);
        let elsewhere = if cfg!(target_os = "macos") { places_on_macos(sdk) } else { Vec::new() };
        // SAFETY: as above. Each of these is where an installer puts that same library.
        let found = elsewhere.iter().find_map(|file| unsafe { ash::Entry::load_from(file) }.ok());
        found.ok_or_else(|| Missing::Loader(error.to_string()))
    })
}

/// macOS has no loader of its own, and does not search where the Vulkan SDK and Homebrew put theirs.
fn places_on_macos(sdk: Option<PathBuf>) -> Vec<PathBuf> {
    let prefixes = sdk.into_iter().filter(|sdk| sdk.is_absolute()).chain(["/usr/local".into(), "/opt/homebrew".into()]);
    prefixes.map(|prefix| prefix.join("lib/libvulkan.1.dylib")).collect()
}

/// A layer is a library that sits between a program and the driver, as the validation layer and RenderDoc do.
pub(super) fn layers(entry: &ash::Entry) -> Result<Vec<vk::LayerProperties>> {
    // SAFETY: `entry` keeps the loader open, and this query takes no handle.
    unsafe { entry.enumerate_instance_layer_properties() }.doing("list the layers")
}

/// Whether `layer`, or else the loader with its drivers, has an instance extension.
pub(super) fn offers(entry: &ash::Entry, layer: Option<&CStr>, extension: &CStr) -> bool {
    // SAFETY: `entry` keeps the loader open, and an unknown layer's name only gives an error.
    let offered = unsafe { entry.enumerate_instance_extension_properties(layer) }.unwrap_or_default();
    offered.iter().any(|offer| offer.extension_name_as_c_str() == Ok(extension))
}

/// Vulkan packs a version's three numbers into one.
pub(super) fn version_text(packed: u32) -> String {
    format!("{}.{}.{}", vk::api_version_major(packed), vk::api_version_minor(packed), vk::api_version_patch(packed))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn macos_tries_the_sdk_and_then_the_installers_folders_but_never_the_working_folder() {
        let installed = ["/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib"].map(PathBuf::from);
        let with_sdk = places_on_macos(Some("/sdk/macOS".into()));
        assert_eq!(with_sdk[0], PathBuf::from("/sdk/macOS/lib/libvulkan.1.dylib"));
        assert_eq!(with_sdk[1..], installed);
        assert_eq!(places_on_macos(Some("".into())), installed);
    }
}
