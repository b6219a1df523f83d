//! glTF materials, reduced to what the ports can show.

use super::document::{Document, look_up, read_uri, valid};
use crate::scene::{
    color::linear_to_srgb,
    image::{Filter, Image, Texture, Wrap},
    import::{Alpha, ModelFile, ModelMaterial, image::decode_image, within},
};
use glam::{Affine2, Vec2, Vec4};
use gltf::json::{
    self, Index,
    extensions::texture::TextureTransform,
    material::AlphaMode,
    texture::{MagFilter, MinFilter, Sampler, WrappingMode},
    validation::Checked::Valid,
};
use miette::{IntoDiagnostic, Result, bail, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// Where a mesh's single set of UVs comes from.
#[derive(Clone, Copy, Default)]
pub struct UvSource {
    pub set: u32,
    /// Tiling and offset cannot rotate a texture, so a transform that does is applied to the vertices instead.
    pub baked: Affine2,
}

/// A material whose images are not decoded yet.
pub struct PendingMaterial {
    untextured: ModelMaterial,
    color_map: Option<Slot>,
    normal_map: Option<Slot>,
    pub uv_source: UvSource,
}

struct Slot {
    image: Index<json::Image>,
    sampler: Sampler,
    set: u32,
    /// In glTF's UVs, where v runs downwards.
    transform: Affine2,
}

/// The part of the older specular-glossiness material that stands in for the base colour.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Diffuse {
    diffuse_factor: Option<[f32; 4]>,
    diffuse_texture: Option<json::texture::Info>,
}

impl PendingMaterial {
    pub fn read(document: &Document, index: Option<Index<json::Material>>, notes: &mut Vec<String>) -> Result<Self> {
        let Some(index) = index else {
            let untextured = ModelMaterial::plain("default");
            return Ok(Self { untextured, color_map: None, normal_map: None, uv_source: UvSource::default() });
        };
        let material = look_up(&document.root.materials, index, "material")?;
        let name = material.name.clone().filter(|name| !name.is_empty()).unwrap_or(format!("material_{index}"));
        let (color, mut color_map) = base_color(document, material)?;
        let (normal_scale, mut normal_map) = bumps(document, material)?;
        ensure!(color.is_finite() && normal_scale.is_finite(), "material {index} has a number that is too large");

        let uv_source = color_map.as_ref().or(normal_map.as_ref()).map(Slot::uv_source).unwrap_or_default();
        color_map = color_map.and_then(|slot| slot.relative_to(uv_source));
        if let Some(slot) = normal_map {
            normal_map = slot.relative_to(uv_source);
            if normal_map.is_none() {
                notes.push(format!("the normal map of `{name}` is skipped: it needs other UVs than the base colour"));
            }
        }
        let alpha = match valid(material.alpha_mode, "alpha mode")? {
            AlphaMode::Opaque => Alpha::Opaque,
            AlphaMode::Mask => Alpha::Cutoff(material.alpha_cutoff.unwrap_or_default().0),
            AlphaMode::Blend => Alpha::Blend,
        };
        let untextured = ModelMaterial {
            color: linear_to_srgb(color.truncate()).extend(color.w),
            normal_scale,
            alpha,
            two_sided: material.double_sided,
            unlit: material.extensions.as_ref().is_some_and(|extensions| extensions.unlit.is_some()),
            ..ModelMaterial::plain(&name)
        };
        Ok(Self { untextured, color_map, normal_map, uv_source })
    }
}

fn base_color(document: &Document, material: &json::Material) -> Result<(Vec4, Option<Slot>)> {
    let older = material.extensions.as_ref().and_then(|all| all.others.get("KHR_materials_pbrSpecularGlossiness"));
    let base = &material.pbr_metallic_roughness;
    let (factor, texture) = match older.map(Diffuse::deserialize).transpose().into_diagnostic()? {
        Some(diffuse) => (diffuse.diffuse_factor.unwrap_or([1.0; 4]), diffuse.diffuse_texture),
        None => (base.base_color_factor.0, base.base_color_texture.clone()),
    };
    let Some(texture) = texture else { return Ok((factor.into(), None)) };
    let transform = texture.extensions.and_then(|extensions| extensions.texture_transform);
    Ok((factor.into(), Slot::read(document, texture.index, texture.tex_coord, transform)?))
}

fn bumps(document: &Document, material: &json::Material) -> Result<(f32, Option<Slot>)> {
    let Some(texture) = &material.normal_texture else { return Ok((1.0, None)) };
    let transform = texture.extensions.as_ref().and_then(|all| all.others.get("KHR_texture_transform"));
    let transform = transform.map(TextureTransform::deserialize).transpose().into_diagnostic()?;
    Ok((texture.scale, Slot::read(document, texture.index, texture.tex_coord, transform)?))
}

impl Slot {
    /// Gives `None` for a texture whose only image belongs to an extension that is ignored.
    fn read(
        document: &Document,
        texture: Index<json::Texture>,
        set: u32,
        transform: Option<TextureTransform>,
    ) -> Result<Option<Self>> {
        let json::Texture { sampler, source: image, .. } = *look_up(&document.root.textures, texture, "texture")?;
        let sampler = sampler.map(|sampler| look_up(&document.root.samplers, sampler, "sampler")).transpose()?;
        let TextureTransform { offset, rotation, scale, tex_coord, .. } = transform.unwrap_or_default();
        let transform = Affine2::from_scale_angle_translation(scale.0.into(), -rotation.0, offset.0.into());
        ensure!(transform.is_finite(), "the transform of texture {texture} has a number that is too large");
        let slot =
            Self { image, sampler: sampler.cloned().unwrap_or_default(), set: tex_coord.unwrap_or(set), transform };
        Ok((image != Index::new(u32::MAX)).then_some(slot))
    }

    fn uv_source(&self) -> UvSource {
        UvSource { set: self.set, baked: if rotates(self.transform) { self.transform } else { Affine2::IDENTITY } }
    }

    /// The slot with only the transform that `source` leaves to do, if tiling and offset can do it.
    fn relative_to(self, source: UvSource) -> Option<Self> {
        let transform =
            if self.transform == source.baked { Affine2::IDENTITY } else { self.transform * source.baked.inverse() };
        (self.set == source.set && transform.is_finite() && !rotates(transform)).then_some(Self { transform, ..self })
    }

    fn texture(&self, image: Arc<Image>) -> Texture {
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
        Texture { tiling, offset, wrap, filter, ..Texture::new(image) }
    }
}

fn rotates(transform: Affine2) -> bool {
    transform.matrix2.x_axis.y.abs().max(transform.matrix2.y_axis.x.abs()) > 1e-6
}

/// Decodes the images that `materials` use, each once and all in parallel, and adds the materials to `model`.
pub fn finish_materials(document: &Document, materials: Vec<PendingMaterial>, model: &mut ModelFile) -> Result<()> {
    let slots = materials.iter().flat_map(|material| [&material.color_map, &material.normal_map]).flatten();
    let mut encoded = Vec::new();
    for index in slots.map(|slot| slot.image).collect::<BTreeSet<_>>() {
        let image = look_up(&document.root.images, index, "image")?;
        let name = format!("image {index}");
        let (bytes, file) = match (image.buffer_view, &image.uri) {
            (Some(view), _) => (document.view_bytes(view)?.into(), None),
            (None, Some(uri)) => {
                let resource = read_uri(document.file, uri).map_err(|error| within(&name, error))?;
                (resource.bytes, resource.file)
            }
            (None, None) => bail!("{name} has neither a URI nor a buffer view"),
        };
        encoded.push((index, file.as_ref().map_or(name, ToString::to_string), bytes));
        model.dependencies.extend(file);
    }
    let images: BTreeMap<_, _> = encoded
        .into_par_iter()
        .map(|(index, name, bytes)| Ok((index, Arc::new(decode_image(name, &bytes)?))))
        .collect::<Result<_>>()?;
    let texture = |slot: Slot| slot.texture(images[&slot.image].clone());
    model.materials.extend(materials.into_iter().map(|material| ModelMaterial {
        color_map: material.color_map.map(texture),
        normal_map: material.normal_map.map(texture),
        ..material.untextured
    }));
    Ok(())
}
