//! A material's pipelines: its shader's stages and render state, fitted to each pass that can draw it.

use super::{
    impostors::{CELL_STREAM, LIGHTMAP_FORMAT, SHAPE_FORMAT},
    vertex::Vertex,
};
use crate::{
    render::{
        layouts::Layouts,
        passes::shadows,
        settings::DebugView,
        targets::{DEPTH_FORMAT, SPLAT_LAYER_FORMAT, color_format},
    },
    scene::color::ColorSpace,
    shader::{
        Shader,
        program::{Program, Stage},
        state::{Compare as ZTest, Cull, Factor, RenderState},
    },
    vulkan::{GraphicsDesc, Pipeline, PipelineState},
};
use ash::vk;
use by_address::ByAddress;
use miette::Result;
use std::sync::Arc;

/// The passes that a material can be drawn in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Forward,
    OverSplats,
    Caster,
    BakeShape,
    BakeLight,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub shader: ByAddress<Arc<Shader>>,
    pub program: ByAddress<Arc<Program>>,
    pub state: RenderState,
    pub role: Role,
    pub samples: u32,
    pub color_space: ColorSpace,
    pub debug: DebugView,
}

pub fn pipeline(layouts: &Layouts, key: &PipelineKey) -> Result<Pipeline> {
    let PipelineKey { shader, program, state, role, debug, .. } = key;
    let wanted: &[Stage] = match role {
        Role::Forward => &[],
        Role::OverSplats => &[Stage::OVER_SPLATS],
        Role::Caster => &[Stage::CASTER_VERTEX, Stage::CASTER_FRAGMENT],
        Role::BakeShape => &[Stage::BAKE_VERTEX, Stage::BAKE_SHAPE],
        Role::BakeLight => &[Stage::BAKE_VERTEX, Stage::BAKE_LIGHT],
    };
    for stage in wanted {
        program.spirv(*stage)?;
    }
    let all = program.compiled_stages();
    let spirv = |stage| all.iter().find(|s| s.0 == stage).map_or(&[][..], |s| &s.1[..]);
    let factors = match debug {
        DebugView::Shaded => {
            state.blends().then(|| [state.blend[0].source, state.blend[0].destination].map(blend_factor))
        }
        DebugView::Overdraw => Some([vk::BlendFactor::ONE; 2]),
        _ => None,
    };
    let replace = PipelineState::default().blend;
    let blend = factors.map_or(replace, |[source, destination]| {
        replace
            .blend_enable(true)
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .src_alpha_blend_factor(source)
            .dst_alpha_blend_factor(destination)
    });
    let cull = match state.cull {
        Cull::Back => vk::CullModeFlags::BACK,
        Cull::Front => vk::CullModeFlags::FRONT,
        Cull::Off => vk::CullModeFlags::NONE,
    };
    let nearest_wins =
        PipelineState { cull, depth_compare: vk::CompareOp::GREATER_OR_EQUAL, depth_write: true, ..Default::default() };
    let forward = GraphicsDesc {
        vertex: spirv(Stage::FORWARD_VERTEX),
        fragment: Some(spirv(Stage::FORWARD_FRAGMENT)),
        constants: &[if *debug == DebugView::Shaded && state.adds_on_top() { 99 } else { *debug as u32 }],
        streams: &[Vertex::STREAM],
        samples: key.samples,
        color: Some(color_format(key.color_space)),
        depth: Some(DEPTH_FORMAT),
        state: PipelineState {
            wireframe: *debug == DebugView::Wireframe,
            blend,
            depth_compare: reversed_compare(state.z_test),
            depth_write: state.z_write,
            ..nearest_wins
        },
    };
    let offscreen = GraphicsDesc { samples: 1, state: nearest_wins, ..forward };
    let bake = GraphicsDesc { vertex: spirv(Stage::BAKE_VERTEX), streams: &[Vertex::STREAM, CELL_STREAM], ..offscreen };
    let (discards, fragment) = (program.traits.discards(), |stage| Some(spirv(stage)));
    let desc = match role {
        Role::Forward => forward,
        Role::OverSplats => GraphicsDesc {
            fragment: fragment(Stage::OVER_SPLATS),
            samples: 1,
            color: Some(SPLAT_LAYER_FORMAT),
            depth: None,
            ..forward
        },
        Role::Caster => GraphicsDesc {
            vertex: spirv(Stage::CASTER_VERTEX),
            fragment: fragment(Stage::CASTER_FRAGMENT).filter(|_| discards),
            constants: if discards { &[1] } else { &[0] },
            state: PipelineState { depth_clamp: true, depth_bias: Some(shadows::BIAS), ..nearest_wins },
            depth: Some(shadows::FORMAT),
            color: None,
            ..offscreen
        },
        Role::BakeShape => GraphicsDesc { fragment: fragment(Stage::BAKE_SHAPE), color: Some(SHAPE_FORMAT), ..bake },
        Role::BakeLight => GraphicsDesc {
            fragment: fragment(Stage::BAKE_LIGHT),
            state: PipelineState::default(),
            color: Some(LIGHTMAP_FORMAT),
            depth: None,
            ..bake
        },
    };
    let layout = &layouts.materials[shader.header.textures().count()].1;
    Pipeline::graphics(&format!("{}: {role:?}", shader.name), layout, &desc)
}

/// ShaderLab's "less" means nearer, and with reversed Z nearer is greater.
fn reversed_compare(test: ZTest) -> vk::CompareOp {
    match test {
        ZTest::Less => vk::CompareOp::GREATER,
        ZTest::LEqual => vk::CompareOp::GREATER_OR_EQUAL,
        ZTest::Equal => vk::CompareOp::EQUAL,
        ZTest::GEqual => vk::CompareOp::LESS_OR_EQUAL,
        ZTest::Greater => vk::CompareOp::LESS,
        ZTest::NotEqual => vk::CompareOp::NOT_EQUAL,
        ZTest::Never => vk::CompareOp::NEVER,
        ZTest::Off | ZTest::Always => vk::CompareOp::ALWAYS,
    }
}

fn blend_factor(factor: Factor) -> vk::BlendFactor {
    match factor {
        Factor::SrcAlphaSaturate => vk::BlendFactor::SRC_ALPHA_SATURATE,
        Factor::Zero => vk::BlendFactor::ZERO,
        Factor::One => vk::BlendFactor::ONE,
        Factor::SrcColor => vk::BlendFactor::SRC_COLOR,
        Factor::SrcAlpha => vk::BlendFactor::SRC_ALPHA,
        Factor::DstColor => vk::BlendFactor::DST_COLOR,
        Factor::DstAlpha => vk::BlendFactor::DST_ALPHA,
        Factor::OneMinusSrcColor => vk::BlendFactor::ONE_MINUS_SRC_COLOR,
        Factor::OneMinusSrcAlpha => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
        Factor::OneMinusDstColor => vk::BlendFactor::ONE_MINUS_DST_COLOR,
        Factor::OneMinusDstAlpha => vk::BlendFactor::ONE_MINUS_DST_ALPHA,
    }
}
