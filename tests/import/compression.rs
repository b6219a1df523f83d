//! glTF files that meshoptimizer or Draco packed.

use crate::{gltf::Builder, *};
use bytemuck::{Pod, cast_slice};
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute, PointIndex,
};
use goldvale::scene::import::read_model;
use serde_json::{Value, json};

/// A square of side 2 that faces +Z.
const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 2.0, 0.0], [0.0, 2.0, 0.0]];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// An accessor over `packed`, whose view's own buffer has no data, as gltfpack writes it.
fn packed_accessor(file: &mut Builder, extension: &str, packed: &[u8], packing: Value, accessor: Value) -> usize {
    let view = file.view(packed);
    let mut range = file.json["bufferViews"][view].take();
    range.as_object_mut().unwrap().extend(packing.as_object().unwrap().clone());
    file.json["buffers"] = json!([{"byteLength": 0}, {"byteLength": 1000}]);
    file.json["bufferViews"][view] =
        json!({"buffer": 1, "byteLength": 1000, "byteStride": packing["byteStride"], "extensions": {extension: range}});
    file.json["extensionsRequired"] = json!([extension]);
    let index = file.push("accessors", accessor);
    file.json["accessors"][index]["bufferView"] = view.into();
    file.json["accessors"][index]["count"] = packing["count"].clone();
    index
}

fn meshopt_square(extension: &str, version: i32, index_mode: &str) -> Builder {
    fn pack<T: Pod>(vertices: &[T], version: i32) -> Vec<u8> {
        meshopt::encode_vertex_buffer_level(vertices, 2, Some(version)).unwrap()
    }
    let mut file = Builder::new();
    let mut attribute = |name: &str, packed: Vec<u8>, stride: u32, filter: &str, accessor| {
        let packing = json!({"mode": "ATTRIBUTES", "count": 4, "byteStride": stride, "filter": filter});
        file.primitive()["attributes"][name] = packed_accessor(&mut file, extension, &packed, packing, accessor).into();
    };
    // A mantissa of 1 or 0 under an exponent of 1.
    let positions = SQUARE.map(|position| position.map(|number| (1 << 24) | (number as u32 / 2)));
    attribute("POSITION", pack(&positions, version), 12, "EXPONENTIAL", json!({"type": "VEC3", "componentType": 5126}));
    // On the octahedron, (3, 0, 4) has x = 3/7.
    let normals = [[3000i16, 0, 7000, 0]; 4];
    let shorts = json!({"type": "VEC3", "componentType": 5122, "normalized": true});
    attribute("NORMAL", pack(&normals, version), 8, "OCTAHEDRAL", shorts);
    let wide = [[0.25f32; 64]; 4];
    attribute("TEXCOORD_0", pack(&wide, version), 256, "NONE", json!({"type": "VEC2", "componentType": 5126}));

    let encode = if index_mode == "TRIANGLES" { meshopt::encode_index_buffer } else { meshopt::encode_index_sequence };
    let packing = json!({"mode": index_mode, "count": 6, "byteStride": 2});
    let accessor = json!({"type": "SCALAR", "componentType": 5123});
    file.primitive()["indices"] =
        packed_accessor(&mut file, extension, &encode(&INDICES, 4).unwrap(), packing, accessor).into();
    file
}

#[test]
fn meshopt_views_unpack_through_their_filters() {
    for (extension, version, index_mode) in
        [("EXT_meshopt_compression", 0, "TRIANGLES"), ("KHR_meshopt_compression", 1, "INDICES")]
    {
        let mesh = meshopt_square(extension, version, index_mode).mesh();
        assert_eq!(areas(&mesh), [Vec3::Z * 2.0; 2]);
        assert_near(mesh.normals[3], [-0.6, 0.0, 0.8]);
        assert_near(mesh.uvs[3], [0.25, 0.75]);
    }
}

#[test]
fn meshopt_strides_and_counts_are_checked() {
    for (view, key, number, phrase) in [
        (1, "byteStride", 6, "stride of 6"),
        (2, "byteStride", 12, "stride of 12"),
        (3, "byteStride", 260, "stride of 260"),
        (1, "count", 100_000_000, "claims"),
        (4, "count", 4, "whole triangles"),
        (1, "byteLength", 5, "damaged"),
    ] {
        let mut file = meshopt_square("EXT_meshopt_compression", 0, "TRIANGLES");
        file.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"][key] = number.into();
        assert_refused(file.read(), &["model.glb", &format!("buffer view {view}"), phrase]);
    }
}

/// Each corner's red is its x.
fn draco_square() -> Builder {
    let mut mesh = draco_core::Mesh::new();
    let mut add = |kind, components, data_type, bytes: &[u8]| {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, components, data_type, false, 4);
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute)
    };
    let colors = SQUARE.map(|[x, ..]| [if x > 0.0 { 255 } else { 0 }, 255, 0, 51u8]);
    let position_id = add(GeometryAttributeType::Position, 3, DataType::Float32, cast_slice(&SQUARE));
    let color_id = add(GeometryAttributeType::Color, 4, DataType::Uint8, cast_slice(&colors));
    INDICES.as_chunks::<3>().0.iter().for_each(|face| mesh.add_face(face.map(PointIndex)));
    let (mut encoder, mut packed) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut packed).unwrap();

    let mut file = Builder::new();
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file.json["accessors"] = json!([
        {"count": 4, "type": "VEC3", "componentType": 5126},
        {"count": 4, "type": "VEC4", "componentType": 5121, "normalized": true},
        {"count": 6, "type": "SCALAR", "componentType": 5123},
    ]);
    let ids = json!({"POSITION": position_id, "COLOR_0": color_id});
    let extensions = json!({"KHR_draco_mesh_compression": {"bufferView": file.view(packed.data()), "attributes": ids}});
    *file.primitive() = json!({"attributes": {"POSITION": 0, "COLOR_0": 1}, "indices": 2, "extensions": extensions});
    file
}

#[test]
fn draco_primitives_unpack() {
    let mesh = draco_square().mesh();
    assert_eq!(areas(&mesh), [Vec3::Z * 2.0; 2]);
    for (position, &color) in mesh.positions.iter().zip(&mesh.colors) {
        assert_near(color, [-position.x / 2.0, 1.0, 0.0, 0.2]);
    }
}

#[test]
fn damaged_packing_never_panics() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(10));
    let meshopt =
        [(0, "INDICES"), (1, "TRIANGLES")].map(|(v, mode)| meshopt_square("KHR_meshopt_compression", v, mode));
    for mut file in meshopt.into_iter().chain([draco_square()]) {
        let original = file.binary.clone();
        for _ in 0..500 {
            file.binary = corrupt(&original, &[0, 1, 2, 3, 8, 16, 127, 128, 255], &mut random);
            _ = read_model(&folder.write("damaged.glb", file.glb())).inspect(assert_well_formed);
        }
    }
}
