//! ShaderLab's render state, as the Vulkan state that it becomes.

use crate::{
    shader::state::{Blend, BlendOp, CHANNELS, Compare, Cull, Factor, RenderState, Stencil, StencilFace, StencilOp},
    vulkan::{DepthBias, PipelineState},
};
use ash::vk::{self, ColorComponentFlags as Channel};

pub fn pipeline_state(state: &RenderState) -> PipelineState {
    // `Offset` pushes away from the camera, and with reversed Z farther is less.
    let [factor, units] = state.offset();
    let depth_bias = DepthBias { slope: -factor, constant: -units, clamp: 0.0 };
    PipelineState {
        cull: cull_mode(state.cull),
        depth_compare: reversed(compare_op(state.z_test)),
        depth_write: state.z_write,
        depth_bias: (state.offset() != [0.0; 2]).then_some(depth_bias),
        stencil: state.stencil.is_on().then(|| state.stencil.faces.map(|face| stencil_state(&state.stencil, face))),
        blend: blend_state(state.blend).color_write_mask(color_write_mask(state.color_mask)),
        alpha_to_coverage: state.alpha_to_mask,
        ..PipelineState::default()
    }
}

pub fn cull_mode(cull: Cull) -> vk::CullModeFlags {
    match cull {
        Cull::Back => vk::CullModeFlags::BACK,
        Cull::Front => vk::CullModeFlags::FRONT,
        Cull::Off => vk::CullModeFlags::NONE,
    }
}

fn compare_op(compare: Compare) -> vk::CompareOp {
    match compare {
        Compare::Never => vk::CompareOp::NEVER,
        Compare::Less => vk::CompareOp::LESS,
        Compare::Equal => vk::CompareOp::EQUAL,
        Compare::LEqual => vk::CompareOp::LESS_OR_EQUAL,
        Compare::Greater => vk::CompareOp::GREATER,
        Compare::NotEqual => vk::CompareOp::NOT_EQUAL,
        Compare::GEqual => vk::CompareOp::GREATER_OR_EQUAL,
        Compare::Always | Compare::Off => vk::CompareOp::ALWAYS,
    }
}

/// `ZTest Less` means nearer, and with reversed Z nearer is greater.
fn reversed(compare: vk::CompareOp) -> vk::CompareOp {
    match compare {
        vk::CompareOp::LESS => vk::CompareOp::GREATER,
        vk::CompareOp::LESS_OR_EQUAL => vk::CompareOp::GREATER_OR_EQUAL,
        vk::CompareOp::GREATER => vk::CompareOp::LESS,
        vk::CompareOp::GREATER_OR_EQUAL => vk::CompareOp::LESS_OR_EQUAL,
        symmetric => symmetric,
    }
}

fn stencil_state(stencil: &Stencil, face: StencilFace) -> vk::StencilOpState {
    vk::StencilOpState {
        reference: stencil.reference.into(),
        compare_mask: stencil.read_mask.into(),
        write_mask: stencil.write_mask.into(),
        compare_op: compare_op(face.compare),
        pass_op: stencil_op(face.pass),
        fail_op: stencil_op(face.fail),
        depth_fail_op: stencil_op(face.depth_fail),
    }
}

fn stencil_op(op: StencilOp) -> vk::StencilOp {
    match op {
        StencilOp::Keep => vk::StencilOp::KEEP,
        StencilOp::Zero => vk::StencilOp::ZERO,
        StencilOp::Replace => vk::StencilOp::REPLACE,
        StencilOp::IncrSat => vk::StencilOp::INCREMENT_AND_CLAMP,
        StencilOp::DecrSat => vk::StencilOp::DECREMENT_AND_CLAMP,
        StencilOp::Invert => vk::StencilOp::INVERT,
        StencilOp::IncrWrap => vk::StencilOp::INCREMENT_AND_WRAP,
        StencilOp::DecrWrap => vk::StencilOp::DECREMENT_AND_WRAP,
    }
}

/// From the colour's blend and alpha's. It writes every channel.
pub fn blend_state([color, alpha]: [Blend; 2]) -> vk::PipelineColorBlendAttachmentState {
    vk::PipelineColorBlendAttachmentState::default()
        .blend_enable([color, alpha] != [Blend::OFF; 2])
        .src_color_blend_factor(blend_factor(color.source))
        .dst_color_blend_factor(blend_factor(color.destination))
        .color_blend_op(blend_op(color.op))
        .src_alpha_blend_factor(blend_factor(alpha.source))
        .dst_alpha_blend_factor(blend_factor(alpha.destination))
        .alpha_blend_op(blend_op(alpha.op))
        .color_write_mask(Channel::RGBA)
}

fn blend_factor(factor: Factor) -> vk::BlendFactor {
    match factor {
        Factor::Zero => vk::BlendFactor::ZERO,
        Factor::One => vk::BlendFactor::ONE,
        Factor::SrcColor => vk::BlendFactor::SRC_COLOR,
        Factor::SrcAlpha => vk::BlendFactor::SRC_ALPHA,
        Factor::SrcAlphaSaturate => vk::BlendFactor::SRC_ALPHA_SATURATE,
        Factor::DstColor => vk::BlendFactor::DST_COLOR,
        Factor::DstAlpha => vk::BlendFactor::DST_ALPHA,
        Factor::OneMinusSrcColor => vk::BlendFactor::ONE_MINUS_SRC_COLOR,
        Factor::OneMinusSrcAlpha => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
        Factor::OneMinusDstColor => vk::BlendFactor::ONE_MINUS_DST_COLOR,
        Factor::OneMinusDstAlpha => vk::BlendFactor::ONE_MINUS_DST_ALPHA,
    }
}

fn blend_op(op: BlendOp) -> vk::BlendOp {
    match op {
        BlendOp::Add => vk::BlendOp::ADD,
        BlendOp::Sub => vk::BlendOp::SUBTRACT,
        BlendOp::RevSub => vk::BlendOp::REVERSE_SUBTRACT,
        BlendOp::Min => vk::BlendOp::MIN,
        BlendOp::Max => vk::BlendOp::MAX,
    }
}

fn color_write_mask(mask: u8) -> Channel {
    let channels = CHANNELS.into_iter().zip([Channel::R, Channel::G, Channel::B, Channel::A]);
    channels.filter(|((_, bit), _)| mask & bit != 0).fold(Channel::empty(), |all, (_, channel)| all | channel)
}
