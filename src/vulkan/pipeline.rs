//! Pipelines. Unity sets `Cull`, `ZTest` and `Blend` one at a time, and its driver compiles the combination at the
//! first draw. Vulkan has the program do that beforehand: a pipeline is the shaders, all the render state and the
//! formats that they draw into, compiled together. Only the viewport and the scissor are left to be set later.

use super::{
    Device, PipelineLayout, format,
    handle::{Owned, shared},
};
use ash::{prelude::VkResult, vk};
use miette::{IntoDiagnostic, Result, ensure};
use std::sync::Arc;

/// One vertex buffer.
#[derive(Clone, Copy, Debug)]
pub struct VertexStream<'a> {
    /// The bytes from one vertex to the next.
    pub stride: usize,
    /// Each attribute's `location` in the shader, its format, and its offset in the vertex.
    pub attributes: &'a [(u32, vk::Format, usize)],
}

/// ShaderLab's `Offset`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DepthBias {
    /// In the smallest steps that the depth buffer can tell apart.
    pub constant: f32,
    /// Times the change in depth across one pixel.
    pub slope: f32,
    /// The most that the two may add up to. 0 is no limit.
    pub clamp: f32,
}

/// What the GPU's fixed hardware does around the shaders.
#[derive(Clone, Copy, Debug)]
pub struct PipelineState {
    /// `Cull`.
    pub cull: vk::CullModeFlags,
    pub front_face: vk::FrontFace,
    pub wireframe: bool,
    /// `ZClip Off`: flattens what lies beyond the near and far planes onto them.
    pub depth_clamp: bool,
    pub depth_bias: Option<DepthBias>,
    /// `ZTest`.
    pub depth_compare: vk::CompareOp,
    /// `ZWrite`.
    pub depth_write: bool,
    /// `Stencil`, for front faces and for back faces. It does nothing if the depth format has no stencil.
    pub stencil: Option<[vk::StencilOpState; 2]>,
    /// `Blend`, `BlendOp` and `ColorMask`.
    pub blend: vk::PipelineColorBlendAttachmentState,
    /// `AlphaToMask`.
    pub alpha_to_coverage: bool,
}

impl Default for PipelineState {
    /// Every triangle replaces the colour, and leaves the depth alone.
    fn default() -> Self {
        Self {
            cull: vk::CullModeFlags::NONE,
            front_face: vk::FrontFace::CLOCKWISE,
            wireframe: false,
            depth_clamp: false,
            depth_bias: None,
            depth_compare: vk::CompareOp::ALWAYS,
            depth_write: false,
            stencil: None,
            blend: vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA),
            alpha_to_coverage: false,
        }
    }
}

impl PipelineState {
    fn rasterization(&self) -> vk::PipelineRasterizationStateCreateInfo<'static> {
        let bias = self.depth_bias.unwrap_or_default();
        vk::PipelineRasterizationStateCreateInfo::default()
            .polygon_mode(if self.wireframe { vk::PolygonMode::LINE } else { vk::PolygonMode::FILL })
            .line_width(1.0)
            .cull_mode(self.cull)
            .front_face(self.front_face)
            .depth_clamp_enable(self.depth_clamp)
            .depth_bias_enable(self.depth_bias.is_some())
            .depth_bias_constant_factor(bias.constant)
            .depth_bias_slope_factor(bias.slope)
            .depth_bias_clamp(bias.clamp)
    }

    fn depth_stencil(&self, depth: Option<vk::Format>) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
        let stencil = self.stencil.filter(|_| depth.is_some_and(format::has_stencil));
        let [front, back] = stencil.unwrap_or_default();
        // Vulkan writes no depth while the test is off, so `ZTest Always` is a test that always passes.
        vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(depth.is_some())
            .depth_compare_op(self.depth_compare)
            .depth_write_enable(self.depth_write && depth.is_some())
            .stencil_test_enable(stencil.is_some())
            .front(front)
            .back(back)
    }
}

#[derive(Clone, Copy, Default)]
pub struct GraphicsDesc<'a> {
    /// SPIR-V, the compiled form that Vulkan takes shaders in.
    pub vertex: &'a [u8],
    /// Without one, only depth is drawn.
    pub fragment: Option<&'a [u8]>,
    /// The specialisation constants, from `constant_id = 0` on. The driver folds them in as it compiles.
    pub constants: &'a [u32],
    pub streams: &'a [VertexStream<'a>],
    /// 0 means 1.
    pub samples: u32,
    pub color: Option<vk::Format>,
    pub depth: Option<vk::Format>,
    pub state: PipelineState,
}

/// What a pipeline is compiled to draw into. The attachments that it is used with must be the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TargetFormats {
    pub color: Option<vk::Format>,
    pub depth: Option<vk::Format>,
    pub samples: u32,
}

shared! {
    /// Keeps its layout alive.
    Pipeline(PipelineInner)
}

pub struct PipelineInner {
    pub(super) handle: Owned<vk::Pipeline>,
    pub(super) name: String,
    pub(super) layout: PipelineLayout,
    /// `None` for compute.
    pub(super) target: Option<TargetFormats>,
    /// Of each vertex stream that has attributes, with its number.
    pub(super) strides: Vec<(usize, u64)>,
}

impl Pipeline {
    /// `constants` are the specialisation constants, from `constant_id = 0` on.
    pub fn compute(name: &str, layout: &PipelineLayout, spirv: &[u8], constants: &[u32]) -> Result<Self> {
        let device = &layout.handle.device;
        let module = shader_module(device, name, vk::ShaderStageFlags::COMPUTE, spirv)?;
        let entries = constant_entries(constants);
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(constants));
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(stage_info(&module, vk::ShaderStageFlags::COMPUTE, &constants))
            .layout(layout.handle.raw);
        // SAFETY: `info` borrows all that it points to, and the module and the layout are alive.
        let created = unsafe { device.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        let (handle, layout) = (Owned::new(device, name, only(created))?, layout.clone());
        Ok(Self(Arc::new(PipelineInner { handle, name: name.into(), layout, target: None, strides: Vec::new() })))
    }

    pub fn graphics(name: &str, layout: &PipelineLayout, desc: &GraphicsDesc) -> Result<Self> {
        let (device, state) = (&layout.handle.device, &desc.state);
        let has_wireframe = device.adapter.features.fill_mode_non_solid == vk::TRUE;
        ensure!(has_wireframe || !state.wireframe, "{} cannot draw wireframes", device.adapter.name);
        let target = TargetFormats { color: desc.color, depth: desc.depth, samples: desc.samples.max(1) };

        let vertex = shader_module(device, &format!("{name}, vertex"), vk::ShaderStageFlags::VERTEX, desc.vertex)?;
        let fragment = desc
            .fragment
            .map(|spirv| shader_module(device, &format!("{name}, fragment"), vk::ShaderStageFlags::FRAGMENT, spirv));
        let fragment = fragment.transpose()?;
        let entries = constant_entries(desc.constants);
        let constants =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(desc.constants));
        let mut stages = vec![stage_info(&vertex, vk::ShaderStageFlags::VERTEX, &constants)];
        stages.extend(fragment.iter().map(|module| stage_info(module, vk::ShaderStageFlags::FRAGMENT, &constants)));

        // The rest follows a triangle through the GPU: its vertices are fetched and assembled, it is cut into
        // pixels and samples, and those are tested and blended.
        let (bindings, attributes) = vertex_layout(desc.streams);
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = state.rasterization();
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(target.samples))
            .alpha_to_coverage_enable(state.alpha_to_coverage);
        let depth_stencil = state.depth_stencil(desc.depth);
        let blend = desc.color.map(|_| state.blend);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(blend.as_slice());

        // Left open, so that a resized window needs no new pipelines.
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(desc.color.as_slice())
            .depth_attachment_format(desc.depth.unwrap_or_default())
            .stencil_attachment_format(desc.depth.filter(|&depth| format::has_stencil(depth)).unwrap_or_default());

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth_stencil)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout.handle.raw)
            .push_next(&mut formats);
        // SAFETY: `info` borrows all that it points to, and the modules and the layout are alive. Of the features
        // that the state can ask for, wireframe was checked and the device was opened with the others.
        let created = unsafe { device.raw.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        let read_streams = desc.streams.iter().enumerate().filter(|(_, stream)| !stream.attributes.is_empty());
        Ok(Self(Arc::new(PipelineInner {
            handle: Owned::new(device, name, only(created))?,
            name: name.into(),
            layout: layout.clone(),
            target: Some(target),
            strides: read_streams.map(|(number, stream)| (number, stream.stride as u64)).collect(),
        })))
    }

    /// Commands have one graphics and one compute pipeline bound at a time, each with its own sets.
    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        if self.target.is_some() { vk::PipelineBindPoint::GRAPHICS } else { vk::PipelineBindPoint::COMPUTE }
    }
}

fn vertex_layout(
    streams: &[VertexStream],
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
    for (binding, stream) in (0..).zip(streams) {
        bindings.push(vk::VertexInputBindingDescription::default().binding(binding).stride(stream.stride as u32));
        for &(location, format, offset) in stream.attributes {
            attributes.push(vk::VertexInputAttributeDescription { location, binding, format, offset: offset as u32 });
        }
    }
    (bindings, attributes)
}

/// A module only carries the SPIR-V to the driver, and can go as soon as the pipeline is made.
fn shader_module(
    device: &Arc<Device>,
    name: &str,
    stage: vk::ShaderStageFlags,
    spirv: &[u8],
) -> Result<Owned<vk::ShaderModule>> {
    let words = ash::util::read_spv(&mut std::io::Cursor::new(spirv)).into_diagnostic()?;
    let checks = device.instance.shader_checks(&device.adapter, stage);
    // ash's registry is older than this use of the struct, so its `push_next` would refuse it.
    let p_next = checks.as_ref().map_or(std::ptr::null(), |checks| std::ptr::from_ref(checks).cast());
    let info = vk::ShaderModuleCreateInfo { p_next, ..Default::default() }.code(&words);
    // SAFETY: the words are aligned and begin as SPIR-V does. That the rest is valid is the compiler's promise.
    // `checks` outlives the call.
    Owned::new(device, name, unsafe { device.raw.create_shader_module(&info, None) })
}

/// Says where in the bytes of `constants` each one lies.
fn constant_entries(constants: &[u32]) -> Vec<vk::SpecializationMapEntry> {
    let entry = |id: u32| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
    (0..constants.len() as u32).map(entry).collect()
}

fn stage_info<'a>(
    module: &'a Owned<vk::ShaderModule>,
    stage: vk::ShaderStageFlags,
    constants: &'a vk::SpecializationInfo,
) -> vk::PipelineShaderStageCreateInfo<'a> {
    let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.raw).name(c"main");
    if constants.map_entry_count == 0 { info } else { info.specialization_info(constants) }
}

fn only(created: Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>) -> VkResult<vk::Pipeline> {
    created.map(|pipelines| pipelines[0]).map_err(|(_, code)| code)
}
