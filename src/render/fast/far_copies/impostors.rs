//! The impostors that splats are drawn from. `glsl/fast/far_copies/impostor.glsl` says what they hold.

use super::{
    bake::{Baker, Half, LIGHTMAP_FORMAT, PipelineCache, SHAPE_FORMAT},
    plan::{LIGHTMAP_WIDTH, Plans, VIEWS},
};
use crate::{
    render::{
        fast::culling::SmallestMeshes,
        forward::order::Item,
        frame_set::FrameSet,
        gpu::{Gpu, thread_groups},
        gpu_scene::GpuScene,
        programs::{average_looks, bake, measure_silhouettes},
        settings::DebugView,
        targets::DEPTH_FORMAT,
        uniforms::Moment,
        uploads::table,
    },
    scene::{MaterialId, mesh::Bounds},
    shader::shared::{Average, IMPOSTOR_TILE_TEXELS, IMPOSTOR_VIEWS_ACROSS, Impostor},
    vulkan::{
        Attachment, Buffer, Commands, DescriptorSet, Image, ImageDesc, ImageView, Load, Pipeline, Rendering, Use,
    },
};
use ash::vk::{BufferUsageFlags, ImageUsageFlags as Usage};
use glam::{UVec2, UVec3, Vec4};
use miette::Result;

const EMPTY: Load = Load::Clear([0.0; 4]);

#[derive(Clone)]
struct Baked {
    prototype: usize,
    splat_pixels: f32,
    bins: UVec3,
    shape_layer: ImageView,
    baker: Baker,
}

#[derive(Clone)]
pub struct Impostors {
    pub table: Buffer,
    pub shapes: Image,
    pub lightmap: Image,
    pub silhouettes: Buffer,
    pub averages: Buffer,
    /// Of every copy that can be a splat.
    pub bounds: Bounds,
    pub smallest_radius: f32,
    baked: Vec<Baked>,
    shape_depth: Image,
    bake_set: DescriptorSet,
    measure: (Pipeline, DescriptorSet),
    average: (Pipeline, DescriptorSet),
    has_shapes: bool,
    /// The sun's turn when they were last lit.
    lit_for: Option<f32>,
}

impl Impostors {
    /// For the prototypes among `items` that can have one, with a note on those that cannot.
    pub fn new(
        gpu: &Gpu,
        cache: &mut PipelineCache,
        commands: &mut Commands,
        scene: &GpuScene,
        items: &[Item],
        debug: DebugView,
    ) -> Result<(Option<Self>, Vec<String>)> {
        let (device, plans) = (&gpu.device, Plans::new(scene, items));
        if plans.all.is_empty() {
            return Ok((None, plans.notes));
        }
        let drawn = |size, format| ImageDesc::new(size, format, Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
        let shape_size = UVec2::splat(IMPOSTOR_VIEWS_ACROSS * IMPOSTOR_TILE_TEXELS);
        let shape_desc = ImageDesc { layers: Some(plans.all.len() as u32), ..drawn(shape_size, SHAPE_FORMAT) };
        let shapes = Image::new(device, "Impostor shapes", shape_desc)?;
        let depth_desc = ImageDesc::new(shape_size, DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT);
        let lightmap_size = UVec2::new(LIGHTMAP_WIDTH, plans.lightmap_rows);
        let lightmap = Image::new(device, "Impostor lightmap", drawn(lightmap_size, LIGHTMAP_FORMAT))?;
        let storage =
            |name, count: usize| Buffer::new(device, name, count * size_of::<Vec4>(), BufferUsageFlags::STORAGE_BUFFER);
        let silhouettes = storage("Impostor silhouettes", plans.all.len() * VIEWS as usize)?;
        let averages = storage("Impostor averages", plans.averages as usize)?;
        let rows: Vec<_> =
            plans.all.iter().map(|plan| Impostor { lightmap_size: lightmap_size.as_vec2(), ..plan.row }).collect();
        let table = table(commands, "Impostors", &rows)?;

        let mut baked = Vec::new();
        for (layer, plan) in (0..).zip(&plans.all) {
            baked.push(Baked {
                prototype: plan.prototype,
                splat_pixels: plan.splat_pixels,
                bins: plan.row.bins,
                shape_layer: shapes.slice("Impostor shape", 0, layer)?,
                baker: Baker::new(gpu, cache, commands, scene, plan, debug)?,
            });
        }
        cache.sweep();

        let [shape_texels, lightmap_texels] = [&shapes, &lightmap].map(|image| (&image.view, &gpu.unfiltered));
        let measure = measure_silhouettes::Set { shapes: shape_texels, silhouettes: &silhouettes };
        let average = average_looks::Set {
            impostors: &table,
            shapes: shape_texels,
            lightmap: lightmap_texels,
            averages: &averages,
        };
        let prototypes = || baked.iter().map(|baked: &Baked| &scene.prototypes.all[baked.prototype]);
        let impostors = Self {
            bounds: prototypes().map(|prototype| prototype.bounds()).fold(Bounds::EMPTY, Bounds::union),
            smallest_radius: prototypes()
                .map(|prototype| prototype.radius() * prototype.copies.whole.scales[0])
                .fold(f32::MAX, f32::min),
            shape_depth: Image::new(device, "Impostor depth", depth_desc)?,
            bake_set: bake::Set { impostors: &table }.create(device, "Bake")?,
            measure: (gpu.compute(&measure_silhouettes::COMP, 1)?, measure.create(device, "Measure silhouettes")?),
            average: (gpu.compute(&average_looks::COMP, 1)?, average.create(device, "Average looks")?),
            has_shapes: false,
            lit_for: None,
            table,
            shapes,
            lightmap,
            silhouettes,
            averages,
            baked,
        };
        Ok((Some(impostors), plans.notes))
    }

    pub fn smallest_meshes(&self) -> SmallestMeshes {
        (0..).zip(&self.baked).map(|(index, baked)| (baked.prototype, (index, baked.splat_pixels))).collect()
    }

    pub fn uses(&self, material: MaterialId) -> bool {
        self.baked.iter().any(|baked| baked.baker.uses(material))
    }

    pub fn forget_light(&mut self) {
        self.lit_for = None;
    }

    pub fn forget_shapes(&mut self) {
        (self.has_shapes, self.lit_for) = (false, None);
    }

    /// Only the lightmap depends on the sun, and neither half on the camera.
    pub fn bake_if_stale(
        &mut self,
        commands: &mut Commands,
        moment: &Moment,
        (frame_set, instances): (&FrameSet, &DescriptorSet),
    ) {
        if moment.shot.complete {
            self.forget_shapes();
        }
        if self.lit_for == Some(moment.shot.sun_turn) {
            return;
        }
        commands.pass("Bake impostors", |commands| {
            frame_set.prepare_textures(commands);
            let sets = [&frame_set.set, instances, &self.bake_set];
            if !self.has_shapes {
                commands.labelled("Shapes", |commands| self.bake_shapes(commands, moment.scene, sets));
            }
            commands.labelled("Lightmap", |commands| self.bake_light(commands, moment.scene, sets));
        });
        (self.has_shapes, self.lit_for) = (true, Some(moment.shot.sun_turn));
    }

    fn bake_shapes(&self, commands: &mut Commands, scene: &GpuScene, sets: [&DescriptorSet; 3]) {
        for (index, baked) in (0..).zip(&self.baked) {
            let color = Some(Attachment { image: &self.shapes, view: &baked.shape_layer, load: EMPTY });
            let rendering = Rendering { color, depth: Some(self.shape_depth.attachment(EMPTY)), ..Default::default() };
            commands.render(rendering, |commands| baked.baker.draw(commands, scene, sets, index, Half::Shape, VIEWS));
        }
        commands.prepare([self.shapes.used_as(Use::ComputeRead), self.silhouettes.used_as(Use::ComputeWrite)]);
        commands.bind(&self.measure.0, &[sets[0], &self.measure.1], &());
        commands.dispatch(thread_groups(VIEWS as usize).with_y(self.baked.len() as u32));
    }

    fn bake_light(&self, commands: &mut Commands, scene: &GpuScene, sets: [&DescriptorSet; 3]) {
        commands.render(Rendering { color: Some(self.lightmap.attachment(EMPTY)), ..Default::default() }, |commands| {
            for (index, baked) in (0..).zip(&self.baked) {
                baked.baker.draw(commands, scene, sets, index, Half::Lightmap, baked.bins.element_product());
            }
        });
        for (index, baked) in (0..).zip(&self.baked) {
            commands.prepare([self.lightmap.used_as(Use::ComputeRead), self.averages.used_as(Use::ComputeWrite)]);
            commands.bind(&self.average.0, &[sets[0], &self.average.1], &Average { index });
            commands.dispatch(UVec3::new(thread_groups(VIEWS as usize).x, baked.bins.x, baked.bins.z));
        }
    }
}
