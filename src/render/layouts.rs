//! The descriptor sets that pipelines agree on, from the least often changed to the most:
//! 0 the scene, 1 the screen, 2 a shard of copies, 3 a material.

use crate::{
    shader::header::MAX_TEXTURES,
    vulkan::{Binding, DescriptorSet, Device, PipelineLayout, Sampler, SetLayout, Slot},
};
use ash::vk::{self, DescriptorType as Kind};
use miette::Result;
use std::sync::Arc;

const UNIFORM: Kind = Kind::UNIFORM_BUFFER;
const STORAGE: Kind = Kind::STORAGE_BUFFER;
const SAMPLED: Kind = Kind::COMBINED_IMAGE_SAMPLER;
const IMAGE: Kind = Kind::STORAGE_IMAGE;

pub const SHARD_BINDINGS: usize = 9;

pub struct Layouts {
    pub scene: SetLayout,
    pub screen: SetLayout,
    pub shard: SetLayout,
    pub pyramid_level: SetLayout,
    /// For the renderer's own passes: sets 0 to 2.
    pub passes: PipelineLayout,
    pub pyramid: PipelineLayout,
    /// By the number of textures.
    pub materials: Vec<(SetLayout, PipelineLayout)>,
    /// For images that are only read texel by texel.
    pub unfiltered: Sampler,
}

impl Layouts {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let scene = [
            UNIFORM, UNIFORM, SAMPLED, STORAGE, STORAGE, STORAGE, STORAGE, SAMPLED, SAMPLED, STORAGE, STORAGE, STORAGE,
            SAMPLED,
        ];
        let scene = set_layout(device, "Scene", &scene)?;
        let screen = [SAMPLED, SAMPLED, SAMPLED, STORAGE, STORAGE, IMAGE, STORAGE, SAMPLED, IMAGE];
        let screen = set_layout(device, "Screen", &screen)?;
        let shard = set_layout(device, "Shard", &[STORAGE; SHARD_BINDINGS])?;
        let pyramid_level = set_layout(device, "Pyramid level", &[IMAGE, IMAGE])?;
        let material = |textures: usize| {
            let name = format!("Material with {textures} textures");
            let set = set_layout(device, &name, &[&[UNIFORM], &[SAMPLED; MAX_TEXTURES][..textures]].concat())?;
            let pipeline = PipelineLayout::new(device, &name, &[&scene, &screen, &shard, &set])?;
            Ok((set, pipeline))
        };
        Ok(Self {
            passes: PipelineLayout::new(device, "Passes", &[&scene, &screen, &shard])?,
            pyramid: PipelineLayout::new(device, "Depth pyramid", &[&scene, &screen, &pyramid_level])?,
            materials: (0..=MAX_TEXTURES).map(material).collect::<Result<_>>()?,
            unfiltered: Sampler::create(
                device,
                "Unfiltered",
                &vk::SamplerCreateInfo::default().max_lod(vk::LOD_CLAMP_NONE),
            )?,
            scene,
            screen,
            shard,
            pyramid_level,
        })
    }
}

fn set_layout(device: &Arc<Device>, name: &str, kinds: &[Kind]) -> Result<SetLayout> {
    let slots: Vec<_> = (0..).zip(kinds).map(|(binding, &kind)| Slot { name: "unnamed", binding, kind }).collect();
    SetLayout::new(device, name, &slots)
}

/// `bindings[n]` goes to binding `n`.
pub fn set_in_order(name: &str, layout: &SetLayout, bindings: &[Binding]) -> Result<DescriptorSet> {
    DescriptorSet::new(name, layout, &(0..).zip(bindings.iter().copied()).collect::<Vec<_>>())
}
