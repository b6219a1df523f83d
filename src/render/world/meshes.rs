//! All the scene's geometry, in one vertex buffer and one index buffer, so that a single draw call can reach any of it.

use super::{geometry::Geometry, vertex::Vertex};
use crate::{
    render::tables::Piece,
    vulkan::{Buffer, Commands, Device, Use},
};
use ash::vk::BufferUsageFlags as Usage;
use by_address::ByAddress;
use glam::UVec2;
use miette::Result;
use std::{collections::HashMap, ops::Range, sync::Arc};

pub struct Meshes {
    vertices: Buffer,
    indices: Buffer,
    /// One for each geometry that it was made from, in order.
    pub pieces: Vec<Piece>,
}

impl Meshes {
    pub fn new(device: &Arc<Device>, commands: &mut Commands, geometries: &[ByAddress<Arc<Geometry>>]) -> Result<Self> {
        let (mut places, mut vertex_count, mut index_count) = (HashMap::new(), 0, 0);
        for geometry in geometries {
            places.entry(geometry).or_insert_with(|| {
                let place = (vertex_count, index_count);
                (vertex_count, index_count) =
                    (vertex_count + geometry.vertices.len(), index_count + geometry.indices.len());
                place
            });
        }
        let vertices = Buffer::new(device, "Vertices", vertex_count * size_of::<Vertex>(), Usage::VERTEX_BUFFER)?;
        let indices = Buffer::new(device, "Indices", index_count * size_of::<u32>(), Usage::INDEX_BUFFER)?;
        commands.prepare([vertices.used_as(Use::TransferWrite), indices.used_as(Use::TransferWrite)]);
        for (geometry, &(first_vertex, first_index)) in &places {
            commands.write(&vertices, first_vertex, &geometry.vertices)?;
            commands.write(&indices, first_index, &geometry.indices)?;
        }
        commands.prepare([vertices.used_as(Use::VertexInput), indices.used_as(Use::VertexInput)]);

        let piece = |geometry: &ByAddress<Arc<Geometry>>| {
            let (first_vertex, first_index) = places[geometry];
            let indices =
                geometry.bands.each_ref().map(|band| UVec2::new(first_index as u32 + band.start, band.len() as u32));
            Piece { indices, first_vertex: first_vertex as u32, unused: 0 }
        };
        Ok(Self { pieces: geometries.iter().map(piece).collect(), vertices, indices })
    }

    pub fn bind(&self, commands: &mut Commands) {
        commands.bind_vertices(0, &self.vertices);
        commands.bind_indices(&self.indices);
    }
}

impl Piece {
    pub fn band(&self, band: usize) -> Range<u32> {
        self.indices[band].x..self.indices[band].element_sum()
    }
}
