//! Bakes the impostors that splats are drawn from, with the prefabs' real shaders.
//! `glsl/include/impostor.glsl` says what they hold.

use super::forward::bind_material;
use crate::{
    render::{
        frame::Frame,
        tables::Bake,
        world::{
            impostors::{Baked, VIEWS},
            roles::Role,
        },
    },
    vulkan::{Attachment, Commands, Load, Rendering, Use},
};
use glam::UVec3;

#[derive(Clone, Copy, PartialEq)]
pub enum Stale {
    Nothing,
    /// The sun has moved.
    Light,
    Everything,
}

pub fn record(frame: &Frame, commands: &mut Commands) {
    if frame.stale == Stale::Everything {
        commands.labelled("Shapes", |commands| bake_shapes(frame, commands));
    }
    commands.labelled("Lightmap", |commands| bake_light(frame, commands));
}

fn bake_shapes(frame: &Frame, commands: &mut Commands) {
    let impostors = &frame.world.impostors;
    let empty = Load::Clear([0.0; 4]);
    for baked in &impostors.baked {
        let color = Some(Attachment { image: &impostors.shapes, view: &baked.shape_layer, load: empty });
        let rendering = Rendering { color, depth: Some(impostors.shape_depth.attachment(empty)), ..Default::default() };
        commands.render(rendering, |commands| draw(frame, commands, baked, Role::BakeShape, VIEWS));
    }
    commands.prepare([impostors.shapes.used_as(Use::ComputeRead), impostors.silhouettes.used_as(Use::ComputeWrite)]);
    commands.bind(&frame.pipelines["measure_silhouettes.comp"], &[&frame.world.set], &());
    commands.dispatch(UVec3::new(VIEWS / 64, impostors.baked.len() as u32, 1));
}

fn bake_light(frame: &Frame, commands: &mut Commands) {
    let impostors = &frame.world.impostors;
    let color = Some(impostors.lightmap.attachment(Load::Clear([0.0; 4])));
    commands.render(Rendering { color, ..Default::default() }, |commands| {
        for baked in &impostors.baked {
            draw(frame, commands, baked, Role::BakeLight, baked.bins.element_product());
        }
    });
    for baked in &impostors.baked {
        commands.prepare([impostors.lightmap.used_as(Use::ComputeRead), impostors.averages.used_as(Use::ComputeWrite)]);
        commands.bind(&frame.pipelines["average_looks.comp"], &[&frame.world.set], &baked.model);
        commands.dispatch(UVec3::new(VIEWS / 64, baked.bins.x, baked.bins.z));
    }
}

/// Each instance is one view of the shape, or one variant of the lightmap.
fn draw(frame: &Frame, commands: &mut Commands, baked: &Baked, role: Role, instances: u32) {
    let constants = Bake { model: baked.model, lighting: u32::from(role == Role::BakeLight) };
    commands.bind_vertices(0, &baked.vertices);
    commands.bind_vertices(1, &baked.cells);
    for (material, vertices) in &baked.draws {
        commands.labelled(&frame.world.materials[*material].name, |commands| {
            bind_material(frame, commands, *material, role, &frame.world.shards[0].set, &constants);
            commands.draw(vertices.clone(), 0..instances);
        });
    }
}
