//! Where a scene comes from: a TOML file, a built-in name, or a model file that needs a scene around it.

use super::{
    camera::{euler_towards, rotation_from_euler},
    import::{IMAGE_EXTENSIONS, ModelFile, ModelPart},
    mesh::Bounds,
};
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
    let file = FilePath::Disk(typed.into());
    if [IMAGE_EXTENSIONS, &["glsl", "csv"]].concat().contains(&file.extension().as_str()) {
        bail!(
            help = "name it in a scene, such as `goldvale new NAME` makes; or try a shader with --shader",
            "{file} is not a scene or a model"
        );
    }
    Ok(file)
}

/// A scene that frames and lights a model from its front.
pub(super) fn scene_around(file: &FilePath, model: &ModelFile) -> TextFile {
    let bounds = model.parts.iter().map(|part| part.mesh.bounds().transformed(part.mesh_to_model));
    let bounds = bounds.reduce(Bounds::union).unwrap_or(Bounds { low: -Vec3::ONE, high: Vec3::ONE });
    let radius = (0.5 * bounds.size().length()).max(1e-4);
    let facing = euler_towards(-front(model, radius)).round();
    let rotation = Vec3::new((facing.x + 18.0).min(60.0), facing.y - 16.0, 0.0);
    let position = bounds.center() - rotation_from_euler(rotation) * Vec3::Z * 2.8 * radius;
    let [position, look_at, sun] =
        [position, bounds.center(), rotation + Vec3::new(17.0, -16.0, 0.0)].map(|v| v.to_array());
    let (near, far, shadow_distance) = (0.01 * radius, (1000.0 * radius).min(1e9), 8.0 * radius);
    let mesh = toml_edit::Value::from(&*file.path().file_name().unwrap_or_default().to_string_lossy());
    let text = format!(
        "[camera]\nposition = {position:?}\nlook_at = {look_at:?}\nfov = 45\nnear = {near:?}\nfar = {far:?}\n\n\
         [sun]\nrotation = {sun:?}\ncolor = [1, 0.98, 0.94]\nintensity = 0.85\nshadow_distance = {shadow_distance:?}\n\n\
         [ambient]\nsky = [0.27, 0.27, 0.29]\n\n\
         [[object]]\nmesh = {mesh}\n"
    );
    TextFile { name: format!("the scene around {file}"), text }
}

/// +Z, as glTF says, unless the model is flat. Then it is the side that its faces, or its textures, are on.
fn front(model: &ModelFile, radius: f32) -> Vec3 {
    let is_textured = |part: &ModelPart| model.materials[part.material].color_map.is_some();
    let any_textured = model.parts.iter().any(is_textured);
    // A sample is enough, and keeps a huge model quick to open.
    let parts = model.parts.iter().step_by(model.parts.len() / 100 + 1);
    let vertices = parts.flat_map(|part| {
        let every = part.mesh.positions.iter().zip(&part.mesh.normals).step_by(part.mesh.positions.len() / 1000 + 1);
        let shows = f32::from(is_textured(part) == any_textured);
        every.map(move |(&position, &normal)| {
            (part.mesh_to_model.transform_point3(position), shows * part.mesh_to_model.transform_vector3(normal))
        })
    });
    let side = vertices.clone().map(|(_, normal)| normal).sum::<Vec3>().normalize_or(Vec3::Z);
    let thickness: Bounds = vertices.map(|(position, _)| Vec3::splat(position.dot(side))).collect();
    // The nudge leaves a floor facing +Z as well as up.
    if thickness.size().x < 0.2 * radius { side + 0.001 * Vec3::Z } else { Vec3::Z }
}
