//! The scene as the culling shaders read it. `glsl/fast/prototype.glsl` and `write_draws.comp` explain the fields.

use crate::{
    render::{
        forward::order::DrawOrder, gpu_scene::GpuScene, instances::Batch, pixel_lights::touched_copies, view::Sphere,
    },
    scene::light::{Light, LightKind},
    shader::shared::{Cluster, DrawSlot, EVERY_COPY, Prototype, SIZE_CLASS_COUNT, SubmeshRanges},
};
use glam::UVec2;
use rayon::prelude::*;
use std::{collections::HashMap, ops::Range};

const CLASSES: usize = SIZE_CLASS_COUNT as usize;
/// Splitting a submission stalls the CPU, and most copies are usually culled, so only this share of them counts.
const LIKELY_SHARE: usize = 8;

/// For each prototype whose small copies someone else draws: a number of theirs, and the size in pixels below which.
pub type SmallestMeshes = HashMap<usize, (u32, f32)>;

/// Where one item's indirect draws are.
pub struct ItemDraws {
    pub page: usize,
    pub slots: Range<u32>,
    pub likely_triangles: usize,
}

fn halves(bits: u64) -> UVec2 {
    UVec2::new(bits as u32, (bits >> 32) as u32)
}

pub fn prototype_rows(scene: &GpuScene, smallest_meshes: &SmallestMeshes) -> Vec<Prototype> {
    let rows = scene.prototypes.all.iter().enumerate().map(|(index, prototype)| {
        // A new level of detail begins at each class where any submesh changes.
        let meshes = &scene.meshes.ranges[prototype.submeshes.clone()];
        let (mut level, mut levels) = (0, 0);
        for class in 1..CLASSES {
            level += u64::from(meshes.iter().any(|mesh| mesh.indices(class) != mesh.indices(class - 1)));
            levels |= level << (4 * class);
        }
        let displacement = if prototype.is_unbounded { 0.0 } else { prototype.displacement };
        let (impostor, smallest_mesh_pixels) = smallest_meshes.get(&index).copied().unwrap_or_default();
        Prototype {
            center: prototype.sphere.center,
            radius: prototype.sphere.radius + displacement,
            cylinder: prototype.cylinder + displacement,
            levels: halves(levels),
            smallest_mesh_pixels,
            impostor,
            is_unbounded: prototype.is_unbounded.into(),
            ..Default::default()
        }
    });
    rows.collect()
}

pub fn submesh_rows(scene: &GpuScene) -> Vec<SubmeshRanges> {
    let rows = scene.meshes.ranges.iter().map(|mesh| SubmeshRanges {
        indices: std::array::from_fn(|class| mesh.indices(class))
            .map(|range| UVec2::new(range.start, range.len() as u32)),
        first_vertex: mesh.first_vertex as i32,
        ..Default::default()
    });
    rows.collect()
}

/// A batch's counters follow each other: all its clusters' for one size class, then all for the next.
fn first_counter(batch: &Batch) -> u32 {
    (batch.first_cluster_on_page * CLASSES) as u32
}

/// Those of the wanted prototypes, each with its place on the page.
pub fn cluster_rows(
    scene: &GpuScene,
    page: usize,
    smallest_meshes: &SmallestMeshes,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<(usize, Cluster)> {
    let mut rows = Vec::new();
    let batches = scene.instances.batches.iter().enumerate();
    for (index, batch) in batches.filter(|(_, batch)| batch.page == page && is_wanted(batch.prototype)) {
        let prototype = &scene.prototypes.all[batch.prototype];
        let lit = lit_copies(scene, index, smallest_meshes.contains_key(&batch.prototype));
        for ((offset, cluster), lit) in batch.clusters.clone().enumerate().zip(lit) {
            let spread = &prototype.copies.clusters[cluster];
            let row = Cluster {
                low: spread.positions.low,
                first: batch.first_of(cluster),
                high: spread.positions.high,
                count: prototype.copies.cluster(cluster).len() as u32,
                scales: spread.scales.into(),
                scales_squared: spread.scales_squared,
                prototype: batch.prototype as u32,
                first_counter: first_counter(batch) + offset as u32,
                counter_stride: batch.clusters.len() as u32,
                stays_mesh: halves(lit.by_any_light),
                stays_whole: halves(lit.by_listed_light),
                ..Default::default()
            };
            rows.push((batch.first_cluster_on_page + offset, row));
        }
    }
    rows
}

/// A bit for each copy of a cluster.
#[derive(Clone, Copy, Default)]
struct LitCopies {
    /// An impostor is baked with no light but the sun.
    by_any_light: u64,
    /// Its `ForwardAdd` pass has every triangle, and must find the same depths.
    by_listed_light: u64,
}

fn lit_copies(scene: &GpuScene, index: usize, has_impostor: bool) -> Vec<LitCopies> {
    let (batch, lights) = (&scene.instances.batches[index], &scene.pixel_lights[index]);
    let mut clusters = vec![LitCopies::default(); batch.clusters.len()];
    for reach in lights.reaches.values() {
        if reach.is_total {
            clusters.iter_mut().for_each(|lit| lit.by_any_light = u64::MAX);
        }
        let if_listed = if lights.is_listed(reach) { u64::MAX } else { 0 };
        for &(cluster, bits) in &reach.clusters {
            let lit = &mut clusters[cluster - batch.clusters.start];
            lit.by_any_light |= bits;
            lit.by_listed_light |= bits & if_listed;
        }
    }
    let lights_vertices = scene
        .any_variant(batch.prototype, |variant| variant.any_program(|program| program.traits.reads_point_lights()));
    if has_impostor && lights_vertices {
        let spheres: Vec<_> = scene.lights.iter().map(|light| visible_reach(scene, light)).collect();
        let prototype = &scene.prototypes.all[batch.prototype];
        clusters.par_iter_mut().zip(batch.clusters.clone()).for_each(|(lit, cluster)| {
            spheres.iter().for_each(|&sphere| lit.by_any_light |= touched_copies(prototype, cluster, sphere));
        });
    }
    clusters
}

/// A vertex light has no end, so this is where it has faded to one 8-bit step.
fn visible_reach(scene: &GpuScene, light: &Light) -> Option<Sphere> {
    let brightest = scene.environment.color_space.decode(light.color * light.intensity).max_element();
    let radius = light.range * (255.0 * brightest / 25.0).sqrt();
    (light.kind != LightKind::Directional).then_some(Sphere { center: light.position, radius })
}

/// Each page's slots, in the order of the items, and each item's among them.
/// Even an empty indirect draw has its price, so there are as few as can be.
pub fn draw_slots(
    scene: &GpuScene,
    order: &DrawOrder,
    smallest_meshes: &SmallestMeshes,
) -> (Vec<Vec<DrawSlot>>, Vec<ItemDraws>) {
    let (mut pages, mut draws) = (vec![Vec::new(); scene.instances.pages.len()], Vec::new());
    for item in &order.items {
        let (batch, mesh) = (&scene.instances.batches[item.batch], &scene.meshes.ranges[item.submesh]);
        let slot = DrawSlot {
            first_counter: first_counter(batch),
            counter_stride: batch.clusters.len() as u32,
            submesh: item.submesh as u32,
            first_class: 0,
            end_class: 0,
            only_copy: EVERY_COPY,
        };
        let classes: Vec<u32> = (0..SIZE_CLASS_COUNT).collect();
        let levels = classes.chunk_by(|&a, &b| mesh.indices(a as usize) == mesh.indices(b as usize));
        let slots = &mut pages[batch.page];
        let first = slots.len() as u32;
        if batch.instances.len() < levels.clone().count() {
            slots.extend(batch.instances.clone().map(|only_copy| DrawSlot { only_copy, ..slot }));
        } else {
            slots.extend(levels.map(|level| DrawSlot {
                first_class: level[0],
                end_class: level[0] + level.len() as u32,
                ..slot
            }));
        }
        let on_meshes = if smallest_meshes.contains_key(&batch.prototype) { 0 } else { batch.instances.len() };
        let from_afar = on_meshes * mesh.indices(CLASSES - 1).len() / 3;
        draws.push(ItemDraws {
            page: batch.page,
            slots: first..slots.len() as u32,
            likely_triangles: from_afar / LIKELY_SHARE,
        });
    }
    (pages, draws)
}
