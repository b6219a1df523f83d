//! The sky. As in Unity it follows the opaque surfaces, so that only the pixels left over are shaded.

use super::forward::{Start, attachments};
use crate::{
    render::{
        frame::Frame,
        settings::DebugView,
        targets::{DEPTH_FORMAT, color_format},
    },
    scene::color::ColorSpace,
    shader::spirv,
    vulkan::{Commands, DepthState, GraphicsDesc, Pipeline, PipelineLayout},
};
use ash::vk;
use glam::Vec3;
use miette::Result;
use std::sync::Arc;

/// The plain colour to clear to, if there is no sky.
pub fn background(frame: &Frame) -> Option<Vec3> {
    let environment = &frame.world.environment;
    match frame.settings.debug {
        DebugView::Shaded => environment.background.map(|color| environment.color_space.decode(color)),
        _ => Some(Vec3::ZERO),
    }
}

pub fn pipeline(layout: &Arc<PipelineLayout>, samples: u32, color_space: ColorSpace) -> Result<Pipeline> {
    let desc = GraphicsDesc {
        vertex: spirv("fullscreen.vert"),
        fragment: Some(spirv("sky.frag")),
        samples,
        color: Some(color_format(color_space)),
        depth: Some(DepthState { format: DEPTH_FORMAT, compare: vk::CompareOp::GREATER_OR_EQUAL, write: false }),
        ..Default::default()
    };
    Pipeline::graphics("Sky", layout, &desc)
}

pub fn record(frame: &Frame, commands: &mut Commands) {
    commands.render(attachments(frame, Start::Keep), |commands| {
        commands.bind(&frame.pipelines["sky.frag"], &[&frame.world.set], &());
        commands.draw(0..3, 0..1);
    });
}
