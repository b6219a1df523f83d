//! PNG, JPEG and TGA files.

use super::within;
use crate::{
    file::FilePath,
    scene::image::{Image, MAX_IMAGE_SIDE},
};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, metadata::Orientation};
use miette::{Result, bail, ensure, miette};
use std::io::Cursor;

/// In lower case.
pub const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tga"];

pub fn read_image(file: &FilePath) -> Result<Image> {
    decode_image(file.to_string(), &file.read()?)
}

/// The format is told by the content, or for TGA, which has no signature, by the extension of `name`.
pub fn decode_image(name: String, bytes: &[u8]) -> Result<Image> {
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(&name)).ok();
    let mut picture = decode_upright(bytes, format).map_err(|error| within(&name, error))?;
    picture.apply_orientation(Orientation::FlipVertical);
    let (width, height) = (picture.width(), picture.height());
    Ok(Image { name, width, height, pixels: bytemuck::cast_vec(picture.into_rgba8().into_raw()) })
}

fn decode_upright(bytes: &[u8], format: Option<ImageFormat>) -> Result<DynamicImage> {
    // The most that each format can compress: deflated bits, one bit for an 8×8 block, and runs of 128.
    let (format, max_pixels_per_byte) = match format {
        Some(format @ ImageFormat::Png) => (format, 1032 * 8),
        Some(format @ ImageFormat::Jpeg) => (format, 64 * 8),
        Some(format @ ImageFormat::Tga) => (format, 128 / 2),
        _ => bail!(help = "save it as PNG", "this is not a PNG, JPEG or TGA image"),
    };
    let damaged = |error| miette!(help = "save it again from an image editor", "cannot decode the image: {error}");
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    ensure!(width.min(height) > 0, "the image has no pixels");
    ensure!(
        width.max(height) <= MAX_IMAGE_SIDE,
        help = "scale it down in an image editor",
        "the image is {width}×{height} pixels, and the limit is {MAX_IMAGE_SIDE} a side"
    );
    ensure!(
        u64::from(width * height) <= bytes.len() as u64 * max_pixels_per_byte
            && (format != ImageFormat::Jpeg || has_jpeg_end_marker(bytes)),
        help = "copy or save it again",
        "the file is truncated: it ends before its {width}×{height} pixels do"
    );
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// The decoder would paint the missing part of a truncated JPEG grey, and say nothing.
fn has_jpeg_end_marker(bytes: &[u8]) -> bool {
    // Step over the leading segments, since a thumbnail in one of them has an end marker of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, 0xe0..=0xef, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|marker| marker == [0xff, 0xd9])
}
