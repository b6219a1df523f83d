//! The twins of the GLSL structs, where their fields are explained. A test compares every offset with the SPIR-V.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, UVec3, Vec2, Vec3, Vec4};

pub const BANDS: usize = 16;
pub const CASCADES: usize = 4;

/// The largest size on the screen, in pixels, of the copies in a band. Band 0 also takes all larger ones.
pub fn band_pixels(band: usize) -> f32 {
    2.0 * 1.6f32.powi((BANDS - 1 - band) as i32)
}

/// Indices into [`Engine::views`].
pub const CAMERA: u32 = 0;
pub const CULLING_CAMERA: u32 = 1;
pub const FIRST_CASCADE: u32 = 2;

macro_rules! gpu_structs {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
            pub struct $name { $(pub $field: $type),* }
        )*

        #[cfg(test)]
        const LAYOUTS: &[tests::Layout] =
            &[$((stringify!($name), size_of::<$name>(), &[$((stringify!($field), std::mem::offset_of!($name, $field))),*])),*];
    };
}

gpu_structs! {
    UnityPerFrame {
        unity_matrix_v: Mat4, time: Vec4, screen_params: Vec4, world_space_light_pos0: Vec4, light_color0: Vec4,
        unity_lightmodel_ambient: Vec4, unity_sh: [Vec4; 3], unity_light_position: [Vec4; 4],
        unity_light_color: [Vec4; 4], unity_fog_color: Vec4, unity_fog_params: Vec4, world_space_camera_pos: Vec3,
        unity_color_space_is_linear: f32,
    }
    View { relative_to_clip: Mat4, planes: [Vec4; 6], kept: Vec4, position: Vec3, pixels_per_unit: f32 }
    Engine {
        views: [View; 2 + CASCADES], clip_to_relative: Mat4, relative_to_sun: Mat4, clip_to_sun: Mat4,
        cascade_lookup: [Vec4; CASCADES],
        cascade_ends: Vec4, sky_zenith: Vec4, sky_horizon: Vec4, origin: Vec3, shadow_strength: f32,
        camera_forward: Vec3, perspective: f32, splat_range: Vec2, depth_from_distance: Vec2, caster_bias: Vec2,
        shadow_depth_per_uv: f32, count_copies: u32,
    }
    Part { mesh_to_model: [Vec4; 3], normal_to_model: [Vec4; 3] }
    Model {
        center: Vec3, radius: f32, cylinder: Vec2, levels: UVec2, splat_pixels: f32, reads_point_lights: u32,
        impostor: u32, unused: u32,
    }
    Cluster {
        low: Vec3, first: u32, high: Vec3, count: u32, scales: Vec2, scales_squared: f32, model: u32, tally: UVec2,
        unused: UVec2,
    }
    Piece { indices: [UVec2; BANDS], first_vertex: u32, unused: u32 }
    DrawSlot { tally: UVec2, piece: u32, first_band: u32, end_band: u32, only_copy: u32 }
    Impostor {
        tint_low: Vec3, scale: f32, tint_high: Vec3, bump: f32, bins: UVec3, first_average: u32, yaws: Vec2,
        heights: Vec2, variant_size: UVec2, lightmap_size: Vec2, first_row: u32, variants_across: u32, unused: UVec2,
        room: Vec4,
    }
    Cull {
        sizes: Vec2, view: u32, cluster_count: u32, draw_count: u32, frustum: u32, occlusion: u32, detail: u32,
        splats: u32, area_splats: u32,
    }
    Draw { view: u32, culled: u32 }
    Resolve { painted: [u32; 4], has_splats: u32 }
    Bake { model: u32, lighting: u32 }
}

#[cfg(test)]
mod tests {
    use crate::{scene::instance::Instance, shader::spirv};
    use rspirv::{dr::Operand, spirv::Decoration};
    use std::mem::offset_of;

    /// The struct's name and size, and each field's name and offset.
    pub type Layout = (&'static str, usize, &'static [(&'static str, usize)]);

    const INSTANCE: Layout = (
        "Instance",
        size_of::<Instance>(),
        &[
            ("position", offset_of!(Instance, position)),
            ("scale", offset_of!(Instance, scale)),
            ("tint_and_bump", offset_of!(Instance, tint_and_bump)),
            ("yaw", offset_of!(Instance, yaw)),
            ("part", offset_of!(Instance, part)),
        ],
    );

    #[test]
    fn every_field_and_array_stride_matches_the_spirv() {
        let shaders =
            ["splat_areas.comp", "write_draws.comp", "resolve.comp", "lambert.forward.vert", "lambert.bake.vert"];
        let modules = shaders.map(|name| rspirv::dr::load_bytes(spirv(name)).unwrap());
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        for &(name, size, fields) in super::LAYOUTS.iter().chain([&INSTANCE]) {
            let wanted: Vec<_> = fields.iter().map(|&(field, offset)| (plain(field), offset as u32)).collect();
            let mut twins = 0;
            for module in &modules {
                let number = |id: &Operand, rest: &[Operand]| {
                    let about = module
                        .annotations
                        .iter()
                        .find(|note| note.operands[0] == *id && note.operands[1..].starts_with(rest));
                    about.map(|note| note.operands[rest.len() + 1].unwrap_literal_bit32())
                };
                for named in module.debug_names.iter().filter(|named| named.operands[1..] == [name.into()]) {
                    let id = &named.operands[0];
                    let members = module
                        .debug_names
                        .iter()
                        .filter(|member| member.operands.len() == 3 && member.operands[0] == *id);
                    let found: Option<Vec<_>> = members
                        .map(|member| {
                            let offset = number(id, &[member.operands[1].clone(), Decoration::Offset.into()])?;
                            Some((plain(member.operands[2].unwrap_literal_string()), offset))
                        })
                        .collect();
                    // A struct also has a twin for local variables, which has no offsets.
                    let Some(found) = found.filter(|found| !found.is_empty()) else { continue };
                    assert_eq!(found, wanted, "{name}");
                    twins += 1;
                    for array in module.types_global_values.iter().filter(|array| array.operands.first() == Some(id)) {
                        let stride =
                            number(&Operand::IdRef(array.result_id.unwrap()), &[Decoration::ArrayStride.into()]);
                        assert!(
                            stride.is_none_or(|stride| stride as usize == size),
                            "{name} has a stride of {stride:?}"
                        );
                    }
                }
            }
            assert!(twins > 0, "no shader declares {name}");
        }
    }
}
