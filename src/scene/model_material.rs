//! Gives a model file's material a shader, and fills in that shader's properties.

use super::{
    assets::Assets,
    import::{Alpha, ModelMaterial},
    material::{BUMP_STRENGTH, Material, NORMAL_MAP, Value},
};
use crate::shader::{Shader, state::Cull};
use miette::Result;
use std::sync::Arc;

impl Material {
    /// A model file's material, under `shader` or else the nearest port.
    pub(super) fn from_model(
        name: String,
        model: &ModelMaterial,
        has_vertex_colors: bool,
        shader: Option<Arc<Shader>>,
        assets: &mut Assets,
    ) -> Result<Self> {
        let port = match model.alpha {
            Alpha::Cutoff(_) => "cutout",
            Alpha::Blend if model.color_map.is_some() => "fade",
            Alpha::Blend => "alpha_blend",
            Alpha::Opaque if has_vertex_colors && model.normal_map.is_none() => "vertex_color",
            Alpha::Opaque if model.unlit => "unlit_texture",
            Alpha::Opaque if model.normal_map.is_some() => "normal_half_lambert",
            Alpha::Opaque => "lambert",
        };
        let is_port = shader.is_none();
        let mut material = Self::new(name, shader.map_or_else(|| assets.built_in_shader(port), Ok)?, assets)?;
        material.offer_color(model.color);
        material.offer(&BUMP_STRENGTH, Value::Float(model.normal_scale));
        for (names, texture) in [(&["_MainTex"][..], &model.color_map), (&NORMAL_MAP, &model.normal_map)] {
            texture.clone().map(|texture| material.offer(names, Value::Texture(texture)));
        }
        match model.alpha {
            Alpha::Cutoff(cutoff) => drop(material.offer(&["_Cutoff"], Value::Float(cutoff))),
            Alpha::Blend => drop(material.offer(&["_AphlaScale"], Value::Float(1.0))),
            Alpha::Opaque => {}
        }
        if is_port || model.two_sided && material.shader.default_variant()?.passes[0].state.cull == Cull::Back {
            material.cull = Some(if model.two_sided { Cull::Off } else { Cull::Back });
        }
        Ok(material)
    }
}
