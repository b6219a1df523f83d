//! Mip levels that keep a cut-out's coverage: the share of it that passes the alpha test.
//!
//! Ordinary mip levels average alpha. Leaves that cover a third of their card become a haze of alpha 0.33, all of
//! which fails a test at 0.5, so a far forest is bare. Scaling each level's alpha, as Unity's Preserve Coverage does,
//! cannot help once the haze is even: then all of it passes, or none. So this is a kind of *alpha distribution*:
//!
//! 1. Where averaging has flattened a tile of 8×8 texels, they get back the range of alphas that the full-size image
//!    has there, the highest going where the average was highest. This is *histogram matching*. It serves any cutoff,
//!    each cell of an atlas keeps its own coverage, and a smooth gradient is left alone.
//! 2. Filtering wears small shapes away, so each such tile is sampled as the GPU will, and grown or shrunk to suit.
//! 3. The chain ends while there are still texels enough to draw a pattern with.

use glam::{FloatExt, UVec2, Vec2};
use rayon::prelude::*;

const TILE: u32 = 8;
/// The last level has at least this many texels on its longer side.
const LAST_SIDE: u32 = 32;
/// A straight edge through a tile keeps more of its variance than this, and is best left as it is.
const SHARP_ENOUGH: f32 = 0.85;
/// An even haze is gathered into one clump for each square of this many texels a side.
const CLUMP_SPACING: u32 = 4;
/// What a texel's priority loses for each texel of distance from the middle of its clump, in steps of alpha.
const CLUMPING: f32 = 20.0;
/// How much the next level's pattern counts. More would blend better, and blotch the finer level.
const FOLLOWING: f32 = 0.5;
/// Midway between a solid texel and a clear one, alpha would tie with a cutoff of 0.5 and always pass. This share of
/// noise settles such ties by chance.
const TIE_BREAKER: f32 = 0.03;
/// How much of its error a tile makes up for in each round. Neighbours move too, so the whole would overshoot.
const CORRECTIONS: [f32; 4] = [1.0, 0.7, 0.5, 0.4];

/// One level's alpha, row after row.
#[derive(Clone)]
pub struct Alpha {
    pub size: UVec2,
    pub texels: Vec<u8>,
}

/// How the GPU will read the levels.
#[derive(Clone, Copy)]
pub struct Sampling {
    /// The least alpha that passes, from 0 to 1.
    pub cutoff: f32,
    /// Along u and along v.
    pub repeats: [bool; 2],
    pub blends_texels: bool,
    pub blends_levels: bool,
}

/// How many levels a cut-out of this size has.
pub fn level_count(size: UVec2) -> u32 {
    (size.max_element() / LAST_SIDE).max(1).ilog2() + 1
}

/// `levels` come in as plain averages, from the full size down. The first is not changed.
pub fn preserve(levels: &mut [Alpha], sampling: Sampling) {
    let mut flattened = Vec::new();
    // From the coarsest, because each level's pattern follows that of the next.
    for level in (1..levels.len()).rev() {
        let count = levels[level].size.map(|side| side.div_ceil(TILE));
        let corners = (0..count.element_product()).into_par_iter().map(|n| TILE * UVec2::new(n % count.x, n / count.x));
        let tiles: Vec<_> = corners.filter_map(|corner| Tile::new(levels, level, corner, sampling)).collect();
        tiles.iter().for_each(|tile| tile.write(&mut levels[level], sampling));
        flattened.extend(tiles);
    }
    // Tiles blend with their neighbours and with the levels on either side, so all are corrected a little at a time.
    for (round, step) in CORRECTIONS.into_iter().enumerate().filter(|_| sampling.blends_texels) {
        flattened.par_iter_mut().for_each(|tile| {
            let missing_texels = (tile.coverage - tile.measure(levels, sampling, round)) * tile.ranked.len() as f32;
            tile.growth += step * missing_texels;
        });
        flattened.iter().for_each(|tile| tile.write(&mut levels[tile.level], sampling));
    }
}

struct Tile {
    level: usize,
    corner: UVec2,
    size: UVec2,
    /// Each texel's index in its level and its alpha, from the clearest to the most solid.
    ranked: Vec<(u32, f32)>,
    /// The least and the greatest alpha of the full-size image here.
    range: [f32; 2],
    /// The share of the full-size image that passes here.
    coverage: f32,
    /// By how many texels the solid part has been grown.
    growth: f32,
}

impl Tile {
    /// `None` if the plain average will do.
    fn new(levels: &[Alpha], level: usize, corner: UVec2, sampling: Sampling) -> Option<Self> {
        let (full, own) = (&levels[0], &levels[level]);
        let end = (corner + TILE).min(own.size);
        let histogram = Histogram::of(full, corner * full.size / own.size, end * full.size / own.size);
        let (range, least_passing) = (histogram.range(), 255.0 * sampling.cutoff);
        let has_edge = range[0] < least_passing && least_passing <= range[1];
        if !has_edge || Histogram::of(own, corner, end).variance() > SHARP_ENOUGH * histogram.variance() {
            return None;
        }

        let texels = (corner.y..end.y).flat_map(|y| (corner.x..end.x).map(move |x| UVec2::new(x, y)));
        let mut priorities: Vec<_> =
            texels.map(|texel| (own.index(texel) as u32, priority(&levels[level..], texel, sampling))).collect();
        priorities.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        let alphas = histogram.equal_shares(priorities.len());
        let ranked = priorities.iter().map(|&(index, _)| index).zip(alphas).collect();
        // A texel that is not blended passes whole or not at all, so tiles round their share up or down by chance.
        let growth =
            if sampling.blends_texels { 0.0 } else { sampling.cutoff - random_point(own.index(corner) as u32).x };
        let mut tile = Self { level, corner, size: end - corner, ranked, range, coverage: 0.0, growth };
        tile.coverage = tile.share_passing(own, sampling, 0, |uv, _| full.bilinear(uv, sampling.repeats));
        Some(tile)
    }

    /// Growing by one texel gives each texel the alpha of the next in rank.
    fn write(&self, level: &mut Alpha, sampling: Sampling) {
        // A solid texel must still pass a cutoff near 1.
        let noise = TIE_BREAKER.min(1.0 - sampling.cutoff);
        let alpha_at = |rank: f32| match self.ranked.get(rank as usize) {
            _ if rank < 0.0 => self.range[0],
            Some(&(_, alpha)) => alpha,
            None => self.range[1],
        };
        let (whole, part) = (self.growth.floor(), self.growth - self.growth.floor());
        for (rank, &(index, _)) in self.ranked.iter().enumerate() {
            let [below, above] = [0.0, 1.0].map(|step| alpha_at(rank as f32 + whole + step));
            // A little brighter than grey, because samples between texels also miss the smallest clumps.
            let random_alpha = 40f32.lerp(255.0, random_point(index).x);
            let alpha = below.lerp(above, part).lerp(random_alpha, noise);
            level.texels[index as usize] = (alpha + 0.5) as u8;
        }
    }

    /// The share that passes, over the distances at which this level counts most.
    fn measure(&self, levels: &[Alpha], sampling: Sampling, round: usize) -> f32 {
        let (own, is_last) = (&levels[self.level], self.level + 1 == levels.len());
        // The last level is read alone at every greater distance, so it leaves its blend to the one before.
        let span = if self.level + 2 == levels.len() { 1.2 } else { 1.0 };
        self.share_passing(own, sampling, round, |uv, progress| {
            let alpha = own.bilinear(uv, sampling.repeats);
            if is_last || !sampling.blends_levels {
                return alpha;
            }
            let toward_coarser = span * progress - 0.5;
            let other = &levels[if toward_coarser > 0.0 { self.level + 1 } else { self.level - 1 }];
            alpha + (other.bilinear(uv, sampling.repeats) - alpha) * toward_coarser.abs()
        })
    }

    /// Tests `alpha` all over the tile, at other places in each round. It is given the UV, and how far through the
    /// samples this one is, from 0 to 1.
    fn share_passing(&self, own: &Alpha, sampling: Sampling, round: usize, alpha: impl Fn(Vec2, f32) -> f32) -> f32 {
        // A small level has few tiles for errors to even out over, and little to pay for more samples.
        let count = ((1 << 18) / own.texels.len()).clamp(1, 32) * self.ranked.len();
        let passes = |&sample: &usize| {
            let place = spread_point((round * count + sample) as u32);
            let uv = (self.corner.as_vec2() + place * self.size.as_vec2()) / own.size.as_vec2();
            alpha(uv, (sample as f32 + 0.5) / count as f32) >= 255.0 * sampling.cutoff
        };
        (0..count).filter(passes).count() as f32 / count as f32
    }
}

/// Of a texel of the first of `levels`. The highest in a tile become solid.
fn priority(levels: &[Alpha], texel: UVec2, sampling: Sampling) -> f32 {
    let (own, center) = (&levels[0], texel.as_vec2() + 0.5);
    // Two levels that are solid in the same places lose little when they are blended.
    let coarser = levels.get(1).map_or(0.0, |next| next.bilinear(center / own.size.as_vec2(), sampling.repeats));
    // Where the average is even, nearness to one spot decides: a clump survives filtering, and specks do not.
    let cell = texel / CLUMP_SPACING * CLUMP_SPACING;
    let spot = cell.as_vec2() + CLUMP_SPACING as f32 * (0.25 + 0.5 * random_point(own.index(cell) as u32));
    f32::from(own.texels[own.index(texel)]) + FOLLOWING * coarser - CLUMPING * spot.distance(center)
}

impl Alpha {
    fn index(&self, texel: UVec2) -> usize {
        (texel.y * self.size.x + texel.x) as usize
    }

    /// `uv` is from 0 to 1.
    fn bilinear(&self, uv: Vec2, repeats: [bool; 2]) -> f32 {
        // Truncating gives the texel whose centre comes next.
        let place = uv * self.size.as_vec2() + 0.5;
        let (next, last) = (place.as_uvec2(), self.size - 1);
        let weight = place - next.as_vec2();
        let before_first = UVec2::select(repeats.into(), last, UVec2::ZERO);
        let low = UVec2::select(next.cmpeq(UVec2::ZERO), before_first, next.saturating_sub(UVec2::ONE).min(last));
        let high = UVec2::select(next.cmpgt(last), last - before_first, next);
        let row = |y| {
            let [left, right] = [low.x, high.x].map(|x| f32::from(self.texels[self.index(UVec2::new(x, y))]));
            left + (right - left) * weight.x
        };
        row(low.y) * (1.0 - weight.y) + row(high.y) * weight.y
    }
}

/// Each alpha that an area has, from the least, with the share of the area that has it.
struct Histogram(Vec<(f32, f32)>);

impl Histogram {
    fn of(level: &Alpha, corner: UVec2, end: UVec2) -> Self {
        let mut counts = [0u32; 256];
        for y in corner.y..end.y {
            let row = &level.texels[level.index(corner.with_y(y))..level.index(end.with_y(y))];
            row.iter().for_each(|&alpha| counts[usize::from(alpha)] += 1);
        }
        let total = (end - corner).element_product() as f32;
        let present = (0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0);
        Self(present.map(|(alpha, count)| (f32::from(alpha), count as f32 / total)).collect())
    }

    fn range(&self) -> [f32; 2] {
        [self.0[0].0, self.0[self.0.len() - 1].0]
    }

    fn variance(&self) -> f32 {
        let mean: f32 = self.0.iter().map(|(alpha, share)| alpha * share).sum();
        self.0.iter().map(|(alpha, share)| (alpha - mean).powi(2) * share).sum()
    }

    /// Sorts the area by alpha, cuts it into `count` equal parts, and gives the mean of each.
    fn equal_shares(&self, count: usize) -> Vec<f32> {
        let (mut means, mut start) = (vec![0.0; count], 0.0);
        for &(alpha, share) in &self.0 {
            let end = start + share * count as f32;
            for (part, mean) in means.iter_mut().enumerate().take(end as usize + 1).skip(start as usize) {
                *mean += alpha * (end.min(part as f32 + 1.0) - start.max(part as f32));
            }
            start = end;
        }
        means
    }
}

/// Point `n` of the R2 sequence, any run of which is spread evenly over the unit square.
fn spread_point(n: u32) -> Vec2 {
    UVec2::new(0xC13F_A9A9, 0x91E1_0DA5).wrapping_mul(UVec2::splat(n)).as_vec2() / 2f32.powi(32)
}

fn random_point(seed: u32) -> Vec2 {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9);
    spread_point(mixed ^ (mixed >> 15))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIDE: u32 = 256;
    const TRILINEAR: Sampling = Sampling { cutoff: 0.5, repeats: [true; 2], blends_texels: true, blends_levels: true };

    fn drawn(size: UVec2, alpha: impl Fn(u32, u32) -> u8) -> Alpha {
        Alpha { size, texels: (0..size.element_product()).map(|n| alpha(n % size.x, n / size.x)).collect() }
    }

    /// Discs, strewn at random until they cover `share` of a texture that repeats.
    fn leaves(random: &mut fastrand::Rng, radius: i32, share: f32) -> Alpha {
        let mut alpha = drawn(UVec2::splat(SIDE), |_, _| 0);
        let count = -(1.0 - share).ln() * (SIDE * SIDE) as f32 / (std::f32::consts::PI * (radius * radius) as f32);
        for _ in 0..count as u32 {
            let (x, y) = (random.u32(..SIDE), random.u32(..SIDE));
            for (i, j) in (-radius..=radius).flat_map(|i| (-radius..=radius).map(move |j| (i, j))) {
                let index = y.wrapping_add_signed(j) % SIDE * SIDE + x.wrapping_add_signed(i) % SIDE;
                alpha.texels[index as usize] |= if i * i + j * j <= radius * radius { 255 } else { 0 };
            }
        }
        alpha
    }

    fn plain_levels(full: &Alpha) -> Vec<Alpha> {
        let level = |level: u32| {
            let (size, step) = ((full.size >> level).max(UVec2::ONE), 1 << level);
            drawn(size, |x, y| {
                let texels = (0..step * step).map(|n| UVec2::new(x * step + n % step, y * step + n / step));
                let sum: u32 = texels.map(|at| u32::from(full.texels[full.index(at.min(full.size - 1))])).sum();
                (sum / (step * step)) as u8
            })
        };
        (0..level_count(full.size)).map(level).collect()
    }

    fn preserved(full: &Alpha, sampling: Sampling) -> Vec<Alpha> {
        let mut levels = plain_levels(full);
        preserve(&mut levels, sampling);
        assert_eq!(levels[0].texels, full.texels);
        levels
    }

    /// The share of the square from 0 to `reach` that passes, with Vulkan's trilinear filter written out afresh.
    fn passing(levels: &[Alpha], lod: f32, cutoff: f32, reach: f32) -> f32 {
        let tent = |distance: f32| (1.0 - distance.abs()).max(0.0);
        let within_level = |level: &Alpha, uv: Vec2| {
            let place = uv * level.size.as_vec2() - 0.5;
            let weighted = |corner: Vec2| {
                let texel = place.floor() + corner;
                let alpha = level.texels[level.index(texel.rem_euclid(level.size.as_vec2()).as_uvec2())];
                f32::from(alpha) / 255.0 * (texel - place).map(tent).element_product()
            };
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(weighted).iter().sum::<f32>()
        };
        let (mut random, lod) = (fastrand::Rng::with_seed(0), lod.min(levels.len() as f32 - 1.0));
        let passes = |n: &u32| {
            let uv = Vec2::new((n % 100) as f32 + random.f32(), (n / 100) as f32 + random.f32()) * reach / 100.0;
            let weighted = (0..).zip(levels).map(|(n, level)| tent(lod - n as f32) * within_level(level, uv));
            weighted.sum::<f32>() >= cutoff
        };
        (0..10_000).filter(passes).count() as f32 / 10_000.0
    }

    #[track_caller]
    fn assert_holds(levels: &[Alpha], cutoff: f32, reach: f32, tolerance: f32) {
        let near = passing(levels, 0.0, cutoff, reach);
        for lod in [0.5, 1.0, 1.5, 2.0, 2.25, 2.5, 2.75, 3.0, 12.0] {
            let far = passing(levels, lod, cutoff, reach);
            assert!((far / near - 1.0).abs() < tolerance, "{near} became {far} at level {lod}, cutoff {cutoff}");
        }
    }

    #[test]
    fn leaves_of_any_size_and_density_keep_their_coverage_at_any_cutoff() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..12 {
            let (radius, share) = (random.i32(3..14), 0.05 + 0.8 * random.f32());
            let cutoff = 0.3 + 0.4 * random.f32();
            let levels = preserved(&leaves(&mut random, radius, share), Sampling { cutoff, ..TRILINEAR });
            // A blend of two patterns covers less than either, so coverage ripples from one level to the next.
            assert_holds(&levels, cutoff, 1.0, 0.2);
            let kept = |lod| passing(&levels, lod, cutoff, 1.0) / passing(&levels, 0.0, cutoff, 1.0);
            let mean = (1..=12).map(|quarters| kept(quarters as f32 / 4.0)).sum::<f32>() / 12.0;
            assert!((mean - 1.0).abs() < 0.05 && (kept(12.0) - 1.0).abs() < 0.05, "{mean}, {}", kept(12.0));
        }
    }

    #[test]
    fn a_fine_fence_neither_vanishes_nor_turns_solid() {
        for (period, wire) in [(8, 1), (16, 2), (11, 2), (4, 1)] {
            let fence = drawn(UVec2::splat(SIDE), |x, y| if x % period < wire || y % period < wire { 255 } else { 0 });
            assert_holds(&preserved(&fence, TRILINEAR), 0.5, 1.0, 0.2);
        }
    }

    #[test]
    fn the_sparse_cell_of_an_atlas_keeps_its_own_coverage() {
        let mut random = fastrand::Rng::with_seed(2);
        let (sparse, dense) = (leaves(&mut random, 4, 0.12), leaves(&mut random, 6, 0.7));
        let cell = |x: u32, y: u32| if x.max(y) < SIDE / 2 { &sparse } else { &dense };
        let atlas = drawn(UVec2::splat(SIDE), |x, y| cell(x, y).texels[(y * SIDE + x) as usize]);
        assert_holds(&preserved(&atlas, TRILINEAR), 0.5, 0.5, 0.15);
    }

    #[test]
    fn a_shader_with_a_cutoff_of_its_own_comes_close() {
        let levels = preserved(&leaves(&mut fastrand::Rng::with_seed(3), 12, 0.35), TRILINEAR);
        [0.3, 0.4, 0.6, 0.7].into_iter().for_each(|cutoff| assert_holds(&levels, cutoff, 1.0, 0.25));
    }

    #[test]
    fn without_filtering_the_texels_themselves_keep_the_coverage() {
        let full = leaves(&mut fastrand::Rng::with_seed(4), 2, 0.1);
        let share = |level: &Alpha| {
            level.texels.iter().filter(|&&alpha| alpha > 127).count() as f32 / level.texels.len() as f32
        };
        for level in preserved(&full, Sampling { blends_texels: false, blends_levels: false, ..TRILINEAR }) {
            assert!((share(&level) / share(&full) - 1.0).abs() < 0.05, "{} at {}", share(&level), level.size);
        }
    }

    #[test]
    fn pixels_that_fall_between_texels_keep_the_coverage_too() {
        let (mut random, mut mean_ratio) = (fastrand::Rng::with_seed(6), 0.0);
        for _ in 0..4 {
            let full = leaves(&mut random, 6, 0.35);
            let last = preserved(&full, TRILINEAR).pop().unwrap();
            let corner = |n: u32| [0, 1, 32, 33].map(|step| u32::from(last.texels[((n + step) % 1024) as usize]));
            let passing_corners = (0..1024).filter(|&n| corner(n).iter().sum::<u32>() >= 2 * 255).count();
            mean_ratio += passing_corners as f32 / 1024.0 / passing(&[full], 0.0, 0.5, 1.0) / 4.0;
        }
        assert!((mean_ratio - 1.0).abs() < 0.1, "{mean_ratio}");
    }

    #[test]
    fn a_gradient_is_left_alone() {
        let gradient = drawn(UVec2::splat(SIDE), |x, y| ((2 * x + y) / 3) as u8);
        for (level, plain) in preserved(&gradient, TRILINEAR).iter().zip(plain_levels(&gradient)) {
            assert!(level.texels == plain.texels, "{}", level.size);
        }
    }

    #[test]
    fn any_size_works_and_what_is_empty_stays_empty() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..40 {
            let size = UVec2::from([(); 2].map(|()| 1 + (random.u32(..300) >> random.u32(..8))));
            let half_empty = drawn(size, |x, y| if 2 * x < size.x && (x + y) % 3 == 0 { 255 } else { 0 });
            let repeats = [random.bool(), random.bool()];
            for level in preserved(&half_empty, Sampling { repeats, ..TRILINEAR }) {
                let empty_from = (level.size.x / 2 + 2 * TILE) as usize;
                let mut rows = level.texels.chunks(level.size.x as usize);
                assert!(rows.all(|row| row.iter().skip(empty_from).all(|&alpha| alpha == 0)), "{size}");
            }
        }
    }
}
