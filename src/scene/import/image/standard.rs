//! The formats that the `image` crate reads.

use super::decoder::{check_size, damaged, truncated, unsupported};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, codecs::hdr::HdrDecoder};
use miette::Result;
use std::io::Cursor;

/// Turned upright. Of an animation, the first frame.
pub fn decode(bytes: &[u8], format: Option<ImageFormat>) -> Result<DynamicImage> {
    let Some(format) = format.filter(|format| format.reading_enabled()) else {
        return Err(unsupported("this is not a PNG, JPEG, TGA, BMP, TIFF, WebP, GIF, DDS, PSD, HDR or EXR image"));
    };
    let explain = |error| match error {
        ImageError::Unsupported(kind) => unsupported(kind),
        error => damaged(error),
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    // The default would refuse a TIFF well below our own limit on size.
    let mut limits = Limits::default();
    limits.max_alloc = Some(4 << 30);
    reader.limits(limits);
    let mut decoder: Box<dyn ImageDecoder> = match format {
        // The strict decoder refuses the `#?RGBE` that many tools write in place of `#?RADIANCE`.
        ImageFormat::Hdr => Box::new(HdrDecoder::new_nonstrict(bytes).map_err(explain)?),
        _ => Box::new(reader.into_decoder().map_err(explain)?),
    };
    let (width, height) = decoder.dimensions();
    check_size(width, height, bytes.len().saturating_mul(most_pixels_per_byte(format)))?;
    if format == ImageFormat::Jpeg && !has_jpeg_end_marker(bytes) {
        return Err(truncated(width, height));
    }
    let orientation = decoder.orientation().map_err(explain)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(explain)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn most_pixels_per_byte(format: ImageFormat) -> usize {
    match format {
        // Deflated bits.
        ImageFormat::Png => 1032 * 8,
        // One bit for an 8×8 block.
        ImageFormat::Jpeg => 64 * 8,
        // Runs of 128.
        ImageFormat::Tga => 128 / 2,
        // The others can hold a plain colour of any size in a few bytes.
        _ => usize::MAX,
    }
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
