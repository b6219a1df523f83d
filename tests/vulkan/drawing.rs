//! Pipelines, images and bindings do what they say.

use crate::*;

const CONSTANT_COLOR: &str = "
    #extension GL_EXT_demote_to_helper_invocation : require
    layout(constant_id = 0) const uint red = 0;
    layout(constant_id = 1) const uint green = 0;
    layout(push_constant) uniform Draw { float columns; };
    layout(location = 0) out vec4 color;
    void main() { if (gl_FragCoord.x > columns) demote; color = vec4(red, green, 0, 1); }";

#[test]
fn a_stencil_masks_later_draws_even_across_a_split() {
    with_commands(|device, commands| {
        let (layout, format) = (PipelineLayout::new(device, "Empty", &[]).unwrap(), device.depth_stencil_format());
        let pipeline = |constants, compare_op, pass_op| {
            let face = vk::StencilOpState::default().compare_mask(255).write_mask(255).reference(7);
            let stencil = Some([face.compare_op(compare_op).pass_op(pass_op); 2]);
            let state = PipelineState { stencil, ..Default::default() };
            fullscreen(
                &layout,
                CONSTANT_COLOR,
                GraphicsDesc { constants, depth: Some(format), state, ..Default::default() },
            )
        };
        let mask = pipeline(&[1, 0], vk::CompareOp::ALWAYS, vk::StencilOp::REPLACE);
        let outside = pipeline(&[0, 1], vk::CompareOp::NOT_EQUAL, vk::StencilOp::KEEP);
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let [depth, copy] = [(); 2].map(|()| Image::new(device, "Depth", ImageDesc::new(SIZE, format, usage)).unwrap());
        let target = target(device);
        // The second frame's mask is smaller, so it shows that the stencil is cleared.
        for columns in [3, 1] {
            let rendering = Rendering { depth: Some(depth.attachment(Load::Clear([1.0; 4]))), ..cleared(&target) };
            commands.render(rendering, |commands| {
                commands.bind(&mask, &[], &(columns as f32));
                commands.draw(0..3, 0..1);
                commands.split_submission().unwrap();
                commands.bind(&outside, &[], &4.0f32);
                commands.draw(0..3, 0..1);
            });
            let expected: Vec<_> = (0..16).map(|pixel| if pixel % 4 < columns { RED } else { GREEN }).collect();
            assert_eq!(texels::<[u8; 4]>(commands, &target), expected);
        }

        commands.clear_image(&copy, [0.0; 4]);
        commands.prepare([depth.used_as(Use::TransferRead), copy.used_as(Use::TransferWrite)]);
        commands.copy_image(&depth, &copy, 0, UVec2::new(0, 1), UVec2::new(4, 2));
        // Whether depth is a float or 24 bits, it has bits in its third byte unless it is 0.
        let is_far: Vec<_> = texels::<[u8; 4]>(commands, &copy).iter().map(|bytes| bytes[2] != 0).collect();
        assert_eq!(is_far, (0..16).map(|pixel| (4..12).contains(&pixel)).collect::<Vec<_>>());

        let set_layout = SetLayout::new(device, "Depth", &[texture_slot(0)]).unwrap();
        let sampling =
            |view| DescriptorSet::new("Depth", &set_layout, &[(0, Binding::Sampled(view, &nearest(device)))]);
        sampling(depth.depth_view()).unwrap();
        fails_saying(sampling(&depth.view), "depth_view");
    });
}

#[test]
fn each_face_of_a_cube_has_its_own_mip_levels() {
    with_commands(|device, commands| {
        // Each face is half 40 times its number and half black, so its last level is 20 times its number.
        let pixels: Vec<_> = (0..24).map(|texel: u8| [texel / 4 * 40 * (texel % 2), 0, 0, 255]).collect();
        let cube = commands.texture_from("Cube", TextureShape::Cube(2), RGBA, &pixels).unwrap();
        let set_layout = SetLayout::new(device, "Cube", &[texture_slot(0)]).unwrap();
        let set = DescriptorSet::new("Cube", &set_layout, &[(0, Binding::Sampled(&cube.view, &nearest(device)))]);
        let fragment = "layout(binding = 0) uniform samplerCube cube; layout(location = 0) out vec4 color;
            void main() {
                int face = (int(gl_FragCoord.y) * 4 + int(gl_FragCoord.x)) % 6;
                color = textureLod(cube, mat3(1)[face / 2] * (1 - face % 2 * 2), 1);
            }";
        let layout = PipelineLayout::new(device, "Cube", &[&set_layout]).unwrap();
        let target = target(device);
        commands.render(cleared(&target), |commands| {
            commands.bind(&fullscreen(&layout, fragment, Default::default()), &[&set.unwrap()], &());
            commands.draw(0..3, 0..1);
        });
        let expected: Vec<_> = (0..16).map(|pixel| [pixel % 6 * 20, 0, 0, 255]).collect();
        assert_eq!(texels::<[u8; 4]>(commands, &target), expected);
    });
}

#[test]
fn every_draw_sees_the_sets_that_were_asked_for_whatever_was_bound_before() {
    with_commands(|device, commands| {
        let values = Slot { name: "values", binding: 0, kind: vk::DescriptorType::UNIFORM_BUFFER };
        let [one, other] =
            [values, Slot { binding: 1, ..values }].map(|slot| SetLayout::new(device, "Set", &[slot]).unwrap());
        let empty = SetLayout::new(device, "Empty", &[]).unwrap();
        let nothing = DescriptorSet::new("Empty", &empty, &[]).unwrap();
        let mut sets_of = |layout: &SetLayout| {
            [10u32, 20].map(|value| {
                let buffer = commands.buffer_from("Value", &[value; 4], vk::BufferUsageFlags::UNIFORM_BUFFER).unwrap();
                commands.prepare([buffer.used_as(Use::GraphicsRead)]);
                DescriptorSet::new("Value", layout, &[(layout.slots[0].binding, Binding::Uniform(&buffer))]).unwrap()
            })
        };
        let sets = [sets_of(&one), sets_of(&other)];
        let pipelines = [&one, &other].map(|middle| {
            let fragment = format!(
                "layout(set = 0, binding = 0) uniform A {{ uint a; }};
                layout(set = 2, binding = {}) uniform B {{ uint b; }};
                layout(set = 3, binding = 0) uniform C {{ uint c; }};
                layout(location = 0) out vec4 color;
                void main() {{ color = vec4(a, b, c, 0) / 255; }}",
                middle.slots[0].binding
            );
            let layout = PipelineLayout::new(device, "Layout", &[&one, &empty, middle, &one]).unwrap();
            fullscreen(&layout, &fragment, Default::default())
        });
        let (mut random, target) = (fastrand::Rng::with_seed(2), target(device));
        for _ in 0..8 {
            let choices: Vec<[usize; 4]> = (0..16).map(|_| [(); 4].map(|()| random.usize(..2))).collect();
            commands.render(cleared(&target), |commands| {
                for (pixel, &[kind, a, b, c]) in (0..).zip(&choices) {
                    commands.bind(&pipelines[kind], &[&sets[0][a], &nothing, &sets[kind][b], &sets[0][c]], &());
                    commands.set_scissor(UVec2::new(pixel % 4, pixel / 4), UVec2::ONE);
                    commands.draw(0..3, 0..1);
                }
            });
            let expected: Vec<_> =
                choices.iter().map(|&[_, a, b, c]| [[10, 20][a], [10, 20][b], [10, 20][c], 0]).collect();
            assert_eq!(texels::<[u8; 4]>(commands, &target), expected);
        }
    });
}
