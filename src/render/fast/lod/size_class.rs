//! Size classes. Each holds copies a little smaller on the screen than the one before.

use crate::shader::shared::{SIZE_CLASS_COUNT, SIZE_CLASS_RATIO, SMALLEST_CLASS_PIXELS};

const LAST: usize = SIZE_CLASS_COUNT as usize - 1;

/// The largest size in pixels of the copies in a class. Class 0 also takes all larger ones.
pub fn class_pixels(class: usize) -> f32 {
    SMALLEST_CLASS_PIXELS * SIZE_CLASS_RATIO.powi(LAST as i32 - class as i32)
}

pub fn size_class(pixels: f32) -> usize {
    let steps = (pixels / SMALLEST_CLASS_PIXELS).log(SIZE_CLASS_RATIO).ceil();
    LAST - (steps as usize).min(LAST)
}
