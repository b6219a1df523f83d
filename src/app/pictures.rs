//! Finished pictures: averaging, saving and comparing them.

use crate::{
    file::{folder_of, link_target, write_atomically},
    scene::image::Image,
};
use image::{ImageFormat, Rgb, RgbImage, RgbaImage};
use miette::{IntoDiagnostic, Result, bail};
use rayon::prelude::*;
use std::{io::Cursor, path::Path};

/// Finds a mistake in an output's name before the work is done, not after.
pub fn check_output(path: &Path) -> Result<()> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        bail!(help = "end its name in .png", "cannot write {}: pictures are written as PNG", path.display());
    }
    let target = link_target(path);
    if !folder_of(&target).is_dir() {
        bail!("cannot write {}: there is no folder {}", path.display(), folder_of(&target).display());
    }
    Ok(())
}

/// The mean of each `factor` x `factor` pixels, without alpha.
pub fn averaged(picture: &RgbaImage, factor: u32) -> RgbImage {
    let mut small = RgbImage::new(picture.width() / factor, picture.height() / factor);
    let (row_bytes, count) = (3 * small.width() as usize, u64::from(factor * factor));
    small.par_chunks_mut(row_bytes).enumerate().for_each(|(y, row)| {
        for (x, pixel) in (0..).zip(row.as_chunks_mut::<3>().0) {
            let mut sum = [count / 2; 3];
            for (dx, dy) in (0..factor).flat_map(|dy| (0..factor).map(move |dx| (dx, dy))) {
                let source = picture[(x * factor + dx, y as u32 * factor + dy)];
                sum = std::array::from_fn(|channel| sum[channel] + u64::from(source[channel]));
            }
            *pixel = sum.map(|sum| if count == 1 { sum } else { sum / count } as u8);
        }
    });
    small
}

pub fn save(picture: &RgbImage, path: &Path) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).into_diagnostic()?;
    write_atomically(path, png.get_ref())
}

/// The percentage of pixels that are off by more than `tolerance`, and a picture with those in red.
/// Pixels that are fully transparent in `expected` are not compared.
pub fn compare(picture: &RgbImage, expected: &Image, tolerance: u8) -> (f32, RgbImage) {
    let (mut compared, mut wrong) = (0u64, 0u64);
    let difference = RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let (actual, wanted) =
            (picture[(x, y)].0, expected.pixels[((expected.height - 1 - y) * expected.width + x) as usize]);
        let error = actual.iter().zip(wanted).map(|(actual, wanted)| actual.abs_diff(wanted)).max().unwrap_or(0);
        let is_wrong = wanted[3] > 0 && error > tolerance;
        (compared, wrong) = (compared + u64::from(wanted[3] > 0), wrong + u64::from(is_wrong));
        Rgb(if is_wrong { [160 + error / 3, 0, 0] } else { [actual[1] / 3; 3] })
    });
    (100.0 * wrong as f32 / compared as f32, difference)
}
