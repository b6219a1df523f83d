//! The sky, or the plain background. The resolve puts it into whichever samples are left empty, which saves
//! both clearing the colour attachment and drawing the sky. Only transparent surfaces need it there sooner.

use super::forward::{Start, attachments};
use crate::{
    render::{
        frame::Frame,
        targets::{DEPTH_FORMAT, color_format},
    },
    scene::color::ColorSpace,
    shader::spirv,
    vulkan::{Commands, GraphicsDesc, Pipeline, PipelineLayout, PipelineState},
};
use ash::vk;
use glam::UVec2;
use miette::Result;

/// The least and the greatest corner of a rectangle of pixels.
pub type Area = [UVec2; 2];

pub fn pipeline(layout: &PipelineLayout, samples: u32, color_space: ColorSpace) -> Result<Pipeline> {
    let desc = GraphicsDesc {
        vertex: spirv("fullscreen.vert"),
        fragment: Some(spirv("sky.frag")),
        samples,
        color: Some(color_format(color_space)),
        depth: Some(DEPTH_FORMAT),
        state: PipelineState { depth_compare: vk::CompareOp::GREATER_OR_EQUAL, ..Default::default() },
        ..Default::default()
    };
    Pipeline::graphics("Sky", layout, &desc)
}

pub fn record(frame: &Frame, commands: &mut Commands, [low, high]: Area) {
    commands.render(attachments(frame, Start::Keep), |commands| {
        commands.bind(&frame.pipelines["sky.frag"], &[&frame.world.set], &());
        commands.set_scissor(low, high - low);
        commands.draw(0..3, 0..1);
    });
}
