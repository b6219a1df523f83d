//! Moving between vertices and corners. Corner `c` is entry `c` of the index list, in triangle `c / 3`.

use crate::scene::mesh::Mesh;
use bytemuck::Pod;
use glam::Vec4;
use rayon::prelude::*;

/// A list, told as its distinct values and the order in which they occur.
pub struct Welded<T> {
    pub distinct: Vec<T>,
    /// For each item of the list, where it is in `distinct`.
    pub indices: Vec<u32>,
}

/// Items are equal when their bytes are.
pub fn weld<T: Pod>(items: &[T]) -> Welded<T> {
    let (count, indices) = meshopt::generate_vertex_remap(items, None);
    let mut distinct = vec![T::zeroed(); count];
    for (item, &index) in items.iter().zip(&indices) {
        distinct[index as usize] = *item;
    }
    Welded { distinct, indices }
}

/// The same for vertex numbers. Those that lie close together go in a plain table, which stays in the cache.
pub fn weld_indices(items: &[u32]) -> Welded<u32> {
    let (first, last) = items.iter().fold((u32::MAX, 0), |(first, last), &item| (first.min(item), last.max(item)));
    let span = last.saturating_sub(first) as usize;
    if span > 4 * items.len() {
        return weld(items);
    }
    let (mut table, mut distinct) = (vec![None; span + 1], Vec::new());
    let place = |&item: &u32| {
        *table[(item - first) as usize].get_or_insert_with(|| {
            distinct.push(item);
            distinct.len() as u32 - 1
        })
    };
    Welded { indices: items.iter().map(place).collect(), distinct }
}

/// Corner `corner` and the two that follow it around its triangle.
pub fn triangle_from(corner: u32) -> [usize; 3] {
    let corner = corner as usize;
    [0, 1, 2].map(|step| corner - corner % 3 + (corner + step) % 3)
}

/// One value for each corner. `evaluate` gets the corners that meet at one vertex, and fills in their values.
pub fn evaluate_fans<Scratch: Default>(
    vertex_of_corner: &[u32],
    evaluate: impl Fn(&[u32], &mut [Vec4], &mut Scratch) + Sync,
) -> Vec<Vec4> {
    // A counting sort of the corners by vertex, which takes linear time.
    let mut next_slot = vec![0u32; vertex_of_corner.iter().max().map_or(0, |&last| last as usize + 1)];
    vertex_of_corner.iter().for_each(|&vertex| next_slot[vertex as usize] += 1);
    next_slot.iter_mut().fold(0, |start, slot| start + std::mem::replace(slot, start));
    let mut sorted = vec![0; vertex_of_corner.len()];
    for (corner, &vertex) in (0..).zip(vertex_of_corner) {
        sorted[next_slot[vertex as usize] as usize] = corner;
        next_slot[vertex as usize] += 1;
    }

    let mut sorted_values = vec![Vec4::ZERO; sorted.len()];
    let mut remaining = sorted_values.as_mut_slice();
    let fans: Vec<_> = sorted
        .chunk_by(|&a, &b| vertex_of_corner[a as usize] == vertex_of_corner[b as usize])
        .map(|fan| (fan, remaining.split_off_mut(..fan.len()).expect("there is a value for each corner")))
        .collect();
    fans.into_par_iter().for_each_init(Scratch::default, |scratch, (fan, values)| evaluate(fan, values, scratch));

    let mut values = vec![Vec4::ZERO; sorted.len()];
    sorted.iter().zip(sorted_values).for_each(|(&corner, value)| values[corner as usize] = value);
    values
}

/// Splits each vertex whose corners have different values. Returns the new mesh and the value of each of its vertices.
pub fn split_vertices(mesh: &Mesh, corner_values: &[Vec4]) -> (Mesh, Vec<Vec4>) {
    // Each vertex has a chain of its copies, newest first. A hash table of all corners would miss the cache at each.
    const NONE: u32 = u32::MAX;
    // A vertex with thousands of values then gets a few needless copies, instead of taking quadratic time.
    const LONGEST_SEARCH: usize = 16;
    let mut newest = vec![NONE; mesh.positions.len()];
    let (mut vertices, mut values, mut older) = (Vec::new(), Vec::new(), Vec::new());
    let copy_for = |(&vertex, value): (&u32, &Vec4)| {
        let link = |copy: u32| (copy != NONE).then_some(copy);
        let chain = std::iter::successors(link(newest[vertex as usize]), |&copy| link(older[copy as usize]));
        let found = chain.take(LONGEST_SEARCH).find(|&copy| values[copy as usize] == *value);
        found.unwrap_or_else(|| {
            older.push(std::mem::replace(&mut newest[vertex as usize], vertices.len() as u32));
            vertices.push(vertex);
            values.push(*value);
            newest[vertex as usize]
        })
    };
    let indices = mesh.indices.iter().zip(corner_values).map(copy_for).collect();
    (select_vertices(mesh, Welded { distinct: vertices, indices }), values)
}

/// The mesh that has the `distinct` vertices of `mesh`, and the given indices.
pub fn select_vertices(mesh: &Mesh, Welded { distinct, indices }: Welded<u32>) -> Mesh {
    fn select<T: Copy>(list: &[T], vertices: &[u32]) -> Vec<T> {
        if list.is_empty() { Vec::new() } else { vertices.iter().map(|&vertex| list[vertex as usize]).collect() }
    }
    Mesh {
        name: mesh.name.clone(),
        indices,
        positions: select(&mesh.positions, &distinct),
        normals: select(&mesh.normals, &distinct),
        uvs: select(&mesh.uvs, &distinct),
        more_uvs: mesh.more_uvs.each_ref().map(|uvs| select(uvs, &distinct)),
        colors: select(&mesh.colors, &distinct),
        tangents: select(&mesh.tangents, &distinct),
    }
}
