//! A machine that lacks something is told what, and how to get it.

use crate::common::{Folder, printed};
use std::process::Command;

#[track_caller]
fn fails_saying(command: &mut Command, phrases: [&str; 2]) {
    let text = printed(command.output().unwrap(), 1);
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

#[test]
fn no_driver() {
    let folder = Folder::new();
    let mut command = folder.command("render house -o out.png");
    command.env("VK_DRIVER_FILES", folder.path("none.json"));
    fails_saying(&mut command, ["no usable Vulkan driver", "mesa-vulkan-drivers"]);
}

#[test]
fn no_validation_layer() {
    let folder = Folder::new();
    let mut command = folder.command("render house -o out.png --validate");
    command.env("VK_LAYER_PATH", folder.path(""));
    fails_saying(&mut command, ["needs the validation layer", "vulkan-validationlayers"]);
}

#[test]
fn no_display() {
    let folder = Folder::new();
    let mut command = folder.command("view house");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    fails_saying(&mut command, ["no display", "goldvale render"]);
}

#[test]
fn no_x_server_for_renderdoc() {
    let folder = Folder::new();
    let mut command = folder.command("view house --capture frame.rdc");
    command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", folder.path("wayland"));
    fails_saying(&mut command, ["RenderDoc needs an X server", "goldvale render --capture"]);
}
