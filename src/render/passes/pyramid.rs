//! The depth pyramid: for ever larger squares of the screen, the farthest depth drawn there so far.

use crate::{
    render::{frame::Frame, layouts::Layouts},
    vulkan::{Binding, Commands, DescriptorSet, Device, Image, ImageDesc, ImageView, Use},
};
use ash::vk;
use glam::UVec2;
use miette::Result;
use std::sync::Arc;

/// Only small things are tested, so it stops at squares of 64 pixels.
const LEVELS: u32 = 5;
const PIXELS_PER_TEXEL: u32 = 4;

pub struct Pyramid {
    sets: Vec<DescriptorSet>,
    _levels: Vec<ImageView>,
    pub image: Image,
}

impl Pyramid {
    pub fn new(device: &Arc<Device>, layouts: &Layouts, picture_size: UVec2) -> Result<Self> {
        // Halving an odd size would drop a row of depths, and leave holes along the picture's edge.
        let size = picture_size.map(|side| side.div_ceil(PIXELS_PER_TEXEL).next_multiple_of(1 << (LEVELS - 1)));
        let desc =
            ImageDesc::new(size, vk::Format::R32_SFLOAT, vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::SAMPLED);
        let image = Image::new(device, "Depth pyramid", ImageDesc { levels: LEVELS, ..desc })?;
        let name = |level| format!("Depth pyramid level {level}");
        let levels: Vec<_> = (0..LEVELS).map(|level| image.slice(&name(level), level, 0)).collect::<Result<_>>()?;
        let set = |level: u32| {
            let pair = [level.saturating_sub(1), level].map(|level| Binding::StorageImage(&levels[level as usize]));
            crate::render::layouts::set_in_order(&name(level), &layouts.pyramid_level, &pair)
        };
        Ok(Self { sets: (0..LEVELS).map(set).collect::<Result<_>>()?, _levels: levels, image })
    }
}

pub fn record(frame: &Frame, commands: &mut Commands) {
    let Pyramid { image, sets, .. } = &frame.targets.pyramid;
    for (level, set) in (0..).zip(sets) {
        commands.prepare([frame.targets.depth.used_as(Use::ComputeRead), image.used_as(Use::ComputeWrite)]);
        let shader = if level == 0 { "pyramid_base.comp" } else { "pyramid_reduce.comp" };
        commands.bind(&frame.pipelines[shader], &[&frame.world.set, &frame.targets.set, set], &());
        commands.dispatch(image.desc.level_size(level).map(|side| side.div_ceil(8)).extend(1));
    }
}
