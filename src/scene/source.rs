//! Where a scene comes from: a TOML file, a built-in name, or a model file that needs a scene around it.

use super::{import::ModelFile, mesh::Bounds};
use crate::{
    file::{ASSETS, FilePath},
    text::{TextFile, suggest},
};
use glam::Vec3;
use miette::{Result, bail};
use std::path::Path;

pub const DEFAULT_SCENE: &str = "village";

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    let scenes =
        ASSETS.files().map(|file| file.path()).filter(|path| path.extension().is_some_and(|end| end == "toml"));
    scenes.filter_map(|path| path.file_stem()?.to_str())
}

/// The file that the user means by `typed`.
pub fn find(typed: &Path) -> Result<FilePath> {
    let name = typed.to_string_lossy();
    if let Some(name) = built_in_names().find(|built_in| built_in.eq_ignore_ascii_case(&name)) {
        return Ok(FilePath::BuiltIn(format!("{name}.toml").into()));
    }
    // `goldvale new` makes such a folder.
    if typed.join("scene.toml").is_file() {
        return Ok(FilePath::Disk(typed.join("scene.toml")));
    }
    if typed.extension().is_none() {
        bail!(
            help = suggest(&name, built_in_names()),
            "`{name}` is not a built-in scene, a .toml scene or a model file"
        );
    }
    Ok(FilePath::Disk(typed.into()))
}

/// A scene that frames and lights a model from its front, which is +Z.
pub(super) fn scene_around(file: &FilePath, model: &ModelFile) -> TextFile {
    let bounds = model.parts.iter().map(|part| part.mesh.bounds().transformed(part.mesh_to_model));
    let bounds = bounds.reduce(Bounds::union).unwrap_or(Bounds { low: -Vec3::ONE, high: Vec3::ONE });
    let radius = (0.5 * bounds.size().length()).max(1e-4);
    let look_at = bounds.center().to_array();
    let position = (bounds.center() + 2.9 * radius * Vec3::new(-0.25, 0.2, 1.0).normalize()).to_array();
    let (near, far, shadow_distance) = (0.01 * radius, (1000.0 * radius).min(1e9), 8.0 * radius);
    let mesh = toml_edit::Value::from(&*file.path().file_name().unwrap_or_default().to_string_lossy());
    let text = format!(
        "[camera]\nposition = {position:?}\nlook_at = {look_at:?}\nfov = 45\nnear = {near:?}\nfar = {far:?}\n\n\
         [sun]\nrotation = [35, 205, 0]\ncolor = [1, 0.98, 0.94]\nintensity = 0.85\nshadow_distance = {shadow_distance:?}\n\n\
         [ambient]\nsky = [0.25, 0.25, 0.27]\n\n\
         [[object]]\nmesh = {mesh}\n"
    );
    TextFile { name: format!("the scene around {file}"), text }
}
