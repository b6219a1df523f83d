//! Photoshop files. As in Unity, the picture is the merged one that the file stores beside its layers.

use super::decoder::{check_size, damaged, unsupported};
use ag_psd::{ReadError, get_composite_image_data, psd::ReadOptions, read_psd};
use image::{DynamicImage, RgbaImage};
use miette::Result;

pub const SIGNATURE: &[u8] = b"8BPS";

/// Deflated bytes.
const MOST_PIXELS_PER_BYTE: usize = 1032;

pub fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let explain = |error| match error {
        ReadError::StrictViolation(kind) => unsupported(kind),
        error => damaged(error),
    };
    let options = ReadOptions {
        skip_layer_image_data: Some(true),
        skip_thumbnail: Some(true),
        skip_linked_files_data: Some(true),
        // Leaves the pixels packed until their size has been checked.
        use_raw_data: Some(true),
        ..Default::default()
    };
    let document = read_psd(bytes, &options).map_err(explain)?;
    check_size(document.width as u32, document.height as u32, bytes.len() * MOST_PIXELS_PER_BYTE)?;
    let merged = get_composite_image_data(&document).map_err(explain)?;
    let picture = merged.and_then(|merged| RgbaImage::from_raw(merged.width, merged.height, merged.data));
    Ok(picture.ok_or_else(|| unsupported("it has layers but no merged picture"))?.into())
}
