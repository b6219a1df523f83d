//! Draws a scene into an image. The window and the headless commands share all of this.
//! [`frame`] spells out the frame; this file keeps two of them in flight.

mod cascades;
pub mod frame;
mod layouts;
pub mod painter;
mod passes;
mod patches;
pub mod settings;
mod tables;
mod targets;
mod textures;
mod uniforms;
mod view;
mod world;

pub use {frame::Shot, targets::sample_counts};

use crate::{
    scene::{Change, Scene, camera::Camera},
    vulkan::{Buffer, Commands, Device, Image},
};
use cascades::{KeptCascades, Sight};
use frame::Frame;
use glam::{UVec2, Vec3};
use layouts::Layouts;
use miette::Result;
use passes::{Pipelines, bake::Stale};
use settings::{DebugView, Settings, Technique};
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tables::BANDS;
use targets::{Targets, TargetsDesc};
use view::Projection;
use world::World;

pub const FRAMES_IN_FLIGHT: usize = 2;

/// About a frame that the GPU has finished.
#[derive(Clone, Debug)]
pub struct Report {
    pub finished: Instant,
    /// Spent recording and submitting it.
    pub cpu_time: Duration,
    /// GPU milliseconds.
    pub passes: Vec<(&'static str, f32)>,
    pub copies: Option<CopyCounts>,
}

/// What became of the scattered copies and the separate objects, for the camera.
#[derive(Clone, Copy, Debug)]
pub struct CopyCounts {
    pub total: usize,
    /// By level of detail, from the finest.
    pub meshes: [u32; BANDS],
    pub splats: u32,
}

impl CopyCounts {
    pub fn culled(&self) -> usize {
        self.total.saturating_sub(self.meshes.iter().sum::<u32>() as usize + self.splats as usize)
    }
}

/// What is kept from one version of a scene for the next.
#[derive(Default)]
struct Caches {
    passes: passes::Cache,
    world: world::Cache,
}

struct Slot {
    commands: Commands,
    counts: Buffer,
    /// The CPU time of the frame in flight, and whether it counts copies.
    pending: Option<(Duration, bool)>,
}

pub struct Renderer {
    /// First, so that dropping waits for the GPU before anything else goes.
    slots: Vec<Slot>,
    frame_number: usize,
    device: Arc<Device>,
    settings: Settings,
    layouts: Layouts,
    caches: Caches,
    pipelines: Pipelines,
    world: World,
    targets: Targets,
    kept_cascades: KeptCascades,
    /// The sun's turn when the impostors were last lit.
    baked_turn: Option<f32>,
    /// The camera that the depth pyramid was last made for.
    pyramid_camera: Option<Camera>,
}

impl Renderer {
    pub fn new(device: &Arc<Device>, scene: &Scene, settings: Settings) -> Result<Self> {
        let (layouts, mut caches) = (Layouts::new(device)?, Caches::default());
        let (world, pipelines, desc) = build(device, &layouts, &mut caches, scene, &settings)?;
        let slot = |index| {
            let counts =
                Buffer::readback(device, &format!("Copy counts of frame {index}"), world.counts.size as usize)?;
            Ok(Slot { commands: Commands::new(device, &format!("Frame {index}"))?, counts, pending: None })
        };
        Ok(Self {
            slots: (0..FRAMES_IN_FLIGHT).map(slot).collect::<Result<_>>()?,
            targets: Targets::new(device, &layouts, desc)?,
            device: device.clone(),
            frame_number: 0,
            kept_cascades: KeptCascades::default(),
            baked_turn: None,
            pyramid_camera: None,
            settings,
            layouts,
            caches,
            pipelines,
            world,
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn picture(&self) -> &Image {
        &self.targets.picture
    }

    /// Why some scattered prefabs stay on meshes at every distance.
    pub fn notes(&self) -> &[String] {
        &self.world.impostors.notes
    }

    /// Reuses whatever has not changed. On failure, the old scene and settings stay.
    pub fn update(&mut self, scene: &Scene, settings: Settings) -> Result<()> {
        self.device.wait_idle()?;
        let (world, pipelines, desc) = build(&self.device, &self.layouts, &mut self.caches, scene, &settings)?;
        self.retarget(desc)?;
        (self.world, self.pipelines, self.settings) = (world, pipelines, settings);
        (self.kept_cascades, self.baked_turn) = Default::default();
        Ok(())
    }

    /// Takes in changed values. `scene` has the structure of the one last given.
    pub fn apply(&mut self, scene: &Scene, _changes: &[Change]) -> Result<()> {
        self.update(scene, self.settings.clone())
    }

    pub fn resize(&mut self, size: UVec2) -> Result<()> {
        let settings = Settings { size, ..self.settings.clone() };
        self.device.wait_idle()?;
        self.retarget(self.world.targets_desc(&self.device, &settings))?;
        self.settings = settings;
        Ok(())
    }

    fn retarget(&mut self, desc: TargetsDesc) -> Result<()> {
        if desc != self.targets.desc {
            (self.targets, self.pyramid_camera) = (Targets::new(&self.device, &self.layouts, desc)?, None);
        }
        Ok(())
    }

    /// Records a frame, and hands it to `deliver` with its number among those in flight. That must submit it.
    /// Returns the report of the frame that had to finish first.
    pub fn draw(
        &mut self,
        shot: &Shot,
        deliver: impl FnOnce(&mut Commands, usize) -> Result<()>,
    ) -> Result<Option<Report>> {
        let index = self.frame_number % FRAMES_IN_FLIGHT;
        self.frame_number += 1;
        let report = self.wait_for(index)?;
        let started = Instant::now();

        // A frozen camera needs its own depth pyramid, so after a resize one frame is drawn from there.
        let mut shot = *shot;
        if let Some(frozen) = shot.frozen.take_if(|frozen| self.pyramid_camera != Some(*frozen)) {
            shot.camera = frozen;
        }
        self.pyramid_camera = shot.frozen.or(Some(shot.camera));
        if shot.complete || !self.settings.uses(Technique::KeptShadows) {
            self.kept_cascades = KeptCascades::default();
        }
        let mut sun = self.world.environment.sun;
        sun.rotation += Vec3::Y * shot.sun_turn;
        let projection = Projection::new(&shot.camera, self.settings.size);
        let whole_cascades =
            shot.complete || self.settings.debug == DebugView::ShadowMap || !self.settings.uses(Technique::Frustum);
        let sight = (!whole_cascades).then_some(Sight { projection: &projection, receivers: self.world.bounds });
        let stale = match self.baked_turn.filter(|_| !shot.complete) {
            None => Stale::Everything,
            Some(turn) if turn != shot.sun_turn => Stale::Light,
            Some(_) => Stale::Nothing,
        };
        let frame = Frame {
            settings: &self.settings,
            pipelines: &self.pipelines,
            targets: &self.targets,
            world: &self.world,
            shot: &shot,
            cascades: self.kept_cascades.advance(&sun, shot.camera.position, sight, self.world.restless_casters),
            projection,
            sun,
            stale,
        };
        self.baked_turn = frame.has_splats().then_some(shot.sun_turn);

        let Slot { commands, counts, pending } = &mut self.slots[index];
        commands.begin()?;
        frame.record(commands)?;
        if shot.count_copies {
            commands.labelled("Read copy counts", |commands| commands.read_buffer(&self.world.counts, counts));
        }
        deliver(commands, index)?;
        *pending = Some((started.elapsed(), shot.count_copies && !self.settings.reference));
        Ok(report)
    }

    /// Waits for the frames in flight, and reports on them, oldest first.
    pub fn finish(&mut self) -> Result<Vec<Report>> {
        let order = (0..FRAMES_IN_FLIGHT).map(|age| (self.frame_number + age) % FRAMES_IN_FLIGHT).collect::<Vec<_>>();
        order.into_iter().filter_map(|index| self.wait_for(index).transpose()).collect()
    }

    /// The latest frame's picture, top row first.
    pub fn read_picture(&mut self) -> Result<image::RgbaImage> {
        let size = self.settings.size;
        let readback = Buffer::readback(&self.device, "Picture readback", 4 * size.x as usize * size.y as usize)?;
        Commands::once(&self.device, "Read the picture", |commands| {
            commands.read_image(&self.targets.picture, &readback);
            Ok(())
        })?;
        let mut picture = image::RgbaImage::new(size.x, size.y);
        let length = picture.len();
        picture.copy_from_slice(&readback.read()?[..length]);
        Ok(picture)
    }

    fn wait_for(&mut self, index: usize) -> Result<Option<Report>> {
        let Slot { commands, counts, pending } = &mut self.slots[index];
        let Some((cpu_time, counted)) = pending.take() else { return Ok(None) };
        commands.wait()?;
        let (finished, counts) = (Instant::now(), counts.read::<u32>()?);
        let meshes = std::array::from_fn(|level| counts[level]);
        let copies = counted.then_some(CopyCounts { total: self.world.copy_count, meshes, splats: counts[BANDS] });
        Ok(Some(Report { finished, cpu_time, passes: commands.pass_times()?, copies }))
    }
}

/// Drivers take long over pipelines, so the passes' are made while the scene is prepared.
fn build(
    device: &Arc<Device>,
    layouts: &Layouts,
    caches: &mut Caches,
    scene: &Scene,
    settings: &Settings,
) -> Result<(World, Pipelines, TargetsDesc)> {
    targets::check_samples(device, settings.samples)?;
    let Caches { passes, world } = caches;
    let (pipelines, world) = rayon::join(
        || Pipelines::new(layouts, passes, scene, settings),
        || World::new(device, layouts, world, scene, settings),
    );
    let world = world?;
    let desc = world.targets_desc(device, settings);
    Ok((world, pipelines?, desc))
}
