//! Stable cascaded shadow maps for a directional light.
//!
//! Each cascade is a square of fixed size that faces the light, and holds a sphere around the camera, so turning
//! changes nothing. It moves only by whole texels, so a shadow's edge never crawls.

use super::shadow_caster::{CLEAR, Patch, ShadowView};
use crate::render::{
    pipelines::Purpose,
    shadow_maps::{CASCADE_SIDE, CascadeMap, DEPTH_RADII, STEPS_ACROSS_CASCADE, cascade_radius_texels},
    uniforms::{Moment, relative_to_light},
    view::{Area, View},
};
use glam::{DMat4, DVec3, I64Vec2, IVec2, UVec2, Vec3, Vec3Swizzles, Vec4};

pub struct Cascade {
    pub index: usize,
    /// The radius of its sphere.
    pub end: f32,
    pub view: View,
    /// The camera's UV and depth in it, and UV per unit.
    pub lookup: Vec4,
    /// Its middle: in texels on an endless grid across the light, and in half depth ranges along it.
    pub center: I64Vec2,
    pub depth_step: i64,
}

/// None if the sun casts no shadows.
pub fn sun_cascades(moment: &Moment) -> Vec<Cascade> {
    if moment.sun.shadow_strength == 0.0 { Vec::new() } else { cascades(moment, moment.sun.rotation, CASCADE_SIDE) }
}

/// For a light with these Euler angles. None if the shadow distance is 0.
pub fn cascades(moment: &Moment, rotation: Vec3, side: u32) -> Vec<Cascade> {
    let ends = moment.cascade_ends().into_iter().enumerate().filter(|_| moment.sun.shadow_distance >= 1e-6);
    ends.map(|(index, end)| Cascade::new(index, end, moment.projection.view.position, rotation, side)).collect()
}

impl Cascade {
    fn new(index: usize, end: f32, camera: Vec3, rotation: Vec3, side: u32) -> Self {
        let to_light = relative_to_light(rotation).as_dmat4();
        let eye = to_light.transform_point3(camera.as_dvec3());
        let texel = f64::from(end) / cascade_radius_texels(side);
        let half_width = f64::from(side / 2) * texel;
        let depth_range = f64::from(end) * DEPTH_RADII;

        // Snapping to many texels at a time leaves it where it was in most frames.
        let step = f64::from(side / STEPS_ACROSS_CASCADE);
        let center = (eye.xy() / texel / step).round() * step;
        let depth_step = (2.0 * eye.z / depth_range).round();
        let middle = (center * texel).extend(0.5 * depth_step * depth_range);

        // An orthographic projection around the middle, with reversed Z.
        let scale = DVec3::new(1.0 / half_width, 1.0 / half_width, -1.0 / depth_range);
        let eye_in_clip = (eye - middle) * scale + 0.5 * DVec3::Z;
        let relative_to_clip = DMat4::from_translation(eye_in_clip) * DMat4::from_scale(scale) * to_light;
        let eye_in_map = (0.5 + 0.5 * eye_in_clip.xy()).extend(eye_in_clip.z);
        Self {
            index,
            end,
            view: View {
                relative_to_clip: relative_to_clip.as_mat4(),
                position: camera,
                pixels_per_unit: texel.recip() as f32,
            },
            lookup: eye_in_map.extend(0.5 / half_width).as_vec4(),
            center: center.as_i64vec2(),
            depth_step: depth_step as i64,
        }
    }

    /// Draws the whole of one of the sun's.
    pub fn shadow_view(&self, moment: &Moment, map: &CascadeMap) -> ShadowView {
        ShadowView {
            name: format!("Cascade {}", self.index),
            purpose: Purpose::SunShadow,
            view: self.view,
            to_light: moment.to_sun().extend(0.0),
            image: map.image.clone(),
            layer: map.layers[self.index].clone(),
            side: CASCADE_SIDE,
            patches: vec![Patch { area: Area::whole(UVec2::splat(CASCADE_SIDE)), view_corner: IVec2::ZERO }],
            load: CLEAR,
        }
    }
}
