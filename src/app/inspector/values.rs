//! Controls for the scene's values. A change becomes an edit of the scene file's key, just as `--set` would make.

use crate::{
    app::window::session::Request,
    scene::{
        Scene,
        edit::{Edit, list, number},
        image::Image,
        material::{Material, Value},
    },
    shader::property::{Choice, Kind},
};
use by_address::ByAddress;
use egui::{Color32, ColorImage, ComboBox, DragValue, Slider, SliderClamping, TextureHandle, Ui};
use glam::Vec4;
use std::{collections::HashMap, sync::Arc};

const THUMBNAIL_SIDE: usize = 48;
const MOST_LISTED: usize = 50;

pub struct Editor<'a> {
    pub scene: &'a Scene,
    pub requests: &'a mut Vec<Request>,
    pub thumbnails: &'a mut Thumbnails,
}

impl Editor<'_> {
    pub fn lighting(&mut self, ui: &mut Ui) {
        let (sun, ambient) = (self.scene.environment.sun, self.scene.environment.ambient);
        self.slider(ui, &["sun", "intensity"], sun.intensity, [0.0, 3.0]);
        let mut rotation = sun.rotation.with_y(sun.rotation.y - 360.0 * (sun.rotation.y / 360.0).round_ties_even());
        let pitch = ui.add(slider(&mut rotation.x, [-10.0, 90.0]).text("pitch")).changed();
        if ui.add(slider(&mut rotation.y, [-180.0, 180.0]).text("yaw")).changed() || pitch {
            self.set(&["sun", "rotation"], list(&rotation.to_array()));
        }
        self.slider(ui, &["sun", "shadow_strength"], sun.shadow_strength, [0.0, 1.0]);
        self.slider(ui, &["sun", "shadow_distance"], sun.shadow_distance, [0.0, 1000.0]);
        self.slider(ui, &["sun", "bias"], sun.bias, [0.0, 5.0]);
        self.slider(ui, &["sun", "normal_bias"], sun.normal_bias, [0.0, 5.0]);
        self.color(ui, &["sun", "color"], sun.color.extend(1.0), false);
        ui.horizontal(|ui| {
            for (key, color) in [("sky", ambient.sky), ("equator", ambient.equator), ("ground", ambient.ground)] {
                self.color(ui, &["ambient", key], color.extend(1.0), false);
            }
        });
    }

    pub fn materials(&mut self, ui: &mut Ui, filter: &mut String) {
        let materials = &self.scene.materials;
        if materials.len() > MOST_LISTED {
            ui.add(egui::TextEdit::singleline(filter).hint_text(format!("Find among {}", materials.len())));
        }
        let matches = |material: &&Material| {
            materials.len() <= MOST_LISTED || material.name.to_lowercase().contains(&filter.to_lowercase())
        };
        for (index, material) in materials.iter().filter(matches).take(MOST_LISTED).enumerate() {
            let header = egui::CollapsingHeader::new(&material.name).default_open(index == 0);
            header.show(ui, |ui| self.material(ui, material)).header_response.on_hover_text(&material.shader.name);
        }
    }

    fn material(&mut self, ui: &mut Ui, material: &Material) {
        for (property, value) in material.shader.header.properties.iter().zip(&material.values) {
            let path = ["material", &material.name, &property.name];
            let row = ui.horizontal(|ui| match (value, property.kind) {
                (&Value::Float(number), _) if property.is_toggle() => self.toggle(ui, &path, number != 0.0),
                (&Value::Float(number), _) if !property.choices.is_empty() => {
                    self.choice(ui, &path, number, &property.choices)
                }
                (&Value::Float(number), Kind::Float(default, range)) => {
                    let reach = 4.0 * default.abs().max(1.0);
                    self.slider(ui, &path, number, range.unwrap_or([if default < 0.0 { -reach } else { 0.0 }, reach]));
                }
                (&Value::Color(color), _) => self.color(ui, &path, color, true),
                (&Value::Vector(mut vector), _) => {
                    let changes =
                        vector.as_mut().each_mut().map(|part| ui.add(DragValue::new(part).speed(0.01)).changed());
                    ui.label(&property.name);
                    if changes.contains(&true) {
                        self.set(&path, list(&vector.to_array()));
                    }
                }
                (Value::Texture(texture), _) => {
                    let Image { name, width, height, .. } = &*texture.image;
                    ui.image((self.thumbnails.of(ui, &texture.image).id(), egui::Vec2::splat(THUMBNAIL_SIDE as f32)))
                        .on_hover_text(name);
                    ui.label(format!("{}\n{width} x {height}", property.name));
                }
                (Value::Float(_), _) => {}
            });
            row.response.on_hover_text(&property.label);
        }
    }

    fn slider(&mut self, ui: &mut Ui, path: &[&str], mut value: f32, range: [f32; 2]) {
        if ui.add(slider(&mut value, range).text(path[path.len() - 1])).changed() {
            self.set(path, number(value));
        }
    }

    fn toggle(&mut self, ui: &mut Ui, path: &[&str], mut is_on: bool) {
        if ui.checkbox(&mut is_on, path[path.len() - 1]).changed() {
            self.set(path, i64::from(is_on).into());
        }
    }

    fn choice(&mut self, ui: &mut Ui, path: &[&str], value: f32, choices: &[Choice]) {
        let chosen = choices.iter().find(|choice| choice.value == value);
        let shown = chosen.map_or_else(|| value.to_string(), |choice| choice.label.clone());
        ComboBox::from_label(path[path.len() - 1]).selected_text(shown).show_ui(ui, |ui| {
            for choice in choices {
                if ui.selectable_label(choice.value == value, &choice.label).clicked() {
                    self.set(path, number(choice.value));
                }
            }
        });
    }

    fn color(&mut self, ui: &mut Ui, path: &[&str], color: Vec4, has_alpha: bool) {
        let [r, g, b, a] = (color * 255.0).round().to_array().map(|channel| channel as u8);
        let (mut rgb, mut alpha) = ([r, g, b], a);
        ui.horizontal(|ui| {
            // Alpha has a control of its own, because egui's picker would lose the colour under a low one.
            let picked = ui.color_edit_button_srgb(&mut rgb).changed();
            if has_alpha && ui.add(DragValue::new(&mut alpha).prefix("alpha ")).changed() || picked {
                let ([r, g, b], alpha) = (rgb, if alpha < 255 { format!("{alpha:02x}") } else { String::new() });
                self.set(path, format!("#{r:02x}{g:02x}{b:02x}{alpha}").into());
            }
            ui.label(path[path.len() - 1]);
        });
    }

    fn set(&mut self, path: &[&str], value: toml_edit::Value) {
        self.requests.push(Request::Edit(Edit { path: path.iter().map(|&key| key.into()).collect(), value }));
    }
}

/// Showing a value must never change it, even if it is outside the slider's range.
fn slider(value: &mut f32, [low, high]: [f32; 2]) -> Slider<'_> {
    Slider::new(value, low..=high).clamping(SliderClamping::Never)
}

#[derive(Default)]
pub struct Thumbnails {
    /// With whether it was shown in the last frame.
    textures: HashMap<ByAddress<Arc<Image>>, (TextureHandle, bool)>,
}

impl Thumbnails {
    fn of(&mut self, ui: &Ui, image: &Arc<Image>) -> &TextureHandle {
        let pixel = |index: usize| {
            let along = |step: usize, side: u32| (2 * step + 1) * side as usize / (2 * THUMBNAIL_SIDE);
            let (column, row) = (index % THUMBNAIL_SIDE, index / THUMBNAIL_SIDE);
            // A cube shows its first face, whose rows already run downwards.
            let row = if image.is_cube { row } else { THUMBNAIL_SIDE - 1 - row };
            let (x, y) = (along(column, image.width), along(row, image.height));
            let [r, g, b, a] = image.pixels[y * image.width as usize + x];
            Color32::from_rgba_unmultiplied(r, g, b, a)
        };
        let (texture, is_shown) = self.textures.entry(ByAddress(image.clone())).or_insert_with(|| {
            let thumbnail =
                ColorImage::new([THUMBNAIL_SIDE; 2], (0..THUMBNAIL_SIDE * THUMBNAIL_SIDE).map(pixel).collect());
            (ui.ctx().load_texture(&image.name, thumbnail, Default::default()), true)
        });
        *is_shown = true;
        texture
    }

    pub fn forget_unused(&mut self) {
        self.textures.retain(|_, (_, is_shown)| std::mem::take(is_shown));
    }
}
