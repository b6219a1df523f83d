//! A patchwork of plots with lanes between them: a warped lattice, which repeats as one tile.

use super::at_height;
use crate::{
    Result,
    color::rgb,
    glb::Glb,
    mesh::Mesh,
    noise::{hash, noise, smoothstep},
};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2};
use std::f32::consts::TAU;

/// The `size` of the mask in village.toml.
pub const TILE_SIZE: f32 = 810.0;
/// Odd, so that the square is in the middle of a tile.
pub const PLOTS_PER_TILE: i32 = 27;
const TILES_EACH_WAY: i32 = 4;
/// In plots.
const LANE_HALF_WIDTH: f32 = 0.032;
const LANE_COLOR: Vec3 = rgb(0xf0dcac);
const TEXTURE_SIZE: f32 = 5.0;

/// The plots around the square, with +Z upwards. `Use::at` has the key.
const NEIGHBORHOOD: [&str; 7] = [
    "HHHwsHH", //
    "HHwsHHw", //
    "swHHHsH", //
    "wwHQwwm", //
    "HswwwHw", //
    "wHwwHws", //
    "mwHswHH", //
];

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Square,
    Hamlet,
    Wheat,
    Stubble,
    Meadow,
    Ploughed,
    Wood,
}

impl Use {
    fn at(index: IVec2) -> Self {
        if index.abs().max_element() <= 3 {
            return match NEIGHBORHOOD[(3 - index.y) as usize].as_bytes()[(3 + index.x) as usize] {
                b'Q' => Self::Square,
                b'H' => Self::Hamlet,
                b'w' => Self::Wheat,
                b's' => Self::Stubble,
                _ => Self::Meadow,
            };
        }
        // Hamlets gather into villages, with open country between.
        if noise(index.as_vec2() / PLOTS_PER_TILE as f32, [9, 9], 1) + 1.1 * hash(index, 2) > 0.66 {
            return Self::Hamlet;
        }
        match hash(index, 3) {
            ..0.58 => Self::Wheat,
            ..0.74 => Self::Stubble,
            ..0.82 => Self::Meadow,
            ..0.89 => Self::Ploughed,
            _ => Self::Wood,
        }
    }

    /// Each plot picks between the two.
    fn colors(self) -> [u32; 2] {
        match self {
            Self::Square => [0x9ca040, 0xb4ac48],
            Self::Hamlet => [0x909c44, 0xbcac50],
            Self::Wheat => [0xf0b434, 0xffe468],
            Self::Stubble => [0xe6c070, 0xf4dc8c],
            Self::Meadow => [0x869440, 0xaaa844],
            Self::Ploughed => [0x9a6438, 0xc07c38],
            Self::Wood => [0x8a7430, 0xa07830],
        }
    }
}

pub struct Plot {
    /// From the square.
    pub index: IVec2,
    pub usage: Use,
    /// Clockwise, seen from above.
    pub corners: [Vec2; 4],
}

impl Plot {
    /// The plots of the middle tile.
    pub fn all() -> impl Iterator<Item = Self> {
        grid(PLOTS_PER_TILE / 2).map(|index| {
            let half = Vec2::splat(0.5 - LANE_HALF_WIDTH);
            Self { index, usage: Use::at(index), corners: corners(index.as_vec2() - half, index.as_vec2() + half) }
        })
    }

    /// `share` runs from 0 to 1 along each side.
    pub fn place(&self, share: Vec2) -> Vec2 {
        let [a, b, c, d] = self.corners;
        a.lerp(d, share.x).lerp(b.lerp(c, share.x), share.y)
    }

    /// The distance to the nearest lane; negative outside the plot.
    pub fn depth(&self, place: Vec2) -> f32 {
        let from_side = |side: usize| {
            let (start, end) = (self.corners[side], self.corners[(side + 1) % 4]);
            (place - start).perp_dot((end - start).normalize())
        };
        (0..4).map(from_side).fold(f32::MAX, f32::min)
    }

    fn mesh(&self) -> Mesh {
        let [dull, bright] = self.usage.colors().map(rgb);
        let side = usize::from(hash(self.index, 4) < 0.5);
        let along = (self.corners[side + 1] - self.corners[side]).normalize();
        let texture_size = TEXTURE_SIZE * (1.0 + 0.7 * hash(self.index, 5));
        ground(self.corners, along / texture_size).edited(|vertex| {
            let patchiness = hash(vertex.position.xz().as_ivec2(), 6);
            vertex.color = dull.lerp(bright, 0.7 * hash(self.index, 7) + 0.3 * patchiness);
        })
    }

    /// The lanes on its +X and +Z sides, and their crossing.
    fn lanes(&self) -> Mesh {
        let edges = [-0.5 + LANE_HALF_WIDTH, 0.5 - LANE_HALF_WIDTH, 0.5 + LANE_HALF_WIDTH];
        let lane = |(x, z): (usize, usize)| {
            let corner = |step: usize| self.index.as_vec2() + vec2(edges[x + step], edges[z + step]);
            ground(corners(corner(0), corner(1)), Vec2::X / TEXTURE_SIZE)
        };
        Mesh::from_iter([(1, 0), (0, 1), (1, 1)].map(lane)).painted(LANE_COLOR)
    }
}

/// Every point from −`reach` to `reach` on both axes.
pub fn grid(reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..=reach).flat_map(move |z| (-reach..=reach).map(move |x| ivec2(x, z)))
}

/// From plots to the ground. Near the square the plots are smaller, and the lanes straight.
fn warp(lattice: Vec2) -> Vec2 {
    let share = lattice / PLOTS_PER_TILE as f32;
    let squeezed = share.map(|t| t - 0.33 * (TAU * t).sin() / TAU) * TILE_SIZE;
    let wander = |seed| 24.0 * noise(share, [5, 5], seed) + 6.0 * noise(share, [17, 17], seed + 1);
    squeezed + vec2(wander(10), wander(20)) * smoothstep(0.8, 4.5, lattice.length())
}

fn corners(low: Vec2, high: Vec2) -> [Vec2; 4] {
    [low, vec2(low.x, high.y), high, vec2(high.x, low.y)].map(warp)
}

/// u grows by `rows` for each unit of length.
fn ground(corners: [Vec2; 4], rows: Vec2) -> Mesh {
    Mesh::polygon(&corners.map(|corner| at_height(corner, 0.0))).edited(|vertex| {
        let offset = vertex.position.xz() - corners[0];
        (vertex.normal, vertex.uv) = (Vec3::Y, vec2(offset.dot(rows), offset.dot(rows.perp())));
    })
}

/// In two files, because only crops take the texture with rows.
pub fn write() -> Result {
    let (crops, grass): (Vec<_>, Vec<_>) =
        Plot::all().partition(|plot| matches!(plot.usage, Use::Wheat | Use::Stubble | Use::Ploughed));
    save_tiled("fields", &crops.iter().map(Plot::mesh).collect())?;
    save_tiled("grass-and-lanes", &grass.iter().map(Plot::mesh).chain(Plot::all().map(|plot| plot.lanes())).collect())
}

fn save_tiled(name: &str, tile: &Mesh) -> Result {
    let mut file = Glb::default();
    let tile = file.add_mesh(tile)?;
    for index in grid(TILES_EACH_WAY) {
        file.place(tile, at_height(index.as_vec2() * TILE_SIZE, 0.0), 0.0, 1.0);
    }
    file.save(name)
}
