//! Each material's uniforms and textures: descriptor set 3. They all follow from its shader's file.

use super::{
    Builder,
    roles::{PipelineKey, Role, pipeline},
};
use crate::{
    memo::Memo,
    render::{
        settings::DebugView,
        textures::{TextureUse, Textures},
    },
    scene::{
        color::ColorSpace,
        material::{Material, Value},
    },
    shader::{property::Kind, state::Factor},
    vulkan::{Binding, DescriptorSet, Pipeline, Use},
};
use ash::vk;
use by_address::ByAddress;
use glam::Vec4;
use miette::{Result, bail};
use std::sync::Arc;

#[derive(Default)]
pub struct Cache {
    pipelines: Memo<PipelineKey, Arc<Pipeline>>,
    textures: Textures,
}

impl Cache {
    pub fn sweep(&mut self) {
        self.pipelines.sweep();
        self.textures.sweep();
    }
}

pub struct GpuMaterial {
    pub name: String,
    pub set: DescriptorSet,
    pipelines: Vec<(Role, Arc<Pipeline>)>,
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
                let pass = &material.variant.passes[0];
                let cuts_out = is_color && pass.program.traits.discards() && !pass.state.blends();
                let cutoff = cuts_out.then(|| match (material.get("_Cutoff"), material.get("_Color")) {
                    (Some(Value::Float(cutoff)), Some(Value::Color(color))) => cutoff / color.w,
                    (Some(Value::Float(cutoff)), _) => *cutoff,
                    _ => 0.5,
                });
                let usage = TextureUse { is_srgb: is_color && space == ColorSpace::Linear, fills_holes, cutoff };
                textures.push(cache.textures.get(self.commands, texture, usage)?);
            }
        }
        let sampled = textures.iter().map(|(image, sampler)| Binding::Sampled(&image.view, sampler));
        let bindings: Vec<_> = [Binding::Uniform(&uniforms)].into_iter().chain(sampled).collect();
        let set = crate::render::layouts::set_in_order(&name, &self.layouts.materials[textures.len()].0, &bindings)?;
        Ok(GpuMaterial { name: material.name.clone(), set, pipelines: Vec::new() })
    }
}
