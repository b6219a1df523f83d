//! The Vulkan layer by itself, on a real driver and under the validation layer.

mod checks;
mod drawing;
mod lifetimes;

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use goldvale::vulkan::*;
use shaderc::ShaderKind;
use std::sync::Arc;

const SIZE: UVec2 = UVec2::splat(4);
const RGBA: vk::Format = vk::Format::R8G8B8A8_UNORM;
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// Gives `test` commands that have begun. Validation must stay silent, until after the device is destroyed.
fn with_commands(test: impl FnOnce(&Arc<Device>, &mut Commands)) {
    let log = Arc::new(ValidationLog::default());
    {
        let instance = VulkanInstance::new(None, Some(Validation::Core), &log).unwrap();
        let name = std::env::var("GOLDVALE_TEST_DEVICE").unwrap_or("lavapipe".into());
        let device = Device::new(&instance, Some(&name), None).unwrap();
        let mut commands = Commands::new(&device, "Test").unwrap();
        commands.begin().unwrap();
        test(&device, &mut commands);
    }
    assert_eq!(log.messages(), 0);
}

fn compile(kind: ShaderKind, source: &str) -> Vec<u8> {
    let mut options = shaderc::CompileOptions::new().unwrap();
    options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_2 as u32);
    let (compiler, source) = (shaderc::Compiler::new().unwrap(), format!("#version 460\n{source}"));
    compiler.compile_into_spirv(&source, kind, "test", "main", Some(&options)).unwrap().as_binary_u8().into()
}

/// Draws `fragment` with one triangle that covers the viewport.
fn fullscreen(layout: &PipelineLayout, fragment: &str, desc: GraphicsDesc) -> Pipeline {
    let vertex = "void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0.5, 1); }";
    let (vertex, fragment) = (compile(ShaderKind::Vertex, vertex), compile(ShaderKind::Fragment, fragment));
    let desc = GraphicsDesc { vertex: &vertex, fragment: Some(&fragment), color: Some(RGBA), ..desc };
    Pipeline::graphics("Fullscreen", layout, &desc).unwrap()
}

fn target(device: &Arc<Device>) -> Image {
    let usage = Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
    Image::new(device, "Target", ImageDesc::new(SIZE, RGBA, usage)).unwrap()
}

fn cleared(target: &Image) -> Rendering<'_> {
    Rendering { color: Some(target.attachment(Load::Clear([0.0; 4]))), ..Default::default() }
}

fn texture_slot(binding: u32) -> Slot {
    Slot { name: "texture", binding, kind: vk::DescriptorType::COMBINED_IMAGE_SAMPLER }
}

fn nearest(device: &Arc<Device>) -> Sampler {
    Sampler::create(device, "Nearest", &vk::SamplerCreateInfo::default().max_lod(vk::LOD_CLAMP_NONE)).unwrap()
}

/// Submits, gives the four bytes of each texel of `image`, and begins again.
fn texels<T: bytemuck::Pod>(commands: &mut Commands, image: &Image) -> Vec<T> {
    let readback = Buffer::readback(commands.device(), "Readback", 4 * image.desc.size.element_product() as usize);
    let readback = readback.unwrap();
    commands.read_image(image, &readback);
    commands.submit().unwrap();
    commands.begin().unwrap();
    readback.read().unwrap()
}

#[track_caller]
fn fails_saying<T>(result: miette::Result<T>, wanted: &str) {
    let message = format!("{:#}", result.err().expect("it should fail"));
    assert!(message.contains(wanted), "{message}");
}
