//! A model file's material, whatever its format.

use crate::scene::image::Texture;
use glam::{Vec3, Vec4};

#[derive(Clone, Debug)]
pub struct ModelMaterial {
    /// Unique within the file.
    pub name: String,
    /// As a colour is written in a scene file, so not linear.
    pub color: Vec4,
    pub color_map: Option<Texture>,
    /// Its alpha multiplies the colour's.
    pub opacity_map: Option<Texture>,
    pub normal_map: Option<Texture>,
    pub normal_scale: f32,
    /// 0 for a mesh's `uvs`, which the colour and opacity maps read, or 1 to 3 for its `more_uvs`.
    pub normal_uv_set: usize,
    /// Written as `color` is, and above 1 if it is bright. It multiplies `emission_map`.
    pub emission: Vec3,
    pub emission_map: Option<Texture>,
    pub emission_uv_set: usize,
    pub alpha: Alpha,
    pub two_sided: bool,
    /// Some faces are wound against their normals, so winding cannot tell which side is the back.
    pub has_stray_winding: bool,
    pub unlit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    Cutoff(f32),
    Blend,
}

impl ModelMaterial {
    /// Light grey, so that shading shows against a bright sky.
    pub fn plain(name: &str) -> Self {
        Self {
            name: name.into(),
            color: Vec4::new(0.8, 0.8, 0.8, 1.0),
            color_map: None,
            opacity_map: None,
            normal_map: None,
            normal_scale: 1.0,
            normal_uv_set: 0,
            emission: Vec3::ZERO,
            emission_map: None,
            emission_uv_set: 0,
            alpha: Alpha::Opaque,
            two_sided: false,
            has_stray_winding: false,
            unlit: false,
        }
    }
}
