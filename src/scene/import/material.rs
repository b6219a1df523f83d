//! A model file's material, whatever its format.

use crate::scene::image::{Image, Texture};
use by_address::ByAddress;
use glam::{Vec3, Vec4};
use std::{collections::HashMap, sync::Arc};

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
    /// Whether a back face is lit with its normal reversed. Only glTF says so: elsewhere, winding is often arbitrary.
    pub reverses_back_normals: bool,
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
            reverses_back_normals: false,
            unlit: false,
        }
    }
}

/// Model files give no meaning to the alpha of a normal or emission map. Shaders would read Unity's packed normals in
/// the first, and the renderer would recolour the clear pixels of both.
pub fn make_maps_opaque(materials: &mut [ModelMaterial]) {
    let opaque = |image: &Arc<Image>| {
        if !image.has_alpha() {
            return image.clone();
        }
        let pixels = image.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue, u8::MAX]).collect();
        Arc::new(Image { name: image.name.clone(), pixels, ..**image })
    };
    let mut known = HashMap::new();
    for map in
        materials.iter_mut().flat_map(|material| [&mut material.normal_map, &mut material.emission_map]).flatten()
    {
        map.image = known.entry(ByAddress(map.image.clone())).or_insert_with(|| opaque(&map.image)).clone();
    }
}
