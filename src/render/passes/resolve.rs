//! Makes the finished picture from the forward pass's samples and the splat layer.

use crate::{
    render::{frame::Frame, settings::DebugView},
    vulkan::{
        Commands,
        Use::{ComputeRead, ComputeWrite},
    },
};

pub fn record(frame: &Frame, commands: &mut Commands) {
    let targets = frame.targets;
    let shader = if frame.settings.debug == DebugView::ShadowMap {
        commands.prepare([frame.world.shadow_map.image.used_as(ComputeRead)]);
        "show_shadow_map.comp"
    } else {
        "resolve.comp"
    };
    commands.prepare([
        targets.color.used_as(ComputeRead),
        targets.splat_layer.used_as(ComputeRead),
        targets.splat_cover.used_as(ComputeRead),
        targets.picture.used_as(ComputeWrite),
    ]);
    commands.bind(&frame.pipelines[shader], &[&frame.world.set, &targets.set], &u32::from(frame.has_splats()));
    commands.dispatch(targets.pixel_groups());
}
