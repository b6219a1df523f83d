//! Hears the validation layer, prints what it says, and counts it.

use ash::vk;
use std::{
    cell::RefCell,
    ffi::{CStr, c_void},
    io::Write,
    ops::RangeInclusive,
    sync::atomic::{AtomicU32, Ordering},
};

pub const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const MOST_PRINTED: u32 = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Validation {
    /// Core and synchronisation checks.
    Core,
    /// GPU-assisted checks, of what shaders read and write. The layer adds them to the shaders' own code.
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
        reason: "for GPU-assisted checks, the layer lists the device features that it turns on for its own checks, \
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
/// that made the mistake, so messages until [`leave_pass`] can be put down to `pass`.
pub(super) fn enter_pass(pass: &str) {
    OPEN_PASSES.with_borrow_mut(|passes| passes.push(pass.into()));
}

pub(super) fn leave_pass() {
    OPEN_PASSES.with_borrow_mut(Vec::pop);
}

/// # Safety
///
/// Only the layer may call this, through a messenger made from [`ValidationLog::messenger_info`] whose log is alive.
unsafe extern "system" fn on_message(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _kind: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer's data is valid during this call, and the messenger's user data is the log.
    let (message, log) = unsafe { (Message::read(&*data), &*log.cast::<ValidationLog>()) };
    if !log.suppresses(&message.id, &message.text) && log.messages.fetch_add(1, Ordering::Relaxed) < MOST_PRINTED {
        let Message { id, text, objects, passes } = message;
        let passes = if passes.is_empty() { OPEN_PASSES.with_borrow(Vec::clone) } else { passes };
        let pass = if passes.is_empty() { "none".into() } else { passes.join(" / ") };
        let objects = objects.join(", ");
        // `eprintln!` panics if it cannot write, and a panic here would abort.
        let _ = writeln!(
            std::io::stderr(),
            "validation {severity:?}: {id}\n  pass: {pass}\n  objects: {objects}\n  {text}"
        );
    }
    // True would make the call that caused the message fail.
    vk::FALSE
}

struct Message {
    id: String,
    text: String,
    objects: Vec<String>,
    /// Outermost first.
    passes: Vec<String>,
}

impl Message {
    /// # Safety
    ///
    /// Each string in `data` must be null or end in a NUL, and each array must be as long as its count.
    unsafe fn read(data: &vk::DebugUtilsMessengerCallbackDataEXT) -> Self {
        let text = |name: Option<&CStr>| name.map_or("unnamed".into(), |name| name.to_string_lossy().into_owned());
        // SAFETY: the caller vouches for every string and array, and all are copied before this returns.
        unsafe {
            let objects = (0..data.object_count as usize).map(|index| &*data.p_objects.add(index));
            let labels = (0..data.cmd_buf_label_count as usize).map(|index| &*data.p_cmd_buf_labels.add(index));
            Self {
                id: text(data.message_id_name_as_c_str()),
                text: text(data.message_as_c_str()),
                objects: objects
                    .map(|object| format!("{} ({:?})", text(object.object_name_as_c_str()), object.object_type))
                    .collect(),
                // The layer lists the innermost label first.
                passes: labels.rev().map(|label| text(label.label_name_as_c_str())).collect(),
            }
        }
    }
}
