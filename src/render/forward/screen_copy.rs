//! A texture that the picture so far can be copied into, for a `GrabPass` or for image effects.

use crate::{
    render::{
        gpu::{Gpu, pixel_groups},
        programs::copy_screen,
        targets::HALF_FLOAT_FORMAT,
    },
    vulkan::{Commands, DescriptorSet, Image, ImageDesc, ImageView, Pipeline, Use},
};
use ash::vk::ImageUsageFlags as Usage;
use miette::Result;

pub struct ScreenCopy {
    pub image: Image,
    /// Without its mip levels.
    pub top_level: ImageView,
    color: Image,
    pipeline: Pipeline,
    set: DescriptorSet,
}

impl ScreenCopy {
    pub fn new(gpu: &Gpu, name: &str, color: &Image, has_mips: bool) -> Result<Self> {
        let usage =
            Usage::SAMPLED | Usage::STORAGE | Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let desc = ImageDesc::new(color.desc.size, HALF_FLOAT_FORMAT, usage);
        let image = Image::new(&gpu.device, name, if has_mips { desc.with_mips() } else { desc })?;
        let top_level = image.slice(name, 0, 0)?;
        let set =
            copy_screen::Set { source: (&color.view, &gpu.unfiltered), copy: &top_level }.create(&gpu.device, name)?;
        let pipeline = gpu.compute(&copy_screen::COMP, color.desc.samples)?;
        Ok(Self { image, top_level, color: color.clone(), pipeline, set })
    }

    pub fn record(&self, commands: &mut Commands, frame_set: &DescriptorSet) {
        commands.prepare([self.color.used_as(Use::ComputeRead), self.image.used_as(Use::ComputeWrite)]);
        commands.bind(&self.pipeline, &[frame_set, &self.set], &());
        commands.dispatch(pixel_groups(self.image.desc.size));
    }
}
