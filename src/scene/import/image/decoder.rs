//! The checks and errors that every image decoder shares.

use crate::scene::image::MAX_IMAGE_SIDE;
use miette::{Diagnostic, Report, Result, ensure, miette};
use std::fmt::{self, Display};

/// The file may be sound, but it is of a kind that cannot be read.
#[derive(Debug)]
pub struct Unsupported(String);

impl Display for Unsupported {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for Unsupported {}

impl Diagnostic for Unsupported {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new("save it as PNG"))
    }
}

pub fn unsupported(cause: impl Display) -> Report {
    Unsupported(cause.to_string()).into()
}

pub fn damaged(cause: impl Display) -> Report {
    miette!(help = "save it again from an image editor", "cannot decode the image: {cause}")
}

pub fn truncated(width: u32, height: u32) -> Report {
    miette!(help = "copy or save it again", "the file is truncated: it ends before its {width}×{height} pixels do")
}

/// Comes before any allocation. `most_pixels` is what a file of this length and format could hold.
pub fn check_size(width: u32, height: u32, most_pixels: usize) -> Result<()> {
    ensure!(width.min(height) > 0, "the image has no pixels");
    ensure!(
        width.max(height) <= MAX_IMAGE_SIDE,
        help = "scale it down in an image editor",
        "the image is {width}×{height} pixels, and the limit is {MAX_IMAGE_SIDE} a side"
    );
    if (width * height) as usize > most_pixels { Err(truncated(width, height)) } else { Ok(()) }
}
