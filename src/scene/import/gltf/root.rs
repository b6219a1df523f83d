//! The JSON of a glTF file.
//!
//! Only the `gltf` crate's plain data types are used: its readers trust offsets and counts, and panic on wrong ones.

use gltf::json::{self, Index, extensions::texture::TextureTransform, material::AlphaMode, validation::Checked};
use miette::{Report, Result, ensure, miette};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use std::fmt::Display;

const SUPPORTED_EXTENSIONS: [&str; 11] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    "MSFT_texture_dds",
];

/// Read first, since another version or an unknown extension may change the shape of everything else.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Requirements {
    asset: json::Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

/// Leaves out animations and cameras, so that nothing in them can stop a model from loading.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub accessors: Vec<json::Accessor>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    extensions_used: Vec<String>,
    pub images: Vec<json::Image>,
    pub materials: Vec<Material>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<Node>,
    pub samplers: Vec<json::texture::Sampler>,
    pub scene: Option<Index<Scene>>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
    pub textures: Vec<json::Texture>,
}

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<Index<Node>>,
}

/// Its transform has 64 bits, so that a far parent and a child that comes back cancel exactly.
#[derive(Deserialize)]
pub struct Node {
    pub children: Option<Vec<Index<Node>>>,
    pub mesh: Option<Index<json::Mesh>>,
    pub skin: Option<Index<json::Skin>>,
    /// Of the mesh's morph targets, in place of the mesh's own.
    pub weights: Option<Vec<f32>>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    #[serde(default)]
    pub extensions: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub name: Option<String>,
    pub pbr_metallic_roughness: BaseColor,
    pub normal_texture: Option<TextureInfo>,
    pub emissive_factor: [f32; 3],
    pub emissive_texture: Option<TextureInfo>,
    pub alpha_mode: Option<Checked<AlphaMode>>,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    pub extensions: Option<MaterialExtensions>,
}

/// In the older specular-glossiness material, the diffuse colour stands in for it.
#[derive(Default, Deserialize)]
pub struct BaseColor {
    #[serde(rename = "baseColorFactor", alias = "diffuseFactor")]
    pub factor: Option<[f32; 4]>,
    #[serde(rename = "baseColorTexture", alias = "diffuseTexture")]
    pub texture: Option<TextureInfo>,
}

#[derive(Deserialize)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<BaseColor>,
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<Value>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emission: Option<EmissiveStrength>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EmissiveStrength {
    pub emissive_strength: Option<f32>,
}

/// A material's mention of a texture.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureInfo {
    pub index: Index<json::Texture>,
    #[serde(default)]
    pub tex_coord: u32,
    /// Of a normal map.
    pub scale: Option<f32>,
    pub extensions: Option<TextureInfoExtensions>,
}

#[derive(Deserialize)]
pub struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: Option<TextureTransform>,
}

impl Root {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        // Some exporters pad the JSON of a GLB with zeros instead of spaces.
        let mut json: Value = serde_json::from_str(text.trim_end_matches('\0')).map_err(invalid)?;
        make_whole_numbers_integers(&mut json);
        let Requirements { asset, extensions_required } = read(&json)?;
        ensure!(asset.version.starts_with('2'), help = "export glTF 2.0", "this is glTF {}", asset.version);
        let lacking: Vec<&str> = unsupported(&extensions_required).collect();
        ensure!(
            lacking.is_empty(),
            help = "export it again without that extension",
            "the model requires {}, which Goldvale does not support",
            lacking.join(" and ")
        );
        read(&json)
    }

    pub fn ignored_extensions(&self) -> impl Iterator<Item = &str> {
        unsupported(&self.extensions_used)
    }
}

/// glTF allows `6.0` and `6e0` wherever it asks for an integer, and serde does not.
fn make_whole_numbers_integers(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|&float| float as u64 as f64 == float);
            if let Some(whole) = whole {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}

/// An error names its place, such as `accessors[3].count`.
fn read<T: DeserializeOwned>(json: &Value) -> Result<T> {
    serde_path_to_error::deserialize(json).map_err(invalid)
}

fn invalid(error: impl Display) -> Report {
    miette!(help = "export the model again", "this is not valid glTF: {error}")
}

fn unsupported(extensions: &[String]) -> impl Iterator<Item = &str> {
    extensions.iter().map(String::as_str).filter(|name| !SUPPORTED_EXTENSIONS.contains(name))
}
