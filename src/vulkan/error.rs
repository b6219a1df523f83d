//! The failures that a caller can do something about.

use ash::{prelude::VkResult, vk};
use miette::{Diagnostic, Report, Result, miette};
use std::fmt::{self, Display};

/// Find it under any context with `report.downcast_ref::<vulkan::Error>()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    /// The driver has reset the GPU. Nothing that was made on this device will work again.
    DeviceLost,
    /// The device still works, and something smaller may fit.
    OutOfMemory,
}

impl Error {
    pub(super) fn during(self, action: impl Display) -> Report {
        Report::new(self).wrap_err(format!("cannot {action}"))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::DeviceLost => "the device was lost",
            Self::OutOfMemory => "out of GPU memory",
        })
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(format!("vulkan::{self:?}")))
    }
}

/// Turns a Vulkan error code into a message that says what failed.
pub(super) trait Doing<T> {
    fn doing(self, action: impl Display) -> Result<T>;
}

impl<T> Doing<T> for VkResult<T> {
    fn doing(self, action: impl Display) -> Result<T> {
        self.map_err(|code| match code {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost.during(action),
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Error::OutOfMemory.during(action)
            }
            _ => miette!("cannot {action}: {code} ({code:?})"),
        })
    }
}
