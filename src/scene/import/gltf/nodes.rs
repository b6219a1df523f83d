//! The node hierarchy, flattened.

use super::{
    accessor::Accessor,
    document::{Document, look_up},
    root::{Node, Root},
};
use crate::scene::import::MIRROR_X;
use glam::{DMat4, DQuat, DVec3, DVec4, Mat4};
use gltf::json::{self, Index};
use miette::{Result, ensure};
use std::collections::HashSet;

/// Bounds the work when nodes share children, which can double the count at each level.
pub const MAX_PARTS: usize = 1_000_000;

/// One use of a mesh in the scene.
pub struct Placement {
    pub mesh: Index<json::Mesh>,
    /// `None` in a file that has meshes alone.
    pub node: Option<Index<Node>>,
    /// In our handedness.
    pub mesh_to_model: DMat4,
}

pub fn place_meshes(document: &Document) -> Result<Vec<Placement>> {
    let root = &document.root;
    if root.nodes.is_empty() && root.scenes.iter().all(|scene| scene.nodes.is_empty()) {
        let at_origin = |mesh| Placement { mesh: Index::new(mesh), node: None, mesh_to_model: DMat4::IDENTITY };
        return Ok((0..root.meshes.len() as u32).map(at_origin).collect());
    }
    let mut matrices = vec![None; root.nodes.len()];
    let mut uses = Vec::new();
    let mut pending: Vec<_> = top_nodes(root)?.into_iter().rev().map(|node| (node, DMat4::IDENTITY, 0)).collect();
    let mut visits = 0;
    while let Some((index, parent_to_model, depth)) = pending.pop() {
        let node = look_up(&root.nodes, index, "node")?;
        ensure!(depth < root.nodes.len(), "the nodes form a cycle, which leads to node {index}");
        visits += 1;
        ensure!(visits + pending.len() <= MAX_PARTS, "the scene has more nodes than the limit of {MAX_PARTS}");
        let node_to_model = parent_to_model * node_to_parent(node);
        matrices[index.value()] = Some(node_to_model);
        uses.extend(node.mesh.map(|mesh| (index, mesh, node.skin, node_to_model)));
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, node_to_model, depth + 1)));
    }

    let mirror = DMat4::from_scale(MIRROR_X.into());
    let place = |(node, mesh, skin, node_to_model): (_, _, Option<_>, DMat4)| {
        let skinned = skin.map(|skin| bind_pose(document, skin, &matrices)).transpose()?;
        let mesh_to_model = skinned.flatten().unwrap_or(node_to_model);
        ensure!(mesh_to_model.as_mat4().is_finite(), "the transform of node {node} is infinite or not a number");
        Ok(Placement { mesh, node: Some(node), mesh_to_model: mirror * mesh_to_model * mirror })
    };
    uses.into_iter().map(place).collect()
}

/// Those of the default scene, or of the first one with any, or else all that have no parent.
fn top_nodes(root: &Root) -> Result<Vec<Index<Node>>> {
    let default_scene = root.scene.map(|scene| look_up(&root.scenes, scene, "scene")).transpose()?;
    if let Some(scene) = default_scene.into_iter().chain(&root.scenes).find(|scene| !scene.nodes.is_empty()) {
        return Ok(scene.nodes.clone());
    }
    let children: HashSet<_> = root.nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
    Ok((0..root.nodes.len() as u32).map(Index::new).filter(|node| !children.contains(node)).collect())
}

fn node_to_parent(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return DMat4::from_cols_array(matrix);
    }
    let rotation = node.rotation.map_or(DVec4::W, DVec4::from).normalize_or(DVec4::W);
    let (scale, translation) = (node.scale.map_or(DVec3::ONE, DVec3::from), node.translation.unwrap_or_default());
    DMat4::from_scale_rotation_translation(scale, DQuat::from_vec4(rotation), translation.into())
}

/// A skinned mesh follows its joints instead of its node. In the bind pose they all agree, so the first will do.
fn bind_pose(document: &Document, skin: Index<json::Skin>, matrices: &[Option<DMat4>]) -> Result<Option<DMat4>> {
    let skin = look_up(&document.root.skins, skin, "skin")?;
    let joint_to_model = skin.joints.first().and_then(|joint| *matrices.get(joint.value())?);
    let inverse_binds = skin.inverse_bind_matrices.map(|index| Accessor::open(document, index, 16..=16)).transpose()?;
    let mesh_to_joint = inverse_binds.filter(|all| all.count > 0).map(|all| Mat4::from_cols_array(&all.floats(0)));
    Ok(joint_to_model.map(|joint_to_model| joint_to_model * mesh_to_joint.unwrap_or(Mat4::IDENTITY).as_dmat4()))
}
