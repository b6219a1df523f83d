//! Gives a model file's material a shader, and fills in that shader's properties.

use super::{
    assets::Assets,
    image::Texture,
    import::{Alpha, ModelMaterial},
    material::{BUMP_STRENGTH, Material, NORMAL_MAP, Value},
};
use crate::shader::{Shader, state::Cull};
use glam::{Vec3, Vec4};
use miette::Result;
use std::sync::Arc;

/// The built-in shader that draws any mix of features.
const GENERAL_SHADER: &str = "model";

impl Material {
    /// A model file's material, under `shader`, or else the simplest built-in one that loses nothing.
    pub(super) fn from_model(
        name: String,
        model: &ModelMaterial,
        has_vertex_colors: bool,
        shader: Option<Arc<Shader>>,
        assets: &mut Assets,
    ) -> Result<Self> {
        let nearest = nearest_simple_shader(model, has_vertex_colors);
        let fitting = if shows_everything(nearest, model, has_vertex_colors) { nearest } else { GENERAL_SHADER };
        let is_chosen_here = shader.is_none();
        let mut material = Self::new(name, shader.map_or_else(|| assets.built_in_shader(fitting), Ok)?, assets)?;
        material.offer_basics(model);
        if material.shader.name == GENERAL_SHADER {
            material.offer_the_rest(model);
            // A scene that adjusts the colour does so by the name that the nearest shader has for it.
            if nearest == "lambert" || model.opacity_map.is_some() && model.color.w == 1.0 {
                material.offer(&["_Color"], Value::Color(Vec4::ONE));
                material.offer(&["_MainColor"], Value::Color(model.color));
            }
        }
        if is_chosen_here || model.two_sided && material.shader.default_variant()?.passes[0].state.cull == Cull::Back {
            material.cull = Some(if model.two_sided { Cull::Off } else { Cull::Back });
        }
        Ok(material)
    }

    /// What any shader may have a property for.
    fn offer_basics(&mut self, model: &ModelMaterial) {
        self.offer_color(model.color);
        self.offer_texture(&["_MainTex"], &model.color_map);
        self.offer(&BUMP_STRENGTH, Value::Float(model.normal_scale));
        if model.normal_uv_set == 0 {
            self.offer_texture(&NORMAL_MAP, &model.normal_map);
        }
        match model.alpha {
            Alpha::Cutoff(cutoff) => _ = self.offer(&["_Cutoff"], Value::Float(cutoff)),
            Alpha::Blend => _ = self.offer(&["_AphlaScale"], Value::Float(1.0)),
            Alpha::Opaque => {}
        }
    }

    /// What only the general shader has.
    fn offer_the_rest(&mut self, model: &ModelMaterial) {
        self.offer_texture(&NORMAL_MAP, &model.normal_map);
        self.offer_texture(&["_OpacityTex"], &model.opacity_map);
        if !model.unlit {
            self.offer(&["_EmissionColor"], Value::Color(model.emission.extend(1.0)));
            self.offer_texture(&["_EmissionMap"], &model.emission_map);
        }
        let mode = match model.alpha {
            Alpha::Opaque => 0.0,
            Alpha::Cutoff(_) => 1.0,
            Alpha::Blend => 2.0,
        };
        for (name, number) in [
            ("_Mode", mode),
            ("_NormalUV", model.normal_uv_set as f32),
            ("_EmissionUV", model.emission_uv_set as f32),
            ("_Unlit", model.unlit.into()),
            ("_TwoSided", model.reverses_back_normals.into()),
        ] {
            self.offer(&[name], Value::Float(number));
        }
    }

    fn offer_texture(&mut self, names: &[&str], texture: &Option<Texture>) {
        if let Some(texture) = texture {
            self.offer(names, Value::Texture(texture.clone()));
        }
    }
}

/// The shader for the feature that matters most.
fn nearest_simple_shader(model: &ModelMaterial, has_vertex_colors: bool) -> &'static str {
    match model.alpha {
        Alpha::Cutoff(_) => "cutout",
        Alpha::Blend if model.color_map.is_some() => "fade",
        Alpha::Blend => "alpha_blend",
        Alpha::Opaque if has_vertex_colors && model.normal_map.is_none() => "vertex_color",
        Alpha::Opaque if model.unlit => "unlit_texture",
        Alpha::Opaque if model.normal_map.is_some() => "normal_half_lambert",
        Alpha::Opaque => "lambert",
    }
}

fn shows_everything(shader: &str, model: &ModelMaterial, has_vertex_colors: bool) -> bool {
    let shows_albedo = model.opacity_map.is_none() && (!has_vertex_colors || shader == "vertex_color");
    let is_unlit = ["alpha_blend", "unlit_texture"].contains(&shader);
    // Normals and emission belong to lighting, so an unlit material has no use for them.
    if model.unlit {
        return shows_albedo && is_unlit;
    }
    let shows_bumps = model.normal_map.is_none() || shader == "normal_half_lambert" && model.normal_uv_set == 0;
    shows_albedo && !is_unlit && shows_bumps && model.emission == Vec3::ZERO && !model.reverses_back_normals
}
