//! `goldvale info SHADER`: each pass's ShaderLab state, beside the Vulkan state that it becomes.

use super::print;
use crate::{
    render::pipeline_state::pipeline_state,
    scene::Loader,
    shader::{
        declarations::{GRAB_SET, MATERIAL_SET},
        state::{Blend, CHANNELS, RenderState},
    },
    vulkan::DepthBias,
};
use miette::Result;

pub fn run(typed: &str) -> Result<()> {
    let shader = Loader::default().shader(typed)?;
    let variant = shader.default_variant()?;
    print(format_args!("{}, with its properties' defaults\n  Queue {}", shader.name, variant.queue))?;
    for keyword in shader.header.keywords() {
        let is_on = variant.keywords.iter().any(|active| active == keyword);
        print(format_args!("  Keyword {keyword} {}", on_or_off(is_on)))?;
    }

    print(format_args!("\nDescriptor set {MATERIAL_SET}\n  0  UNIFORM_BUFFER          the properties"))?;
    for (binding, texture) in (1..).zip(shader.header.textures()) {
        print(format_args!("  {binding:<3}COMBINED_IMAGE_SAMPLER  {}", texture.name))?;
    }
    for (binding, name) in shader.header.grab_textures().into_iter().enumerate() {
        print(format_args!("Descriptor set {GRAB_SET}\n  {binding:<3}COMBINED_IMAGE_SAMPLER  {name}"))?;
    }

    for pass in &variant.passes {
        print(format_args!("\nPass \"{}\", LightMode {:?}", pass.name, pass.light_mode))?;
        for (shaderlab, structure, fields) in mapping(&pass.state) {
            print(format_args!("  {shaderlab}\n      VkPipeline{structure}StateCreateInfo: {fields}"))?;
        }
    }
    Ok(())
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "On" } else { "Off" }
}

/// Each row is ShaderLab's words, the Vulkan struct, and its fields.
fn mapping(state: &RenderState) -> Vec<(String, &'static str, String)> {
    let vulkan = pipeline_state(state);
    let [factor, units] = state.offset();
    let bias = vulkan.depth_bias.map_or("depthBiasEnable = false".into(), |DepthBias { slope, constant, .. }| {
        format!("depthBiasSlopeFactor = {slope}, depthBiasConstantFactor = {constant}")
    });
    let mut rows = vec![
        (format!("Cull {:?}", state.cull), "Rasterization", format!("cullMode = {}", or_none(vulkan.cull))),
        (format!("Offset {factor}, {units}"), "Rasterization", bias),
        (
            format!("ZWrite {}", on_or_off(state.z_write)),
            "DepthStencil",
            format!("depthWriteEnable = {}", vulkan.depth_write),
        ),
        (
            format!("ZTest {:?}", state.z_test),
            "DepthStencil",
            format!("depthCompareOp = {:?}, as Z is reversed", vulkan.depth_compare),
        ),
    ];

    let stencil = &state.stencil;
    for ((side, face), ops) in ["front", "back"].into_iter().zip(stencil.faces).zip(vulkan.stencil.iter().flatten()) {
        let words = format!(
            "Stencil {{ Ref {} ReadMask {} WriteMask {} Comp {:?} Pass {:?} Fail {:?} ZFail {:?} }}",
            stencil.reference,
            stencil.read_mask,
            stencil.write_mask,
            face.compare,
            face.pass,
            face.fail,
            face.depth_fail
        );
        rows.push((words, "DepthStencil", format!("{side} = {ops:?}")));
    }
    if vulkan.stencil.is_none() {
        rows.push(("No Stencil".into(), "DepthStencil", "stencilTestEnable = false".into()));
    }

    let blend = vulkan.blend;
    if state.blends() {
        let channels = [
            ("Color", blend.src_color_blend_factor, blend.dst_color_blend_factor, blend.color_blend_op),
            ("Alpha", blend.src_alpha_blend_factor, blend.dst_alpha_blend_factor, blend.alpha_blend_op),
        ];
        for (Blend { source, destination, op }, (name, src, dst, vulkan_op)) in state.blend.into_iter().zip(channels) {
            let lower = name.to_lowercase();
            rows.push((
                format!("Blend {source:?} {destination:?}, BlendOp {op:?} ({lower})"),
                "ColorBlend",
                format!(
                    "src{name}BlendFactor = {src:?}, dst{name}BlendFactor = {dst:?}, {lower}BlendOp = {vulkan_op:?}"
                ),
            ));
        }
    } else {
        rows.push(("Blend Off".into(), "ColorBlend", "blendEnable = false".into()));
    }

    let letters: String = CHANNELS.iter().filter(|(_, bit)| state.color_mask & bit != 0).map(|it| it.0).collect();
    rows.push((
        format!("ColorMask {}", if letters.is_empty() { "0" } else { &letters }),
        "ColorBlend",
        format!("colorWriteMask = {}", or_none(blend.color_write_mask)),
    ));
    rows.push((
        format!("AlphaToMask {}", on_or_off(state.alpha_to_mask)),
        "Multisample",
        format!("alphaToCoverageEnable = {}", vulkan.alpha_to_coverage),
    ));
    rows
}

/// Flags with no bit set print as nothing.
fn or_none(flags: impl std::fmt::Debug) -> String {
    Some(format!("{flags:?}")).filter(|names| !names.is_empty()).unwrap_or("0".into())
}
