//! The forward base pass over opaque surfaces, and the draws that the shadow pass shares with it.

use crate::{
    render::{
        frame::Frame,
        settings::DebugView,
        tables::{CAMERA, Draw},
        world::{roles::Role, shard::Group},
    },
    vulkan::{Commands, DescriptorSet, Load, Rendering, Use},
};
use miette::Result;

/// Drivers reset a GPU that spends about two seconds on one submission. Even a slow one draws this in less.
const TRIANGLES_PER_SUBMISSION: usize = 16_000_000;

pub enum Start {
    Clear,
    Keep,
}

pub fn attachments<'a>(frame: &Frame<'a>, start: Start) -> Rendering<'a> {
    let [color, depth] = match start {
        Start::Keep => [Load::Keep; 2],
        // Overdraw adds to what is there, and a capture is easier to read against black.
        Start::Clear if frame.shot.complete || frame.settings.debug == DebugView::Overdraw => {
            [Load::Clear([0.0; 4]); 2]
        }
        Start::Clear => [Load::Discard, Load::Clear([0.0; 4])],
    };
    let (color, depth) = (frame.targets.color.attachment(color), frame.targets.depth.attachment(depth));
    Rendering { color: Some(color), depth: Some(depth), ..Default::default() }
}

pub fn record(frame: &Frame, commands: &mut Commands, start: Start) -> Result<()> {
    commands.labelled("Opaque", |commands| {
        commands.prepare([frame.world.shadow_map.image.used_as(Use::GraphicsRead)]);
        commands.render(attachments(frame, start), |commands| {
            draw_groups(frame, commands, Role::Forward, CAMERA, |group| group.is_opaque)
        })
    })
}

/// Binds all that a draw with this material needs, but for its vertices.
pub fn bind_material(
    frame: &Frame,
    commands: &mut Commands,
    material: usize,
    role: Role,
    copies: &DescriptorSet,
    constants: &impl bytemuck::Pod,
) {
    let material = &frame.world.materials[material];
    commands.bind(material.pipeline(role), &[&frame.world.set, &frame.targets.set, copies, &material.set], constants);
}

/// One indirect draw call for each material, whatever the number of copies.
pub fn draw_groups(
    frame: &Frame,
    commands: &mut Commands,
    role: Role,
    view: u32,
    is_wanted: impl Fn(&Group) -> bool,
) -> Result<()> {
    let mut unsubmitted_triangles = 0;
    for shard in &frame.world.shards {
        for group in shard.groups.iter().filter(|group| is_wanted(group)) {
            let bind = |commands: &mut Commands| {
                let constants = Draw { view, culled: u32::from(!frame.settings.reference) };
                bind_material(frame, commands, group.material, role, &shard.set, &constants);
                frame.world.meshes.bind(commands);
            };
            commands.labelled(&frame.world.materials[group.material].name, |commands| {
                bind(commands);
                if frame.settings.reference {
                    return draw_every_copy(frame, commands, group, bind, &mut unsubmitted_triangles);
                }
                commands.draw_indexed_indirect(&shard.draws, group.draws.clone());
                // Splitting stalls the CPU, and most of these are usually culled, so it takes far more of them.
                if role == Role::Forward {
                    unsubmitted_triangles += group.triangles_from_afar / 8;
                }
                split_if_heavy(commands, &mut unsubmitted_triangles).map(drop)
            })?;
        }
    }
    Ok(())
}

/// The plain way.
fn draw_every_copy(
    frame: &Frame,
    commands: &mut Commands,
    group: &Group,
    bind: impl Fn(&mut Commands),
    unsubmitted_triangles: &mut usize,
) -> Result<()> {
    for (piece, copies) in &group.pieces {
        let piece = &frame.world.meshes.pieces[*piece];
        let triangles = (piece.indices[0].y as usize / 3).max(1);
        let copies_at_once = (TRIANGLES_PER_SUBMISSION / triangles).max(1);
        for first in copies.clone().step_by(copies_at_once) {
            let copies = first..copies.end.min(first + copies_at_once as u32);
            *unsubmitted_triangles += triangles * copies.len();
            commands.draw_indexed(piece.band(0), piece.first_vertex, copies);
            if split_if_heavy(commands, unsubmitted_triangles)? {
                bind(commands);
            }
        }
    }
    Ok(())
}

fn split_if_heavy(commands: &mut Commands, unsubmitted_triangles: &mut usize) -> Result<bool> {
    let is_heavy = *unsubmitted_triangles >= TRIANGLES_PER_SUBMISSION / 2;
    if is_heavy {
        *unsubmitted_triangles = 0;
        commands.split_submission()?;
    }
    Ok(is_heavy)
}
