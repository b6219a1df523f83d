//! The views from the lights besides the sun, each with a tile of the shadow atlas.

use super::{
    cascades::cascades,
    shadow_caster::{CLEAR, Patch, ShadowView},
};
use crate::{
    render::{
        pipelines::Purpose,
        shadow_maps::{Atlas, FILTER_TEXELS},
        uniforms::Moment,
        view::{Area, Projection, View},
    },
    scene::{
        camera::{Camera, Lens},
        light::{Light, LightKind},
    },
    shader::shared::ShadowTile,
};
use glam::{I64Vec3, Mat4, UVec2, Vec3, Vec4};

/// The Euler angles that look along +X, −X, +Y, −Y, +Z and −Z.
const CUBE_FACES: [[f32; 3]; 6] =
    [[0.0, 90.0, 0.0], [0.0, -90.0, 0.0], [-90.0, 0.0, 0.0], [90.0, 0.0, 0.0], [0.0; 3], [0.0, 180.0, 0.0]];
/// Nearer than this, nothing casts. A light with a short range gets less.
const NEAR_PLANE: f32 = 0.1;

pub struct LightView {
    pub light: usize,
    pub tile: usize,
    pub view: View,
    /// For a cascade, which follows the camera: where it has snapped to.
    pub snapped: I64Vec3,
    pub lookup: ShadowTile,
}

/// One for each tile, in order.
pub fn light_views(moment: &Moment, atlas: &Atlas) -> Vec<LightView> {
    let mut all = Vec::new();
    for (index, (light, tiles)) in moment.scene.lights.iter().zip(&atlas.tiles).enumerate() {
        let mut views = views_of(moment, light, tiles.len(), atlas.tile_side).into_iter();
        for tile in tiles.clone() {
            // With no shadow distance there are no cascades, and nothing looks in their tiles.
            let (view, snapped) = views.next().unwrap_or_default();
            let lookup = ShadowTile {
                relative_to_atlas: clip_to_tile(atlas, tile) * view.relative_to_clip,
                position: view.position,
                ..Default::default()
            };
            all.push(LightView { light: index, tile, view, snapped, lookup });
        }
    }
    all
}

fn views_of(moment: &Moment, light: &Light, count: usize, side: u32) -> Vec<(View, I64Vec3)> {
    // A little wider than it has to be, so that the filter never reads the next tile.
    let perspective = |rotation: Vec3, angle: f32| {
        let tangent = (0.5 * angle).to_radians().tan() * side as f32 / (side as f32 - FILTER_TEXELS);
        let lens = Lens::Perspective(2.0 * tangent.atan().to_degrees());
        let near = NEAR_PLANE.min(0.02 * light.range);
        let camera = Camera { position: light.position, rotation, lens, near, far: 1.01 * light.range };
        (Projection::new(&camera, UVec2::splat(side)).view, I64Vec3::ZERO)
    };
    match (light.kind, count) {
        (_, 0) => Vec::new(),
        (LightKind::Directional, _) => {
            let all = cascades(moment, light.rotation, side).into_iter();
            all.map(|cascade| (cascade.view, cascade.center.extend(cascade.depth_step))).collect()
        }
        (LightKind::Spot { angle }, 1) => vec![perspective(light.rotation, angle)],
        _ => CUBE_FACES.map(|face| perspective(face.into(), 90.0)).into(),
    }
}

/// From clip space to the atlas's UVs, leaving the depth alone.
fn clip_to_tile(atlas: &Atlas, tile: usize) -> Mat4 {
    let (size, half) = (atlas.image.desc.size.as_vec2(), 0.5 * atlas.tile_side as f32);
    let middle = (atlas.corner_of(tile).as_vec2() + half) / size;
    Mat4::from_translation(middle.extend(0.0)) * Mat4::from_scale((half / size).extend(1.0))
}

impl LightView {
    pub fn shadow_view(&self, moment: &Moment, atlas: &Atlas) -> ShadowView {
        let (light, corner) = (&moment.scene.lights[self.light], atlas.corner_of(self.tile));
        let area = Area { corner, size: UVec2::splat(atlas.tile_side) };
        ShadowView {
            name: format!("Light {}, view {}", self.light, self.tile - atlas.tiles[self.light].start),
            purpose: Purpose::shadow_of(light.kind),
            view: self.view,
            to_light: if light.kind == LightKind::Directional { (-light.forward()).extend(0.0) } else { Vec4::W },
            image: atlas.image.clone(),
            layer: atlas.layer.clone(),
            side: atlas.tile_side,
            patches: vec![Patch { area, view_corner: corner.as_ivec2() }],
            load: CLEAR,
        }
    }
}
