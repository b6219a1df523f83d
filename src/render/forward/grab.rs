//! `GrabPass`: copies of the picture so far, which a shader reads through descriptor set 3.

use super::{draw_list::Draw, screen_copy::ScreenCopy};
use crate::{
    render::{gpu::Gpu, gpu_scene::GpuScene, pipelines::grab_slots},
    scene::MaterialId,
    shader::header::UNNAMED_GRAB,
    vulkan::{Binding, Commands, DescriptorSet, Image, SetLayout, Use},
};
use miette::Result;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Grabs {
    /// By name. Shaders that give the same name share one.
    textures: HashMap<String, ScreenCopy>,
    sets: HashMap<MaterialId, DescriptorSet>,
}

/// Which textures this frame has filled.
pub struct Grabbed<'a> {
    grabs: &'a Grabs,
    names: HashSet<&'a str>,
}

impl Grabs {
    pub fn new(gpu: &Gpu, commands: &mut Commands, scene: &GpuScene, color: &Image) -> Result<Self> {
        let mut grabs = Self::default();
        for (index, material) in scene.materials.iter().enumerate() {
            let shader = &material.source.shader;
            let names = shader.header.grab_textures();
            for &name in &names {
                if !grabs.textures.contains_key(name) {
                    // A caster pass may read it before anything has been grabbed.
                    let texture = ScreenCopy::new(gpu, name, color, false)?;
                    commands.clear_image(&texture.image, [0.0; 4]);
                    commands.prepare([texture.image.used_as(Use::GraphicsRead)]);
                    grabs.textures.insert(name.into(), texture);
                }
            }
            if !names.is_empty() {
                let sampled = names.iter().map(|&name| Binding::Sampled(&grabs.textures[name].image.view, &gpu.smooth));
                let layout = SetLayout::new(&gpu.device, "Grab textures", &grab_slots(shader))?;
                let set = DescriptorSet::new("Grab textures", &layout, &(0..).zip(sampled).collect::<Vec<_>>())?;
                grabs.sets.insert(MaterialId(index), set);
            }
        }
        Ok(grabs)
    }

    pub fn sets(&self) -> &HashMap<MaterialId, DescriptorSet> {
        &self.sets
    }

    pub fn nothing_yet(&self) -> Grabbed<'_> {
        Grabbed { grabs: self, names: HashSet::new() }
    }
}

impl Grabbed<'_> {
    /// The unnamed texture is filled for each object, and a named one once a frame.
    fn wants(&self, name: &str) -> bool {
        name == UNNAMED_GRAB || !self.names.contains(name)
    }

    /// Whether a texture must be filled just before this draw.
    pub fn is_due(&self, scene: &GpuScene, draw: &Draw) -> bool {
        scene.variant(draw.material).passes[draw.pass].grabs.iter().any(|name| self.wants(name))
    }

    pub fn record(&mut self, commands: &mut Commands, scene: &GpuScene, frame_set: &DescriptorSet, draw: &Draw) {
        for name in &scene.variant(draw.material).passes[draw.pass].grabs {
            if let Some((name, texture)) = self.grabs.textures.get_key_value(name).filter(|_| self.wants(name)) {
                commands.labelled(&format!("GrabPass {name}"), |commands| texture.record(commands, frame_set));
                commands.prepare([texture.image.used_as(Use::GraphicsRead)]);
                self.names.insert(name);
            }
        }
    }
}
