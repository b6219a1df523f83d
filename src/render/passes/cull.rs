//! Turns a view into a list of visible copies and the indirect draws that use it, all on the GPU.
//! Every view reuses the same lists, so each is culled and then drawn before the next.

use super::splats::LARGEST_SPLAT_PIXELS;
use crate::{
    render::{
        frame::Frame,
        settings::Technique,
        tables::{CULLING_CAMERA, Cull, FIRST_CASCADE},
        world::shard::Shard,
    },
    vulkan::{Commands, Use},
};
use glam::{UVec3, UVec4, Vec2};
use miette::Result;

/// Copies taller than this share of the picture are drawn first, and hide the others.
const OCCLUDER_SHARE: f32 = 1.0 / 16.0;

/// The lists of clusters in `glsl/passes/cull.glsl`.
#[derive(Clone, Copy)]
pub enum List {
    Meshes,
    AreaSplats,
    SampledSplats,
}

impl List {
    pub const COUNT: usize = 3;
    /// Room on the last list for clusters that several workgroups share.
    pub const SPARE_WORKGROUPS: usize = 16_384;

    /// Runs the bound shader with one workgroup for each entry on this list.
    pub fn dispatch(self, commands: &mut Commands, shard: &Shard) {
        commands.dispatch_indirect(&shard.dispatches, self as usize * size_of::<UVec4>());
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Large,
    /// The rest, tested against the depth pyramid.
    Small,
    /// Both at once, with no occlusion test.
    All,
    Cascade(u32),
}

pub fn constants(frame: &Frame, shard: &Shard, phase: Phase) -> Cull {
    let uses = |technique| u32::from(frame.settings.uses(technique));
    let boundary = (frame.settings.size.y as f32 * OCCLUDER_SHARE).max(1.1 * LARGEST_SPLAT_PIXELS);
    Cull {
        sizes: match phase {
            Phase::Large => Vec2::new(boundary, f32::INFINITY),
            Phase::Small => Vec2::new(-1.0, boundary),
            Phase::All | Phase::Cascade(_) => Vec2::new(-1.0, f32::INFINITY),
        },
        view: if let Phase::Cascade(index) = phase { FIRST_CASCADE + index } else { CULLING_CAMERA },
        cluster_count: shard.cluster_count,
        draw_count: shard.draw_count,
        frustum: uses(Technique::Frustum),
        occlusion: u32::from(phase == Phase::Small),
        detail: uses(Technique::Lod),
        splats: u32::from(frame.has_splats() && matches!(phase, Phase::Small | Phase::All)),
        area_splats: uses(Technique::AreaSplats),
    }
}

pub fn record(frame: &Frame, commands: &mut Commands, phase: Phase) -> Result<()> {
    use Use::{ComputeRead, ComputeWrite, GraphicsRead, Indirect, TransferWrite};
    let (world, shards) = (frame.world, &frame.world.shards);
    let run = |commands: &mut Commands, shader: &str, dispatch: &dyn Fn(&mut Commands, &Shard)| {
        for shard in shards {
            let sets = [&world.set, &frame.targets.set, &shard.set];
            commands.bind(&frame.pipelines[shader], &sets, &constants(frame, shard, phase));
            dispatch(commands, shard);
        }
    };
    let threads = |count: u32| UVec3::new(count.div_ceil(64), 1, 1);

    commands.prepare(shards.iter().flat_map(|s| [s.dispatches.used_as(TransferWrite), s.tally.used_as(TransferWrite)]));
    for shard in shards {
        commands.write(&shard.dispatches, 0, &[UVec4::new(0, 1, 1, 0); List::COUNT])?;
        commands.zero(&shard.tally);
    }

    let inputs = [frame.targets.pyramid.image.used_as(ComputeRead), world.impostors.silhouettes.used_as(ComputeRead)];
    let outputs = shards.iter().flat_map(|s| [s.dispatches.used_as(ComputeWrite), s.lists.used_as(ComputeWrite)]);
    commands.prepare(outputs.chain(inputs));
    run(commands, "cull_clusters.comp", &|commands, shard| commands.dispatch(threads(shard.cluster_count)));

    let uses = shards.iter().flat_map(|s| {
        [
            s.dispatches.used_as(Indirect),
            s.lists.used_as(ComputeRead),
            s.verdicts.used_as(ComputeWrite),
            s.tally.used_as(ComputeWrite),
        ]
    });
    commands.prepare(uses.chain([world.counts.used_as(ComputeWrite)]));
    run(commands, "cull_copies.comp", &|commands, shard| List::Meshes.dispatch(commands, shard));

    commands.prepare(shards.iter().flat_map(|s| {
        [
            s.verdicts.used_as(ComputeRead),
            s.tally.used_as(ComputeRead),
            s.visible.used_as(ComputeWrite),
            s.draws.used_as(ComputeWrite),
        ]
    }));
    run(commands, "list_copies.comp", &|commands, shard| List::Meshes.dispatch(commands, shard));
    run(commands, "write_draws.comp", &|commands, shard| commands.dispatch(threads(shard.draw_count)));

    commands.prepare(shards.iter().flat_map(|s| [s.visible.used_as(GraphicsRead), s.draws.used_as(Indirect)]));
    Ok(())
}
