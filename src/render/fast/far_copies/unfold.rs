//! Lays a prototype's triangles out flat, each in a square of lightmap texels that suits its size.

use crate::{
    render::{
        fast::lod::class_pixels,
        gpu_scene::GpuScene,
        vertex::{MoreUvs, Vertex},
    },
    scene::MaterialId,
    shader::shared::SIZE_CLASS_COUNT,
};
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
    pub more_uvs: Vec<MoreUvs>,
    /// For each vertex: its triangle's square, as x, y and side, and which corner it is.
    pub cells: Vec<[u16; 4]>,
    /// Each material with its vertices.
    pub draws: Vec<(MaterialId, Range<u32>)>,
    pub size: UVec2,
}

/// `None` if the submeshes have too many triangles.
pub fn unfold(scene: &GpuScene, submeshes: &[usize], radius: f32, splat_pixels: f32) -> Option<Unfolded> {
    let triangles_in =
        |class| submeshes.iter().map(|&submesh| scene.meshes.ranges[submesh].indices(class).len() / 3).sum::<usize>();
    let cheap = (CHEAP_TRIANGLES_PER_PIXEL * splat_pixels * splat_pixels) as usize;
    let is_coarse_enough =
        |&class: &usize| triangles_in(class) <= cheap || class_pixels(class + 1) < 2.0 * splat_pixels;
    let class = (1..SIZE_CLASS_COUNT as usize).find(is_coarse_enough)?;
    if triangles_in(class) > (LARGEST_SIDE * LARGEST_SIDE / 8) as usize {
        return None;
    }
    let (mut vertices, mut more_uvs, mut draws) = (Vec::new(), Vec::new(), Vec::new());
    for &submesh in submeshes {
        let (geometry, first) = (&scene.meshes.ranges[submesh].geometry, vertices.len() as u32);
        for index in geometry.indices_of(class).map(|place| geometry.indices[place as usize] as usize) {
            vertices.push(geometry.vertices[index]);
            more_uvs.push(geometry.more_uvs.get(index).copied().unwrap_or_default());
        }
        draws.push((scene.prototypes.submeshes[submesh].material, first..vertices.len() as u32));
    }

    let in_prefab = |vertex: Vertex| {
        let rows = scene.prototypes.transforms[vertex.part as usize].mesh_to_prefab;
        Vec3::from(rows.map(|row| row.dot(vertex.position.extend(1.0))))
    };
    let side_of = |triangle: &[Vertex; 3]| {
        let [a, b, c] = triangle.map(in_prefab);
        ((b - a).cross(c - a).length().sqrt() * TEXELS_PER_PIXEL * splat_pixels / (2.0 * radius))
            .round()
            .clamp(1.0, LARGEST_CELL) as u32
    };
    let sides: Vec<u32> = vertices.as_chunks().0.iter().map(side_of).collect();
    let (corners, size) = pack(&sides);
    let cell =
        |(corner, &side): (UVec2, &u32)| [0, 1, 2].map(|which| [corner.x as u16, corner.y as u16, side as u16, which]);
    let cells = corners.into_iter().zip(&sides).flat_map(cell).collect();
    (size.max_element() <= LARGEST_SIDE).then_some(Unfolded { vertices, more_uvs, cells, draws, size })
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
