//! Smooth shapes as signed distances, negative inside, and surface nets to turn them into meshes.

use crate::mesh::{Mesh, Vertex};
use glam::{FloatExt, IVec3, Vec3};
use std::collections::HashMap;

pub fn ellipsoid(point: Vec3, center: [f32; 3], radii: [f32; 3]) -> f32 {
    let radii = Vec3::from(radii);
    let scaled = (point - Vec3::from(center)) / radii;
    (scaled.length() - 1.0) / (scaled.normalize_or(Vec3::X) / radii).length()
}

/// A tapering tube through `joints`, each a position and a radius.
pub fn limb(point: Vec3, joints: &[([f32; 3], f32)]) -> f32 {
    let segment = |pair: &[([f32; 3], f32)]| {
        let (start, end) = (Vec3::from(pair[0].0), Vec3::from(pair[1].0));
        let along = ((point - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
        point.distance(start.lerp(end, along)) - pair[0].1.lerp(pair[1].1, along)
    };
    joints.windows(2).map(segment).fold(f32::MAX, f32::min)
}

/// The union of two shapes, with the crease between them filled to about `width`.
pub fn blend(a: f32, b: f32, width: f32) -> f32 {
    a.min(b) - (width - (a - b).abs()).max(0.0).powi(2) / (4.0 * width)
}

/// The part of a shape above y = 0.
pub fn standing(point: Vec3, distance: f32) -> f32 {
    -blend(-distance, point.y, 0.08)
}

/// One vertex in each cell that the surface crosses, and one quad across each lattice edge that it cuts.
pub fn surface(shape: impl Fn(Vec3) -> f32, [low, high]: [[f32; 3]; 2], cell_size: f32) -> Mesh {
    let position = |corner: IVec3| Vec3::from(low) + corner.as_vec3() * cell_size;
    let is_inside = |corner: IVec3| shape(position(corner)) < 0.0;
    let counts = ((Vec3::from(high) - Vec3::from(low)) / cell_size).ceil().as_ivec3();
    let (mut mesh, mut vertex_of_cell) = (Mesh::default(), HashMap::new());
    for index in 0..counts.element_product() {
        let corner = IVec3::new(index % counts.x, index / counts.x % counts.y, index / (counts.x * counts.y));
        let starts_inside = is_inside(corner);
        for axis in (0..3).filter(|&axis| is_inside(corner + IVec3::AXES[axis]) != starts_inside) {
            let (u, v) = (IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
            let mut quad = [corner - u - v, corner - v, corner, corner - u].map(|cell| {
                *vertex_of_cell.entry(cell).or_insert_with(|| {
                    mesh.vertices.push(nearest_on(&shape, position(cell) + cell_size / 2.0, cell_size));
                    mesh.vertices.len() - 1
                })
            });
            if !starts_inside {
                quad.reverse();
            }
            mesh.add_quad(quad);
        }
    }
    mesh
}

fn nearest_on(shape: impl Fn(Vec3) -> f32, mut point: Vec3, cell_size: f32) -> Vertex {
    let normal = |point: Vec3| {
        let slope = |axis: Vec3| shape(point + axis * cell_size * 0.4) - shape(point - axis * cell_size * 0.4);
        Vec3::from(Vec3::AXES.map(slope)).normalize_or(Vec3::Y)
    };
    for _ in 0..4 {
        point -= normal(point) * shape(point);
    }
    Vertex::new(point, normal(point))
}
