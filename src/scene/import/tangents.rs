//! MikkTSpace's tangents, which are the ones that normal maps are baked against.
//!
//! Around each vertex, triangles that share an edge and agree on whether the texture is mirrored form a group. The
//! group's tangent is the mean of their +u directions, each weighed by the triangle's angle at the vertex. Vertices do
//! not depend on each other, so this runs in parallel; the reference implementation, which the tests compare it
//! with, is serial, and quadratic in degenerate triangles.

use super::corners::{evaluate_fans, split_vertices, triangle_from, weld};
use crate::scene::mesh::{Mesh, weld_key};
use glam::{Vec3, Vec4};
use rayon::prelude::*;

/// Keeps the tangents that the mesh already has. Otherwise vertices may be split and reordered.
pub fn with_tangents(mesh: &Mesh) -> Mesh {
    if !mesh.tangents.is_empty() {
        return mesh.clone();
    }
    let faces: Vec<Option<Face>> = mesh.indices.as_chunks().0.par_iter().map(|&face| Face::new(mesh, face)).collect();
    if faces.iter().all(Option::is_none) {
        return Mesh { tangents: mesh.normals.iter().copied().map(any_tangent).collect(), ..mesh.clone() };
    }
    let key = |vertex: usize| {
        let (position, normal, uv) = (mesh.positions[vertex], mesh.normals[vertex], mesh.uvs[vertex]);
        weld_key([position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y])
    };
    let welded = weld(&(0..mesh.positions.len()).into_par_iter().map(key).collect::<Vec<_>>()).indices;
    let vertex_of_corner: Vec<u32> = mesh.indices.par_iter().map(|&vertex| welded[vertex as usize]).collect();
    let surface = TangentMesh { mesh, faces, vertex_of_corner };
    let corner_tangents =
        evaluate_fans(&surface.vertex_of_corner, |fan, tangents, wedges| surface.fan_tangents(fan, tangents, wedges));
    let (mesh, tangents) = split_vertices(mesh, &corner_tangents);
    Mesh { tangents, ..mesh }
}

/// The same along UV set 1, 2 or 3, if the mesh has that.
pub fn with_tangents_along(set: usize, mut mesh: Mesh) -> Mesh {
    if mesh.more_uvs[set - 1].is_empty() {
        return mesh;
    }
    let swap_sets = |mesh: &mut Mesh| std::mem::swap(&mut mesh.uvs, &mut mesh.more_uvs[set - 1]);
    swap_sets(&mut mesh);
    mesh = with_tangents(&mesh);
    swap_sets(&mut mesh);
    mesh
}

fn any_tangent(normal: Vec3) -> Vec4 {
    normal.normalize_or(Vec3::Y).any_orthonormal_vector().extend(-1.0)
}

#[derive(Clone, Copy)]
struct Face {
    along_u: Vec3,
    /// Whether the corners turn clockwise in the texture, which makes w = −1.
    mirrored: bool,
}

impl Face {
    /// A triangle that has collapsed, in space or in the texture, has no direction of its own.
    fn new(mesh: &Mesh, vertices: [u32; 3]) -> Option<Self> {
        let [a, b, c] = vertices.map(|vertex| mesh.positions[vertex as usize]);
        let [uv_a, uv_b, uv_c] = vertices.map(|vertex| mesh.uvs[vertex as usize]);
        let (uv_ab, uv_ac) = (uv_b - uv_a, uv_c - uv_a);
        let uv_area = uv_ab.perp_dot(uv_ac);
        // This mix of the two edges leaves v unchanged, and changes u by `uv_area`.
        let along_u = ((b - a) * uv_ac.y - (c - a) * uv_ab.y).try_normalize()? * uv_area.signum();
        (uv_area.is_normal() && a != b && b != c && c != a).then_some(Self { along_u, mirrored: uv_area < 0.0 })
    }
}

struct TangentMesh<'a> {
    mesh: &'a Mesh,
    faces: Vec<Option<Face>>,
    /// Vertices with the same position, normal and UV count as one here.
    vertex_of_corner: Vec<u32>,
}

/// One triangle of the fan around a vertex.
struct Wedge {
    place_in_fan: usize,
    mirrored: bool,
    next_vertex: u32,
    previous_vertex: u32,
    weighted_tangent: Vec3,
    /// Another wedge of the same group, or itself if it leads the group.
    leader: usize,
}

impl TangentMesh<'_> {
    fn fan_tangents(&self, fan: &[u32], tangents: &mut [Vec4], wedges: &mut Vec<Wedge>) {
        let normal = self.mesh.normals[self.mesh.indices[fan[0] as usize] as usize];
        wedges.clear();
        wedges.extend(fan.iter().enumerate().filter_map(|(place, &corner)| self.wedge(place, corner, normal)));
        merge_neighbors(wedges);
        let wedge_count = wedges.len();
        let mut group_tangent = |index| {
            let leader = find_leader(wedges, index);
            let Wedge { weighted_tangent, mirrored, .. } = wedges[leader];
            let tangent = weighted_tangent.try_normalize().unwrap_or_else(|| any_tangent(normal).truncate());
            (wedges[index].place_in_fan, tangent.extend(if mirrored { -1.0 } else { 1.0 }))
        };
        // Collapsed triangles borrow from a neighbour.
        if wedge_count < fan.len() {
            tangents.fill(if wedge_count == 0 { any_tangent(normal) } else { group_tangent(0).1 });
        }
        (0..wedge_count).map(group_tangent).for_each(|(place, tangent)| tangents[place] = tangent);
    }

    fn wedge(&self, place_in_fan: usize, corner: u32, normal: Vec3) -> Option<Wedge> {
        let Face { along_u, mirrored } = self.faces[corner as usize / 3]?;
        let corners = triangle_from(corner);
        let [here, next, previous] = corners.map(|corner| self.mesh.positions[self.mesh.indices[corner] as usize]);
        let [_, next_vertex, previous_vertex] = corners.map(|corner| self.vertex_of_corner[corner]);
        let flatten = |direction: Vec3| direction.reject_from_normalized(normal).normalize_or_zero();
        let angle = flatten(next - here).dot(flatten(previous - here)).clamp(-1.0, 1.0).acos();
        let weighted_tangent = flatten(along_u) * angle;
        Some(Wedge { place_in_fan, mirrored, next_vertex, previous_vertex, weighted_tangent, leader: 0 })
    }
}

/// Joins wedges into groups, and leaves the sum of each group's tangents with its leader.
fn merge_neighbors(wedges: &mut [Wedge]) {
    let outgoing_edge = |wedge: &Wedge| (wedge.mirrored, wedge.next_vertex);
    wedges.sort_unstable_by_key(outgoing_edge);
    wedges.iter_mut().enumerate().for_each(|(index, wedge)| wedge.leader = index);
    for index in 0..wedges.len() {
        let incoming_edge = (wedges[index].mirrored, wedges[index].previous_vertex);
        let Ok(neighbor) = wedges.binary_search_by_key(&incoming_edge, outgoing_edge) else { continue };
        let (joining, leader) = (find_leader(wedges, index), find_leader(wedges, neighbor));
        if joining != leader {
            wedges[joining].leader = leader;
            wedges[leader].weighted_tangent += wedges[joining].weighted_tangent;
        }
    }
}

/// Halves the path as it goes, which keeps a fan of thousands of triangles quick.
fn find_leader(wedges: &mut [Wedge], mut index: usize) -> usize {
    while wedges[index].leader != index {
        wedges[index].leader = wedges[wedges[index].leader].leader;
        index = wedges[index].leader;
    }
    index
}
