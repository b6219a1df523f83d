//! DirectDraw Surface files. Only the largest mip level of the first face or layer is read.

use super::decoder::{check_size, damaged, unsupported};
use dds::{ColorFormat, Decoder, DecodingError, Format, ImageViewMut, Precision, header::ParseOptions};
use glam::Vec2;
use image::{DynamicImage, Rgba32FImage, RgbaImage};
use miette::Result;
use std::io::Cursor;

/// A 12×12 block of ASTC has 16 bytes.
const MOST_PIXELS_PER_BYTE: usize = 9;

pub fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let explain = |error| match error {
        DecodingError::Format(kind) => unsupported(kind),
        error => damaged(error),
    };
    // Old tools write slightly wrong headers.
    let options = ParseOptions::new_permissive(Some(bytes.len() as u64));
    let mut decoder = Decoder::new_with_options(Cursor::new(bytes), &options).map_err(explain)?;
    let (size, format) = (decoder.main_size(), decoder.format());
    check_size(size.width, size.height, bytes.len() * MOST_PIXELS_PER_BYTE)?;
    let mut read = |pixels: &mut [u8], color| {
        let view = ImageViewMut::new(pixels, size, color).expect("the picture was made with this size");
        decoder.read_surface(view).map_err(explain)
    };
    if format.precision() == Precision::F32 {
        let mut picture = Rgba32FImage::new(size.width, size.height);
        read(bytemuck::cast_slice_mut(&mut picture), ColorFormat::RGBA_F32)?;
        return Ok(picture.into());
    }
    let mut picture = RgbaImage::new(size.width, size.height);
    read(&mut picture, ColorFormat::RGBA_U8)?;
    if matches!(format, Format::BC5_UNORM | Format::BC5_SNORM) {
        picture.pixels_mut().for_each(|pixel| pixel[2] = normal_z(pixel[0], pixel[1]));
    }
    Ok(picture.into())
}

/// BC5 is made for normal maps, and leaves out z because a normal's length is 1.
fn normal_z(x: u8, y: u8) -> u8 {
    let sideways = Vec2::new(x.into(), y.into()) / 127.5 - 1.0;
    let z = (1.0 - sideways.length_squared()).max(0.0).sqrt();
    (127.5 * (z + 1.0)).round() as u8
}
