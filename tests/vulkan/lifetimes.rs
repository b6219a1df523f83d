//! What is kept alive, and what a recording leaves behind.

use crate::*;

#[test]
fn everything_may_be_dropped_before_the_commands_are_submitted() {
    with_commands(|device, commands| {
        let target = target(device);
        {
            let set_layout = SetLayout::new(device, "Set", &[texture_slot(3)]).unwrap();
            let layout = PipelineLayout::new(device, "Layout", &[&set_layout]).unwrap();
            let fragment = "layout(binding = 3) uniform sampler2D picture; layout(location = 0) out vec4 color;
                void main() { color = texture(picture, vec2(0.5)); }";
            let texture = commands.texture_from("Green", SIZE, RGBA, &[GREEN; 16]).unwrap();
            let view = texture.slice("Level 1", 1, 0).unwrap();
            drop(texture);
            let set = DescriptorSet::new("Set", &set_layout, &[(3, Binding::Sampled(&view, &nearest(device)))]);
            commands.render(cleared(&target), |commands| {
                commands.bind(&fullscreen(&layout, fragment, Default::default()), &[&set.unwrap()], &());
                commands.draw(0..3, 0..1);
            });
        }
        assert_eq!(texels::<[u8; 4]>(commands, &target), [GREEN; 16]);
    });
}

#[test]
fn memory_is_given_back_once_the_gpu_has_finished_with_it() {
    with_commands(|device, commands| {
        let buffer = Buffer::new(device, "Large", 64 << 20, vk::BufferUsageFlags::empty()).unwrap();
        commands.prepare([buffer.used_as(Use::TransferWrite)]);
        commands.zero(&buffer);
        drop(buffer);
        commands.submit().unwrap();
        assert!(device.memory_bytes() >= 64 << 20);
        commands.wait().unwrap();
        assert!(device.memory_bytes() < 64 << 20);
    });
}

#[test]
fn a_recording_that_is_not_submitted_changes_nothing_after_its_last_split() {
    with_commands(|device, commands| {
        for has_a_mistake in [false, true] {
            let (early, late) = (target(device), target(device));
            commands.clear_image(&early, [1.0, 0.0, 0.0, 1.0]);
            commands.begin_label("Never ended");
            commands.split_submission().unwrap();
            // Were these layouts remembered, the next barriers would start from the wrong ones.
            commands.render(cleared(&early), |_| ());
            commands.render(cleared(&late), |_| ());
            assert!(commands.has_used(&late));
            if has_a_mistake {
                commands.draw(0..3, 0..1);
                fails_saying(commands.submit(), "no pipeline is bound");
            }
            assert_eq!(commands.submissions(), 1);

            commands.begin().unwrap();
            assert!(commands.has_used(&early) && !commands.has_used(&late));
            assert_eq!(commands.submissions(), 0);
            commands.clear_image(&late, [0.0, 1.0, 0.0, 1.0]);
            assert_eq!(texels::<[u8; 4]>(commands, &early), [RED; 16]);
            assert_eq!(texels::<[u8; 4]>(commands, &late), [GREEN; 16]);
        }
    });
}

#[test]
fn a_recording_whose_barriers_were_overtaken_is_refused() {
    with_commands(|device, commands| {
        let image = target(device);
        commands.clear_image(&image, [1.0, 0.0, 0.0, 1.0]);
        let overtake = |commands: &mut Commands| {
            commands.clear_image(&image, [0.0, 1.0, 0.0, 1.0]);
            Ok(())
        };
        Commands::once(device, "Overtake", overtake).unwrap();
        fails_saying(commands.submit(), "other commands that use Target");
        commands.begin().unwrap();
        assert_eq!(texels::<[u8; 4]>(commands, &image), [GREEN; 16]);
    });
}

#[test]
fn a_readback_buffer_cannot_be_read_while_the_gpu_may_write_it() {
    with_commands(|device, commands| {
        let source = commands.buffer_from("Source", &[1u32, 2, 3, 4], vk::BufferUsageFlags::TRANSFER_SRC).unwrap();
        let readback = Buffer::readback(device, "Readback", 16).unwrap();
        commands.read_buffer(&source, &readback);
        commands.submit().unwrap();
        fails_saying(readback.read::<u32>(), "may still be writing Readback");
        commands.wait().unwrap();
        assert_eq!(readback.read::<u32>().unwrap(), [1, 2, 3, 4]);
        fails_saying(source.read::<u32>(), "not a readback buffer");
    });
}

#[test]
fn any_number_of_passes_is_timed() {
    with_commands(|device, commands| {
        let target = target(device);
        for count in [300, 5, 130] {
            let names: Vec<&'static str> = (0..count).map(|number| &*format!("Pass {number}").leak()).collect();
            commands.render(cleared(&target), |commands| names.iter().for_each(|name| commands.pass(name, |_| ())));
            commands.submit().unwrap();
            assert_eq!(commands.pass_times().unwrap().iter().map(|(name, _)| *name).collect::<Vec<_>>(), names);
            commands.begin().unwrap();
        }
        commands.pass("Never submitted", |_| ());
        assert_eq!(commands.pass_times().unwrap(), []);
    });
}
