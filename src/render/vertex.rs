//! The vertex format. `glsl/stages/unpack_vertex.glsl` unpacks it.
//!
//! A GPU fetches attributes at a fixed rate whatever their size, and that rate is what limits small triangles.
//! So all that most shaders read is packed into two.

use crate::{
    scene::mesh::Mesh,
    shader::shared::{
        COLOR_LOCATION, MeasuredVertex, PACKED_LOCATION, POSITION_LOCATION, UV1_UV2_LOCATION, UV3_LOCATION,
    },
    vulkan::VertexStream,
};
use ash::vk::Format;
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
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

/// UV sets 1 to 3. Few shaders read them, so they have a buffer of their own.
pub type MoreUvs = [Vec2; 3];

impl Vertex {
    pub const STREAM: VertexStream<'static> = VertexStream {
        stride: size_of::<Self>(),
        attributes: &[
            (POSITION_LOCATION, Format::R32G32B32A32_SFLOAT, offset_of!(Self, position)),
            (PACKED_LOCATION, Format::R32G32B32A32_UINT, offset_of!(Self, uv)),
            (COLOR_LOCATION, Format::R16G16B16A16_UNORM, offset_of!(Self, color)),
        ],
    };

    pub const MORE_UVS_STREAM: VertexStream<'static> = VertexStream {
        stride: size_of::<MoreUvs>(),
        attributes: &[
            (UV1_UV2_LOCATION, Format::R32G32B32A32_SFLOAT, 0),
            (UV3_LOCATION, Format::R32G32_SFLOAT, 2 * size_of::<Vec2>()),
        ],
    };

    /// As in Unity, a set that the mesh lacks is a copy of the one before.
    pub fn more_uvs(mesh: &Mesh, index: usize) -> MoreUvs {
        let mut last = mesh.uvs[index];
        mesh.more_uvs.each_ref().map(|set| {
            last = set.get(index).copied().unwrap_or(last);
            last
        })
    }

    /// For the compute shader that measures displacement.
    pub fn measured(mesh: &Mesh, index: usize, part: u32) -> MeasuredVertex {
        let (vertex, [uv1, uv2, uv3]) = (Self::new(mesh, index, part), Self::more_uvs(mesh, index));
        let [uv, normal_and_tangent]: [UVec2; 2] =
            [bytemuck::cast(vertex.uv), bytemuck::cast([vertex.normal, vertex.tangent])];
        MeasuredVertex {
            position_and_part: vertex.position.extend(vertex.part),
            uv_normal_tangent: (uv, normal_and_tangent).into(),
            uv1_and_uv2: (uv1, uv2).into(),
            uv3,
            color: bytemuck::cast(vertex.color),
        }
    }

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
