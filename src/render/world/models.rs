//! Gives prefabs and separate objects one form: a model, made of pieces, with a list of copies.
//! Objects that share a mesh and its materials become copies of one model, each with a matrix of its own.

use super::{
    geometry::{Detail, Placed, Recipe},
    hidden_faces::Covers,
};
use crate::{
    memo::Memo,
    render::{
        settings::{Settings, Technique},
        tables,
    },
    scene::{MeshRenderer as Part, Scatter, Scene, copies::Copies, instance::Instance, mesh::Bounds},
    shader::state::Cull,
};
use by_address::ByAddress;
use glam::{Mat3, Mat4, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use miette::{Result, bail};
use std::{collections::HashMap, sync::Arc};

/// Testing every part against every other would be slow past this.
const MOST_COVERS: usize = 128;
/// A prefab holds its own vertices for each part, so one large mesh used many times adds up.
const MOST_PREFAB_TRIANGLES: usize = 30_000_000;

/// The triangles of a model that are drawn together.
pub struct Piece {
    pub material: usize,
    /// Its place in its object's list of materials.
    pub layer: usize,
    pub casts_shadows: bool,
    pub recipe: Recipe,
}

pub struct Model {
    /// `None` for separate objects.
    pub prefab: Option<String>,
    pub center: Vec3,
    /// With room for displacement, like `cylinder`.
    pub radius: f32,
    /// The radius and half-height.
    pub cylinder: Vec2,
    pub pieces: Vec<Piece>,
    pub copies: Arc<Copies>,
    /// Of all the copies.
    pub bounds: Bounds,
}

#[derive(Default)]
pub struct Models {
    pub models: Vec<Model>,
    pub parts: Vec<tables::Part>,
}

/// Objects' copies, by their bytes, so that they are the same `Arc` until one moves.
pub type ObjectCopies = Memo<Vec<u8>, Arc<Copies>>;

impl Models {
    pub fn new(scene: &Scene, settings: &Settings, object_copies: &mut ObjectCopies) -> Result<Self> {
        let mut models = Self::default();
        for scatter in
            scene.scatters.iter().filter(|scatter| !scatter.copies.instances.is_empty() && !scatter.parts.is_empty())
        {
            models.add_scatter(scene, settings, scatter)?;
        }
        let mut uses: HashMap<_, usize> = HashMap::new();
        scene.renderers.iter().for_each(|object| *uses.entry(Arc::as_ptr(&object.mesh)).or_default() += 1);
        let alike = |object: &'_ Part| {
            (
                ByAddress(object.mesh.clone()),
                object.materials.clone(),
                object.cast_shadows,
                object.transform.determinant() < 0.0,
            )
        };
        let first_row = models.parts.len();
        models.parts.resize(first_row + scene.renderers.len(), Default::default());
        for objects in group_by((first_row..).zip(&scene.renderers), |(_, object)| alike(object)) {
            // A mesh that is drawn once costs no more than its file is large, and simplifying it would slow loading.
            let is_reused = uses[&Arc::as_ptr(&objects[0].1.mesh)] > 1;
            models.add_objects(scene, settings, &objects, is_reused, object_copies)?;
        }
        Ok(models)
    }

    fn add_scatter(&mut self, scene: &Scene, settings: &Settings, scatter: &Scatter) -> Result<()> {
        if scatter.parts.iter().map(|part| part.mesh.indices.len() / 3).sum::<usize>() > MOST_PREFAB_TRIANGLES {
            bail!("prefab `{}` has more triangles than the limit of {MOST_PREFAB_TRIANGLES}", scatter.prefab);
        }
        let first_part = self.parts.len();
        self.parts.extend(scatter.parts.iter().map(|part| table_row(part.transform, part.receive_shadows)));
        let parts: Vec<_> = (first_part..)
            .zip(&scatter.parts)
            .map(|(row, part)| (Placed::new(&part.mesh, part.transform, row), part))
            .collect();

        let points = || parts.iter().flat_map(|(placed, _)| placed.positions());
        let bounds: Bounds = points().collect();
        let center = bounds.center();
        let radius = points().map(|point| point.distance(center)).fold(1e-9, f32::max);
        let across = points().map(|point| point.xz().distance(center.xz())).fold(0.0, f32::max);
        let reach =
            parts.iter().map(|(_, part)| displacement(scene, part) * stretch(part.transform)).fold(0.0, f32::max);

        let is_rigid = |material: usize| {
            let material = &scene.materials[material];
            material.variant.is_opaque()
                && !material.variant.passes[0].program.traits.moves_vertices()
                && material.variant.passes[0].state.cull != Cull::Front
        };
        let can_cover = |part: &Part| {
            part.cast_shadows
                && is_rigid(part.materials[0].0)
                && !scene[part.materials[0]].variant.passes[0].program.traits.discards()
        };
        let most_covers = if settings.uses(Technique::HiddenFaces) && parts.len() > 1 { MOST_COVERS } else { 0 };
        let covers = parts.iter().filter(|(_, part)| can_cover(part)).map(|(placed, _)| placed.clone());
        let covers = Arc::new(Covers::new(covers.take(most_covers).collect()));
        let is_coverable = |part: &Part| part.materials.iter().all(|id| is_rigid(id.0));

        let layers = parts.iter().flat_map(|(placed, part)| {
            part.materials.iter().enumerate().map(move |(layer, &material)| (placed, part, layer, material.0))
        });
        // Each transparent part is sorted by itself.
        let groups = group_by(layers, |&(placed, part, layer, material)| {
            let alone = (!scene.materials[material].variant.is_opaque()).then_some(placed.part);
            (material, layer, part.cast_shadows, alone, is_coverable(part), detail(scene, settings, part, radius))
        });
        let piece = |group: Vec<(&Placed, &&Part, usize, usize)>| {
            let (_, part, layer, material) = group[0];
            let recipe = Recipe {
                meshes: group.iter().map(|(placed, ..)| (*placed).clone()).collect(),
                covers: is_coverable(part).then(|| covers.clone()),
                detail: detail(scene, settings, part, radius),
            };
            Piece { material, layer, casts_shadows: part.cast_shadows, recipe }
        };
        let whole = &scatter.copies.whole;
        let cylinder = Vec2::new(across, 0.5 * bounds.size().y) + reach;
        let around = (cylinder + Vec2::new(center.xz().length(), center.y.abs())).xyx();
        self.models.push(Model {
            prefab: Some(scatter.prefab.clone()),
            center,
            radius: radius + reach,
            cylinder,
            pieces: groups.into_iter().map(piece).collect(),
            copies: scatter.copies.clone(),
            bounds: whole.positions.grown(around * whole.scales[1]),
        });
        Ok(())
    }

    /// Each object comes with its row in the table of parts.
    fn add_objects(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        objects: &[(usize, &Part)],
        is_reused: bool,
        cache: &mut ObjectCopies,
    ) -> Result<()> {
        let (first, mesh_bounds) = (objects[0].1, objects[0].1.mesh.bounds());
        let (center, radius) = (mesh_bounds.center(), (0.5 * mesh_bounds.size().length()).max(1e-9));
        let reach = displacement(scene, first);
        let (mut instances, mut bounds) = (Vec::new(), Bounds::default());
        for &(row, &Part { transform, receive_shadows, .. }) in objects {
            // Culling sees only a copy's position and scale, so those must carry the model's sphere onto the object's.
            let corners =
                mesh_bounds.corners().map(|corner| transform.transform_vector3(corner - center).length() / radius);
            let scale = corners.into_iter().fold(stretch(transform), f32::max).max(1e-9);
            let position = transform.transform_point3(center) - scale * center;
            instances.push(Instance { part: row as u32, ..Instance::new(position, 0.0, scale, Vec3::ONE, 1.0) });
            let rest = Mat4::from_scale(Vec3::splat(scale.recip())) * (Mat4::from_translation(-position) * transform);
            self.parts[row] = table_row(rest, receive_shadows);
            bounds = bounds.union(mesh_bounds.grown(Vec3::splat(reach)).transformed(transform));
        }
        let mirror = if first.transform.determinant() < 0.0 { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
        let piece = |(layer, &crate::scene::MaterialId(material)): (usize, &_)| {
            let recipe = Recipe {
                meshes: vec![Placed::new(&first.mesh, Mat4::from_scale(mirror), 0)],
                covers: None,
                detail: detail(scene, settings, first, radius).filter(|_| is_reused),
            };
            Piece { material, layer, casts_shadows: first.cast_shadows, recipe }
        };
        self.models.push(Model {
            prefab: None,
            center,
            radius: radius + reach,
            cylinder: Vec2::splat(radius + reach),
            pieces: first.materials.iter().enumerate().map(piece).collect(),
            copies: cache.get(bytemuck::cast_slice(&instances).to_vec(), || Ok(Arc::new(Copies::new(instances))))?,
            bounds,
        });
        Ok(())
    }
}

fn displacement(scene: &Scene, part: &Part) -> f32 {
    part.materials.iter().map(|&material| scene[material].displacement).fold(0.0, f32::max)
}

/// The same for all of a part's layers, which would fight over depth if their triangles differed.
fn detail(scene: &Scene, settings: &Settings, part: &Part, model_radius: f32) -> Option<Detail> {
    let materials = || part.materials.iter().map(|&material| &scene[material]);
    let needs_vertices = materials()
        .map(|material| material.variant.passes[0].program.traits)
        .any(|traits| traits.needs_vertices() || traits.reads_point_lights() && !scene.lights.is_empty());
    // The CPU picks a transparent layer's level and the GPU an opaque one's, and at a boundary they can disagree.
    let is_mixed = materials().any(|material| material.variant.is_opaque())
        && !materials().all(|material| material.variant.is_opaque());
    // Rims and highlights magnify a change of shape, so they are allowed half as much.
    let span = model_radius
        * if materials().any(|material| material.variant.passes[0].program.traits.reads_view()) { 1.0 } else { 2.0 };
    (settings.uses(Technique::Lod) && !is_mixed).then_some(Detail { span_bits: span.to_bits(), needs_vertices })
}

/// The most that `transform` can lengthen anything. Exact without shear, and never too small (Gershgorin's bound).
pub fn stretch(transform: Mat4) -> f32 {
    let linear = Mat3::from_mat4(transform);
    ((linear.transpose() * linear).abs() * Vec3::ONE).max_element().sqrt()
}

fn table_row(transform: Mat4, receives_shadows: bool) -> tables::Part {
    let linear = Mat3::from_mat4(transform).as_dmat3();
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    let sign = if transform.determinant() < 0.0 { -1.0 } else { 1.0 };
    // The cofactors point the way the inverse transpose does, and exist even for a flattened object.
    let cofactors = glam::DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let largest = cofactors.abs().to_cols_array().into_iter().fold(1e-300, f64::max);
    let normals = (cofactors * (f64::from(sign) / largest)).as_mat3();
    let extras = [sign, receives_shadows.into(), 0.0];
    tables::Part {
        mesh_to_model: [0, 1, 2].map(|row| transform.row(row)),
        normal_to_model: [0, 1, 2].map(|row| normals.row(row).extend(extras[row])),
    }
}

/// In the order that each group first appears, so that the same scene always gives the same picture.
fn group_by<T, K: Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(item);
    }
    groups
}
