//! Descriptor sets. Each is written once, when it is made, so none changes under a frame in flight.

use super::{Buffer, Device, Doing, ImageView, Sampler, handle::Owned};
use ash::vk::{self, DescriptorType as Kind};
use miette::Result;
use std::sync::Arc;

pub struct SetLayout {
    pub(super) handle: Owned<vk::DescriptorSetLayout>,
}

impl SetLayout {
    /// `kinds[n]` describes binding `n`.
    pub fn new(device: &Arc<Device>, name: &str, kinds: &[Kind]) -> Result<Self> {
        let stages = super::pipeline::ALL_STAGES;
        let binding = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stages);
        let bindings: Vec<_> = (0..).zip(kinds).map(|(n, &kind)| binding.binding(n).descriptor_type(kind)).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        Ok(Self { handle: Owned::new(device, name, unsafe { device.raw.create_descriptor_set_layout(&info, None) })? })
    }
}

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Uniform(&'a Buffer),
    Storage(&'a Buffer),
    Sampled(&'a ImageView, &'a Sampler),
    StorageImage(&'a ImageView),
}

impl Binding<'_> {
    fn kind(&self) -> Kind {
        match self {
            Self::Uniform(_) => Kind::UNIFORM_BUFFER,
            Self::Storage(_) => Kind::STORAGE_BUFFER,
            Self::Sampled(..) => Kind::COMBINED_IMAGE_SAMPLER,
            Self::StorageImage(_) => Kind::STORAGE_IMAGE,
        }
    }
}

pub struct DescriptorSet {
    pub(super) raw: vk::DescriptorSet,
    /// A pool for each set costs a little memory, and in return never fills up or fragments.
    _pool: Owned<vk::DescriptorPool>,
}

impl DescriptorSet {
    /// `bindings[n]` goes to binding `n`.
    pub fn new(name: &str, layout: &SetLayout, bindings: &[Binding]) -> Result<Self> {
        let device = &layout.handle.device;
        let sizes: Vec<_> =
            bindings.iter().map(|binding| vk::DescriptorPoolSize { ty: binding.kind(), descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = Owned::new(device, name, unsafe { device.raw.create_descriptor_pool(&info, None) })?;
        let layouts = [layout.handle.raw];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.raw).set_layouts(&layouts);
        let raw = unsafe { device.raw.allocate_descriptor_sets(&info) }.doing(format_args!("create {name}"))?[0];
        device.name(raw, name);

        for (n, binding) in (0..).zip(bindings) {
            let (buffer_info, image_info);
            let write = vk::WriteDescriptorSet::default().dst_set(raw).dst_binding(n).descriptor_type(binding.kind());
            let image =
                |view: &ImageView, layout| vk::DescriptorImageInfo::default().image_view(view.raw).image_layout(layout);
            let write = match *binding {
                Binding::Uniform(buffer) | Binding::Storage(buffer) => {
                    buffer_info = [vk::DescriptorBufferInfo::default().buffer(buffer.handle.raw).range(buffer.size)];
                    write.buffer_info(&buffer_info)
                }
                Binding::Sampled(view, sampler) => {
                    image_info = [image(view, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL).sampler(sampler.raw)];
                    write.image_info(&image_info)
                }
                Binding::StorageImage(view) => {
                    image_info = [image(view, vk::ImageLayout::GENERAL)];
                    write.image_info(&image_info)
                }
            };
            unsafe { device.raw.update_descriptor_sets(&[write], &[]) };
        }
        Ok(Self { raw, _pool: pool })
    }
}
