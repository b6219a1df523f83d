//! What to ask of the validation layer, in the words that each of its versions knows.
//!
//! A layer ignores a setting that it does not know. So a wrong word here checks nothing, and everything passes.

use super::Adapter;
use ash::vk;
use std::ffi::{CStr, c_char};

pub const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// The last layer whose switch for GPU-assisted checks is `validate_gpu_based`.
const LAST_WITH_OLD_NAMES: u32 = vk::make_api_version(0, 1, 3, 296);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Validation {
    /// Core and synchronisation checks.
    Core,
    /// GPU-assisted checks, of what shaders read and write. The layer adds them to the shaders' own code.
    Gpu,
}

impl Validation {
    /// What to ask of a layer that has `VK_EXT_layer_settings`.
    pub(super) fn settings(self, layer_version: u32) -> Vec<vk::LayerSettingEXT<'static>> {
        // The layer warns against running both kinds at once.
        let no_core = switch(c"validate_core", false);
        match self {
            // Unless told, the layer ignores what shaders read and write.
            Self::Core => vec![switch(c"validate_sync", true), switch(c"syncval_shader_accesses_heuristic", true)],
            Self::Gpu if self.selects_shaders(layer_version) => vec![
                no_core,
                switch(c"gpuav_enable", true),
                switch(c"gpuav_select_instrumented_shaders", true),
                // This is for descriptor indexing, which Goldvale does not use. In a loop it crashes lavapipe 26.
                switch(c"gpuav_post_process_descriptor_indexing", false),
            ],
            Self::Gpu => {
                const GPU_ASSISTED: &*const c_char = &c"GPU_BASED_GPU_ASSISTED".as_ptr();
                vec![no_core, setting(c"validate_gpu_based", vk::LayerSettingTypeEXT::STRING, GPU_ASSISTED)]
            }
        }
    }

    /// What to ask of an older one.
    pub(super) fn features(self) -> &'static [vk::ValidationFeatureEnableEXT] {
        use vk::ValidationFeatureEnableEXT as Feature;
        match self {
            Self::Core => &[Feature::SYNCHRONIZATION_VALIDATION],
            // The checks report through a descriptor set of their own.
            Self::Gpu => &[Feature::GPU_ASSISTED, Feature::GPU_ASSISTED_RESERVE_BINDING_SLOT],
        }
    }

    /// Whether the layer checks only the shaders that ask for it.
    pub(super) fn selects_shaders(self, layer_version: u32) -> bool {
        self == Self::Gpu && layer_version > LAST_WITH_OLD_NAMES
    }
}

/// Lavapipe 26 runs the rest of a compute shader's loop after every lane has left it, and the newer layers' checks
/// then read through a null address. Vulkan 1.4 tells its generation from lavapipe 22's, which has no driver version.
pub(super) fn crashes_on_checked_compute(adapter: &Adapter) -> bool {
    let is_lavapipe = adapter.properties.vendor_id == vk::VendorId::MESA.as_raw() as u32 && adapter.is_software();
    is_lavapipe && adapter.properties.api_version >= vk::make_api_version(0, 1, 4, 0)
}

fn switch(name: &'static CStr, is_on: bool) -> vk::LayerSettingEXT<'static> {
    setting(name, vk::LayerSettingTypeEXT::BOOL32, if is_on { &vk::TRUE } else { &vk::FALSE })
}

/// ash's own builder counts bytes where Vulkan counts values.
fn setting<T>(name: &'static CStr, ty: vk::LayerSettingTypeEXT, value: &'static T) -> vk::LayerSettingEXT<'static> {
    let named = vk::LayerSettingEXT::default().layer_name(LAYER).setting_name(name);
    vk::LayerSettingEXT { ty, value_count: 1, p_values: std::ptr::from_ref(value).cast(), ..named }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layer_is_asked_for_gpu_checks_by_the_name_that_it_knows() {
        for (minor, patch, known, other) in [
            (3, 277, c"validate_gpu_based", c"gpuav_enable"),
            (3, 296, c"validate_gpu_based", c"gpuav_enable"),
            (4, 304, c"gpuav_enable", c"validate_gpu_based"),
            (4, 350, c"gpuav_enable", c"validate_gpu_based"),
        ] {
            let settings = Validation::Gpu.settings(vk::make_api_version(0, 1, minor, patch));
            // SAFETY: `setting` takes each name from a static C string.
            let has = |name| settings.iter().any(|setting| unsafe { setting.setting_name_as_c_str() } == Some(name));
            assert!(has(known) && !has(other), "1.{minor}.{patch}");
        }
    }
}
