//! The forward pass: `ForwardBase` and `ForwardAdd` draws, into the colour and depth attachments.

use super::{
    draw_list::{DrawList, Drawer, constants_for},
    grab::Grabbed,
};
use crate::{
    render::{pipelines::Purpose, targets::Targets, view::Area},
    vulkan::{Commands, Load, Rendering},
};
use miette::Result;

/// The frame's first list clears them. With reversed Z, the far plane is 0.
pub fn attachments(targets: &Targets, clear_color: Option<Load>) -> Rendering<'_> {
    let Some(clear_color) = clear_color else { return targets.continued() };
    let (color, depth) = (targets.color.attachment(clear_color), targets.depth.attachment(Load::Clear([0.0; 4])));
    Rendering { color: Some(color), depth: Some(depth), ..Default::default() }
}

pub fn record(
    commands: &mut Commands,
    drawer: &mut Drawer,
    mut rendering: Rendering,
    grabbed: &mut Grabbed,
    list: &DrawList,
) -> Result<()> {
    let (scene, camera) = (drawer.moment.scene, &drawer.moment.projection);
    let seen = (Purpose::ForwardBase, constants_for(&camera.view));
    drawer.upload(commands, list)?;
    drawer.frame_set.prepare_textures(commands);

    // An attachment cannot be copied while it is drawn into, so each `GrabPass` interrupts the rendering.
    let (mut rest, mut has_grabbed) = (&list.draws[..], false);
    loop {
        // After a grab, the first draw is the one that asked for it.
        let first_unserved = usize::from(has_grabbed);
        let next_grab = (first_unserved..rest.len()).find(|&index| grabbed.is_due(scene, &rest[index]));
        let draws;
        (draws, rest) = rest.split_at(next_grab.unwrap_or(rest.len()));
        commands.render(rendering, |commands| drawer.record(commands, draws, seen, Area::whole(camera.size)))?;

        let Some(draw) = rest.first() else { return Ok(()) };
        grabbed.record(commands, scene, &drawer.frame_set.set, draw);
        has_grabbed = true;
        rendering.color.iter_mut().chain(&mut rendering.depth).for_each(|attachment| attachment.load = Load::Keep);
    }
}
