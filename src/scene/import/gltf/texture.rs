//! glTF's textures, and the images behind them.

use super::{
    document::{Document, embedded_bytes, look_up, path_of},
    root::TextureInfo,
    uv_sets::{Mapping, UvSets},
};
use crate::scene::{
    image::{Filter, Image, Texture, Wrap},
    import::{Content, ModelFile, image::decode_or_note, within},
};
use glam::{Affine2, Vec2};
use gltf::json::{
    self, Index,
    extensions::texture::TextureTransform,
    texture::{MagFilter, MinFilter, Sampler, WrappingMode},
    validation::Checked::Valid,
};
use miette::{IntoDiagnostic, Result, bail, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// The images that were found and read.
pub type Images = BTreeMap<Index<json::Image>, Arc<Image>>;

/// A texture whose image is not decoded yet.
pub struct PendingTexture {
    /// Among the mesh's own sets.
    pub uv_set: usize,
    image: Index<json::Image>,
    sampler: Sampler,
    /// A scale and a shift, in glTF's UVs.
    transform: Affine2,
}

impl PendingTexture {
    /// Gives `None` for a texture whose only image belongs to an extension that is ignored.
    pub fn read(document: &Document, info: &TextureInfo, sets: &mut UvSets) -> Result<Option<Self>> {
        let texture = look_up(&document.root.textures, info.index, "texture")?;
        let Some(image) = image_of(texture)? else { return Ok(None) };
        let sampler = texture.sampler.map(|index| look_up(&document.root.samplers, index, "sampler")).transpose()?;
        let transform = info.extensions.as_ref().and_then(|extensions| extensions.transform.clone());
        let TextureTransform { offset, rotation, scale, tex_coord, .. } = transform.unwrap_or_default();
        let transform = Affine2::from_scale_angle_translation(scale.0.into(), -rotation.0, offset.0.into());
        ensure!(transform.is_finite(), "the transform of texture {} has a number that is too large", info.index);
        let (uv_set, transform) = sets.place(Mapping { set: tex_coord.unwrap_or(info.tex_coord), transform });
        Ok(Some(Self { uv_set, image, sampler: sampler.cloned().unwrap_or_default(), transform }))
    }

    pub fn finish(self, images: &Images) -> Option<Texture> {
        let wrap = [self.sampler.wrap_s, self.sampler.wrap_t].map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let filter = match (self.sampler.mag_filter, self.sampler.min_filter) {
            (Some(Valid(MagFilter::Nearest)), _) => Filter::Point,
            (_, Some(Valid(MinFilter::Linear | MinFilter::LinearMipmapNearest))) => Filter::Bilinear,
            _ => Filter::Trilinear,
        };
        // With v = 1 − v′ on both sides, s·v′ + o becomes s·v + (1 − s − o).
        let Affine2 { matrix2, translation } = self.transform;
        let tiling = Vec2::new(matrix2.x_axis.x, matrix2.y_axis.y);
        let offset = Vec2::new(translation.x, 1.0 - tiling.y - translation.y);
        Some(Texture { tiling, offset, wrap, filter, ..Texture::new(images.get(&self.image)?.clone()) })
    }
}

/// Beside a WebP image the ordinary one is only a fallback. Beside a DDS image it is the one that lost less.
fn image_of(texture: &json::Texture) -> Result<Option<Index<json::Image>>> {
    let in_extension = |name: &str| {
        let source = texture.extensions.as_ref().and_then(|all| all.others.get(name)?.get("source"));
        source.map(Index::deserialize).transpose().into_diagnostic()
    };
    let ordinary = Some(texture.source).filter(|&source| source != Index::new(u32::MAX));
    Ok(in_extension("EXT_texture_webp")?.or(ordinary).or(in_extension("MSFT_texture_dds")?))
}

/// Decodes the images of `textures`, each once and all in parallel. Those that are missing get a note in `model`.
pub fn read_images<'a>(
    document: &Document,
    textures: impl Iterator<Item = &'a PendingTexture>,
    model: &mut ModelFile,
) -> Result<Images> {
    let mut encoded = Vec::new();
    for index in textures.map(|texture| texture.image).collect::<BTreeSet<_>>() {
        encoded.extend(encoded_image(document, index, model)?.map(|(name, bytes)| (index, name, bytes)));
    }
    let decoded: Vec<_> = encoded
        .into_par_iter()
        .map(|(index, name, bytes)| Ok((index, decode_or_note(&name, &bytes, Content::Color)?)))
        .collect::<Result<_>>()?;
    let mut images = Images::new();
    for (index, image) in decoded {
        match image {
            Ok(image) => _ = images.insert(index, Arc::new(image)),
            Err(note) => model.notes.push(note),
        }
    }
    Ok(images)
}

/// An image's name and bytes, unless it is missing.
fn encoded_image<'a>(
    document: &'a Document,
    index: Index<json::Image>,
    model: &mut ModelFile,
) -> Result<Option<(String, Cow<'a, [u8]>)>> {
    let image = look_up(&document.root.images, index, "image")?;
    let name = format!("image {index}");
    let uri = match (image.buffer_view, &image.uri) {
        (Some(view), _) => return Ok(Some((name, document.view_bytes(view)?.into()))),
        (None, Some(uri)) => uri,
        (None, None) => bail!("{name} has neither a URI nor a buffer view"),
    };
    if let Some(bytes) = embedded_bytes(uri) {
        let bytes = bytes.map_err(|error| within(&name, error))?;
        return Ok(Some((name, bytes.into())));
    }
    let file = document.finder.borrow_mut().find_or_note(document.file, &path_of(uri), model);
    file.map(|file| Ok((file.to_string(), file.read()?))).transpose()
}
