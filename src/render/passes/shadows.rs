//! The shadow-caster passes. [`crate::render::cascades`] decides what they must draw.

use super::{cull, forward::draw_groups};
use crate::{
    render::{
        cascades::DEPTH_PER_UV,
        frame::Frame,
        patches::MAP_SIZE,
        tables::{CASCADES, FIRST_CASCADE},
        world::roles::Role,
    },
    vulkan::{Attachment, Commands, DepthBias, Device, Image, ImageDesc, ImageView, Load, Rendering, Sampler},
};
use ash::vk;
use glam::UVec2;
use miette::Result;
use std::sync::Arc;

pub const FORMAT: vk::Format = vk::Format::D16_UNORM;
/// The filter reaches a texel and a half each way, and across that a slanted face must stay behind itself.
const SLOPE_BIAS_TEXELS: f32 = 1.7;
/// A face seen edge-on would otherwise be pushed so far that light leaked under it.
const MOST_SLOPE_BIAS_TEXELS: f32 = 40.0;

pub struct ShadowMap {
    layers: Vec<ImageView>,
    pub image: Image,
    pub comparing: Sampler,
}

impl ShadowMap {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
        let desc = ImageDesc::new(UVec2::splat(MAP_SIZE as u32), FORMAT, usage);
        let image = Image::new(device, "Shadow map", ImageDesc { layers: Some(CASCADES as u32), ..desc })?;
        let layers = (0..CASCADES as u32).map(|layer| image.slice(&format!("Cascade {layer}"), 0, layer));
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let comparing = Sampler::create(device, "Shadow comparison", &info)?;
        Ok(Self { layers: layers.collect::<Result<_>>()?, image, comparing })
    }
}

pub fn record(frame: &Frame, commands: &mut Commands) -> Result<()> {
    let map = &frame.world.shadow_map;
    for (index, cascade) in (0..).zip(&frame.cascades).filter(|(_, cascade)| !cascade.patches.is_empty()) {
        commands.labelled(&format!("Cascade {index}"), |commands| {
            // Casters are culled along the sun's rays, because the camera need not see them to see their shadows.
            if !frame.settings.reference {
                commands.labelled("Cull", |commands| cull::record(frame, commands, cull::Phase::Cascade(index)))?;
            }
            cascade.patches.iter().try_for_each(|patch| {
                let layer =
                    Attachment { image: &map.image, view: &map.layers[index as usize], load: Load::Clear([0.0; 4]) };
                let area = Some((patch.corner, patch.size));
                let (corner, side) = (patch.viewport_offset.as_vec2(), MAP_SIZE as f32);
                let viewport =
                    Some(vk::Viewport::default().x(corner.x).y(corner.y).width(side).height(side).max_depth(1.0));
                let rendering = Rendering { color: None, depth: Some(layer), area, viewport };
                commands.render(rendering, |commands| {
                    draw_groups(frame, commands, Role::Caster, FIRST_CASCADE + index, |group| group.casts_shadows)
                })
            })
        })?;
    }
    Ok(())
}

/// Negative, because Z is reversed.
pub const BIAS: DepthBias = DepthBias {
    constant: 0.0,
    slope: -SLOPE_BIAS_TEXELS,
    clamp: -MOST_SLOPE_BIAS_TEXELS * DEPTH_PER_UV / MAP_SIZE as f32,
};
