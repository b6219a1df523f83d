//! glTF materials, without their metalness, roughness and occlusion.

use super::{
    document::{Document, look_up, valid},
    root::{Material, TextureInfo},
    texture::{PendingTexture, read_images},
    uv_sets::UvSets,
};
use crate::scene::{
    color::linear_to_srgb,
    import::{Alpha, ModelFile, ModelMaterial},
};
use glam::{Vec3, Vec4};
use gltf::json::{Index, material::AlphaMode};
use miette::{Result, ensure};

/// A material whose images are not decoded yet.
pub struct PendingMaterial {
    pub untextured: ModelMaterial,
    pub uv_sets: UvSets,
    /// For colour, normals and emission.
    textures: [Option<PendingTexture>; 3],
    needs_emission_map: bool,
}

impl PendingMaterial {
    pub fn read(document: &Document, index: Option<Index<Material>>) -> Result<Self> {
        let mut uv_sets = UvSets::default();
        let Some(index) = index else {
            let untextured = ModelMaterial::plain("default");
            return Ok(Self { untextured, uv_sets, textures: Default::default(), needs_emission_map: false });
        };
        let material = look_up(&document.root.materials, index, "material")?;
        let extensions = material.extensions.as_ref();
        let older_base = extensions.and_then(|all| all.specular_glossiness.as_ref());
        let base = older_base.unwrap_or(&material.pbr_metallic_roughness);
        let color = base.factor.map_or(Vec4::ONE, Vec4::from);
        let normal_scale = material.normal_texture.as_ref().and_then(|texture| texture.scale).unwrap_or(1.0);
        let strength = extensions.and_then(|all| all.emission.as_ref()?.emissive_strength).unwrap_or(1.0);
        let emission = (Vec3::from(material.emissive_factor) * strength).max(Vec3::ZERO);
        let cutoff = material.alpha_cutoff.unwrap_or(0.5);
        ensure!(
            color.is_finite() && emission.is_finite() && normal_scale.is_finite() && cutoff.is_finite(),
            "material {index} has a number that is too large"
        );
        let alpha = match material.alpha_mode.map(|mode| valid(mode, "alpha mode")).transpose()? {
            None | Some(AlphaMode::Opaque) => Alpha::Opaque,
            Some(AlphaMode::Mask) => Alpha::Cutoff(cutoff),
            Some(AlphaMode::Blend) => Alpha::Blend,
        };

        let mut texture = |info: Option<&TextureInfo>| {
            info.map_or(Ok(None), |info| PendingTexture::read(document, info, &mut uv_sets))
        };
        let color_map = texture(base.texture.as_ref())?;
        let normal_map = texture(material.normal_texture.as_ref())?;
        let emission_info = material.emissive_texture.as_ref().filter(|_| emission != Vec3::ZERO);
        let emission_map = texture(emission_info)?;

        let name = material.name.clone().filter(|name| !name.is_empty()).unwrap_or(format!("material_{index}"));
        let untextured = ModelMaterial {
            color: linear_to_srgb(color.truncate()).extend(color.w),
            normal_scale,
            normal_uv_set: normal_map.as_ref().map_or(0, |map| map.uv_set),
            emission: linear_to_srgb(emission),
            emission_uv_set: emission_map.as_ref().map_or(0, |map| map.uv_set),
            alpha,
            two_sided: material.double_sided,
            reverses_back_normals: material.double_sided,
            unlit: extensions.is_some_and(|all| all.unlit.is_some()),
            ..ModelMaterial::plain(&name)
        };
        let textures = [color_map, normal_map, emission_map];
        Ok(Self { untextured, uv_sets, textures, needs_emission_map: emission_info.is_some() })
    }
}

/// Decodes the images that `materials` use, and adds the materials to `model`.
pub fn finish_materials(document: &Document, materials: Vec<PendingMaterial>, model: &mut ModelFile) -> Result<()> {
    let images = read_images(document, materials.iter().flat_map(|material| &material.textures).flatten(), model)?;
    for PendingMaterial { mut untextured, textures, needs_emission_map, .. } in materials {
        let [color_map, normal_map, emission_map] = textures.map(|texture| texture?.finish(&images));
        // Without its map, the whole surface would glow.
        if needs_emission_map && emission_map.is_none() {
            untextured.emission = Vec3::ZERO;
        }
        model.materials.push(ModelMaterial { color_map, normal_map, emission_map, ..untextured });
    }
    Ok(())
}
