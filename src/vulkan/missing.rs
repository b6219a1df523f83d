//! What a machine can lack. Callers match on it, to tell their users how to get it.

use super::layer_settings::LAYER;
use std::fmt;

#[derive(Debug)]
pub enum Missing {
    /// The library that finds drivers and layers, with the system's reason.
    Loader(String),
    /// `found` describes the devices that will not do.
    Driver {
        found: Vec<String>,
    },
    /// A driver that can show pictures on this kind of display.
    DriverForDisplay,
    DeviceNamed {
        name: String,
        found: Vec<String>,
    },
    ValidationLayer,
    RenderDoc,
}

impl fmt::Display for Missing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let list = |found: &[String]| found.iter().map(|device| format!("\nfound: {device}")).collect::<String>();
        match self {
            Self::Loader(reason) => write!(formatter, "the Vulkan loader is missing: {reason}"),
            Self::Driver { found } => write!(formatter, "no usable Vulkan driver was found{}", list(found)),
            Self::DriverForDisplay => write!(formatter, "no usable Vulkan driver was found for this kind of display"),
            Self::DeviceNamed { name, found } => write!(formatter, "no usable device is named `{name}`{}", list(found)),
            Self::ValidationLayer => {
                write!(formatter, "validating needs the validation layer, {LAYER:?}, which is missing")
            }
            Self::RenderDoc => write!(formatter, "capturing needs RenderDoc, and its Vulkan layer was not found"),
        }
    }
}

impl std::error::Error for Missing {}

impl miette::Diagnostic for Missing {}
