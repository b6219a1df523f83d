//! Makes the finished picture: the mean of each pixel's samples, encoded in 8 bits.

use super::screen_copy::ScreenCopy;
use crate::{
    render::{
        gpu::{Gpu, pixel_groups},
        programs::{resolve, show_shadow_map},
        targets::Targets,
    },
    shader::shared,
    vulkan::{Commands, DescriptorSet, Image, Pipeline, Use},
};
use miette::Result;

pub struct Resolve {
    source: Image,
    is_bottom_row_first: bool,
    pipeline: Pipeline,
    set: DescriptorSet,
}

impl Resolve {
    /// From the image effects' result if there is one, and otherwise from the colour attachment.
    pub fn new(gpu: &Gpu, targets: &Targets, effects_result: Option<&ScreenCopy>) -> Result<Self> {
        let (image, view) =
            effects_result.map_or((&targets.color, &targets.color.view), |copy| (&copy.image, &copy.top_level));
        let set = resolve::Set { source: (view, &gpu.unfiltered), picture: &targets.picture.view };
        Ok(Self {
            source: image.clone(),
            is_bottom_row_first: effects_result.is_some(),
            pipeline: gpu.compute(&resolve::COMP, image.desc.samples)?,
            set: set.create(&gpu.device, "Resolve")?,
        })
    }

    /// The debug view that shows the cascades in place of the scene.
    pub fn showing_shadow_map(gpu: &Gpu, targets: &Targets, map: &Image) -> Result<Self> {
        let set = show_shadow_map::Set { shadow_depths: (&map.view, &gpu.unfiltered), picture: &targets.picture.view };
        let (pipeline, set) =
            (gpu.compute(&show_shadow_map::COMP, 1)?, set.create(&gpu.device, "Show the shadow map")?);
        Ok(Self { source: map.clone(), is_bottom_row_first: false, pipeline, set })
    }

    pub fn record(&self, commands: &mut Commands, frame_set: &DescriptorSet, picture: &Image) {
        commands.prepare([self.source.used_as(Use::ComputeRead), picture.used_as(Use::ComputeWrite)]);
        let constants = shared::Resolve { is_bottom_row_first: self.is_bottom_row_first.into() };
        commands.bind(&self.pipeline, &[frame_set, &self.set], &constants);
        commands.dispatch(pixel_groups(picture.desc.size));
    }
}
