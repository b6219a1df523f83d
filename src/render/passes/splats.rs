//! Draws the copies that are only a few pixels wide, in compute, from their baked impostors.
//! A rasteriser spends longer setting up such a copy's triangles than compute spends on the whole of it.

use super::cull::{self, List, Phase};
use crate::{
    render::frame::Frame,
    vulkan::{
        Commands,
        Use::{ComputeRead, ComputeWrite},
    },
};

/// An impostor's 32 texels across keep up with the samples to about this size.
pub const LARGEST_SPLAT_PIXELS: f32 = 16.0;

pub fn record(frame: &Frame, commands: &mut Commands) {
    let (world, targets) = (frame.world, frame.targets);
    commands.prepare([
        world.impostors.shapes.used_as(ComputeRead),
        world.impostors.lightmap.used_as(ComputeRead),
        world.impostors.averages.used_as(ComputeRead),
        world.shadow_map.image.used_as(ComputeRead),
        targets.depth.used_as(ComputeRead),
    ]);
    let steps =
        [("Sampled", "splat_samples.comp", List::SampledSplats), ("By area", "splat_areas.comp", List::AreaSplats)];
    for (label, shader, list) in steps {
        commands.labelled(label, |commands| {
            for shard in &world.shards {
                commands.prepare(
                    [&targets.splat_samples, &targets.splat_areas, &world.counts]
                        .map(|output| output.used_as(ComputeWrite)),
                );
                let constants = cull::constants(frame, shard, Phase::All);
                commands.bind(&frame.pipelines[shader], &[&world.set, &targets.set, &shard.set], &constants);
                list.dispatch(commands, shard);
            }
        });
    }
    commands.labelled("Gather", |commands| {
        commands.prepare([
            targets.splat_samples.used_as(ComputeWrite),
            targets.splat_areas.used_as(ComputeWrite),
            targets.splat_layer.used_as(ComputeWrite),
            targets.splat_cover.used_as(ComputeWrite),
        ]);
        commands.bind(&frame.pipelines["gather_splats.comp"], &[&world.set, &targets.set], &());
        commands.dispatch(targets.pixel_groups());
    });
}
