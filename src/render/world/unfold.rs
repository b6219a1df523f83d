//! Lays a model's triangles out flat, each in a square of lightmap texels that suits its size.

use super::{geometry::Geometry, vertex::Vertex};
use crate::render::tables::{BANDS, Part, band_pixels};
use glam::{UVec2, Vec3};
use std::{cmp::Reverse, ops::Range};

/// The shape names a texel in ten bits each way.
const LARGEST_SIDE: u32 = 1024;
const LARGEST_CELL: f32 = 16.0;
const TEXELS_PER_PIXEL: f32 = 1.25;
/// Finer detail than can be seen is welcome up to here: the shape decides the colour of a whole far village.
const CHEAP_TRIANGLES_PER_PIXEL: f32 = 2.5;

pub struct Unfolded {
    /// Three for each triangle, because no two triangles share a place in the lightmap.
    pub vertices: Vec<Vertex>,
    /// For each vertex: its triangle's square, as x, y and side, and which corner it is.
    pub cells: Vec<[u16; 4]>,
    /// Each material with its vertices.
    pub draws: Vec<(usize, Range<u32>)>,
    pub size: UVec2,
}

/// `pieces` pairs each material with its geometry. `None` if there are too many triangles.
pub fn unfold(pieces: &[(usize, &Geometry)], parts: &[Part], radius: f32, splat_pixels: f32) -> Option<Unfolded> {
    let triangles_in = |band: usize| pieces.iter().map(|(_, geometry)| geometry.bands[band].len() / 3).sum::<usize>();
    let cheap = (CHEAP_TRIANGLES_PER_PIXEL * splat_pixels * splat_pixels) as usize;
    let band = (1..BANDS).find(|&band| triangles_in(band) <= cheap || band_pixels(band + 1) < 2.0 * splat_pixels)?;
    if triangles_in(band) > (LARGEST_SIDE * LARGEST_SIDE / 8) as usize {
        return None;
    }
    let (mut vertices, mut draws) = (Vec::new(), Vec::new());
    for &(material, geometry) in pieces {
        let (start, Range { start: first, end }) = (vertices.len() as u32, geometry.bands[band].clone());
        vertices.extend(
            geometry.indices[first as usize..end as usize].iter().map(|&index| geometry.vertices[index as usize]),
        );
        draws.push((material, start..vertices.len() as u32));
    }

    let in_model = |vertex: Vertex| {
        Vec3::from(parts[vertex.part as usize].mesh_to_model.map(|row| row.dot(vertex.position.extend(1.0))))
    };
    let side_of = |triangle: &[Vertex; 3]| {
        let [a, b, c] = triangle.map(in_model);
        ((b - a).cross(c - a).length().sqrt() * TEXELS_PER_PIXEL * splat_pixels / (2.0 * radius))
            .round()
            .clamp(1.0, LARGEST_CELL) as u32
    };
    let sides: Vec<u32> = vertices.as_chunks().0.iter().map(side_of).collect();
    let (corners, size) = pack(&sides);
    let cell =
        |(corner, &side): (UVec2, &u32)| [0, 1, 2].map(|which| [corner.x as u16, corner.y as u16, side as u16, which]);
    let cells = corners.into_iter().zip(&sides).flat_map(cell).collect();
    (size.max_element() <= LARGEST_SIDE).then_some(Unfolded { vertices, cells, draws, size })
}

/// Shelves squares from the largest down. Gives each one's corner, and the size of the whole.
fn pack(sides: &[u32]) -> (Vec<UVec2>, UVec2) {
    let area: u32 = sides.iter().map(|side| side * side).sum();
    let width = area.isqrt().next_power_of_two().max(LARGEST_CELL as u32);
    let mut order: Vec<usize> = (0..sides.len()).collect();
    order.sort_by_key(|&index| Reverse(sides[index]));
    let (mut corners, mut next, mut height) = (vec![UVec2::ZERO; sides.len()], UVec2::ZERO, 1);
    for index in order {
        if next.x + sides[index] > width {
            next = UVec2::new(0, height);
        }
        corners[index] = next;
        (next.x, height) = (next.x + sides[index], height.max(next.y + sides[index]));
    }
    (corners, UVec2::new(width, height))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_squares_never_overlap_or_overhang() {
        let mut rng = fastrand::Rng::with_seed(5);
        for count in [0, 1, 7, 300] {
            let sides: Vec<u32> = (0..count).map(|_| rng.u32(1..=16)).collect();
            let (corners, size) = pack(&sides);
            let mut taken = std::collections::HashSet::new();
            for (corner, side) in corners.into_iter().zip(sides) {
                assert!((corner + side).cmple(size).all());
                assert!((0..side * side).all(|texel| taken.insert(corner + UVec2::new(texel % side, texel / side))));
            }
        }
    }
}
