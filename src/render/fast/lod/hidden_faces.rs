//! Finds the faces of a prefab that are buried in, or pressed against, another of its parts.
//! Only convex parts count as cover: for those the answer is exact and quick, and prefabs are mostly made of them.

use crate::{
    render::geometry::PlacedMesh,
    scene::mesh::{Bounds, weld_key},
};
use glam::{Vec3, Vec4};
use std::{
    hash::{Hash, Hasher},
    sync::OnceLock,
};

const MOST_SOLID_TRIANGLES: usize = 1000;
/// As a share of a solid's size.
const TOLERANCE: f32 = 1e-5;

/// The meshes of a prefab that could bury faces of the others.
pub struct Covers {
    meshes: Vec<PlacedMesh>,
    /// Found once for all the prefab's submeshes, and not at all if those are cached.
    solids: OnceLock<Vec<Solid>>,
}

impl Covers {
    pub fn new(meshes: Vec<PlacedMesh>) -> Self {
        Self { meshes, solids: OnceLock::new() }
    }

    pub fn solids(&self) -> &[Solid] {
        self.solids.get_or_init(|| self.meshes.iter().filter_map(Solid::new).collect())
    }
}

impl PartialEq for Covers {
    fn eq(&self, other: &Self) -> bool {
        self.meshes == other.meshes
    }
}

impl Eq for Covers {}

impl Hash for Covers {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.meshes.len().hash(state);
    }
}

/// A closed, convex part.
pub struct Solid {
    part: u32,
    planes: Vec<Vec4>,
    bounds: Bounds,
    tolerance: f32,
}

impl Solid {
    pub fn new(placed: &PlacedMesh) -> Option<Self> {
        if placed.mesh.indices.len() > 3 * MOST_SOLID_TRIANGLES {
            return None;
        }
        let positions = placed.positions();
        let bounds: Bounds = positions.iter().copied().collect();
        let plane_of = |triangle: [u32; 3]| {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            (b - a).cross(c - a).try_normalize().map(|normal| normal.extend(-normal.dot(a)))
        };
        let planes = placed.triangles().into_iter().filter_map(plane_of).collect();
        let solid = Self { part: placed.part, planes, bounds, tolerance: TOLERANCE * bounds.size().length() };
        let is_convex = positions.iter().all(|&position| solid.depth_of(position) >= -solid.tolerance);
        let has_an_inside = solid.holds(positions.iter().sum::<Vec3>() / positions.len() as f32, 8.0);
        (is_convex && has_an_inside && has_no_open_edge(placed, &positions)).then_some(solid)
    }

    /// How far inside a point is.
    fn depth_of(&self, point: Vec3) -> f32 {
        self.planes.iter().map(|plane| -plane.dot(point.extend(1.0))).fold(f32::MAX, f32::min)
    }

    fn holds(&self, point: Vec3, margin: f32) -> bool {
        self.bounds.distance_to(point) <= self.tolerance && self.depth_of(point) >= margin * self.tolerance
    }
}

/// In a closed surface, every edge is also walked the other way.
fn has_no_open_edge(placed: &PlacedMesh, positions: &[Vec3]) -> bool {
    let place = |index: u32| weld_key(positions[index as usize].to_array());
    let edges = placed.triangles().into_iter().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: std::collections::HashSet<_> = edges.map(|edge| edge.map(place)).collect();
    !edges.is_empty() && edges.iter().all(|&[from, to]| edges.contains(&[to, from]))
}

/// The indices of the triangles that can be seen from outside.
pub fn visible_triangles(
    placed: &PlacedMesh,
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    solids: &[Solid],
) -> Vec<u32> {
    // A face that only touches its cover is hidden from the front. From behind, its own part must hide it.
    let is_solid = !solids.is_empty() && Solid::new(placed).is_some();
    let is_hidden = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        solids.iter().filter(|solid| solid.part != placed.part).any(|solid| {
            let (step, margin) = if is_solid { (normal * 4.0 * solid.tolerance, -1.0) } else { (Vec3::ZERO, 1.0) };
            [a, b, c].iter().all(|&corner| solid.holds(corner + step, margin))
        })
    };
    triangles.iter().filter(|triangle| !is_hidden(triangle)).flatten().copied().collect()
}
