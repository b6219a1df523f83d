//! The images that shadows are drawn into: four cascades for the sun, and one atlas for all the other lights.

use crate::{
    scene::light::{Light, LightKind},
    shader::shared::CASCADE_COUNT,
    vulkan::{Device, Image, ImageDesc, ImageView, Sampler},
};
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use miette::Result;
use std::{ops::Range, sync::Arc};

pub const CASCADES: usize = CASCADE_COUNT as usize;
pub use crate::shader::shared::CASCADE_SIDE;
pub const CASCADE_FORMAT: vk::Format = vk::Format::D16_UNORM;
/// Perspective spends its depths unevenly, and needs floats.
pub const ATLAS_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

/// A cascade's window is this many times the step that it moves in.
pub const STEPS_ACROSS_CASCADE: u32 = 32;
/// Shadows are filtered across this many texels.
pub const FILTER_TEXELS: f32 = 4.0;
/// A cascade's depth range, in radii. It is as long as 16 bits allow: each of them is then an eighth of a texel.
pub const DEPTH_RADII: f64 = 8.0;

const LARGEST_TILE: u32 = 1024;
/// The atlas grows past its usual side only once tiles would be smaller than this.
const SMALL_TILE: u32 = 384;
const USUAL_ATLAS_SIDE: u32 = 4096;
/// A wider spot would spend most of its texels on its rim, so it gets a cube, as a point light does.
const WIDEST_SINGLE_TILE_SPOT: f32 = 120.0;

/// The radius of the sphere that a cascade holds, in texels: half the map, less half a step and room for the filter.
pub fn cascade_radius_texels(side: u32) -> f64 {
    f64::from(side / 2) - f64::from(side / STEPS_ACROSS_CASCADE) / 2.0 - f64::from(FILTER_TEXELS)
}

/// How much of the sun's cascades' depth range a distance of one UV is.
pub fn depth_per_uv() -> f32 {
    (f64::from(CASCADE_SIDE) / cascade_radius_texels(CASCADE_SIDE) / DEPTH_RADII) as f32
}

pub fn tile_count(light: &Light) -> usize {
    match light.kind {
        _ if !light.shadows => 0,
        LightKind::Directional => CASCADES,
        LightKind::Spot { angle } if angle <= WIDEST_SINGLE_TILE_SPOT => 1,
        LightKind::Spot { .. } | LightKind::Point => 6,
    }
}

/// An array of depth images, one layer for each cascade.
#[derive(Clone)]
pub struct CascadeMap {
    pub image: Image,
    pub layers: Vec<ImageView>,
}

impl CascadeMap {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let desc = ImageDesc::new(UVec2::splat(CASCADE_SIDE), CASCADE_FORMAT, usage);
        let image = Image::new(device, name, ImageDesc { layers: Some(CASCADE_COUNT), ..desc })?;
        let layers = (0..CASCADE_COUNT).map(|layer| image.slice(&format!("Cascade {layer}"), 0, layer));
        Ok(Self { layers: layers.collect::<Result<_>>()?, image })
    }
}

/// Square tiles of one size, in rows. The more there are, the smaller they get.
#[derive(Clone)]
pub struct Atlas {
    pub image: Image,
    pub layer: ImageView,
    pub tile_side: u32,
    /// By light.
    pub tiles: Vec<Range<usize>>,
}

impl Atlas {
    /// `are_used` is false if no shader could look these shadows up.
    pub fn new(device: &Arc<Device>, lights: &[Light], are_used: bool) -> Result<Self> {
        let (mut tiles, mut count) = (Vec::new(), 0);
        for light in lights {
            let first = count;
            count += if are_used { tile_count(light) } else { 0 };
            tiles.push(first..count);
        }
        let across = ((count as f32).sqrt().ceil() as u32).max(1);
        let largest = device.limits().max_image_dimension2_d.min(2 * USUAL_ATLAS_SIDE);
        let room = if across * SMALL_TILE <= USUAL_ATLAS_SIDE { USUAL_ATLAS_SIDE } else { largest };
        let tile_side = if count == 0 { 1 } else { (room / across).min(LARGEST_TILE) / 2 * 2 };

        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED;
        let size = tile_side * UVec2::new(across, (count as u32).div_ceil(across).max(1));
        let desc = ImageDesc { layers: Some(1), ..ImageDesc::new(size, ATLAS_FORMAT, usage) };
        let image = Image::new(device, "Shadow atlas", desc)?;
        Ok(Self { layer: image.slice("Shadow atlas", 0, 0)?, image, tile_side, tiles })
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.last().map_or(0, |tiles| tiles.end)
    }

    pub fn corner_of(&self, tile: usize) -> UVec2 {
        let across = self.image.desc.size.x / self.tile_side;
        self.tile_side * UVec2::new(tile as u32 % across, tile as u32 / across)
    }
}

#[derive(Clone)]
pub struct ShadowMaps {
    pub cascades: CascadeMap,
    pub atlas: Atlas,
    /// It returns how much of 2 x 2 texels is farther from the light than the depth that it is given.
    pub comparing: Sampler,
}

impl ShadowMaps {
    pub fn new(device: &Arc<Device>, cascades: CascadeMap, atlas: Atlas) -> Result<Self> {
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        Ok(Self { cascades, atlas, comparing: Sampler::create(device, "Shadow comparison", &info)? })
    }
}
