//! Makes the finished picture from the forward pass's samples, the sky and the splat layer.
//! `painted` is where the sky is already drawn.

use super::sky::Area;
use crate::{
    render::{frame::Frame, settings::DebugView, tables::Resolve},
    vulkan::{
        Commands,
        Use::{ComputeRead, ComputeWrite},
    },
};

pub fn record(frame: &Frame, commands: &mut Commands, painted: Area) {
    let targets = frame.targets;
    let shader = if frame.settings.debug == DebugView::ShadowMap {
        commands.prepare([frame.world.shadow_map.image.used_as(ComputeRead)]);
        "show_shadow_map.comp"
    } else {
        "resolve.comp"
    };
    commands.prepare([
        targets.color.used_as(ComputeRead),
        targets.depth.used_as(ComputeRead),
        targets.splat_layer.used_as(ComputeRead),
        targets.splat_cover.used_as(ComputeRead),
        targets.picture.used_as(ComputeWrite),
    ]);
    let constants = Resolve { painted: bytemuck::cast(painted), has_splats: frame.has_splats().into() };
    commands.bind(&frame.pipelines[shader], &[&frame.world.set, &targets.set], &constants);
    commands.dispatch(targets.pixel_groups());
}
