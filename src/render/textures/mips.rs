//! A cut-out's mip levels. They are made on the CPU, because a blit could only average their alpha.

use super::coverage::{self, Alpha, Sampling};
use crate::scene::color::ColorSpace;
use glam::{UVec2, Vec3, Vec4};
use rayon::prelude::*;

/// Every level after the first.
pub fn of_cutout(size: UVec2, pixels: &[[u8; 4]], space: ColorSpace, sampling: Sampling) -> Vec<Vec<[u8; 4]>> {
    let alpha_of = |size, pixels: &[[u8; 4]]| Alpha { size, texels: pixels.iter().map(|pixel| pixel[3]).collect() };
    let (mut levels, mut alphas) = (Vec::<Vec<_>>::new(), vec![alpha_of(size, pixels)]);
    let mut size = size;
    for _ in 1..coverage::level_count(size) {
        let level;
        (size, level) = halved(size, levels.last().map_or(pixels, Vec::as_slice), space);
        alphas.push(alpha_of(size, &level));
        levels.push(level);
    }
    coverage::preserve(&mut alphas, sampling);
    for (level, alpha) in levels.iter_mut().zip(&alphas[1..]) {
        level.iter_mut().zip(&alpha.texels).for_each(|(pixel, &alpha)| pixel[3] = alpha);
    }
    levels
}

/// Each new pixel is the mean of those under it. As in a blit, sRGB colours are averaged as light.
fn halved(size: UVec2, pixels: &[[u8; 4]], space: ColorSpace) -> (UVec2, Vec<[u8; 4]>) {
    let light: [f32; 256] = std::array::from_fn(|byte| space.decode(Vec3::splat(byte as f32 / 255.0)).x);
    let halfway: Vec<f32> = light.array_windows().map(|[below, above]| 0.5 * (below + above)).collect();
    let nearest_byte = |value: f32| halfway.partition_point(|&boundary| boundary < value) as u8;

    let half = (size / 2).max(UVec2::ONE);
    let mean = |index: u32| {
        let place = UVec2::new(index % half.x, index / half.x);
        let (start, end) = (place * size / half, (place + 1) * size / half);
        let mut sum = Vec4::ZERO;
        for y in start.y..end.y {
            for pixel in &pixels[(y * size.x + start.x) as usize..(y * size.x + end.x) as usize] {
                let [red, green, blue] = [0, 1, 2].map(|channel| light[usize::from(pixel[channel])]);
                sum += Vec4::new(red, green, blue, pixel[3].into());
            }
        }
        let mean = sum / (end - start).element_product() as f32;
        [nearest_byte(mean.x), nearest_byte(mean.y), nearest_byte(mean.z), (mean.w + 0.5) as u8]
    };
    (half, (0..half.element_product()).into_par_iter().map(mean).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_and_white_average_to_half_the_light() {
        let pixels = [[0; 4], [255, 255, 100, 200]];
        let mean = |space| halved(UVec2::new(2, 1), &pixels, space).1[0];
        // In sRGB, half of white's light is 187.5, and half of that of 100 is 71.4.
        assert_eq!(mean(ColorSpace::Linear), [188, 188, 71, 100]);
        assert_eq!(mean(ColorSpace::Gamma)[2..], [50, 100]);
    }

    #[test]
    fn an_odd_size_loses_no_row_or_column() {
        let mut pixels = [[0; 4]; 9];
        pixels[8] = [90; 4];
        assert_eq!(halved(UVec2::splat(3), &pixels, ColorSpace::Gamma), (UVec2::ONE, vec![[10; 4]]));
    }
}
