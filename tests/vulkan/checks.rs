//! A wrong call is an error of ours, and never reaches the driver.

use crate::*;
use glam::UVec3;
use vk::BufferUsageFlags;

#[test]
fn a_write_succeeds_exactly_if_it_is_aligned_and_inside_its_buffer() {
    with_commands(|device, commands| {
        let buffer = commands.buffer_from("Small", &[0u8; 32], BufferUsageFlags::TRANSFER_SRC).unwrap();
        let (mut random, mut expected) = (fastrand::Rng::with_seed(1), [0; 32]);
        for _ in 0..400 {
            let (first, bytes) = (2 * random.usize(..20), vec![random.u8(..); 2 * random.usize(..12)]);
            let is_valid = first % 4 == 0 && bytes.len() % 4 == 0 && first + bytes.len() <= 32;
            commands.prepare([buffer.used_as(Use::TransferWrite)]);
            assert_eq!(commands.write(&buffer, first, &bytes).is_ok(), is_valid);
            if is_valid {
                expected[first..][..bytes.len()].copy_from_slice(&bytes);
            }
        }
        fails_saying(commands.write(&buffer, usize::MAX, &[0u32]), "past the end of Small");
        let readback = Buffer::readback(device, "Readback", 32).unwrap();
        commands.read_buffer(&buffer, &readback);
        commands.submit().unwrap();
        commands.wait().unwrap();
        assert_eq!(readback.read::<u8>().unwrap(), expected);
    });
}

#[test]
fn a_mistake_in_a_recording_is_reported_when_it_is_submitted() {
    with_commands(|device, commands| {
        let layout = PipelineLayout::new(device, "Empty", &[]).unwrap();
        let graphics = fullscreen(&layout, "void main() {}", Default::default());
        let kernel = compile(ShaderKind::Compute, "layout(local_size_x = 1) in; void main() {}");
        let compute = Pipeline::compute("Kernel", &layout, &kernel, &[]).unwrap();
        let usage = BufferUsageFlags::INDIRECT_BUFFER | BufferUsageFlags::INDEX_BUFFER | BufferUsageFlags::TRANSFER_SRC;
        let (buffer, tiny) = (Buffer::new(device, "Forty", 40, usage).unwrap(), Buffer::readback(device, "Tiny", 16));
        let (a, b, tiny) = (target(device), target(device), tiny.unwrap());
        let set = DescriptorSet::new("Nothing", &SetLayout::new(device, "Nothing", &[]).unwrap(), &[]).unwrap();
        let drawing = |commands: &mut Commands, draw: &dyn Fn(&mut Commands)| {
            commands.bind_pipeline(&graphics);
            commands.bind_indices(&buffer);
            commands.render(cleared(&a), draw);
        };
        let mut check = |wanted: &str, record: &dyn Fn(&mut Commands)| {
            commands.bind_pipeline(&compute);
            record(commands);
            fails_saying(commands.submit(), wanted);
            fails_saying(commands.submit(), "not begun");
            commands.begin().unwrap();
        };
        check("past the end of Forty", &|commands| commands.dispatch_indirect(&buffer, 32));
        check("not aligned", &|commands| commands.dispatch_indirect(&buffer, 2));
        check("the limit is", &|commands| commands.dispatch(UVec3::new(1, u32::MAX, 1)));
        check("past the end of Forty", &|c| drawing(c, &|c| c.draw_indexed_indirect(&buffer, 1..3)));
        check("past the end of Forty", &|c| drawing(c, &|c| c.draw_indexed(8..11, 0, 0..1)));
        check("while rendering", &|c| drawing(c, &|c| c.zero(&buffer)));
        check("outside rendering", &|commands| commands.draw(0..3, 0..1));
        check("past the end of Tiny", &|commands| commands.read_buffer(&buffer, &tiny));
        check("past the end of Tiny", &|commands| commands.read_image(&a, &tiny));
        check("past the edge", &|commands| commands.copy_image(&a, &b, 0, UVec2::ONE, SIZE));
        check("not prepared", &|commands| commands.copy_image(&a, &b, 0, UVec2::ZERO, SIZE));
        check("not created for ComputeWrite", &|commands| commands.prepare([a.used_as(Use::ComputeWrite)]));
        check("does not fit set 0", &|commands| commands.bind_sets(&[&set]));
        check("push constants", &|commands| commands.push_constants(&[0u32; 64]));
        fails_saying(commands.write_image(&a, UVec2::new(0, 3), 4, &[RED; 8]), "past the edge");
        fails_saying(commands.texture_from("Cube", TextureShape::Cube(2), RGBA, &[RED; 4]), "needs 96 bytes");
    });
}

#[test]
fn a_set_needs_the_right_kind_in_every_slot() {
    with_commands(|device, _| {
        let values = Slot { name: "values", binding: 5, kind: vk::DescriptorType::UNIFORM_BUFFER };
        let layout = SetLayout::new(device, "Material", &[values]).unwrap();
        let buffer = Buffer::new(device, "Values", 16, BufferUsageFlags::UNIFORM_BUFFER).unwrap();
        let set = |bindings: &[(u32, Binding)]| DescriptorSet::new("Bark", &layout, bindings);
        set(&[(5, Binding::Uniform(&buffer))]).unwrap();
        fails_saying(set(&[(0, Binding::Uniform(&buffer))]), "binding 5 of Bark, values: it was given nothing");
        fails_saying(set(&[(5, Binding::Storage(&buffer))]), "it takes a UNIFORM_BUFFER");
        fails_saying(set(&[(5, Binding::Uniform(&buffer)); 2]), "2 bindings for 1 slots");
        fails_saying(SetLayout::new(device, "Twice", &[values; 2]), "share binding 5");
    });
}

#[test]
fn a_layout_beyond_the_devices_limits_says_which() {
    with_commands(|device, _| {
        let (empty, most) = (SetLayout::new(device, "Empty", &[]).unwrap(), device.limits().max_bound_descriptor_sets);
        fails_saying(PipelineLayout::new(device, "Wide", &vec![&empty; most as usize + 1]), "descriptor sets");
        let half = device.limits().max_per_stage_descriptor_samplers / 2 + 1;
        let textures = SetLayout::new(device, "Textures", &(0..half).map(texture_slot).collect::<Vec<_>>()).unwrap();
        fails_saying(
            PipelineLayout::new(device, "Busy", &[&textures; 2]),
            &format!("Busy needs {} textures", 2 * half),
        );
    });
}
