//! Each material's uniforms and textures: descriptor set 3. They all follow from its shader's file.

use super::{
    Builder,
    roles::{PipelineKey, Role, pipeline},
};
use crate::{
    memo::Memo,
    render::settings::DebugView,
    scene::{
        color::ColorSpace,
        image::{self, Filter, Texture, Wrap},
        material::{Material, Value},
    },
    shader::{property::Kind, state::Factor},
    vulkan::{Binding, Buffer, DescriptorSet, Image, Pipeline, Sampler, Use},
};
use ash::vk;
use by_address::ByAddress;
use glam::{U64Vec4, UVec2, Vec4};
use miette::{Result, bail};
use std::{borrow::Cow, sync::Arc};

const ANISOTROPY: f32 = 8.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Upload {
    is_srgb: bool,
    flips_green: bool,
    fills_holes: bool,
}

#[derive(Default)]
pub struct Cache {
    pipelines: Memo<PipelineKey, Arc<Pipeline>>,
    images: Memo<(ByAddress<Arc<image::Image>>, Upload), Arc<Image>>,
    samplers: Memo<([Wrap; 2], Filter), Arc<Sampler>>,
}

impl Cache {
    pub fn sweep(&mut self) {
        self.pipelines.sweep();
        self.images.sweep();
        self.samplers.sweep();
    }
}

pub struct GpuMaterial {
    pub name: String,
    pub set: DescriptorSet,
    pipelines: Vec<(Role, Arc<Pipeline>)>,
    _uniforms: Buffer,
    _textures: Vec<(Arc<Image>, Arc<Sampler>)>,
}

impl GpuMaterial {
    pub fn pipeline(&self, role: Role) -> &Pipeline {
        &self.pipelines.iter().find(|(own, _)| *own == role).expect("every role in use has a pipeline").1
    }
}

impl Builder<'_> {
    /// `roles` pairs a material's index with a pass that will draw it.
    pub fn materials(&mut self, roles: &[(usize, Role)], cache: &mut Cache) -> Result<Vec<GpuMaterial>> {
        let (scene, settings, layouts) = (self.scene, self.settings, self.layouts);
        if settings.debug == DebugView::Wireframe && self.device.adapter.features.fill_mode_non_solid == vk::FALSE {
            bail!("{} cannot draw wireframes", self.device.adapter.name);
        }
        let key = |&(material, role): &(usize, Role)| PipelineKey {
            shader: ByAddress(scene.materials[material].shader.clone()),
            program: scene.materials[material].variant.passes[0].program.clone(),
            state: scene.materials[material].variant.passes[0].state,
            role,
            samples: settings.samples,
            color_space: scene.environment.color_space,
            debug: settings.debug,
        };
        let pipelines = cache
            .pipelines
            .get_all(&roles.iter().map(key).collect::<Vec<_>>(), |key| pipeline(layouts, key).map(Arc::new))?;
        let mut materials: Vec<_> =
            scene.materials.iter().map(|material| self.material(material, cache)).collect::<Result<_>>()?;
        roles
            .iter()
            .zip(pipelines)
            .for_each(|(&(material, role), pipeline)| materials[material].pipelines.push((role, pipeline)));
        Ok(materials)
    }

    fn material(&mut self, material: &Material, cache: &mut Cache) -> Result<GpuMaterial> {
        let (header, space) = (&material.shader.header, self.scene.environment.color_space);
        let mut floats = space.decode(material.tint).extend(1.0).to_array().to_vec();
        for index in header.uniform_order() {
            match &material.values[index] {
                Value::Color(color) => floats.extend(space.decode(color.truncate()).extend(color.w).to_array()),
                Value::Vector(vector) => floats.extend(vector.to_array()),
                Value::Texture(texture) => floats.extend(Vec4::from((texture.tiling, texture.offset)).to_array()),
                Value::Float(number) => floats.push(*number),
            }
        }
        floats.resize(floats.len().next_multiple_of(4), 0.0);
        let name = format!("Material {}", material.name);
        let uniforms = self.commands.buffer_from(&name, &floats, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
        self.commands.prepare([uniforms.used_as(Use::GraphicsRead)]);

        let mut textures = Vec::new();
        for (property, value) in header.properties.iter().zip(&material.values) {
            if let (Kind::Texture { is_color, .. }, Value::Texture(texture)) = (property.kind, value) {
                let fills_holes = is_color
                    && (material.variant.passes[0].program.traits.discards()
                        || material.variant.passes[0].state.blend[0].source == Factor::SrcAlpha);
                let upload = Upload {
                    is_srgb: is_color && space == ColorSpace::Linear,
                    flips_green: texture.flip_green,
                    fills_holes,
                };
                let image = self.image(texture, upload, cache)?;
                textures.push((image, self.sampler(texture, cache)?));
            }
        }
        let sampled = textures.iter().map(|(image, sampler)| Binding::Sampled(&image.view, sampler));
        let bindings: Vec<_> = [Binding::Uniform(&uniforms)].into_iter().chain(sampled).collect();
        let set = crate::render::layouts::set_in_order(&name, &self.layouts.materials[textures.len()].0, &bindings)?;
        Ok(GpuMaterial {
            name: material.name.clone(),
            set,
            pipelines: Vec::new(),
            _uniforms: uniforms,
            _textures: textures,
        })
    }

    fn image(&mut self, texture: &Texture, upload: Upload, cache: &mut Cache) -> Result<Arc<Image>> {
        let image::Image { name, width, height, pixels, .. } = &*texture.image;
        cache.images.get((ByAddress(texture.image.clone()), upload), || {
            let mut pixels = Cow::from(pixels);
            if upload.flips_green {
                pixels.to_mut().iter_mut().for_each(|pixel| pixel[1] = 255 - pixel[1]);
            }
            if upload.fills_holes && pixels.iter().any(|pixel| pixel[3] == 0) {
                fill_holes(pixels.to_mut());
            }
            let format = if upload.is_srgb { vk::Format::R8G8B8A8_SRGB } else { vk::Format::R8G8B8A8_UNORM };
            self.commands.texture_from(name, UVec2::new(*width, *height), format, &pixels).map(Arc::new)
        })
    }

    fn sampler(&self, &Texture { wrap, filter, .. }: &Texture, cache: &mut Cache) -> Result<Arc<Sampler>> {
        cache.samplers.get((wrap, filter), || {
            let [u, v] = wrap.map(|wrap| match wrap {
                Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
                Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
                Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            });
            let (within_level, between_levels) = match filter {
                Filter::Point => (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST),
                Filter::Bilinear => (vk::Filter::LINEAR, vk::SamplerMipmapMode::NEAREST),
                Filter::Trilinear => (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR),
            };
            // Lavapipe's anisotropic filter can stall a single frame for minutes.
            let adapter = &self.device.adapter;
            let info = vk::SamplerCreateInfo::default()
                .address_mode_u(u)
                .address_mode_v(v)
                .mag_filter(within_level)
                .min_filter(within_level)
                .mipmap_mode(between_levels)
                .max_lod(vk::LOD_CLAMP_NONE)
                .anisotropy_enable(
                    filter != Filter::Point
                        && adapter.features.sampler_anisotropy == vk::TRUE
                        && !adapter.is_software(),
                )
                .max_anisotropy(ANISOTROPY);
            Sampler::create(self.device, &format!("{filter:?}, {wrap:?}"), &info).map(Arc::new)
        })
    }
}

/// Clear pixels are usually black, and filtering would mix that into far leaves. They get the mean of the rest.
fn fill_holes(pixels: &mut [[u8; 4]]) {
    let weighted = |&[r, g, b, a]: &[u8; 4]| U64Vec4::from([r, g, b, 1].map(u64::from)) * u64::from(a);
    let sum: U64Vec4 = pixels.iter().map(weighted).sum();
    let mean = (sum / sum.w.max(1)).with_w(0).to_array().map(|channel| channel as u8);
    pixels.iter_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = mean);
}
