//! The JSON of a glTF or GLB file, and the bytes that it refers to.
//!
//! Only the `gltf` crate's plain data types are used: its readers trust offsets and counts, and panic on wrong ones.

use crate::{file::FilePath, scene::import::within};
use gltf::json::{self, Index, validation::Checked};
use miette::{Result, bail, ensure, miette};
use serde::{Deserialize, de::DeserializeOwned};
use std::{borrow::Cow, cell::OnceCell};

const SUPPORTED_EXTENSIONS: [&str; 5] = [
    "EXT_mesh_gpu_instancing",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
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
    buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    extensions_used: Vec<String>,
    pub images: Vec<json::Image>,
    pub materials: Vec<json::Material>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<json::Node>,
    pub samplers: Vec<json::texture::Sampler>,
    pub scene: Option<Index<Scene>>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
    pub textures: Vec<json::Texture>,
}

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<Index<json::Node>>,
}

pub struct Document<'a> {
    pub file: &'a FilePath,
    pub root: Root,
    binary_chunk: Option<Cow<'a, [u8]>>,
    /// Each is read when it is first needed.
    buffers: Vec<OnceCell<Resource>>,
}

/// What a URI refers to.
pub struct Resource {
    pub bytes: Cow<'static, [u8]>,
    /// `None` if the bytes were in the URI itself.
    pub file: Option<FilePath>,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a FilePath, bytes: &'a [u8]) -> Result<Self> {
        let (json, binary_chunk) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
        let json = encoding_rs::UTF_8.decode(&json).0;
        let Requirements { asset, extensions_required } = parse_json(&json)?;
        ensure!(asset.version.starts_with('2'), help = "export glTF 2.0", "this is glTF {}", asset.version);
        let lacking: Vec<&str> = unsupported(&extensions_required).collect();
        ensure!(
            lacking.is_empty(),
            help = "export it again without that extension; in Blender, turn compression off",
            "the model requires {}, which Goldvale does not support",
            lacking.join(" and ")
        );
        let root: Root = parse_json(&json)?;
        Ok(Self { file, binary_chunk, buffers: root.buffers.iter().map(|_| OnceCell::new()).collect(), root })
    }

    pub fn ignored_extensions(&self) -> impl Iterator<Item = &str> {
        unsupported(&self.root.extensions_used)
    }

    pub fn buffer_files(&self) -> impl Iterator<Item = FilePath> {
        self.buffers.iter().filter_map(|buffer| buffer.get()?.file.clone())
    }

    pub fn view_bytes(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let view = look_up(&self.root.buffer_views, index, "buffer view")?;
        let buffer =
            self.buffer_bytes(view.buffer).map_err(|error| within(format!("buffer {}", view.buffer), error))?;
        slice(buffer, view.byte_offset.unwrap_or_default().0, view.byte_length.0).ok_or_else(|| {
            miette!("buffer view {index} runs past the end of buffer {}, which has {} bytes", view.buffer, buffer.len())
        })
    }

    fn buffer_bytes(&self, index: Index<json::Buffer>) -> Result<&[u8]> {
        let Some(uri) = &look_up(&self.root.buffers, index, "buffer")?.uri else {
            return self.binary_chunk.as_deref().ok_or_else(|| miette!("it has neither a URI nor a binary chunk"));
        };
        let cell = &self.buffers[index.value()];
        if let Some(resource) = cell.get() {
            return Ok(&resource.bytes);
        }
        let resource = read_uri(self.file, uri)?;
        Ok(&cell.get_or_init(|| resource).bytes)
    }
}

pub fn read_uri(model_file: &FilePath, uri: &str) -> Result<Resource> {
    if let Ok(url) = data_url::DataUrl::process(uri) {
        let (bytes, _) = url.decode_to_vec().map_err(|error| miette!("the embedded data is damaged: {error}"))?;
        return Ok(Resource { bytes: bytes.into(), file: None });
    }
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let file = model_file.sibling(&path)?;
    let help = "keep the model together with the files that it names, or export GLB, which holds them all";
    let bytes = file.read().map_err(|error| miette!(help = help, "{error}"))?;
    Ok(Resource { bytes, file: Some(file) })
}

pub fn look_up<'a, T>(list: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| miette!("{kind} {index} is out of range: the file has {}", list.len()))
}

pub fn valid<T>(value: Checked<T>, kind: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => bail!("the {kind} is not one that glTF defines"),
    }
}

pub fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(offset.try_into().ok()?..)?.get(..length.try_into().ok()?)
}

fn unsupported(extensions: &[String]) -> impl Iterator<Item = &str> {
    extensions.iter().map(String::as_str).filter(|name| !SUPPORTED_EXTENSIONS.contains(name))
}

fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    // Some exporters pad the JSON of a GLB with zeros instead of spaces.
    serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|error| miette!(help = "export the model again", "this is not valid glTF: {error}"))
}

type GlbChunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_glb(bytes: &[u8]) -> Result<GlbChunks<'_>> {
    // The crate subtracts the header's 12 bytes from this length unchecked.
    let length = bytes.as_chunks().0.get(2).map(|&length| u32::from_le_bytes(length) as usize);
    ensure!(
        length.is_some_and(|length| (12..=bytes.len()).contains(&length)),
        help = "copy or export it again",
        "the file is truncated or damaged: its {} bytes are not the length that its header gives",
        bytes.len()
    );
    let glb = gltf::Glb::from_slice(bytes)
        .map_err(|error| miette!(help = "export it again, as glTF 2.0", "this is not a valid GLB file: {error}"))?;
    Ok((glb.json, glb.bin))
}
