//! `render --expect`: whether a picture is the expected one.
//!
//! Two drivers may disagree about a pixel on an edge. So a few scattered pixels and thin runs along edges pass,
//! while a patch, which is what a small object makes when it vanishes or changes, does not.

use crate::scene::image::Image;
use image::{Rgb, RgbImage};

/// The fewest touching pixels that make a patch.
const PATCH_PIXELS: usize = 4;

type Pixel = (u32, u32);

pub struct Comparison<'a> {
    actual: &'a RgbImage,
    expected: &'a Image,
    tolerance: u8,
}

impl<'a> Comparison<'a> {
    /// The pictures have the same size. Pixels that are fully transparent in `expected` are not compared.
    pub fn new(actual: &'a RgbImage, expected: &'a Image, tolerance: u8) -> Self {
        Self { actual, expected, tolerance }
    }

    pub fn percent_wrong(&self) -> f32 {
        let compared = self.pixels().filter(|&pixel| self.expected_at(pixel).is_some()).count();
        let wrong = self.pixels().filter(|&pixel| self.is_wrong(pixel)).count();
        100.0 * wrong as f32 / compared as f32
    }

    /// The place of the first patch, from the top left.
    pub fn patch(&self) -> Option<Pixel> {
        let mut wrong = self.pixels().filter(|&pixel| self.is_wrong(pixel));
        wrong.find(|&pixel| self.begins_wrong_square(pixel) || self.begins_thin_object(pixel))
    }

    /// The wrong pixels in red, over the picture in dark grey.
    pub fn picture(&self) -> RgbImage {
        RgbImage::from_fn(self.actual.width(), self.actual.height(), |x, y| match self.is_wrong((x, y)) {
            true => Rgb([160 + self.error((x, y)) / 3, 0, 0]),
            false => Rgb([self.actual[(x, y)][1] / 3; 3]),
        })
    }

    /// A straight edge crosses at most three pixels of any square of four.
    fn begins_wrong_square(&self, (x, y): Pixel) -> bool {
        let fits = x + 1 < self.actual.width() && y + 1 < self.actual.height();
        fits && [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].into_iter().all(|pixel| self.is_wrong(pixel))
    }

    /// A wire or a far pole is as thin as a run along an edge, but no moved edge explains it.
    fn begins_thin_object(&self, first: Pixel) -> bool {
        let is_unexplained = |pixel| self.is_wrong(pixel) && !self.is_moved_edge(pixel);
        let mut touching = Vec::from_iter(is_unexplained(first).then_some(first));
        for index in 0..PATCH_PIXELS {
            let Some(&pixel) = touching.get(index) else { return false };
            for neighbor in self.around(pixel) {
                if !touching.contains(&neighbor) && is_unexplained(neighbor) {
                    touching.push(neighbor);
                }
            }
        }
        true
    }

    /// Moving an edge gives a pixel a blend of the colours around it. That must hold from each picture to the other.
    fn is_moved_edge(&self, pixel: Pixel) -> bool {
        let expected_around: Option<Vec<_>> = self.around(pixel).map(|pixel| self.expected_at(pixel)).collect();
        // Beside a pixel that is not compared, any colour may lie.
        let (Some(expected), Some(expected_around)) = (self.expected_at(pixel), expected_around) else { return true };
        let actual_around: Vec<_> = self.around(pixel).map(|pixel| self.actual[pixel].0).collect();
        self.lies_among(self.actual[pixel].0, &expected_around) && self.lies_among(expected, &actual_around)
    }

    fn lies_among(&self, color: [u8; 3], others: &[[u8; 3]]) -> bool {
        (0..3).all(|channel| {
            let (low, high) =
                (color[channel].saturating_sub(self.tolerance), color[channel].saturating_add(self.tolerance));
            others.iter().any(|other| other[channel] <= high) && others.iter().any(|other| other[channel] >= low)
        })
    }

    fn is_wrong(&self, pixel: Pixel) -> bool {
        self.error(pixel) > self.tolerance
    }

    fn error(&self, pixel: Pixel) -> u8 {
        let Some(expected) = self.expected_at(pixel) else { return 0 };
        (0..3).map(|channel| self.actual[pixel][channel].abs_diff(expected[channel])).max().unwrap_or(0)
    }

    /// `None` where nothing is compared. The image's rows run from the bottom up.
    fn expected_at(&self, (x, y): Pixel) -> Option<[u8; 3]> {
        let Image { width, height, pixels, .. } = self.expected;
        let [red, green, blue, alpha] = pixels[((height - 1 - y) * width + x) as usize];
        (alpha > 0).then_some([red, green, blue])
    }

    fn pixels(&self) -> impl Iterator<Item = Pixel> {
        self.actual.enumerate_pixels().map(|(x, y, _)| (x, y))
    }

    /// The pixel and its eight neighbours, as far as they are in the picture.
    fn around(&self, (x, y): Pixel) -> impl Iterator<Item = Pixel> {
        let near = |place: u32, size: u32| place.saturating_sub(1)..(place + 2).min(size);
        near(y, self.actual.height()).flat_map(move |y| near(x, self.actual.width()).map(move |x| (x, y)))
    }
}
