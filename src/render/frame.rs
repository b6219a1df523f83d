//! One frame, in the order that RenderDoc shows it.

use super::{
    cascades::Cascade,
    passes::{Pipelines, bake, cull, forward, pyramid, resolve, shadows, sky, splats, transparent},
    settings::{Settings, Technique},
    tables::CASCADES,
    targets::Targets,
    uniforms,
    view::Projection,
    world::World,
};
use crate::{
    scene::{camera::Camera, environment::Sun},
    vulkan::{Commands, Use},
};
use miette::Result;

/// What changes from one frame to the next.
#[derive(Clone, Copy)]
pub struct Shot {
    pub camera: Camera,
    pub seconds: f32,
    /// Degrees added to the sun's yaw.
    pub sun_turn: f32,
    /// Culls for this camera instead, against the depth that it last saw.
    pub frozen: Option<Camera>,
    /// Uses nothing from earlier frames, and skips no pass, so that a capture shows them all.
    pub complete: bool,
    /// Fills in [`super::Report::copies`], at a small cost.
    pub count_copies: bool,
}

impl Shot {
    pub fn new(camera: Camera) -> Self {
        Self { camera, seconds: 0.0, sun_turn: 0.0, frozen: None, complete: false, count_copies: false }
    }
}

/// All that a pass may look at.
pub struct Frame<'a> {
    pub settings: &'a Settings,
    pub pipelines: &'a Pipelines,
    pub targets: &'a Targets,
    pub world: &'a World,
    pub shot: &'a Shot,
    pub projection: Projection,
    pub sun: Sun,
    pub cascades: [Cascade; CASCADES],
    pub stale: bake::Stale,
}

impl Frame<'_> {
    pub fn record(&self, commands: &mut Commands) -> Result<()> {
        commands.pass("Uniforms", |commands| self.upload_uniforms(commands))?;
        if self.has_splats() && self.stale != bake::Stale::Nothing {
            commands.pass("Bake impostors", |commands| bake::record(self, commands));
        }
        commands.pass("Shadow caster", |commands| shadows::record(self, commands))?;

        let transparent = transparent::in_drawing_order(self);
        let behind_transparent = transparent::area_covered(self, &transparent);
        commands.labelled("Forward base", |commands| {
            if self.settings.uses(Technique::Occlusion) {
                // What is large on the screen hides the most, so it goes first, and the rest is tested against it.
                commands.pass("Cull large", |commands| cull::record(self, commands, cull::Phase::Large))?;
                commands.timed("Opaque large", |commands| forward::record(self, commands, forward::Start::Clear))?;
                if self.shot.frozen.is_none() {
                    commands.pass("Depth pyramid", |commands| pyramid::record(self, commands));
                }
                commands.pass("Cull small", |commands| cull::record(self, commands, cull::Phase::Small))?;
                commands.timed("Opaque small", |commands| forward::record(self, commands, forward::Start::Keep))?;
            } else {
                if !self.settings.reference {
                    commands.pass("Cull", |commands| cull::record(self, commands, cull::Phase::All))?;
                }
                commands.timed("Opaque", |commands| forward::record(self, commands, forward::Start::Clear))?;
            }
            if self.has_splats() {
                commands.pass("Splats", |commands| splats::record(self, commands));
            }
            if !transparent.is_empty() {
                commands.pass("Sky", |commands| sky::record(self, commands, behind_transparent));
                commands.pass("Transparent", |commands| transparent::record(self, commands, &transparent))?;
            }
            Result::<()>::Ok(())
        })?;

        commands.pass("Resolve", |commands| resolve::record(self, commands, behind_transparent));
        Ok(())
    }

    pub fn has_splats(&self) -> bool {
        self.targets.desc.splats
    }

    /// The values travel inside the command buffer, so frames in flight can share one buffer in device memory.
    fn upload_uniforms(&self, commands: &mut Commands) -> Result<()> {
        let World { unity_per_frame, engine, counts, .. } = self.world;
        commands.prepare([unity_per_frame, engine, counts].map(|buffer| buffer.used_as(Use::TransferWrite)));
        commands.write(unity_per_frame, 0, &[uniforms::unity_per_frame(self)])?;
        commands.write(engine, 0, &[uniforms::engine(self)])?;
        commands.zero(counts);
        let readers = [Use::GraphicsRead, Use::ComputeRead];
        commands
            .prepare(readers.into_iter().flat_map(|reader| [unity_per_frame.used_as(reader), engine.used_as(reader)]));
        Ok(())
    }
}
