//! Draws one prototype into its impostor, with its materials' real code.

use super::plan::ImpostorPlan;
use crate::{
    memo::Memo,
    render::{
        gpu::{Formats, Gpu},
        gpu_scene::GpuScene,
        pipeline_state::cull_mode,
        pipelines::pipeline_layout,
        programs,
        settings::DebugView,
        targets::DEPTH_FORMAT,
        vertex::Vertex,
    },
    scene::MaterialId,
    shader::{
        Shader,
        shared::{Bake, DEBUG_VIEW_ID, LIGHTMAP_CELL_LOCATION, SPECIALISATION_COUNT},
        stage::Stage,
        variant::Pass,
    },
    vulkan::{Buffer, Commands, DescriptorSet, GraphicsDesc, Pipeline, PipelineState, Use, VertexStream},
};
use ash::vk::{self, BufferUsageFlags as Usage};
use by_address::ByAddress;
use miette::Result;
use std::{ops::Range, sync::Arc};

pub const SHAPE_FORMAT: vk::Format = vk::Format::R32_UINT;
pub const LIGHTMAP_FORMAT: vk::Format = vk::Format::R32G32B32A32_UINT;
const CELL_STREAM: VertexStream =
    VertexStream { stride: 8, attributes: &[(LIGHTMAP_CELL_LOCATION, vk::Format::R16G16B16A16_UINT, 0)] };

/// The two halves of an impostor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Half {
    Shape,
    Lightmap,
}

type Key = (ByAddress<Arc<Shader>>, Pass, Half, DebugView);
pub type PipelineCache = Memo<Key, Pipeline>;

#[derive(Clone)]
struct BakeDraw {
    material: MaterialId,
    pass: usize,
    vertices: Range<u32>,
    /// By half.
    pipelines: [Pipeline; 2],
}

#[derive(Clone)]
pub struct Baker {
    /// The vertices, their cells in the lightmap, and their further UVs.
    streams: [Buffer; 3],
    draws: Vec<BakeDraw>,
}

impl Baker {
    pub fn new(
        gpu: &Gpu,
        cache: &mut PipelineCache,
        commands: &mut Commands,
        scene: &GpuScene,
        plan: &ImpostorPlan,
        debug: DebugView,
    ) -> Result<Self> {
        let prefab = scene.prototypes.all[plan.prototype].prefab.as_deref().unwrap_or_default();
        let name = |what: &str| format!("Impostor {what} of {prefab}");
        let streams = [
            commands.buffer_from(&name("vertices"), &plan.unfolded.vertices, Usage::VERTEX_BUFFER)?,
            commands.buffer_from(&name("cells"), &plan.unfolded.cells, Usage::VERTEX_BUFFER)?,
            commands.buffer_from(&name("UVs"), &plan.unfolded.more_uvs, Usage::VERTEX_BUFFER)?,
        ];
        commands.prepare(streams.iter().map(|buffer| buffer.used_as(Use::VertexInput)));

        let (mut passes, mut keys) = (Vec::new(), Vec::new());
        for (material, vertices) in &plan.unfolded.draws {
            let source = &scene.material(*material).source;
            for pass in source.variant.base_passes() {
                let key = |half| (ByAddress(source.shader.clone()), source.variant.passes[pass].clone(), half, debug);
                keys.extend([key(Half::Shape), key(Half::Lightmap)]);
                passes.push((*material, pass, vertices.clone()));
            }
        }
        let pipelines = cache.get_all(&keys, |key| pipeline(gpu, key))?;
        let draws = passes.into_iter().zip(pipelines.as_chunks().0.iter().cloned());
        let draws =
            draws.map(|((material, pass, vertices), pipelines)| BakeDraw { material, pass, vertices, pipelines });
        Ok(Self { streams, draws: draws.collect() })
    }

    pub fn uses(&self, material: MaterialId) -> bool {
        self.draws.iter().any(|draw| draw.material == material)
    }

    /// Each of `instances` is one view of the shape, or one variant of the lightmap. `sets` are 0, 2 and 3.
    pub fn draw(
        &self,
        commands: &mut Commands,
        scene: &GpuScene,
        sets: [&DescriptorSet; 3],
        impostor: u32,
        half: Half,
        instances: u32,
    ) {
        let constants = Bake { impostor, lighting: u32::from(half == Half::Lightmap) };
        (0..).zip(&self.streams).for_each(|(stream, buffer)| commands.bind_vertices(stream, buffer));
        for draw in &self.draws {
            let material = scene.material(draw.material);
            commands.labelled(&material.labels[draw.pass], |commands| {
                commands.bind(&draw.pipelines[half as usize], &[sets[0], &material.set, sets[1], sets[2]], &constants);
                commands.draw(draw.vertices.clone(), 0..instances);
            });
        }
    }
}

fn pipeline(gpu: &Gpu, (shader, pass, half, debug): &Key) -> Result<Pipeline> {
    let (stage, formats, state) = match half {
        Half::Shape => {
            let nearest_wins = vk::CompareOp::GREATER_OR_EQUAL;
            let state = PipelineState {
                cull: cull_mode(pass.state.cull),
                depth_compare: nearest_wins,
                depth_write: true,
                ..Default::default()
            };
            (Stage::BAKE_SHAPE, Formats { depth: Some(DEPTH_FORMAT), ..Formats::color(SHAPE_FORMAT) }, state)
        }
        Half::Lightmap => (Stage::BAKE_LIGHT, Formats::color(LIGHTMAP_FORMAT), PipelineState::default()),
    };
    let (vertex, fragment) = (pass.program.spirv(Stage::BAKE_VERTEX)?, pass.program.spirv(stage)?);
    let mut constants = [0; SPECIALISATION_COUNT as usize];
    constants[DEBUG_VIEW_ID as usize] = *debug as u32;
    let desc = GraphicsDesc {
        fragment: Some(&fragment),
        constants: &constants,
        streams: &[Vertex::STREAM, CELL_STREAM, Vertex::MORE_UVS_STREAM]
            [..2 + usize::from(pass.program.reads_more_uvs())],
        state,
        ..formats.desc(&vertex)
    };
    let layout = pipeline_layout(gpu, shader, programs::bake::SLOTS)?;
    Pipeline::graphics(&format!("{}, {}, for an impostor's {half:?}", shader.name, pass.name), &layout, &desc)
}
