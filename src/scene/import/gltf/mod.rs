//! glTF 2.0 and its binary form, GLB.

mod accessor;
mod document;
mod draco;
mod instancing;
mod material;
mod meshopt;
mod nodes;
mod primitive;
mod root;
mod texture;
mod uv_sets;

use self::{
    document::{Document, look_up},
    instancing::read_instances,
    material::{PendingMaterial, finish_materials},
    nodes::{MAX_PARTS, Placement, place_meshes},
    primitive::read_primitive,
    root::Material,
};
use super::{ModelFile, ModelPart, tangents::with_tangents_along, within};
use crate::{file::FilePath, scene::mesh::Mesh};
use gltf::json::{self, Index};
use miette::{Result, ensure};
use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

pub fn read(file: &FilePath) -> Result<ModelFile> {
    let bytes = file.read()?;
    Document::parse(file, &bytes).and_then(|document| flatten(&document)).map_err(|error| within(file, error))
}

fn flatten(document: &Document) -> Result<ModelFile> {
    let mut reader = MeshReader::default();
    let mut meshes = HashMap::new();
    let mut parts = Vec::new();
    let mut instance_total = 0;
    for Placement { mesh, node, mesh_to_model } in place_meshes(document)? {
        let mesh_to_model = mesh_to_model.as_mat4();
        let (mut instances, mut node_weights) = (None, None);
        if let Some(index) = node {
            let node = look_up(&document.root.nodes, index, "node")?;
            node_weights = node.weights.as_deref();
            instances = read_instances(document, node, mesh_to_model, &mut instance_total)
                .map_err(|error| within(format!("node {index}"), error))?;
        }
        if instances.as_ref().is_some_and(|instances| instances.is_empty()) {
            continue;
        }
        // Nodes share a mesh only if they morph it alike.
        let primitives = match meshes.entry((mesh, node_weights.map(bytemuck::cast_slice::<f32, u32>))) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(reader.read_mesh(document, mesh, node_weights)?),
        };
        ensure!(parts.len() + primitives.len() <= MAX_PARTS, "the scene has more parts than the limit of {MAX_PARTS}");
        let part = |(mesh, material)| ModelPart { mesh, mesh_to_model, instances: instances.clone(), material };
        parts.extend(primitives.iter().cloned().map(part));
    }
    let mut model = ModelFile { parts, notes: reader.notes, ..Default::default() };
    finish_materials(document, reader.materials, &mut model)?;
    model.dependencies.extend(document.buffer_files());
    model.notes.extend(document.root.ignored_extensions().map(|name| format!("the extension {name} is ignored")));
    Ok(model)
}

/// Reads meshes, and gathers the materials that they use.
#[derive(Default)]
struct MeshReader {
    materials: Vec<PendingMaterial>,
    material_places: HashMap<Option<Index<Material>>, usize>,
    triangle_total: usize,
    notes: Vec<String>,
}

impl MeshReader {
    /// Each primitive that has triangles, with its place in `materials`.
    fn read_mesh(
        &mut self,
        document: &Document,
        index: Index<json::Mesh>,
        node_weights: Option<&[f32]>,
    ) -> Result<Vec<(Arc<Mesh>, usize)>> {
        let source = look_up(&document.root.meshes, index, "mesh")?;
        let name = source.name.clone().unwrap_or_else(|| format!("mesh {index}"));
        let weights = node_weights.or(source.weights.as_deref()).unwrap_or_default();
        let mut primitives = Vec::new();
        for primitive in &source.primitives {
            let material =
                self.material_place(document, primitive.material.map(|index| Index::new(index.value() as u32)))?;
            let PendingMaterial { uv_sets, untextured, .. } = &self.materials[material];
            let mesh = read_primitive(document, primitive, weights, uv_sets, &mut self.triangle_total);
            match mesh.map_err(|error| within(&name, error))? {
                Some(mesh) if mesh.indices.is_empty() => {}
                Some(mut mesh) => {
                    // Tangents that are made later follow set 0, and a normal map needs those of its own set.
                    if untextured.normal_uv_set != 0 {
                        mesh = with_tangents_along(untextured.normal_uv_set, mesh);
                    }
                    primitives.push((Arc::new(Mesh { name: name.clone(), ..mesh }), material));
                }
                None => self.notes.push("points and lines are skipped".into()),
            }
        }
        Ok(primitives)
    }

    fn material_place(&mut self, document: &Document, index: Option<Index<Material>>) -> Result<usize> {
        let place = *self.material_places.entry(index).or_insert(self.materials.len());
        if place == self.materials.len() {
            self.materials.push(PendingMaterial::read(document, index)?);
        }
        Ok(place)
    }
}
