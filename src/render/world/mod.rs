//! A scene as the GPU holds it: descriptor set 0, and all that the passes draw.
//! It is made afresh for every change to the scene, from caches that keep whatever is costly.

mod detail;
mod geometry;
mod hidden_faces;
pub mod impostors;
mod materials;
mod meshes;
mod models;
pub mod roles;
pub mod shard;
pub mod sorted;
mod unfold;
mod vertex;

use super::{
    layouts::Layouts,
    passes::shadows::ShadowMap,
    settings::Settings,
    tables::{self, BANDS},
    targets::TargetsDesc,
};
use crate::{
    memo::Memo,
    scene::{Scene, environment::Environment, mesh::Bounds},
    vulkan::{Binding, Buffer, Commands, DescriptorSet, Device, Use},
};
use ash::vk::BufferUsageFlags as Usage;
use by_address::ByAddress;
use geometry::{Geometry, Recipe};
use glam::{DVec3, UVec2};
use impostors::Impostors;
use materials::GpuMaterial;
use meshes::Meshes;
use miette::Result;
use models::{Model, Models, ObjectCopies};
use roles::Role;
use shard::Shard;
use sorted::Sorted;
use std::{collections::HashSet, sync::Arc};

#[derive(Default)]
pub struct Cache {
    object_copies: ObjectCopies,
    geometries: Memo<Recipe, Arc<Geometry>>,
    shadow_map: Memo<(), Arc<ShadowMap>>,
    uploads: Uploads,
}

/// What is filled by commands, and so is only good once those have run.
#[derive(Default)]
struct Uploads {
    meshes: Memo<Vec<ByAddress<Arc<Geometry>>>, Arc<Meshes>>,
    instances: shard::Cache,
    materials: materials::Cache,
}

pub struct World {
    pub set: DescriptorSet,
    pub origin: DVec3,
    pub environment: Environment,
    pub lights: Vec<crate::scene::Light>,
    pub bounds: Bounds,
    pub copy_count: usize,
    /// Around the casters whose shapes change with time or with the camera.
    pub restless_casters: Option<Bounds>,
    pub materials: Vec<GpuMaterial>,
    pub meshes: Arc<Meshes>,
    pub shards: Vec<Shard>,
    pub sorted: Sorted,
    pub impostors: Impostors,
    pub shadow_map: Arc<ShadowMap>,
    pub unity_per_frame: Buffer,
    pub engine: Buffer,
    /// Copies drawn at each level of detail, and then as splats.
    pub counts: Buffer,
    _tables: [Buffer; 3],
}

/// What each step of making a [`World`] needs. Its methods are in the files of their subjects.
pub struct Builder<'a> {
    device: &'a Arc<Device>,
    layouts: &'a Layouts,
    commands: &'a mut Commands,
    scene: &'a Scene,
    settings: &'a Settings,
}

impl World {
    pub fn new(
        device: &Arc<Device>,
        layouts: &Layouts,
        cache: &mut Cache,
        scene: &Scene,
        settings: &Settings,
    ) -> Result<Self> {
        let world = Commands::once(device, "Upload the scene", |commands| {
            Builder { device, layouts, commands, scene, settings }.world(cache)
        });
        if world.is_err() {
            cache.uploads = Uploads::default();
        }
        cache.object_copies.sweep();
        cache.geometries.sweep();
        cache.uploads.meshes.sweep();
        cache.uploads.instances.sweep();
        cache.uploads.materials.sweep();
        world
    }

    pub fn targets_desc(&self, device: &Device, settings: &Settings) -> TargetsDesc {
        TargetsDesc::new(device, settings, self.environment.color_space, !self.impostors.baked.is_empty())
    }
}

impl Builder<'_> {
    fn world(&mut self, cache: &mut Cache) -> Result<World> {
        let (device, scene) = (self.device, self.scene);
        let all = Models::new(scene, self.settings, &mut cache.object_copies)?;
        let (models, pieces) = (&all.models, || all.models.iter().flat_map(|model| &model.pieces));
        let sorted = self.sorted(models)?;
        let recipes: Vec<_> = pieces().map(|piece| piece.recipe.clone()).collect();
        let geometries = cache.geometries.get_all(&recipes, |recipe| Ok(Arc::new(Geometry::new(recipe))))?;
        let mut rest = &geometries[..];
        let by_model: Vec<_> = models.iter().filter_map(|model| rest.split_off(..model.pieces.len())).collect();

        let key: Vec<_> = geometries.iter().cloned().map(ByAddress).collect();
        let meshes =
            cache.uploads.meshes.get(key.clone(), || Meshes::new(device, self.commands, &key).map(Arc::new))?;
        let impostors = self.impostors(&all, &by_model)?;
        let shards = self.shards(models, &meshes.pieces, &impostors.baked, &mut cache.uploads.instances)?;
        let materials = self.materials(&self.roles(models, &impostors), &mut cache.uploads.materials)?;
        let shadow_map = cache.shadow_map.get((), || ShadowMap::new(device).map(Arc::new))?;

        let mut rows: Vec<_> =
            models.iter().zip(&by_model).map(|(model, geometries)| self.model_row(model, geometries)).collect();
        for (index, baked) in (0..).zip(&impostors.baked) {
            let row = &mut rows[baked.model as usize];
            (row.impostor, row.splat_pixels) = (index, baked.splat_pixels);
        }
        let tables =
            [self.table("Parts", &all.parts)?, self.table("Models", &rows)?, self.table("Pieces", &meshes.pieces)?];
        let unity_per_frame =
            Buffer::new(device, "UnityPerFrame", size_of::<tables::UnityPerFrame>(), Usage::UNIFORM_BUFFER)?;
        let engine = Buffer::new(device, "Engine", size_of::<tables::Engine>(), Usage::UNIFORM_BUFFER)?;
        let counts = Buffer::new(device, "Copy counts", 4 * (BANDS + 1), Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC)?;
        let unfiltered = &self.layouts.unfiltered;
        let bindings = [
            Binding::Uniform(&unity_per_frame),
            Binding::Uniform(&engine),
            Binding::Sampled(&shadow_map.image.view, &shadow_map.comparing),
            Binding::Storage(&tables[0]),
            Binding::Storage(&tables[1]),
            Binding::Storage(&tables[2]),
            Binding::Storage(&impostors.table),
            Binding::Sampled(&impostors.shapes.view, unfiltered),
            Binding::Sampled(&impostors.lightmap.view, unfiltered),
            Binding::Storage(&impostors.silhouettes),
            Binding::Storage(&impostors.averages),
            Binding::Storage(&counts),
            Binding::Sampled(&shadow_map.image.view, unfiltered),
        ];
        let is_restless = |model: &&Model| {
            model.pieces.iter().any(|piece| {
                piece.casts_shadows && scene.materials[piece.material].variant.passes[0].program.traits.is_animated()
            })
        };
        Ok(World {
            set: crate::render::layouts::set_in_order("Scene", &self.layouts.scene, &bindings)?,
            origin: scene.origin,
            lights: scene.lights.clone(),
            environment: scene.environment.clone(),
            bounds: models.iter().map(|model| model.bounds).fold(Bounds::default(), Bounds::union),
            copy_count: models.iter().map(|model| model.copies.instances.len()).sum(),
            restless_casters: models.iter().filter(is_restless).map(|model| model.bounds).reduce(Bounds::union),
            materials,
            meshes,
            shards,
            sorted,
            impostors,
            shadow_map,
            unity_per_frame,
            engine,
            counts,
            _tables: tables,
        })
    }

    /// A storage buffer that never changes, and so needs no barrier after this one.
    fn table(&mut self, name: &str, rows: &[impl bytemuck::Pod]) -> Result<Buffer> {
        let buffer = self.commands.buffer_from(name, rows, Usage::STORAGE_BUFFER)?;
        self.commands.prepare([buffer.used_as(Use::GraphicsRead), buffer.used_as(Use::ComputeRead)]);
        Ok(buffer)
    }

    fn model_row(&self, model: &Model, geometries: &[Arc<Geometry>]) -> tables::Model {
        // A new level begins at each band where any piece changes.
        let (mut level, mut levels) = (0, 0u64);
        for band in 1..BANDS {
            level += u64::from(geometries.iter().any(|geometry| geometry.bands[band] != geometry.bands[band - 1]));
            levels |= level << (4 * band);
        }
        let reads_lights = model
            .pieces
            .iter()
            .any(|piece| self.scene.materials[piece.material].variant.passes[0].program.traits.reads_point_lights());
        tables::Model {
            center: model.center,
            radius: model.radius,
            cylinder: model.cylinder,
            levels: UVec2::new(levels as u32, (levels >> 32) as u32),
            reads_point_lights: u32::from(reads_lights && !self.scene.lights.is_empty()),
            ..Default::default()
        }
    }

    /// The pipelines that the frame will ask for, and no others, because each takes a driver many milliseconds.
    fn roles(&self, models: &[Model], impostors: &Impostors) -> Vec<(usize, Role)> {
        let mut roles = HashSet::new();
        for piece in models.iter().flat_map(|model| &model.pieces) {
            let over_splats = !impostors.baked.is_empty() && !self.scene.materials[piece.material].variant.is_opaque();
            let wanted = [(Role::Forward, true), (Role::Caster, piece.casts_shadows), (Role::OverSplats, over_splats)];
            roles
                .extend(wanted.into_iter().filter(|&(_, is_wanted)| is_wanted).map(|(role, _)| (piece.material, role)));
        }
        for &(material, _) in impostors.baked.iter().flat_map(|baked| &baked.draws) {
            roles.extend([(material, Role::BakeShape), (material, Role::BakeLight)]);
        }
        roles.into_iter().collect()
    }
}
