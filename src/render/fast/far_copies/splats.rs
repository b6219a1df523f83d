//! The compute shaders that find the far copies, splat them, and gather the splats into a layer.

use super::impostors::Impostors;
use crate::{
    render::{
        fast::culling::Culling,
        forward::Passes,
        gpu::{Gpu, pixel_groups, thread_groups},
        gpu_scene::GpuScene,
        programs::{find_splats, gather_splats, splat_areas, splat_samples},
        targets::HALF_FLOAT_FORMAT,
    },
    shader::shared::{self, SPARE_WORKGROUPS},
    vulkan::{
        Buffer, Commands, DescriptorSet, Device, Image, ImageDesc, Pipeline,
        Use::{ComputeRead, ComputeWrite, Indirect, TransferWrite},
    },
};
use ash::vk::{BufferUsageFlags as Usage, ImageUsageFlags};
use glam::{UVec2, UVec4, Vec2};
use miette::Result;
use std::sync::Arc;

pub const BYTES_PER_PIXEL: usize = size_of::<UVec4>();

/// The far copies that are in front of everything opaque: each pixel's colour, and its coverage and depth.
#[derive(Clone)]
pub struct Layer {
    pub color: Image,
    pub cover: Buffer,
}

impl Layer {
    pub fn new(device: &Arc<Device>, size: UVec2) -> Result<Self> {
        let desc = ImageDesc::new(size, HALF_FLOAT_FORMAT, ImageUsageFlags::STORAGE | ImageUsageFlags::SAMPLED);
        let bytes = size.element_product() as usize * size_of::<UVec2>();
        let cover = Buffer::new(device, "Splat cover", bytes, Usage::STORAGE_BUFFER)?;
        Ok(Self { color: Image::new(device, "Splat layer", desc)?, cover })
    }
}

/// For one page of instances. Each pair is for sampled splats, and for those weighed by area.
struct Page {
    cluster_count: usize,
    dispatches: Buffer,
    work: [Buffer; 2],
    find: DescriptorSet,
    draw: [DescriptorSet; 2],
}

pub struct Splats {
    pages: Vec<Page>,
    find: Pipeline,
    draw: [Pipeline; 2],
    gather: (Pipeline, DescriptorSet),
    /// The samples and the areas.
    accumulators: [Buffer; 2],
    counts: Buffer,
    layer: Layer,
    read_images: Vec<Image>,
    read_buffers: Vec<Buffer>,
}

impl Splats {
    pub fn new(
        gpu: &Gpu,
        commands: &mut Commands,
        scene: &GpuScene,
        baked: &Impostors,
        (culling, counts): (&Culling, &Buffer),
        passes: &Passes,
        layer: &Layer,
    ) -> Result<Self> {
        let (device, depth, samples) = (&gpu.device, &passes.targets.depth, passes.targets.desc.samples);
        let bytes = depth.desc.size.element_product() as usize * BYTES_PER_PIXEL;
        let splat_samples = &Buffer::new(device, "Splat samples", bytes, Usage::STORAGE_BUFFER)?;
        let splat_areas = &Buffer::new(device, "Splat areas", bytes, Usage::STORAGE_BUFFER)?;
        // From here on, each frame leaves them empty for the next.
        commands.prepare([splat_samples.used_as(TransferWrite), splat_areas.used_as(TransferWrite)]);
        commands.zero(splat_samples);
        commands.zero(splat_areas);

        let (cull, prototypes, impostors) = (&culling.parameters, &culling.prototypes, &baked.table);
        let (silhouettes, averages) = (&baked.silhouettes, &baked.averages);
        let [shapes, lightmap, depth_pyramid, depth_attachment] =
            [&baked.shapes.view, &baked.lightmap.view, &culling.pyramid.image.view, depth.depth_view()]
                .map(|view| (view, &gpu.unfiltered));
        let mut pages = Vec::new();
        for (culled, stored) in culling.pages.iter().zip(&scene.instances.pages) {
            let (clusters, cluster_count, instances) = (&culled.clusters, culled.cluster_rows.len(), &stored.buffer);
            let words = |name, count: usize, usage| {
                Buffer::new(device, name, count * size_of::<u32>(), usage | Usage::STORAGE_BUFFER)
            };
            let dispatches = &words("Splat dispatches", 8, Usage::INDIRECT_BUFFER)?;
            let sampled_work = &words("Clusters to sample", cluster_count + SPARE_WORKGROUPS as usize, Usage::empty())?;
            let area_work = &words("Clusters to weigh", cluster_count, Usage::empty())?;
            let find = find_splats::Set {
                cull,
                prototypes,
                clusters,
                depth_pyramid,
                impostors,
                silhouettes,
                dispatches,
                sampled_work,
                area_work,
            };
            let sampled = splat_samples::Set {
                cull,
                prototypes,
                clusters,
                impostors,
                instances,
                work: sampled_work,
                counts,
                shapes,
                lightmap,
                splat_samples,
            };
            let by_area = splat_areas::Set {
                cull,
                prototypes,
                clusters,
                impostors,
                instances,
                work: area_work,
                counts,
                shapes,
                lightmap,
                splat_samples,
                silhouettes,
                averages,
                splat_areas,
                depth_attachment,
            };
            pages.push(Page {
                cluster_count,
                dispatches: dispatches.clone(),
                work: [sampled_work.clone(), area_work.clone()],
                find: find.create(device, "Find splats")?,
                draw: [sampled.create(device, "Sampled splats")?, by_area.create(device, "Area splats")?],
            });
        }
        let gather = gather_splats::Set {
            splat_samples,
            splat_areas,
            splat_layer: &layer.color.view,
            splat_cover: &layer.cover,
            depth_attachment,
        };
        Ok(Self {
            pages,
            find: gpu.compute(&find_splats::COMP, samples)?,
            draw: [gpu.compute(&splat_samples::COMP, samples)?, gpu.compute(&splat_areas::COMP, samples)?],
            gather: (gpu.compute(&gather_splats::COMP, samples)?, gather.create(device, "Gather splats")?),
            accumulators: [splat_samples.clone(), splat_areas.clone()],
            counts: counts.clone(),
            layer: layer.clone(),
            read_images: [&baked.shapes, &baked.lightmap, &passes.shadow_maps.cascades.image, depth]
                .map(Image::clone)
                .into(),
            read_buffers: vec![silhouettes.clone(), averages.clone()],
        })
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        frame_set: &DescriptorSet,
        splat_range: Vec2,
        by_area: bool,
    ) -> Result<()> {
        let constants = shared::Splats { splat_range, weighs_by_area: by_area.into(), ..Default::default() };
        commands.labelled("Find", |commands| self.find(commands, frame_set, &constants))?;

        let work = self.pages.iter().flat_map(|page| &page.work).map(|buffer| buffer.used_as(ComputeRead));
        let dispatches = self.pages.iter().map(|page| page.dispatches.used_as(Indirect));
        let mut inputs: Vec<_> = work.chain(dispatches).collect();
        let outputs = || self.accumulators.iter().chain([&self.counts]).map(|buffer| buffer.used_as(ComputeWrite));
        for (kind, label) in ["Sampled", "By area"].into_iter().enumerate() {
            commands.begin_label(label);
            for page in &self.pages {
                commands.prepare(inputs.drain(..).chain(outputs()));
                commands.bind(&self.draw[kind], &[frame_set, &page.draw[kind]], &constants);
                commands.dispatch_indirect(&page.dispatches, kind * size_of::<UVec4>());
            }
            commands.end_label();
        }

        commands.labelled("Gather", |commands| {
            commands.prepare(
                outputs().chain([self.layer.color.used_as(ComputeWrite), self.layer.cover.used_as(ComputeWrite)]),
            );
            commands.bind(&self.gather.0, &[frame_set, &self.gather.1], &constants);
            commands.dispatch(pixel_groups(self.layer.color.desc.size));
        });
        Ok(())
    }

    fn find(&self, commands: &mut Commands, frame_set: &DescriptorSet, constants: &shared::Splats) -> Result<()> {
        commands.prepare(self.pages.iter().map(|page| page.dispatches.used_as(TransferWrite)));
        for page in &self.pages {
            commands.write(&page.dispatches, 0, &[UVec4::new(0, 1, 1, 0); 2])?;
        }
        let images = self.read_images.iter().map(|image| image.used_as(ComputeRead));
        let buffers = self.read_buffers.iter().map(|buffer| buffer.used_as(ComputeRead));
        let outputs = self.pages.iter().flat_map(|page| page.work.iter().chain([&page.dispatches]));
        commands.prepare(images.chain(buffers).chain(outputs.map(|buffer| buffer.used_as(ComputeWrite))));
        for page in &self.pages {
            commands.bind(&self.find, &[frame_set, &page.find], constants);
            commands.dispatch(thread_groups(page.cluster_count));
        }
        Ok(())
    }
}
