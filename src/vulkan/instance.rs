//! The instance: this program's connection to Vulkan, which says what layers and extensions it wants.

use super::{
    Adapter, Doing, Missing, ValidationLog,
    layer_settings::{LAYER, Validation, crashes_on_checked_compute},
    loader,
};
use ash::{ext, khr, vk};
use miette::{Result, bail};
use std::sync::Arc;
use winit::raw_window_handle::RawDisplayHandle;

pub struct VulkanInstance {
    pub(super) raw: ash::Instance,
    pub(super) entry: ash::Entry,
    pub(super) validation: Option<Validation>,
    /// GPU-assisted checks go only into the shaders that ask for them.
    selects_shaders: bool,
    /// Hands the validation layer's messages to the log. Null without validation.
    messenger: vk::DebugUtilsMessengerEXT,
    _log: Arc<ValidationLog>,
}

impl VulkanInstance {
    /// With a `display`, the instance can make surfaces on it. A machine that lacks something gives [`Missing`].
    pub fn new(
        display: Option<RawDisplayHandle>,
        validation: Option<Validation>,
        log: &Arc<ValidationLog>,
    ) -> Result<Arc<Self>> {
        let entry = loader::load()?;

        // Debug utils give objects and passes the names that RenderDoc and the validation layer show.
        let mut extensions = vec![ext::debug_utils::NAME.as_ptr()];
        if let Some(display) = display {
            // Core Vulkan knows nothing of windows. Each window system has an extension.
            extensions.extend(ash_window::enumerate_required_extensions(display).doing("use this display")?);
        }
        let application = vk::ApplicationInfo::default().application_name(c"Goldvale").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // The loader hides MoltenVK, which is Vulkan on top of Metal, from programs that do not ask for it.
        if loader::offers(&entry, None, khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        // A driver checks nothing, so a wrong call may work here and crash elsewhere. The layer does the checking.
        let layers = [LAYER.as_ptr()];
        let layer_version = validation.map(|_| validation_layer_version(&entry)).transpose()?;
        let messenger_info = validation.map(|_| log.messenger_info());
        // This copy of the messenger hears vkCreateInstance and vkDestroyInstance themselves.
        let mut lifetime_messenger = messenger_info.unwrap_or_default();
        let (mut features, mut settings_info, settings);
        if let Some((validation, layer_version)) = validation.zip(layer_version) {
            info = info.enabled_layer_names(&layers).push_next(&mut lifetime_messenger);
            if loader::offers(&entry, Some(LAYER), ext::layer_settings::NAME) {
                // The layer reads these without the extension enabled, and an older loader would refuse its name.
                settings = validation.settings(layer_version);
                settings_info = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
                info = info.push_next(&mut settings_info);
            } else {
                extensions.push(ext::validation_features::NAME.as_ptr());
                features = vk::ValidationFeaturesEXT::default().enabled_validation_features(validation.features());
                info = info.push_next(&mut features);
            }
        }

        // SAFETY: the names and settings are static, and the chained structs are locals that outlive the call. The
        // messenger points at `log`, which the instance holds until after it is destroyed.
        let raw = match unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) } {
            Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) if display.is_some() => bail!(Missing::DriverForDisplay),
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_EXTENSION_NOT_PRESENT) => {
                bail!(Missing::Driver { found: Vec::new() })
            }
            created => created.doing("start Vulkan")?,
        };
        let selects_shaders =
            validation.zip(layer_version).is_some_and(|(kind, version)| kind.selects_shaders(version));
        let mut instance =
            Self { raw, entry, validation, selects_shaders, messenger: Default::default(), _log: log.clone() };
        if let Some(messenger_info) = messenger_info {
            // SAFETY: debug utils are enabled above, and `instance` holds the log that the messenger points at.
            let messenger = unsafe { instance.debug_utils().create_debug_utils_messenger(&messenger_info, None) };
            instance.messenger = messenger.doing("listen to the validation layer")?;
        }
        Ok(Arc::new(instance))
    }

    /// Each installed layer's name and version.
    pub fn layers(&self) -> Result<Vec<(String, String)>> {
        let describe = |layer: &vk::LayerProperties| {
            let name = layer.layer_name_as_c_str().unwrap_or_default().to_string_lossy();
            (name.into(), loader::version_text(layer.spec_version))
        };
        Ok(loader::layers(&self.entry)?.iter().map(describe).collect())
    }

    /// Whether GPU-assisted validation must leave compute shaders unchecked on this device.
    pub fn leaves_compute_unchecked(&self, adapter: &Adapter) -> bool {
        self.selects_shaders && crashes_on_checked_compute(adapter)
    }

    /// What a shader module must carry, if anything, to get the GPU-assisted checks.
    pub(super) fn shader_checks(
        &self,
        adapter: &Adapter,
        stage: vk::ShaderStageFlags,
    ) -> Option<vk::ValidationFeaturesEXT<'static>> {
        let is_left_out = stage == vk::ShaderStageFlags::COMPUTE && self.leaves_compute_unchecked(adapter);
        let checks = &[vk::ValidationFeatureEnableEXT::GPU_ASSISTED];
        (self.selects_shaders && !is_left_out)
            .then(|| vk::ValidationFeaturesEXT::default().enabled_validation_features(checks))
    }

    /// An extension's functions are not in the loader's library. They are looked up through the instance.
    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for VulkanInstance {
    fn drop(&mut self) {
        if self.messenger != vk::DebugUtilsMessengerEXT::null() {
            // SAFETY: this instance made the messenger. Nothing else holds the instance now, so no call can be in
            // the callback.
            unsafe { self.debug_utils().destroy_debug_utils_messenger(self.messenger, None) };
        }
        // SAFETY: each device and surface holds an `Arc` of this instance, so all of them are gone. The loader and
        // the log are fields, which drop after this.
        unsafe { self.raw.destroy_instance(None) };
    }
}

fn validation_layer_version(entry: &ash::Entry) -> Result<u32> {
    let layers = loader::layers(entry)?;
    let layer = layers.iter().find(|layer| layer.layer_name_as_c_str() == Ok(LAYER));
    Ok(layer.ok_or(Missing::ValidationLayer)?.spec_version)
}
