//! Graphics and compute pipelines. Only the viewport, scissor and depth bias are left dynamic.

use super::{Device, SetLayout, handle::Owned};
use ash::{prelude::VkResult, vk};
use miette::{IntoDiagnostic, Result};
use std::sync::Arc;

pub(super) const ALL_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw()
        | vk::ShaderStageFlags::COMPUTE.as_raw(),
);

pub type PipelineLayout = Owned<vk::PipelineLayout>;

impl PipelineLayout {
    /// Every layout has the same push constants: the 128 bytes that all devices offer.
    pub fn create(device: &Arc<Device>, name: &str, sets: &[&SetLayout]) -> Result<Arc<Self>> {
        let sets: Vec<_> = sets.iter().map(|set| set.handle.raw).collect();
        let constants = [vk::PushConstantRange::default().stage_flags(ALL_STAGES).size(128)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
        Owned::new(device, name, unsafe { device.raw.create_pipeline_layout(&info, None) }).map(Arc::new)
    }
}

/// One vertex buffer. Locations count up through the streams, in order.
#[derive(Clone, Copy)]
pub struct VertexStream {
    pub stride: usize,
    /// Each attribute's format and offset.
    pub attributes: &'static [(vk::Format, usize)],
}

#[derive(Clone, Copy)]
pub struct DepthState {
    pub format: vk::Format,
    pub compare: vk::CompareOp,
    pub write: bool,
}

#[derive(Clone, Copy, Default)]
pub struct GraphicsDesc<'a> {
    /// SPIR-V.
    pub vertex: &'a [u8],
    pub fragment: Option<&'a [u8]>,
    /// The value of specialisation constant 0.
    pub variant: u32,
    pub streams: &'a [VertexStream],
    pub cull: vk::CullModeFlags,
    pub wireframe: bool,
    /// Clamps depth instead of clipping, and takes a depth bias.
    pub shadow_caster: bool,
    /// 0 means 1.
    pub samples: u32,
    pub color: Option<vk::Format>,
    /// The source and destination factors.
    pub blend: Option<[vk::BlendFactor; 2]>,
    pub depth: Option<DepthState>,
}

pub struct Pipeline {
    pub(super) handle: Owned<vk::Pipeline>,
    pub(super) layout: Arc<PipelineLayout>,
    pub(super) bind_point: vk::PipelineBindPoint,
}

impl Pipeline {
    pub fn compute(name: &str, layout: &Arc<PipelineLayout>, spirv: &[u8]) -> Result<Self> {
        let device = &layout.device;
        let module = shader_module(device, name, spirv)?;
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(stage_info(&module, vk::ShaderStageFlags::COMPUTE))
            .layout(layout.raw);
        let created = only(unsafe { device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) });
        let bind_point = vk::PipelineBindPoint::COMPUTE;
        Ok(Self { handle: Owned::new(device, name, created)?, layout: layout.clone(), bind_point })
    }

    pub fn graphics(name: &str, layout: &Arc<PipelineLayout>, desc: &GraphicsDesc) -> Result<Self> {
        let device = &layout.device;
        let vertex = shader_module(device, &format!("{name}, vertex"), desc.vertex)?;
        let fragment =
            desc.fragment.map(|spirv| shader_module(device, &format!("{name}, fragment"), spirv)).transpose()?;
        let constant = [vk::SpecializationMapEntry::default().size(size_of::<u32>())];
        let variant = vk::SpecializationInfo::default().map_entries(&constant).data(bytemuck::bytes_of(&desc.variant));
        let stages =
            [(Some(&vertex), vk::ShaderStageFlags::VERTEX), (fragment.as_ref(), vk::ShaderStageFlags::FRAGMENT)];
        let stages: Vec<_> = stages
            .into_iter()
            .filter_map(|(module, stage)| Some(stage_info(module?, stage).specialization_info(&variant)))
            .collect();

        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        for (binding, stream) in (0..).zip(desc.streams) {
            bindings.push(vk::VertexInputBindingDescription::default().binding(binding).stride(stream.stride as u32));
            for &(format, offset) in stream.attributes {
                let (location, offset) = (attributes.len() as u32, offset as u32);
                attributes.push(vk::VertexInputAttributeDescription { location, binding, format, offset });
            }
        }
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .polygon_mode(if desc.wireframe { vk::PolygonMode::LINE } else { vk::PolygonMode::FILL })
            .cull_mode(desc.cull)
            .front_face(vk::FrontFace::CLOCKWISE)
            .depth_clamp_enable(desc.shadow_caster)
            .depth_bias_enable(desc.shadow_caster)
            .line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(desc.samples.max(1)));
        let depth = desc.depth.map_or(Default::default(), |depth| {
            vk::PipelineDepthStencilStateCreateInfo::default()
                .depth_test_enable(true)
                .depth_write_enable(depth.write)
                .depth_compare_op(depth.compare)
        });
        let [source, destination] = desc.blend.unwrap_or([vk::BlendFactor::ONE, vk::BlendFactor::ZERO]);
        let blend = vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(desc.blend.is_some())
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .src_alpha_blend_factor(source)
            .dst_alpha_blend_factor(destination)
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let blend = desc.color.map(|_| blend);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(blend.as_slice());
        let mut dynamic = vec![vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        dynamic.extend(desc.shadow_caster.then_some(vk::DynamicState::DEPTH_BIAS));
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(desc.color.as_slice())
            .depth_attachment_format(desc.depth.map_or(vk::Format::UNDEFINED, |depth| depth.format));

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout.raw)
            .push_next(&mut formats);
        let created = only(unsafe { device.raw.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) });
        let bind_point = vk::PipelineBindPoint::GRAPHICS;
        Ok(Self { handle: Owned::new(device, name, created)?, layout: layout.clone(), bind_point })
    }
}

fn shader_module(device: &Arc<Device>, name: &str, spirv: &[u8]) -> Result<Owned<vk::ShaderModule>> {
    let words = ash::util::read_spv(&mut std::io::Cursor::new(spirv)).into_diagnostic()?;
    let info = vk::ShaderModuleCreateInfo::default().code(&words);
    Owned::new(device, name, unsafe { device.raw.create_shader_module(&info, None) })
}

fn stage_info(module: &Owned<vk::ShaderModule>, stage: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'_> {
    vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.raw).name(c"main")
}

fn only(created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>) -> VkResult<vk::Pipeline> {
    created.map(|pipelines| pipelines[0]).map_err(|(_, code)| code)
}
