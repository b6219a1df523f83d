//! `EXT_mesh_gpu_instancing`: one node that places its mesh many times.

use super::{accessor::Accessor, document::Document, root::Node};
use crate::scene::import::MIRROR_X;
use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{self, Index};
use miette::{IntoDiagnostic, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use std::sync::Arc;

const MAX_INSTANCES: usize = 20_000_000;

#[derive(Deserialize)]
struct Instancing {
    attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Attributes {
    translation: Option<Index<json::Accessor>>,
    rotation: Option<Index<json::Accessor>>,
    scale: Option<Index<json::Accessor>>,
}

/// Each instance's matrix from mesh to model, in our handedness as `node_to_model` is. Adds to `total` before allocating.
pub fn read_instances(
    document: &Document,
    node: &Node,
    node_to_model: Mat4,
    total: &mut usize,
) -> Result<Option<Arc<[Mat4]>>> {
    let Some(extension) = node.extensions.get("EXT_mesh_gpu_instancing") else { return Ok(None) };
    let attributes = Instancing::deserialize(extension).into_diagnostic()?.attributes;
    let open = |index: Option<_>, width| index.map(|index| Accessor::open(document, index, width..=width)).transpose();
    let translations = open(attributes.translation, 3)?;
    let rotations = open(attributes.rotation, 4)?;
    let scales = open(attributes.scale, 3)?;

    let given = || [&translations, &rotations, &scales].into_iter().flatten();
    let Some(count) = given().next().map(|first| first.count) else { return Ok(None) };
    ensure!(given().all(|accessor| accessor.count == count), "the attributes of its instances differ in length");
    let stored: usize = given().map(Accessor::stored_count).sum();
    ensure!(count <= stored + 1, "it claims {count} instances, but the file holds data for {stored}");
    *total += count;
    ensure!(*total <= MAX_INSTANCES, "there are more instances than the limit of {MAX_INSTANCES}");

    let mirror = Mat4::from_scale(MIRROR_X);
    let mirrored_to_model = node_to_model * mirror;
    let instance = |index: u32| {
        let translation = translations.as_ref().map_or(Vec3::ZERO, |all| all.floats(index).into());
        let rotation = rotations.as_ref().map_or(Vec4::W, |all| all.floats(index).into()).normalize_or(Vec4::W);
        let scale = scales.as_ref().map_or(Vec3::ONE, |all| all.floats(index).into());
        let to_node = Mat4::from_scale_rotation_translation(scale * MIRROR_X, Quat::from_vec4(rotation), translation);
        mirrored_to_model * to_node
    };
    // A range knows its length, so this allocates once.
    let instances: Arc<[Mat4]> = (0..count as u32).map(instance).collect();
    ensure!(instances.par_iter().all(Mat4::is_finite), "the transform of an instance is infinite or not a number");
    Ok(Some(instances))
}
