//! Primitives packed by Draco, which stand in for the data of their accessors.

use super::{
    accessor::Accessor,
    document::{Document, look_up},
};
use crate::scene::mesh::MAX_TRIANGLES;
use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::{
    self, Index,
    mesh::{Primitive, Semantic},
};
use miette::{IntoDiagnostic, Result, miette};
use serde::Deserialize;
use std::{collections::HashMap, ops::RangeInclusive};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packing {
    buffer_view: Index<json::buffer::View>,
    /// From glTF's name for an attribute to Draco's id.
    attributes: HashMap<String, u32>,
}

pub struct DracoMesh {
    mesh: draco_core::Mesh,
    attribute_ids: HashMap<String, u32>,
}

impl DracoMesh {
    /// `None` if the primitive is not packed.
    pub fn unpack(document: &Document, primitive: &Primitive) -> Result<Option<Self>> {
        let extension = primitive.extensions.as_ref().and_then(|all| all.others.get("KHR_draco_mesh_compression"));
        let Some(packing) = extension.map(Packing::deserialize).transpose().into_diagnostic()? else { return Ok(None) };
        let most_faces = MAX_TRIANGLES as u64;
        let limits = DecodeLimits::default().with_max_faces(most_faces).with_max_points(3 * most_faces);
        let mut packed = DecoderBuffer::new(document.view_bytes(packing.buffer_view)?).with_limits(limits);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut packed, &mut mesh)
            .map_err(|error| miette!(help = "export the model again", "cannot unpack its Draco data: {error}"))?;
        Ok(Some(Self { mesh, attribute_ids: packing.attributes }))
    }

    /// A list of triangles, even if the primitive was a strip.
    pub fn indices(&self) -> Accessor<'static> {
        let corners: Vec<u32> = self.mesh.faces().iter().flatten().map(|point| point.0).collect();
        Accessor::of_integers(&corners)
    }

    /// `None` if this attribute is stored in the ordinary way.
    pub fn attribute(
        &self,
        document: &Document,
        semantic: &Semantic,
        index: Index<json::Accessor>,
        widths: RangeInclusive<usize>,
    ) -> Result<Option<Accessor<'static>>> {
        let name = semantic.to_string();
        let Some(&id) = self.attribute_ids.get(&name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id);
        let attribute = attribute
            .filter(|attribute| widths.contains(&attribute.num_components().into()))
            .ok_or_else(|| miette!("its Draco data has no {name} of {} components", widths.start()))?;
        let components = attribute.num_components().into();
        let mut numbers = attribute.read_f32s(self.mesh.num_points(), components);
        if look_up(&document.root.accessors, index, "accessor")?.normalized {
            let full_scale = full_scale(attribute.data_type());
            numbers.iter_mut().for_each(|number| *number = (*number / full_scale).max(-1.0));
        }
        Ok(Some(Accessor::of_floats(&numbers, components)))
    }
}

fn full_scale(data_type: DataType) -> f32 {
    match data_type {
        DataType::Int8 => i8::MAX.into(),
        DataType::Uint8 => u8::MAX.into(),
        DataType::Int16 => i16::MAX.into(),
        DataType::Uint16 => u16::MAX.into(),
        _ => 1.0,
    }
}
