//! The inspector, clicked as a person would.

use crate::{SCENE, SIZE, common::Folder, desktop::Window, open, project, rendered};
use goldvale::scene::source::built_in_names;
use image::{Rgb, RgbImage};
use std::fs;

const SCENE_PICKER: [u32; 2] = [100, 11];
const DEBUG_PICKER: [u32; 2] = [100, 53];
const SAVE: [u32; 2] = [130, 95];
/// egui's colour for the chosen entry of an open list.
const CHOSEN: Rgb<u8> = Rgb([0, 92, 128]);

fn has_open_list(picture: &RgbImage) -> bool {
    picture.enumerate_pixels().any(|(x, _, pixel)| x == 16 && *pixel == CHOSEN)
}

fn open_list(window: &Window, picker: [u32; 2]) {
    window.wait_to_see("no list", |picture| !has_open_list(picture));
    window.click(picker);
    window.wait_to_see("the list", has_open_list);
}

fn pick(window: &Window, picker: [u32; 2], entry: usize) {
    open_list(window, picker);
    window.click([40, picker[1] + 24 + 21 * entry as u32]);
}

/// Clicks the left end of the slider for the sun's intensity, which is 0.
fn put_out_the_sun(window: &Window, folder: &Folder) {
    let lit = window.screenshot(folder);
    window.click([9, 146]);
    window.goldvale.wait_until("the sun to go out", || window.screenshot(folder) != lit);
}

#[test]
fn a_slider_changes_the_picture_and_saving_keeps_the_comments() {
    let folder = project();
    let window = open(&folder);
    put_out_the_sun(&window, &folder);
    window.wait_to_draw(&folder, &rendered(&folder, "--set sun.intensity=0"));
    window.goldvale.prints_after("Saved scene.toml", || window.click(SAVE));
    assert_eq!(fs::read_to_string(folder.path("scene.toml")).unwrap(), SCENE.replace("1  # noon", "0.0  # noon"));
    assert!(!window.quit().contains("not saved"));
}

#[test]
fn a_built_in_scene_is_saved_into_a_new_folder() {
    let folder = Folder::new();
    let window = Window::open(&folder, &format!("house {SIZE} --msaa 1"));
    put_out_the_sun(&window, &folder);
    window.goldvale.prints_after("Saved my-house/scene.toml", || window.click(SAVE));
    folder.run(&format!("render my-house {SIZE} --msaa 1 -o saved.png"), 0);
    window.wait_to_draw(&folder, &folder.picture("saved.png"));
    window.quit();
}

#[test]
fn escape_closes_a_list_first_and_quitting_prints_unsaved_edits() {
    let folder = project();
    let window = open(&folder);
    put_out_the_sun(&window, &folder);
    open_list(&window, DEBUG_PICKER);
    window.input("key Escape");
    pick(&window, DEBUG_PICKER, 3);
    window.wait_to_draw(&folder, &rendered(&folder, "--debug uvs"));
    assert!(window.quit().contains("not saved in scene.toml: sun.intensity = 0"));
}

#[test]
fn the_picker_switches_through_all_scenes() {
    let (folder, scenes) = (Folder::new(), built_in_names().collect::<Vec<_>>());
    let window = Window::open(&folder, "house --size 320x240");
    for (entry, scene) in scenes.iter().enumerate() {
        pick(&window, SCENE_PICKER, entry);
        window.goldvale.wait_until(scene, || window.title().contains(&format!(" {scene}.toml ")));
    }
    window.wait_to_see("no list", |picture| !has_open_list(picture));
    let printed = window.quit();
    assert!(printed.lines().all(|line| line.starts_with("note:")), "{printed}");
}
