//! One glTF primitive, as a mesh in our conventions.

use super::{
    accessor::Accessor,
    document::{Document, valid},
    draco::DracoMesh,
    uv_sets::{Mapping, UvSets},
};
use crate::scene::{
    color::linear_to_srgb,
    import::{
        MIRROR_X, check_triangle_count,
        corners::{Welded, weld_indices},
        normals::{Shading, complete_normals},
    },
    mesh::Mesh,
};
use glam::{Vec2, Vec3, Vec4};
use gltf::json::{
    self, Index,
    mesh::{Mode, MorphTarget, Primitive, Semantic},
    validation::Checked,
};
use miette::{Result, ensure};
use rayon::prelude::*;
use std::ops::RangeInclusive;

/// How many corners a primitive may claim beyond those that its stored elements can account for.
const MAX_UNSTORED_CORNERS: usize = 1 << 16;

/// Gives `None` for points and lines. Adds to `triangle_total` before allocating anything.
pub fn read_primitive(
    document: &Document,
    primitive: &Primitive,
    morph_weights: &[f32],
    uv_sets: &UvSets,
    triangle_total: &mut usize,
) -> Result<Option<Mesh>> {
    let mode = valid(primitive.mode, "primitive mode")?;
    if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(None);
    }
    let attributes = Attributes { document, primitive, draco: DracoMesh::unpack(document, primitive)? };
    let Some(positions) = attributes.open(Semantic::Positions, 3..=3)? else { return Ok(None) };
    let (mode, indices) = match &attributes.draco {
        Some(draco) => (Mode::Triangles, Some(draco.indices())),
        None => (mode, primitive.indices.map(|indices| Accessor::open(document, indices, 1..=1)).transpose()?),
    };
    let corners = read_corners(mode, indices.as_ref(), &positions, triangle_total)?;
    // Primitives often share one long vertex list, so each reads only the vertices that it uses.
    let Welded { distinct: used, indices } = weld_indices(&corners);
    let vertices = Vertices { attributes, morph_weights, used, count: positions.count };

    let positions = vertices.morphed(Semantic::Positions, |target| target.positions)?;
    ensure!(positions.iter().all(|position| position.is_finite()), "a position is infinite or not a number");
    let normals = vertices.morphed(Semantic::Normals, |target| target.normals)?;
    let [mut uvs, more_uvs @ ..] = vertices.uvs(uv_sets)?;
    uvs.resize(positions.len(), Vec2::ZERO);
    let colors = vertices.read(Semantic::Colors(0), 3..=4, |color, components| {
        let color = color.map(|channel| if channel.is_finite() { channel.max(0.0) } else { 1.0 });
        linear_to_srgb(color.truncate()).extend(if components == 4 { color.w } else { 1.0 })
    })?;
    // A mirror reverses cross products, so w changes sign to keep the bitangent pointing up the picture.
    let mut tangents = vertices.read(Semantic::Tangents, 4..=4, |tangent, _| {
        (tangent.truncate() * MIRROR_X).normalize_or_zero().extend(if tangent.w < 0.0 { 1.0 } else { -1.0 })
    })?;
    if normals.is_empty() || tangents.iter().any(|tangent| tangent.truncate() == Vec3::ZERO) {
        tangents.clear();
    }
    let mesh = Mesh { name: String::new(), indices, positions, normals, uvs, more_uvs, colors, tangents };
    Ok(Some(complete_normals(mesh, Shading::Flat)))
}

/// Three vertices for each triangle, with the winding reversed.
fn read_corners(mode: Mode, indices: Option<&Accessor>, positions: &Accessor, total: &mut usize) -> Result<Vec<u32>> {
    let order = indices.unwrap_or(positions);
    ensure!(
        order.count <= 3 * order.stored_count() + MAX_UNSTORED_CORNERS,
        "it claims {} corners, but the file holds data for {}",
        order.count,
        order.stored_count()
    );
    let triangle_count = if mode == Mode::Triangles { order.count / 3 } else { order.count.saturating_sub(2) };
    *total += triangle_count;
    check_triangle_count(*total)?;
    let triangle = |n: u32| {
        let [a, b, c] = match mode {
            Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Mode::TriangleFan => [n + 1, n + 2, 0],
            _ => [3 * n, 3 * n + 1, 3 * n + 2],
        };
        [a, c, b].map(|place| indices.map_or(place, |indices| indices.integer(place)))
    };
    let corners = (0..triangle_count as u32).into_par_iter().map(triangle).collect::<Vec<_>>().into_flattened();
    if let Some(&last) = corners.iter().max() {
        ensure!(
            (last as usize) < positions.count,
            "index {last} is out of range: there are {} vertices",
            positions.count
        );
    }
    Ok(corners)
}

/// A primitive's attributes, whether Draco packed them or not.
struct Attributes<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    draco: Option<DracoMesh>,
}

impl<'a> Attributes<'a> {
    fn open(&self, semantic: Semantic, widths: RangeInclusive<usize>) -> Result<Option<Accessor<'a>>> {
        let Some(&index) = self.primitive.attributes.get(&Checked::Valid(semantic.clone())) else { return Ok(None) };
        if let Some(draco) = &self.draco
            && let Some(unpacked) = draco.attribute(self.document, &semantic, index, widths.clone())?
        {
            return Ok(Some(unpacked));
        }
        Accessor::open(self.document, index, widths).map(Some)
    }
}

struct Vertices<'a> {
    attributes: Attributes<'a>,
    morph_weights: &'a [f32],
    used: Vec<u32>,
    count: usize,
}

impl Vertices<'_> {
    /// Empty if there is no such attribute. `convert` also gets the number of components.
    fn read<T: Send>(
        &self,
        semantic: Semantic,
        widths: RangeInclusive<usize>,
        convert: impl Fn(Vec4, usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        let name = semantic.to_string();
        let Some(accessor) = self.attributes.open(semantic, widths)? else { return Ok(Vec::new()) };
        self.gather(&name, &accessor, convert)
    }

    fn gather<T: Send>(
        &self,
        name: &str,
        accessor: &Accessor,
        convert: impl Fn(Vec4, usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        ensure!(accessor.count >= self.count, "{name} has {} elements for {} vertices", accessor.count, self.count);
        Ok(self.used.par_iter().map(|&vertex| convert(accessor.floats(vertex).into(), accessor.components)).collect())
    }

    /// Positions or normals, mirrored, in the shape that the morph weights give.
    fn morphed(
        &self,
        semantic: Semantic,
        displacement: impl Fn(&MorphTarget) -> Option<Index<json::Accessor>>,
    ) -> Result<Vec<Vec3>> {
        let mirror = |vector: Vec4, _| vector.truncate() * MIRROR_X;
        let mut vectors = self.read(semantic, 3..=3, mirror)?;
        let Attributes { document, primitive, .. } = self.attributes;
        for (target, &weight) in primitive.targets.iter().flatten().zip(self.morph_weights) {
            let Some(index) = displacement(target).filter(|_| weight != 0.0) else { continue };
            let shifts = self.gather(&format!("accessor {index}"), &Accessor::open(document, index, 3..=3)?, mirror)?;
            vectors.iter_mut().zip(shifts).for_each(|(vector, shift)| *vector += shift * weight);
        }
        Ok(vectors)
    }

    fn uvs(&self, sets: &UvSets) -> Result<[Vec<Vec2>; 4]> {
        let mut all: [Vec<Vec2>; 4] = Default::default();
        for (uvs, Mapping { set, transform }) in all.iter_mut().zip(sets.stored) {
            *uvs = self.read(Semantic::TexCoords(set), 2..=2, |uv, _| {
                let uv = transform.transform_point2(Vec2::new(uv.x, uv.y));
                if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO }
            })?;
        }
        Ok(all)
    }
}
