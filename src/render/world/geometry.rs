//! Merges meshes that share a material into one list of vertices, with a list of triangles for each band.

use super::{
    detail::{self, Level},
    hidden_faces::Covers,
    vertex::Vertex,
};
use crate::{render::tables::BANDS, scene::mesh::Mesh};
use by_address::ByAddress;
use glam::{Mat4, Vec3};
use rayon::prelude::*;
use std::{ops::Range, sync::Arc};

/// A mesh in a model, in a form that can be a cache's key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Placed {
    pub mesh: ByAddress<Arc<Mesh>>,
    transform: [u32; 16],
    /// Its row in the table of parts.
    pub part: u32,
}

impl Placed {
    pub fn new(mesh: &Arc<Mesh>, transform: Mat4, part: usize) -> Self {
        Self { mesh: ByAddress(mesh.clone()), transform: bytemuck::cast(transform), part: part as u32 }
    }

    pub fn transform(&self) -> Mat4 {
        bytemuck::cast(self.transform)
    }

    pub fn positions(&self) -> Vec<Vec3> {
        let transform = self.transform();
        self.mesh.positions.iter().map(|&position| transform.transform_point3(position)).collect()
    }

    /// A mirror turns triangles inside out, so they are turned back.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let is_mirrored = self.transform().determinant() < 0.0;
        self.mesh
            .indices
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
            .collect()
    }
}

/// Everything that a [`Geometry`] depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub meshes: Vec<Placed>,
    pub covers: Option<Arc<Covers>>,
    /// `None` makes no levels of detail.
    pub detail: Option<Detail>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Detail {
    /// Of the length that a band's pixels are taken to span. It turns an error in pixels into a distance.
    pub span_bits: u32,
    pub needs_vertices: bool,
}

pub struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Neighbouring bands often have the same range.
    pub bands: [Range<u32>; BANDS],
}

impl Geometry {
    pub fn new(recipe: &Recipe) -> Self {
        let solids = recipe.covers.as_ref().map_or(&[][..], |covers| covers.solids());
        let levels_of = |placed: &Placed| match recipe.detail {
            Some(Detail { span_bits, needs_vertices }) => {
                detail::levels(placed, solids, f32::from_bits(span_bits), needs_vertices)
            }
            None => vec![Level::exact(0, placed.triangles().into_flattened())],
        };
        let mut levels: Vec<Vec<Level>> = recipe.meshes.par_iter().map(levels_of).collect();

        let mut vertices = Vec::new();
        for (Placed { mesh, part, .. }, levels) in recipe.meshes.iter().zip(&mut levels) {
            let own_vertices = vertices.len() as u32;
            vertices.par_extend((0..mesh.positions.len()).into_par_iter().map(|index| Vertex::new(mesh, index, *part)));
            for Level { indices, moved, .. } in levels {
                let first = if moved.is_some() { vertices.len() as u32 } else { own_vertices };
                indices.iter_mut().for_each(|index| *index += first);
                for &(original, position) in moved.iter().flatten() {
                    vertices.push(vertices[(own_vertices + original) as usize].at(position));
                }
            }
        }
        let (mut indices, mut range) = (Vec::new(), 0..0);
        let bands = std::array::from_fn(|band| {
            if levels.iter().flatten().any(|level| level.first_band == band) {
                let start = indices.len() as u32;
                for level in levels.iter().filter_map(|levels| levels.iter().rfind(|level| level.first_band <= band)) {
                    indices.extend_from_slice(&level.indices);
                }
                range = start..indices.len() as u32;
            }
            range.clone()
        });
        Self { vertices, indices, bands }
    }
}
