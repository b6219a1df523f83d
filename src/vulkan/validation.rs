//! Hears the validation layer, prints what it says, and counts it.

use ash::vk;
use std::{
    borrow::Cow,
    cell::RefCell,
    ffi::{CStr, c_void},
    ops::RangeInclusive,
    sync::atomic::{AtomicU32, Ordering},
};

pub const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const MOST_PRINTED: u32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Validation {
    /// Core and synchronisation checks
    Core,
    /// GPU-assisted checks, of what shaders read and write
    Gpu,
}

impl Validation {
    /// What to ask of a layer that has `VK_EXT_layer_settings`.
    pub(super) fn settings(self) -> Vec<vk::LayerSettingEXT<'static>> {
        let switches: &[(&CStr, bool)] = match self {
            // Unless told, the layer ignores what shaders read and write.
            Self::Core => &[(c"validate_sync", true), (c"syncval_shader_accesses_heuristic", true)],
            // The layer warns against running both kinds at once.
            Self::Gpu => &[(c"gpuav_enable", true), (c"validate_core", false)],
        };
        let setting = |&(name, is_on): &(&'static CStr, bool)| vk::LayerSettingEXT {
            ty: vk::LayerSettingTypeEXT::BOOL32,
            value_count: 1,
            p_values: std::ptr::from_ref(if is_on { &vk::TRUE } else { &vk::FALSE }).cast(),
            ..vk::LayerSettingEXT::default().layer_name(LAYER).setting_name(name)
        };
        switches.iter().map(setting).collect()
    }

    /// What to ask of an older one.
    pub(super) fn features(self) -> &'static [vk::ValidationFeatureEnableEXT] {
        use vk::ValidationFeatureEnableEXT as Feature;
        match self {
            Self::Core => &[Feature::SYNCHRONIZATION_VALIDATION],
            Self::Gpu => &[Feature::GPU_ASSISTED, Feature::GPU_ASSISTED_RESERVE_BINDING_SLOT],
        }
    }
}

/// A message that is not about this program's use of Vulkan.
struct Suppression {
    id: &'static str,
    /// Text that the message must hold as well.
    mentions: &'static str,
    /// The layer's patch numbers, which run on across minor versions: 239 is 1.3.239 and 341 is 1.4.341.
    layer_patches: RangeInclusive<u32>,
    reason: &'static str,
}

const SUPPRESSIONS: &[Suppression] = &[
    Suppression {
        id: "WARNING-Setting-Limit-Adjusted",
        mentions: "",
        layer_patches: 341..=341,
        reason: "under --validate=gpu, the layer lists the device features that it turns on for its own checks, \
        and the ray and mesh checks that it turns off because the device has not enabled those",
    },
    Suppression {
        id: "WARNING-vkGetDeviceProcAddr-device",
        mentions: "vkGetPhysicalDeviceVideoEncodeQualityLevelPropertiesKHR",
        layer_patches: 341..=341,
        reason: "under Debian 12's loader on NVIDIA, this video function is looked up in the wrong place while the \
        device is opened; Goldvale never asks for it",
    },
];

/// Outlives the instance, so that messages about teardown count too.
#[derive(Debug, Default)]
pub struct ValidationLog {
    messages: AtomicU32,
    layer_patch: AtomicU32,
}

impl ValidationLog {
    /// Errors and warnings so far.
    pub fn messages(&self) -> u32 {
        self.messages.load(Ordering::Relaxed)
    }

    pub(super) fn messenger_info(&self, layer_version: u32) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        self.layer_patch.store(vk::api_version_patch(layer_version), Ordering::Relaxed);
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::ERROR | Severity::WARNING)
            // GENERAL is the loader's chatter about drivers that this machine cannot use.
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(on_message))
            .user_data(std::ptr::from_ref(self).cast_mut().cast())
    }

    fn suppresses(&self, id: &str, message: &str) -> bool {
        let patch = self.layer_patch.load(Ordering::Relaxed);
        SUPPRESSIONS.iter().any(|rule| {
            rule.id == id
                && message.contains(rule.mentions)
                && rule.layer_patches.contains(&patch)
                && !rule.reason.is_empty()
        })
    }
}

thread_local! {
    /// The labels that this thread is recording under, outermost first.
    static OPEN_PASSES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// The layer gives labels only with some messages, and not with a missing barrier. It does speak on the thread
/// that made the mistake, so messages during `record` can be put down to `pass`.
pub(super) fn in_pass<T>(pass: &str, record: impl FnOnce() -> T) -> T {
    OPEN_PASSES.with_borrow_mut(|passes| passes.push(pass.into()));
    let result = record();
    OPEN_PASSES.with_borrow_mut(Vec::pop);
    result
}

unsafe extern "system" fn on_message(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    log: *mut c_void,
) -> vk::Bool32 {
    fn text(name: Option<&CStr>) -> Cow<'_, str> {
        name.map_or("unnamed".into(), CStr::to_string_lossy)
    }
    unsafe fn list<'a, T>(first: *const T, count: u32) -> &'a [T] {
        if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
    }
    // SAFETY: the layer's data is valid during this call, and the instance keeps the log alive.
    unsafe {
        let (data, log) = (&*data, &*log.cast::<ValidationLog>());
        let id = text(data.message_id_name_as_c_str());
        let message = text(data.message_as_c_str());
        if log.suppresses(&id, &message) || log.messages.fetch_add(1, Ordering::Relaxed) >= MOST_PRINTED {
            return vk::FALSE;
        }
        let objects: Vec<_> = list(data.p_objects, data.object_count)
            .iter()
            .map(|object| format!("{} ({:?})", text(object.object_name_as_c_str()), object.object_type))
            .collect();
        // The layer lists the innermost label first.
        let labels = list(data.p_cmd_buf_labels, data.cmd_buf_label_count).iter().rev();
        let mut passes: Vec<String> = labels.map(|label| text(label.label_name_as_c_str()).into()).collect();
        if passes.is_empty() {
            passes = OPEN_PASSES.with_borrow(Vec::clone);
        }
        let pass = if passes.is_empty() { "none".into() } else { passes.join(" / ") };
        eprintln!("validation {severity:?}: {id}\n  pass: {pass}\n  objects: {}\n  {message}", objects.join(", "));
    }
    vk::FALSE
}
