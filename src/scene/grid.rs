//! The square grid of a scatter, with its clearings and its mask.

use super::image::Image;
use glam::{DVec2, Vec3};
use miette::{Result, bail};
use rayon::prelude::*;
use std::sync::Arc;

/// The grid may grow to this many cells for each copy, and then some, to make up for its empty ones.
const MOST_CELLS_PER_COPY: usize = 20;
const SPARE_CELLS: usize = 16_000_000;

pub struct Grid {
    pub count: usize,
    /// x and z in the world.
    pub center: DVec2,
    pub spacing: f64,
    pub seed: u64,
    /// Each rectangle's least and greatest corner.
    pub clearings: Vec<[DVec2; 2]>,
    pub mask: Option<Mask>,
}

pub struct Mask {
    pub image: Arc<Image>,
    /// What the image covers before it repeats. By default, the whole grid.
    pub size: Option<DVec2>,
}

/// From 0 to 1. Written out (it is SplitMix64), so that no library's update can move a stored scene's copies.
pub fn random(seed: u64, index: u64, purpose: u64) -> f32 {
    let mut bits = (index * 8 + purpose + 1).wrapping_add(seed << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits >> 40) as f32 / (1 << 24) as f32
}

impl Grid {
    /// What `place` makes of each copy's number and its x and z, in order.
    pub fn fill<T: Send + Copy + bytemuck::Zeroable>(
        &self,
        place: impl Fn(usize, DVec2) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (side, row_counts) = self.smallest_side()?;
        let mut copies = vec![T::zeroed(); self.count];
        let (mut rows, mut rest, mut first) = (Vec::new(), &mut copies[..], 0);
        for count in row_counts {
            let row;
            (row, rest) = rest.split_at_mut(count.min(rest.len()));
            rows.push((first, row));
            first += count;
        }
        rows.into_par_iter().enumerate().for_each(|(row, (first, copies))| {
            for (index, (copy, position)) in copies.iter_mut().zip(self.free_cells(side, row)).enumerate() {
                *copy = place(first + index, position);
            }
        });
        Ok(copies)
    }

    /// With the number of free cells in each of its rows.
    fn smallest_side(&self) -> Result<(usize, Vec<usize>)> {
        let widest = (self.count * MOST_CELLS_PER_COPY + SPARE_CELLS).isqrt();
        let mut side = (self.count as f64).sqrt().ceil() as usize;
        let (mut too_small, mut enough) = (side.saturating_sub(1), None);
        loop {
            let rows: Vec<usize> = (0..side).into_par_iter().map(|row| self.free_cells(side, row).count()).collect();
            let free: usize = rows.iter().sum();
            if free >= self.count {
                enough = Some((side, rows));
            } else if side == widest {
                bail!("`clear` and `mask` leave room for only {free} copies, even on a grid {side} cells wide");
            } else {
                too_small = side;
            }
            let largest_left = enough.as_ref().map_or(widest, |(side, _)| side.saturating_sub(1));
            if let Some(found) = enough.take_if(|_| largest_left <= too_small) {
                return Ok(found);
            }
            // Guess that the free share stays the same. A guess out of bounds halves what is left instead.
            let guess = (side as f64 * (self.count as f64 / free.max(1) as f64).sqrt().min(4.0)).ceil() as usize;
            side = if guess <= too_small { (too_small + largest_left).div_ceil(2) } else { guess.min(largest_left) };
        }
    }

    fn free_cells(&self, side: usize, row: usize) -> impl Iterator<Item = DVec2> {
        let offset = move |cell: usize| (cell as f64 - (side - 1) as f64 / 2.0) * self.spacing;
        let z = self.center.y + offset(row);
        let clearings: Vec<_> = self.clearings.iter().filter(|[low, high]| (low.y..=high.y).contains(&z)).collect();
        let free = move |column: usize| {
            let (x, local) = (self.center.x + offset(column), DVec2::new(offset(column), offset(row)));
            let is_kept = |mask: &Mask| {
                let chance =
                    mask.brightness(local / mask.size.unwrap_or(DVec2::splat(side as f64 * self.spacing)) + 0.5);
                chance >= 1.0 || chance > 0.0 && random(self.seed, (row * side + column) as u64, 7) < chance
            };
            let is_cleared = clearings.iter().any(|[low, high]| (low.x..=high.x).contains(&x));
            (!is_cleared && self.mask.as_ref().is_none_or(is_kept)).then_some(DVec2::new(x, z))
        };
        (0..side).filter_map(free)
    }
}

impl Mask {
    fn brightness(&self, uv: DVec2) -> f32 {
        let Image { width, height, pixels, .. } = &*self.image;
        // Shifted far to the positive side, where casting rounds down.
        let texel = |place: f64, size: u32| ((place + 1e6) * f64::from(size)) as u64 % u64::from(size);
        let [r, g, b, a] =
            pixels[(texel(uv.y, *height) * u64::from(*width) + texel(uv.x, *width)) as usize].map(f32::from);
        Vec3::new(r, g, b).element_sum() * a / (3.0 * 255.0 * 255.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_grows_until_every_copy_has_a_cell_of_its_own_outside_the_clearings() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..50 {
            let corner = DVec2::new(rng.f64(), rng.f64()) * -40.0;
            let clearing = [corner, corner + DVec2::new(rng.f64(), rng.f64()) * 80.0];
            let (count, center) = (rng.usize(0..900), DVec2::new(1.0, -2.0));
            let grid = Grid { count, center, spacing: 2.0, seed: 0, clearings: vec![clearing], mask: None };
            let places = grid.fill(|_, position| position).unwrap();
            let distinct: std::collections::HashSet<_> = places.iter().map(|place| place.as_ivec2()).collect();
            assert_eq!(distinct.len(), count);
            assert!(places.iter().all(|place| place.cmplt(clearing[0]).any() || place.cmpgt(clearing[1]).any()));
        }
    }
}
