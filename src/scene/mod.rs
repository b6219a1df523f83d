//! Files to plain data: meshes, images, materials and placements. No Vulkan.

mod assets;
pub mod camera;
pub mod color;
pub mod copies;
pub mod edit;
pub mod environment;
mod grid;
pub mod image;
pub mod import;
pub mod instance;
mod library;
mod load;
pub mod material;
pub mod mesh;
mod model_material;
mod objects;
pub mod primitives;
mod reader;
mod scatter;
pub mod source;

pub use load::Loader;

use camera::View;
use copies::Copies;
use environment::Environment;
use glam::{DVec3, Mat4};
use material::Material;
use mesh::Mesh;
use std::sync::Arc;

pub struct Scene {
    /// Every position here is measured from this point in the world, so that map coordinates fit in an `f32`.
    pub origin: DVec3,
    /// `[camera]` first, then each `[view.NAME]`.
    pub views: Vec<View>,
    pub environment: Environment,
    pub materials: Vec<Material>,
    /// With parents, prefabs and model files flattened.
    pub objects: Vec<Part>,
    /// One for each prefab that is scattered.
    pub scatters: Vec<Scatter>,
    /// What the user should know, though nothing is broken.
    pub notes: Vec<String>,
}

impl Scene {
    pub fn scattered_copies(&self) -> usize {
        self.scatters.iter().map(|scatter| scatter.copies.instances.len()).sum()
    }
}

/// A mesh in its place: in the scene, or within a prefab.
#[derive(Clone)]
pub struct Part<M = Mat4> {
    pub mesh: Arc<Mesh>,
    /// Indices into [`Scene::materials`], drawn in this order.
    pub materials: Vec<usize>,
    pub transform: M,
    pub cast_shadows: bool,
    pub receive_shadows: bool,
}

pub struct Scatter {
    pub prefab: String,
    pub parts: Vec<Part>,
    pub copies: Arc<Copies>,
}
