//! The loader, the instance and its layers.

use super::{
    Doing,
    validation::{LAYER, Validation, ValidationLog},
};
use ash::{ext, khr, vk};
use miette::{Result, bail, miette};
use std::{ffi::CStr, sync::Arc};
use winit::raw_window_handle::RawDisplayHandle;

pub(super) const GET_A_DRIVER: &str = "install your GPU's Vulkan 1.3 driver: on Debian or Ubuntu, \
    `apt install mesa-vulkan-drivers`, which includes a software one; on macOS, the Vulkan SDK";

pub struct Instance {
    pub(super) raw: ash::Instance,
    pub(super) entry: ash::Entry,
    pub(super) validation: Option<Validation>,
    messenger: vk::DebugUtilsMessengerEXT,
    _log: Arc<ValidationLog>,
}

impl Instance {
    /// With a `display`, the instance can make surfaces on it.
    pub fn new(
        display: Option<RawDisplayHandle>,
        validation: Option<Validation>,
        log: &Arc<ValidationLog>,
    ) -> Result<Arc<Self>> {
        let entry = unsafe { ash::Entry::load() }.map_err(|error| {
            miette!(
                help = "install it: `apt install libvulkan1`; it comes with the GPU's driver on Windows, \
                    and with the Vulkan SDK on macOS",
                "the Vulkan loader is missing: {error}"
            )
        })?;
        let offers = |layer: Option<&CStr>, name: &CStr| {
            let offered = unsafe { entry.enumerate_instance_extension_properties(layer) }.unwrap_or_default();
            offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
        };

        let mut extensions = vec![ext::debug_utils::NAME.as_ptr()];
        if let Some(display) = display {
            extensions.extend(ash_window::enumerate_required_extensions(display).doing("use this display")?);
        }
        let application = vk::ApplicationInfo::default().application_name(c"Goldvale").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // The loader hides MoltenVK from programs that do not ask for it.
        if offers(None, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let layers = [LAYER.as_ptr()];
        let layer_version = validation.map(|_| validation_layer_version(&entry)).transpose()?;
        let messenger_info = layer_version.map(|version| log.messenger_info(version));
        // This copy of the messenger hears vkCreateInstance and vkDestroyInstance themselves.
        let mut lifetime_messenger = messenger_info.unwrap_or_default();
        let (mut features, mut settings_info, settings);
        if let Some(validation) = validation {
            info = info.enabled_layer_names(&layers).push_next(&mut lifetime_messenger);
            if offers(Some(LAYER), ext::layer_settings::NAME) {
                // The layer reads these without the extension enabled, and an older loader would refuse its name.
                settings = validation.settings();
                settings_info = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
                info = info.push_next(&mut settings_info);
            } else {
                extensions.push(ext::validation_features::NAME.as_ptr());
                features = vk::ValidationFeaturesEXT::default().enabled_validation_features(validation.features());
                info = info.push_next(&mut features);
            }
        }

        let raw = match unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) } {
            Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) if display.is_some() => {
                bail!(help = GET_A_DRIVER, "no usable Vulkan driver was found for this kind of display")
            }
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_EXTENSION_NOT_PRESENT) => {
                bail!(help = GET_A_DRIVER, "no usable Vulkan driver was found")
            }
            created => created.doing("start Vulkan")?,
        };
        let mut instance = Self { raw, entry, validation, messenger: Default::default(), _log: log.clone() };
        if let Some(messenger_info) = messenger_info {
            instance.messenger = unsafe { instance.debug_utils().create_debug_utils_messenger(&messenger_info, None) }
                .doing("listen to the validation layer")?;
        }
        Ok(Arc::new(instance))
    }

    /// Each installed layer's name and version.
    pub fn layers(&self) -> Result<Vec<(String, String)>> {
        let layers = unsafe { self.entry.enumerate_instance_layer_properties() }.doing("list the layers")?;
        let describe = |layer: &vk::LayerProperties| {
            (layer.layer_name_as_c_str().unwrap_or_default().to_string_lossy().into(), version(layer.spec_version))
        };
        Ok(layers.iter().map(describe).collect())
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        unsafe {
            if self.validation.is_some() {
                self.debug_utils().destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

fn validation_layer_version(entry: &ash::Entry) -> Result<u32> {
    let layers = unsafe { entry.enumerate_instance_layer_properties() }.doing("list the layers")?;
    let layer = layers.iter().find(|layer| layer.layer_name_as_c_str() == Ok(LAYER));
    layer.map(|layer| layer.spec_version).ok_or_else(|| {
        miette!(
            help = "install it: `apt install vulkan-validationlayers`, or the Vulkan SDK",
            "--validate needs the validation layer, {LAYER:?}, which is missing"
        )
    })
}

pub(super) fn version(packed: u32) -> String {
    format!("{}.{}.{}", vk::api_version_major(packed), vk::api_version_minor(packed), vk::api_version_patch(packed))
}
