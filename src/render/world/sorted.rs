//! The surfaces that [`crate::render::passes::transparent`] puts in order.

use super::{
    Builder,
    models::{Model, stretch},
};
use crate::{
    render::layouts::SHARD_BINDINGS,
    scene::instance::Instance,
    vulkan::{Binding, Buffer, DescriptorSet},
};
use ash::vk;
use glam::{Quat, Vec3};
use miette::{Result, bail};

pub const MAX_SURFACES: usize = 250_000;

/// One transparent piece of one copy.
pub struct Surface {
    pub instance: Instance,
    /// Of its bounds.
    pub center: Vec3,
    pub radius: f32,
    pub piece: usize,
    pub material: usize,
    pub queue: i32,
}

pub struct Sorted {
    pub surfaces: Vec<Surface>,
    /// Rewritten in drawing order in every frame.
    pub instances: Buffer,
    /// Takes a shard's place. Drawing without culling reads only its first binding.
    pub set: DescriptorSet,
}

impl Builder<'_> {
    pub fn sorted(&self, models: &[Model]) -> Result<Sorted> {
        let mut surfaces = Vec::new();
        let pieces = models.iter().flat_map(|model| model.pieces.iter().map(move |piece| (model, piece)));
        for (index, (model, piece)) in pieces.enumerate() {
            let material = &self.scene.materials[piece.material];
            if material.variant.is_opaque() {
                continue;
            }
            if surfaces.len() + model.copies.instances.len() > MAX_SURFACES {
                bail!(
                    help = "scatter fewer, or use the `cutout` shader, which needs no sorting",
                    "with material `{}`, there are more transparent copies than the limit of {MAX_SURFACES}",
                    material.name
                );
            }
            let placed = &piece.recipe.meshes[0];
            let (center, radius) = match model.prefab {
                Some(_) => {
                    let (bounds, transform) = (placed.mesh.bounds(), placed.transform());
                    let radius = (0.5 * bounds.size().length() + material.displacement) * stretch(transform);
                    // No smaller than the model's, because its levels of detail are measured against that.
                    (transform.transform_point3(bounds.center()), radius.max(model.radius))
                }
                None => (model.center, model.radius),
            };
            surfaces.extend(model.copies.instances.iter().map(|&instance| Surface {
                instance,
                center: instance.position + Quat::from_rotation_y(instance.yaw) * center * instance.scale,
                radius: radius * instance.scale,
                piece: index,
                material: piece.material,
                queue: material.variant.queue,
            }));
        }
        // Objects' parts are numbered as the scene lists them.
        surfaces.sort_by_key(|surface| surface.instance.part);
        let bytes = surfaces.len().max(8) * size_of::<Instance>();
        let instances = Buffer::new(self.device, "Sorted instances", bytes, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        let set = crate::render::layouts::set_in_order(
            "Sorted copies",
            &self.layouts.shard,
            &[Binding::Storage(&instances); SHARD_BINDINGS],
        )?;
        Ok(Sorted { surfaces, instances, set })
    }
}
