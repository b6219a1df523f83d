//! The vertex format. `glsl/stages/vertex.glsl` unpacks it.
//!
//! A GPU fetches attributes at a fixed rate whatever their size, and that rate is what limits small triangles.
//! So all that most shaders read is packed into two.

use crate::{scene::mesh::Mesh, vulkan::VertexStream};
use ash::vk::Format;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use std::mem::offset_of;

/// In its mesh's own space, which is where a shader expects it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    /// Finds the mesh's matrix. A float, to share an attribute with the position.
    pub part: f32,
    uv: Vec2,
    normal: [i16; 2],
    /// Its lowest bit is set where w is negative.
    tangent: [i16; 2],
    color: [u16; 4],
}

impl Vertex {
    pub const STREAM: VertexStream<'static> = VertexStream {
        stride: size_of::<Self>(),
        attributes: &[
            (0, Format::R32G32B32A32_SFLOAT, offset_of!(Self, position)),
            (1, Format::R32G32B32A32_UINT, offset_of!(Self, uv)),
            (2, Format::R16G16B16A16_UNORM, offset_of!(Self, color)),
        ],
    };

    pub fn at(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    pub fn new(mesh: &Mesh, index: usize, part: u32) -> Self {
        let normal = mesh.normals[index];
        let tangent = mesh.tangents.get(index).copied().unwrap_or_else(|| normal.any_orthogonal_vector().extend(-1.0));
        let [tangent_x, tangent_y] = octahedral(tangent.truncate());
        let color = mesh.colors.get(index).unwrap_or(&Vec4::ONE);
        Self {
            position: mesh.positions[index],
            part: part as f32,
            uv: mesh.uvs[index],
            normal: octahedral(normal),
            tangent: [tangent_x & !1 | i16::from(tangent.w < 0.0), tangent_y],
            color: (color * 65535.0).round().to_array().map(|channel| channel as u16),
        }
    }
}

/// Projects a direction onto an octahedron, and folds the back half out into the corners of a square.
fn octahedral(direction: Vec3) -> [i16; 2] {
    let point = direction / direction.abs().element_sum();
    let flat = if point.z < 0.0 { (1.0 - point.yx().abs()).copysign(point.xy()) } else { point.xy() };
    (flat * 32767.0).round().to_array().map(|side| side as i16)
}
