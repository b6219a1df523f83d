//! The shadow-caster pass: the depth of everything that casts, as a light sees it.

use super::draw_list::{DrawList, Drawer, constants_for};
use crate::{
    render::{
        pipelines::Purpose,
        view::{Area, View},
    },
    shader::shared::DrawConstants,
    vulkan::{Attachment, Commands, Image, ImageView, Load, Rendering},
};
use ash::vk;
use glam::{IVec2, Vec2, Vec4};
use miette::Result;

/// One cascade of the sun's, or one tile of the atlas.
#[derive(Clone)]
pub struct ShadowView {
    pub name: String,
    pub purpose: Purpose,
    pub view: View,
    /// Its direction, or w = 1 if the light is at the view's position.
    pub to_light: Vec4,
    pub image: Image,
    pub layer: ImageView,
    /// Of the square that the view fills.
    pub side: u32,
    /// The parts of the image to draw.
    pub patches: Vec<Patch>,
    pub load: Load,
}

#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub area: Area,
    /// Where the corner of the view's square lies in the image.
    pub view_corner: IVec2,
}

/// With reversed Z, 0 is as far from the light as can be.
pub const CLEAR: Load = Load::Clear([0.0; 4]);

pub fn record(commands: &mut Commands, drawer: &mut Drawer, shadow: &ShadowView, casters: &DrawList) -> Result<()> {
    let sun = &drawer.moment.sun;
    let caster_bias = Vec2::new(sun.normal_bias, sun.bias);
    let constants = DrawConstants { to_light: shadow.to_light, caster_bias, ..constants_for(&shadow.view) };
    drawer.upload(commands, casters)?;
    for &Patch { area, view_corner } in &shadow.patches {
        let ([x, y], side) = (view_corner.as_vec2().to_array(), shadow.side as f32);
        // There is no colour attachment. The depth attachment is the shadow map.
        let rendering = Rendering {
            color: None,
            depth: Some(Attachment { image: &shadow.image, view: &shadow.layer, load: shadow.load }),
            area: Some((area.corner, area.size)),
            viewport: Some(vk::Viewport { x, y, width: side, height: side, min_depth: 0.0, max_depth: 1.0 }),
        };
        commands
            .render(rendering, |commands| drawer.record(commands, &casters.draws, (shadow.purpose, constants), area))?;
    }
    Ok(())
}
