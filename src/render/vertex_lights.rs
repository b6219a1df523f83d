//! Each copy's four strongest lights, for the shaders that call `Shade4PointLights`.
//! With no more than four in the scene, every copy gets them all, and nothing is stored.

use super::{instances::Batch, prototypes::Prototype, view::Sphere};
use crate::{
    scene::light::{Light, LightKind},
    shader::shared::VERTEX_LIGHT_COUNT,
};
use glam::Vec3;
use rayon::prelude::*;

const COUNT: usize = VERTEX_LIGHT_COUNT as usize;

/// Indices of lights, strongest first.
pub type Strongest = [u16; COUNT];

pub fn must_choose(lights: &[Light]) -> bool {
    lights.len() > COUNT
}

/// As the shader's falloff has it.
fn strength(light: &Light, distance: f32) -> f32 {
    let brightness = light.intensity * light.color.dot(Vec3::new(0.3, 0.59, 0.11));
    let relative = if light.kind == LightKind::Directional { 0.0 } else { distance / light.range };
    brightness / (1.0 + 25.0 * relative * relative)
}

/// Whether it is a spot whose cone passes the sphere by.
fn misses(light: &Light, sphere: Sphere) -> bool {
    let LightKind::Spot { angle } = light.kind else { return false };
    let offset = sphere.center - light.position;
    let spanned = (sphere.radius / offset.length()).asin();
    offset.length() > sphere.radius && offset.angle_between(light.forward()) > 0.5 * angle.to_radians() + spanned
}

fn strength_at(light: &Light, sphere: Sphere) -> f32 {
    if misses(light, sphere) { 0.0 } else { strength(light, light.position.distance(sphere.center)) }
}

/// The best of these candidates, each a strength and a light's index. Equal ones keep their order.
fn best(candidates: impl Iterator<Item = (f32, usize)>) -> [(f32, usize); COUNT] {
    let mut best = [(-1.0, 0); COUNT];
    for candidate in candidates {
        if let Some(place) = best.iter().position(|kept| candidate.0 > kept.0) {
            best[place..].rotate_right(1);
            best[place] = candidate;
        }
    }
    best
}

/// For each of these spheres. A light that is weaker everywhere than four others are anywhere is passed over.
fn strongest_at(spheres: &[Sphere], lights: &[Light]) -> Vec<Strongest> {
    let bounds: crate::scene::mesh::Bounds = spheres.iter().map(|sphere| sphere.center).collect();
    let (center, radius) = (bounds.center(), 0.501 * bounds.size().length());
    let distances: Vec<f32> = lights.iter().map(|light| light.position.distance(center)).collect();
    let at_least = |index: usize| match lights[index].kind {
        LightKind::Spot { .. } => (0.0, index),
        _ => (strength(&lights[index], distances[index] + radius), index),
    };
    let threshold = best((0..lights.len()).map(at_least))[COUNT - 1].0;
    let could_win =
        |&index: &usize| strength(&lights[index], (distances[index] - radius).max(0.0)) >= 0.999 * threshold;
    let candidates: Vec<usize> = (0..lights.len()).filter(could_win).collect();
    let choose = |&sphere: &Sphere| {
        let here = |&index: &usize| (strength_at(&lights[index], sphere), index);
        best(candidates.iter().map(here)).map(|(_, index)| index as u16)
    };
    spheres.iter().map(choose).collect()
}

/// Judged at each copy's centre.
pub fn of_cluster(prototype: &Prototype, cluster: usize, lights: &[Light]) -> Vec<Strongest> {
    let copies = prototype.copies.cluster(cluster).iter();
    strongest_at(&copies.map(|copy| prototype.sphere_of(copy)).collect::<Vec<_>>(), lights)
}

/// For each of the batch's clusters.
pub fn of_batch(batch: &Batch, prototype: &Prototype, lights: &[Light]) -> Vec<Vec<Strongest>> {
    batch.clusters.clone().into_par_iter().map(|cluster| of_cluster(prototype, cluster, lights)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_finds_the_same_lights_as_sorting_them_all() {
        let mut rng = fastrand::Rng::with_seed(9);
        let mut vector = move || Vec3::new(rng.f32(), rng.f32(), rng.f32());
        for _ in 0..50 {
            let light = |index| Light {
                kind: if index % 3 == 0 { LightKind::Spot { angle: 60.0 } } else { LightKind::Point },
                position: 60.0 * vector(),
                color: vector(),
                range: 1.0 + 20.0 * vector().x,
                ..Light::default()
            };
            let lights: Vec<Light> = (0..40).map(light).collect();
            let spheres: Vec<_> = (0..20).map(|_| Sphere { center: 20.0 + 10.0 * vector(), radius: 1.0 }).collect();
            for (&sphere, found) in spheres.iter().zip(strongest_at(&spheres, &lights)) {
                let mut all: Vec<u16> = (0..40).collect();
                let here = |index: u16| strength_at(&lights[index as usize], sphere);
                all.sort_by(|&a, &b| here(b).total_cmp(&here(a)));
                assert_eq!(found, all[..COUNT]);
            }
        }
    }
}
