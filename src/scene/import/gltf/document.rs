//! A glTF or GLB file, and the bytes that it refers to.

use super::{meshopt::Packing, root::Root};
use crate::{
    file::FilePath,
    scene::import::{
        paths::{Finder, escape_invalid},
        within,
    },
};
use gltf::json::{self, Index, validation::Checked};
use miette::{Result, bail, ensure, miette};
use std::{
    borrow::Cow,
    cell::{OnceCell, RefCell},
};

pub struct Document<'a> {
    pub file: &'a FilePath,
    pub root: Root,
    pub finder: RefCell<Finder>,
    binary_chunk: Option<Cow<'a, [u8]>>,
    /// Each is read when it is first needed.
    buffers: Vec<OnceCell<Buffer>>,
    /// The same for each buffer view that is packed.
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
}

struct Buffer {
    bytes: Cow<'static, [u8]>,
    /// `None` if the bytes were in the URI itself.
    file: Option<FilePath>,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a FilePath, bytes: &'a [u8]) -> Result<Self> {
        let (json, binary_chunk) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes.into(), None) };
        let root = Root::parse(&json)?;
        let buffers = root.buffers.iter().map(|_| OnceCell::new()).collect();
        let unpacked_views = root.buffer_views.iter().map(|_| OnceCell::new()).collect();
        Ok(Self { file, root, finder: RefCell::default(), binary_chunk, buffers, unpacked_views })
    }

    pub fn buffer_files(&self) -> impl Iterator<Item = FilePath> {
        self.buffers.iter().filter_map(|buffer| buffer.get()?.file.clone())
    }

    pub fn view_bytes(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let view = look_up(&self.root.buffer_views, index, "buffer view")?;
        let in_view = |error| within(format!("buffer view {index}"), error);
        let Some(packing) = Packing::of(view).map_err(in_view)? else {
            let offset = view.byte_offset.unwrap_or_default().0;
            return self.buffer_range(view.buffer, offset, view.byte_length.0).map_err(in_view);
        };
        let unpack = || packing.unpack(self.buffer_range(packing.buffer, packing.byte_offset, packing.byte_length)?);
        Ok(get_or_try(&self.unpacked_views[index.value()], unpack).map_err(in_view)?)
    }

    fn buffer_range(&self, index: Index<json::Buffer>, offset: u64, length: u64) -> Result<&[u8]> {
        let bytes = self.buffer_bytes(index).map_err(|error| within(format!("buffer {index}"), error))?;
        slice(bytes, offset, length)
            .ok_or_else(|| miette!("it runs past the end of buffer {index}, which has {} bytes", bytes.len()))
    }

    fn buffer_bytes(&self, index: Index<json::Buffer>) -> Result<&[u8]> {
        let Some(uri) = &look_up(&self.root.buffers, index, "buffer")?.uri else {
            return self.binary_chunk.as_deref().ok_or_else(|| miette!("it has neither a URI nor a binary chunk"));
        };
        Ok(&get_or_try(&self.buffers[index.value()], || self.read_buffer(uri))?.bytes)
    }

    fn read_buffer(&self, uri: &str) -> Result<Buffer> {
        if let Some(bytes) = embedded_bytes(uri) {
            return Ok(Buffer { bytes: bytes?.into(), file: None });
        }
        let file = self.finder.borrow_mut().find(self.file, &path_of(uri))?;
        let help = "keep the model together with the files that it names, or export GLB, which holds them all";
        let bytes = file.read().map_err(|error| miette!(help = help, "{error}"))?;
        Ok(Buffer { bytes, file: Some(file) })
    }
}

fn get_or_try<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

/// `None` if `uri` names a file.
pub fn embedded_bytes(uri: &str) -> Option<Result<Vec<u8>>> {
    let decoded = data_url::DataUrl::process(uri).ok()?.decode_to_vec();
    Some(decoded.map(|(bytes, _)| bytes).map_err(|error| miette!("the embedded data is damaged: {error}")))
}

pub fn path_of(uri: &str) -> String {
    escape_invalid(&percent_encoding::percent_decode_str(uri).collect::<Vec<_>>())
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
