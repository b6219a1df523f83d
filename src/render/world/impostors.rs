//! Decides which models get an impostor, and makes room for them. [`crate::render::passes::bake`] fills it.

use super::{
    Builder,
    geometry::Geometry,
    models::{Model, Models},
    unfold::{Unfolded, unfold},
};
use crate::{
    render::{passes::splats::LARGEST_SPLAT_PIXELS, settings::Technique, tables, targets::DEPTH_FORMAT},
    scene::mesh::Bounds,
    vulkan::{Buffer, Image, ImageDesc, ImageView, Use, VertexStream},
};
use ash::vk::{self, BufferUsageFlags, ImageUsageFlags as Usage};
use glam::{UVec2, UVec3, Vec2, Vec3Swizzles, Vec4};
use miette::Result;
use std::{f32::consts::TAU, ops::Range, sync::Arc};

pub const VIEWS: u32 = 32 * 32;
pub const SHAPE_FORMAT: vk::Format = vk::Format::R32_UINT;
pub const LIGHTMAP_FORMAT: vk::Format = vk::Format::R32G32B32A32_UINT;
pub const CELL_STREAM: VertexStream = VertexStream { stride: 8, attributes: &[(3, vk::Format::R16G16B16A16_UINT, 0)] };

const SHAPE_SIDE: u32 = 1024;
const LIGHTMAP_WIDTH: u32 = 2048;
/// Every device allows images this tall.
const MOST_LIGHTMAP_ROWS: u32 = 4096;
/// 64 MiB of them.
const MOST_AVERAGES: u32 = 4 << 20;
const EYE_BINS: u32 = 24 * 9;
const MOST_HEIGHT_BINS: u32 = 64;
const MOST_IMPOSTORS: usize = 48;
/// Fewer copies are cheaper to draw than to bake.
const FEWEST_COPIES: usize = 64;

pub struct Baked {
    pub model: u32,
    pub splat_pixels: f32,
    pub bins: UVec3,
    pub shape_layer: ImageView,
    pub vertices: Buffer,
    pub cells: Buffer,
    pub draws: Vec<(usize, Range<u32>)>,
}

pub struct Impostors {
    pub baked: Vec<Baked>,
    pub table: Buffer,
    pub shapes: Image,
    pub shape_depth: Image,
    pub lightmap: Image,
    pub silhouettes: Buffer,
    pub averages: Buffer,
    /// Of every copy that can be a splat.
    pub bounds: Bounds,
    pub smallest_radius: f32,
    pub notes: Vec<String>,
}

struct Plan {
    row: tables::Impostor,
    unfolded: Unfolded,
    splat_pixels: f32,
    lightmap_rows: u32,
}

impl Plan {
    fn averages(&self) -> u32 {
        self.row.bins.x * self.row.bins.z * VIEWS
    }
}

impl Builder<'_> {
    /// `geometries` has each model's pieces.
    pub fn impostors(&mut self, models: &Models, geometries: &[&[Arc<Geometry>]]) -> Result<Impostors> {
        let is_worth_it = |model: &Model| model.prefab.is_some() && model.copies.instances.len() >= FEWEST_COPIES;
        let mut candidates: Vec<_> = models.models.iter().enumerate().filter(|(_, model)| is_worth_it(model)).collect();
        candidates.retain(|_| self.settings.uses(Technique::Splats));
        candidates.sort_by_key(|(_, model)| std::cmp::Reverse(model.copies.instances.len()));

        let (mut plans, mut notes, mut rows, mut average_count) = (Vec::new(), Vec::new(), 0, 0);
        for (index, model) in candidates {
            let fits = |plan: Plan| {
                let has_room = plans.len() < MOST_IMPOSTORS
                    && rows + plan.lightmap_rows <= MOST_LIGHTMAP_ROWS
                    && average_count + plan.averages() <= MOST_AVERAGES;
                if has_room {
                    Ok(plan)
                } else {
                    Err("the more numerous prefabs have taken all the room for impostors; use fewer kinds".into())
                }
            };
            match self.plan(model, geometries[index], &models.parts).and_then(fits) {
                Ok(mut plan) => {
                    (plan.row.first_row, plan.row.first_average) = (rows, average_count);
                    rows += plan.lightmap_rows;
                    average_count += plan.averages();
                    plans.push((index, model, plan));
                }
                Err(why) => notes
                    .push(format!("prefab `{}` stays on meshes: {why}", model.prefab.as_deref().unwrap_or_default())),
            }
        }

        let device = self.device;
        let size = |wanted: UVec2| if plans.is_empty() { UVec2::ONE } else { wanted };
        let drawn = |size, format| ImageDesc::new(size, format, Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
        let (shape_size, lightmap_size) = (size(UVec2::splat(SHAPE_SIDE)), size(UVec2::new(LIGHTMAP_WIDTH, rows)));
        let layers = Some(plans.len().max(1) as u32);
        let shapes = Image::new(device, "Impostor shapes", ImageDesc { layers, ..drawn(shape_size, SHAPE_FORMAT) })?;
        let table: Vec<_> = plans
            .iter()
            .map(|(.., plan)| tables::Impostor { lightmap_size: lightmap_size.as_vec2(), ..plan.row })
            .collect();
        let storage =
            |name, count: usize| Buffer::new(device, name, count * size_of::<Vec4>(), BufferUsageFlags::STORAGE_BUFFER);
        let mut impostors = Impostors {
            baked: Vec::new(),
            table: self.table("Impostors", &table)?,
            shape_depth: Image::new(
                device,
                "Impostor depth",
                ImageDesc::new(shape_size, DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT),
            )?,
            lightmap: Image::new(device, "Impostor lightmap", drawn(lightmap_size, LIGHTMAP_FORMAT))?,
            silhouettes: storage("Impostor silhouettes", plans.len() * VIEWS as usize)?,
            averages: storage("Impostor averages", average_count as usize)?,
            bounds: plans
                .iter()
                .map(|(_, model, _)| model.bounds)
                .reduce(Bounds::union)
                .unwrap_or(Bounds::from_iter([Default::default()])),
            smallest_radius: plans
                .iter()
                .map(|(_, model, _)| model.radius * model.copies.whole.scales[0])
                .reduce(f32::min)
                .unwrap_or(0.0),
            shapes,
            notes,
        };
        for (layer, (index, model, Plan { row, unfolded, splat_pixels, .. })) in (0..).zip(plans) {
            let name = |what: &str| format!("Impostor {what} of {}", model.prefab.as_deref().unwrap_or_default());
            let vertices =
                self.commands.buffer_from(&name("vertices"), &unfolded.vertices, BufferUsageFlags::VERTEX_BUFFER)?;
            let cells = self.commands.buffer_from(&name("cells"), &unfolded.cells, BufferUsageFlags::VERTEX_BUFFER)?;
            self.commands.prepare([vertices.used_as(Use::VertexInput), cells.used_as(Use::VertexInput)]);
            impostors.baked.push(Baked {
                model: index as u32,
                splat_pixels,
                bins: row.bins,
                shape_layer: impostors.shapes.slice(&name("shape"), 0, layer)?,
                draws: unfolded.draws,
                vertices,
                cells,
            });
        }
        Ok(impostors)
    }

    /// Or why the model cannot have an impostor.
    fn plan(&self, model: &Model, geometries: &[Arc<Geometry>], parts: &[tables::Part]) -> Result<Plan, String> {
        let (materials, spread) = (&self.scene.materials, &model.copies.whole);
        if !model.pieces.iter().all(|piece| materials[piece.material].variant.is_opaque()) {
            return Err("it has a transparent part".into());
        }
        let mut pieces: Vec<_> = model.pieces.iter().zip(geometries).collect();
        pieces.sort_by_key(|(piece, _)| (materials[piece.material].variant.queue, piece.layer));
        let pieces: Vec<_> = pieces.into_iter().map(|(piece, geometry)| (piece.material, &**geometry)).collect();
        let shaders = || pieces.iter().map(|&(material, _)| &materials[material]);
        let [low, high] = spread.factors;
        let heights_vary = spread.positions.size().y > 0.0 || spread.scales[0] < spread.scales[1];
        if let Some((shader, why)) = shaders().find_map(|shader| {
            Some((shader, shader.variant.passes[0].program.traits.why_not_bakeable(low != high, heights_vary)?))
        }) {
            return Err(format!("shader `{}` cannot be baked, as {why}", shader.name));
        }
        // Each direction to the eye needs a lightmap of its own, so those are coarser, and used later.
        let reads_view = shaders().any(|shader| shader.variant.passes[0].program.traits.reads_view());
        let splat_pixels = LARGEST_SPLAT_PIXELS * if reads_view { 0.5 } else { 1.0 };
        let unfolded =
            unfold(&pieces, parts, model.radius, splat_pixels).ok_or("it has too many triangles, even simplified")?;

        let scale = (spread.scales_squared / model.copies.instances.len() as f32).sqrt();
        let (yaw_bins, yaws) = bins(spread.yaws, TAU / if reads_view { 16.0 } else { 32.0 });
        let [a, b] = spread.scales.map(|scale| scale * model.center.y);
        let heights = [spread.positions.low.y + a.min(b), spread.positions.high.y + a.max(b)];
        let reads_height = shaders().any(|shader| shader.variant.passes[0].program.traits.reads_height());
        let (height_bins, heights) = bins(
            if reads_height { heights } else { [heights[0]; 2] },
            (2.0 * model.radius * scale).min((heights[1] - heights[0]) / 4.0).max(1e-6),
        );
        if height_bins > MOST_HEIGHT_BINS {
            return Err("its shader reads the height, and its copies' heights differ too much".into());
        }
        let bins = UVec3::new(yaw_bins, if reads_view { EYE_BINS } else { 1 }, height_bins);
        let variants_across = LIGHTMAP_WIDTH / unfolded.size.x;
        let [tint_low, tint_high] =
            [low, high].map(|factors| self.scene.environment.color_space.decode(factors.truncate()));
        let size = spread.positions.size() + 2.0 * model.radius * scale;
        let (bump, variant_size) = (0.5 * (low.w + high.w), unfolded.size);
        Ok(Plan {
            row: tables::Impostor {
                tint_low,
                scale,
                tint_high,
                bump,
                bins,
                yaws,
                heights,
                variant_size,
                variants_across,
                room: (size.yzx() * size.zxy() / spread.scales_squared).extend(0.0),
                ..Default::default()
            },
            lightmap_rows: bins.element_product().div_ceil(variants_across) * unfolded.size.y,
            unfolded,
            splat_pixels,
        })
    }
}

/// How many evenly spaced values cover a range with no gap wider than `widest`, with the first of them and the step.
fn bins([low, high]: [f32; 2], widest: f32) -> (u32, Vec2) {
    let gaps = ((high - low) / widest - 1e-3).ceil().clamp(0.0, 1e6);
    (gaps as u32 + 1, Vec2::new(low, if gaps > 0.0 { (high - low) / gaps } else { widest }))
}
