//! The panel that Tab shows and hides. It only reads the session, and asks for changes through requests.

mod statistics;
mod values;

use super::window::{
    controls::HELP,
    session::{Request, Session},
};
use crate::{
    file::FilePath,
    render::{
        Report,
        settings::{DebugView, Technique},
    },
    scene::source::built_in_names,
};
use clap::ValueEnum;
use egui::{Align2, CollapsingHeader, Color32, ComboBox, RichText, Ui};
use statistics::Statistics;
use values::{Editor, Thumbnails};

const MESSAGE_SECONDS: f32 = 5.0;

pub struct Inspector {
    pub is_open: bool,
    sample_counts: Vec<u32>,
    statistics: Statistics,
    thumbnails: Thumbnails,
    material_filter: String,
}

impl Inspector {
    pub fn new(sample_counts: Vec<u32>) -> Self {
        let (statistics, thumbnails, material_filter) = Default::default();
        Self { is_open: true, sample_counts, statistics, thumbnails, material_filter }
    }

    pub fn record(&mut self, frame_seconds: f32, report: Option<Report>) {
        self.statistics.record(frame_seconds, report);
    }

    pub fn show(&mut self, ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
        self.thumbnails.forget_unused();
        if self.is_open {
            egui::Panel::left("Inspector").default_size(300.0).show(ui, |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.panel(ui, session, requests));
            });
            card(ui, "Controls", Align2::RIGHT_BOTTOM, |ui| {
                egui::Grid::new("Controls").show(ui, |ui| {
                    for (keys, action) in HELP {
                        ui.strong(keys);
                        ui.label(action);
                        ui.end_row();
                    }
                });
            });
        }
        let message = session.message.as_ref().filter(|(_, since)| since.elapsed().as_secs_f32() < MESSAGE_SECONDS);
        if session.error.is_some() || message.is_some() {
            card(ui, "Messages", Align2::RIGHT_TOP, |ui| {
                session.error.iter().for_each(|error| {
                    drop(ui.label(RichText::new(error).monospace().color(Color32::from_rgb(255, 110, 100))))
                });
                message.iter().for_each(|(message, _)| drop(ui.label(message)));
            });
        }
    }

    fn panel(&mut self, ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
        pickers(ui, session, requests);
        let mut editor = Editor { scene: &session.scene, requests, thumbnails: &mut self.thumbnails };
        section(ui, "Sun, ambient and shadows", |ui| editor.lighting(ui));
        section(ui, "Materials", |ui| {
            // A long list must not push the other sections out of sight.
            let list = egui::ScrollArea::vertical().max_height(200.0).auto_shrink([false, true]);
            list.show(ui, |ui| editor.materials(ui, &mut self.material_filter));
        });
        section(ui, "Frame time", |ui| self.statistics.show(ui));
        section(ui, "Techniques", |ui| self.switches(ui, session, requests));
    }

    fn switches(&self, ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
        let mut settings = session.renderer.settings().clone();
        ui.horizontal(|ui| {
            ui.label("MSAA");
            self.sample_counts
                .iter()
                .for_each(|&count| drop(ui.selectable_value(&mut settings.samples, count, count.to_string())));
        });
        ui.checkbox(&mut settings.reference, "reference").on_hover_text("The plain way: every triangle of every copy");
        ui.add_enabled_ui(!settings.reference, |ui| {
            for technique in Technique::value_variants() {
                let (mut is_on, (name, help)) = (!settings.off.contains(technique), name_and_help(technique));
                if ui.checkbox(&mut is_on, name).on_hover_text(help).changed() {
                    settings.off.retain(|other| other != technique);
                    settings.off.extend((!is_on).then_some(*technique));
                }
            }
        });
        if settings != *session.renderer.settings() {
            requests.push(Request::Settings(settings));
        }
    }
}

fn pickers(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    let (document, views, settings) = (&session.document, &session.scene.views, session.renderer.settings());
    let mut offer =
        |clicked: egui::Response, request: &dyn Fn() -> Request| requests.extend(clicked.clicked().then(request));
    let name =
        if let FilePath::BuiltIn(path) = &document.file { path.file_stem() } else { document.file.path().file_name() };
    ComboBox::from_label("Scene")
        .width(200.0)
        .height(400.0)
        .truncate()
        .selected_text(name.unwrap_or_default().to_string_lossy())
        .show_ui(ui, |ui| {
            for built_in in built_in_names() {
                offer(ui.selectable_label(name == Some(built_in.as_ref()), built_in), &|| {
                    Request::Open(built_in.into())
                });
            }
            for (file, _) in session.shelf.iter().filter(|(file, _)| matches!(file, FilePath::Disk(_))) {
                offer(ui.selectable_label(false, file.to_string()), &|| Request::Open(file.path().into()));
            }
        });
    ComboBox::from_label("View").width(200.0).selected_text(&views[session.view].name).show_ui(ui, |ui| {
        for (index, view) in views.iter().enumerate() {
            offer(ui.selectable_label(index == session.view, format!("{index}  {}", view.name)), &|| {
                Request::View(index)
            });
        }
    });
    ComboBox::from_label("Debug view")
        .width(200.0)
        .height(400.0)
        .selected_text(name_and_help(&settings.debug).0)
        .show_ui(ui, |ui| {
            for &debug in DebugView::value_variants() {
                let changed = || Request::Settings(crate::render::settings::Settings { debug, ..settings.clone() });
                offer(ui.selectable_label(debug == settings.debug, name_and_help(&debug).0), &changed);
            }
        });
    let toggle = |text, is_on| egui::Button::new(text).selected(is_on);
    ui.horizontal(|ui| {
        offer(ui.add_enabled(views[session.view].moves(), toggle("Play path", session.path_time.is_some())), &|| {
            Request::TogglePath
        });
        offer(ui.add(toggle("Pause", session.is_paused)), &|| Request::TogglePause);
        let freeze = ui.add(toggle("Freeze culling", session.frozen.is_some()));
        offer(freeze.on_hover_text("Keep culling for this camera, then fly out to see what it leaves out"), &|| {
            Request::ToggleFreeze
        });
    });
    ui.horizontal(|ui| {
        offer(ui.button("Screenshot"), &|| Request::Screenshot);
        offer(ui.button(format!("Save edits ({})", document.edits.len())), &|| Request::Save);
        offer(ui.add_enabled(!document.edits.is_empty(), egui::Button::new("Revert")), &|| Request::Revert);
    });
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    CollapsingHeader::new(RichText::new(title).strong()).default_open(true).show_unindented(ui, contents);
}

/// A box in a corner of the picture, which clicks pass through.
fn card(ui: &mut Ui, name: &str, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::new(name))
        .anchor(corner, -10.0 * corner.to_sign())
        .interactable(false)
        .fade_in(false);
    area.show(ui.ctx(), |ui| {
        ui.set_max_width(ui.ctx().content_rect().width().min(640.0) - 40.0);
        ui.style_mut().interaction.selectable_labels = false;
        egui::Frame::popup(ui.style()).show(ui, contents);
    });
}

/// The same words as on the command line.
fn name_and_help(value: &impl ValueEnum) -> (String, String) {
    let value = value.to_possible_value().unwrap_or_default();
    (value.get_name().into(), value.get_help().map(ToString::to_string).unwrap_or_default())
}
