//! Which copies each light reaches, for the shaders that have a `ForwardAdd` pass.

use super::{instances::Batch, prototypes::Prototype, view::Sphere};
use crate::scene::light::{Light, LightKind};
use glam::Vec3;
use rayon::prelude::*;

/// Up to this many triangles, a light draws a list of just the copies that it reaches.
const MOST_LISTED_TRIANGLES: usize = 200_000;

/// Around all that a light can reach. `None` for a directional light, which reaches everything.
pub fn sphere_of(light: &Light) -> Option<Sphere> {
    let around = |along: f32, radius: f32| Some(Sphere { center: light.position + along * light.forward(), radius });
    match light.kind {
        LightKind::Directional => None,
        LightKind::Point => around(0.0, light.range),
        LightKind::Spot { angle } => {
            // A narrow cone's sphere passes through its tip and its rim. A wide one's is centred on its rim.
            let (sine, cosine) = (0.5 * angle).to_radians().sin_cos();
            let through_tip = 0.5 * light.range / cosine;
            if angle <= 90.0 {
                around(through_tip, through_tip)
            } else {
                around(light.range * cosine, light.range * sine)
            }
        }
    }
}

/// A bit for each copy of a cluster that `sphere` touches. With no sphere, that is all of them.
pub fn touched_copies(prototype: &Prototype, cluster: usize, sphere: Option<Sphere>) -> u64 {
    let copies = prototype.copies.cluster(cluster);
    let Some(sphere) = sphere.filter(|_| !prototype.is_unbounded) else { return u64::MAX >> (64 - copies.len()) };
    let spread = &prototype.copies.clusters[cluster];
    let margin = (prototype.radius() + prototype.sphere.center.length()) * spread.scales[1];
    if spread.positions.grown(Vec3::splat(margin)).distance_to(sphere.center) > sphere.radius {
        return 0;
    }
    let touches = |other: Sphere| other.center.distance(sphere.center) <= other.radius + sphere.radius;
    (0..).zip(copies).map(|(bit, copy)| u64::from(touches(prototype.sphere_of(copy))) << bit).sum()
}

/// The copies of one batch that one light reaches.
#[derive(Default)]
pub struct Reach {
    /// Each cluster that has any, in order, with a bit for each. Empty if `is_total`.
    pub clusters: Vec<(usize, u64)>,
    /// It reaches every copy, wherever that is.
    pub is_total: bool,
}

impl Reach {
    fn new(batch: &Batch, prototype: &Prototype, light: &Light) -> Self {
        let sphere = sphere_of(light).filter(|_| !prototype.is_unbounded);
        let is_near = sphere.is_some_and(|sphere| prototype.bounds().distance_to(sphere.center) <= sphere.radius);
        let clusters = batch.clusters.clone().filter(|_| is_near);
        let touched = clusters.map(|cluster| (cluster, touched_copies(prototype, cluster, sphere)));
        Self { clusters: touched.filter(|&(_, bits)| bits != 0).collect(), is_total: sphere.is_none() }
    }

    fn is_empty(&self) -> bool {
        !self.is_total && self.clusters.is_empty()
    }

    /// Where they are on the batch's page.
    pub fn instances<'a>(&'a self, batch: &'a Batch) -> impl Iterator<Item = u32> + 'a {
        self.clusters.iter().flat_map(|&(cluster, bits)| {
            let first = batch.first_of(cluster);
            (0..u64::BITS).filter(move |bit| bits >> bit & 1 != 0).map(move |bit| first + bit)
        })
    }
}

/// For one batch. Empty if it has no `ForwardAdd` pass.
#[derive(Default)]
pub struct PixelLights {
    /// By the light's index, for those that reach it.
    pub reaches: std::collections::BTreeMap<usize, Reach>,
    /// Of one copy. 0 if it takes no light.
    triangles: usize,
}

impl PixelLights {
    pub fn new(batch: &Batch, prototype: &Prototype, triangles: usize, lights: &[Light]) -> Self {
        let reaches = lights.par_iter().map(|light| Reach::new(batch, prototype, light)).enumerate();
        Self { reaches: reaches.filter(|(_, reach)| !reach.is_empty()).collect(), triangles: triangles.max(1) }
    }

    /// Whether the light draws a list of its own. Otherwise it draws all that the forward base pass does.
    pub fn is_listed(&self, reach: &Reach) -> bool {
        let copies: usize = reach.clusters.iter().map(|(_, bits)| bits.count_ones() as usize).sum();
        !reach.is_total && copies * self.triangles <= MOST_LISTED_TRIANGLES
    }

    pub fn follow_light(&mut self, batch: &Batch, prototype: &Prototype, index: usize, light: &Light) {
        if self.triangles > 0 {
            self.set(index, Reach::new(batch, prototype, light));
        }
    }

    /// After one of the cluster's copies has moved.
    pub fn follow_cluster(&mut self, prototype: &Prototype, cluster: usize, lights: &[Light]) {
        if self.triangles == 0 || prototype.is_unbounded {
            return;
        }
        for (index, sphere) in lights.iter().enumerate().filter_map(|(index, light)| Some((index, sphere_of(light)?))) {
            let mut reach = self.reaches.remove(&index).unwrap_or_default();
            reach.clusters.retain(|&(other, _)| other != cluster);
            let bits = touched_copies(prototype, cluster, Some(sphere));
            if bits != 0 {
                reach.clusters.insert(reach.clusters.partition_point(|&(other, _)| other < cluster), (cluster, bits));
            }
            self.set(index, reach);
        }
    }

    fn set(&mut self, light: usize, reach: Reach) {
        if reach.is_empty() {
            self.reaches.remove(&light)
        } else {
            self.reaches.insert(light, reach)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spots_sphere_holds_its_whole_cone() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let angle = 1.0 + 178.0 * rng.f32();
            let light = Light { kind: LightKind::Spot { angle }, range: 10.0, ..Light::default() };
            let (off_axis, distance) = ((0.5 * angle * rng.f32().sqrt()).to_radians(), 10.0 * rng.f32().sqrt());
            let sphere = sphere_of(&light).unwrap();
            let point = distance * Vec3::new(off_axis.sin(), 0.0, off_axis.cos());
            assert!(point.distance(sphere.center) <= sphere.radius * 1.0001 && sphere.radius <= 10.0, "{angle}");
        }
    }
}
