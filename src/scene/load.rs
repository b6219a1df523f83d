//! Reads a whole scene, reusing whatever has not changed since the last time.

use super::{
    Part, Scatter, Scene,
    assets::Assets,
    camera::read_views,
    edit::Edit,
    environment::Environment,
    material::Material,
    objects::Flattener,
    reader::{Fields, Node, USE_FORWARD_SLASHES, is_path},
    scatter::{self, Recipe},
    source::scene_around,
};
use crate::{file::FilePath, shader::Shader, text::TextFile};
use by_address::ByAddress;
use glam::{DMat4, DVec3};
use miette::{Report, Result, bail, miette};
use std::{collections::BTreeSet, sync::Arc};
use toml_edit::{Document, Item, TomlError};

/// The scene format that this build reads. A file that does not say is format 1.
pub const FORMAT: usize = 1;
const LARGEST_SCENE_BYTES: u64 = 64 << 20;

const KEYS: [&str; 14] = [
    "format",
    "color_space",
    "background",
    "camera",
    "view",
    "sun",
    "ambient",
    "fog",
    "sky",
    "light",
    "material",
    "object",
    "prefab",
    "scatter",
];

#[derive(Default)]
pub struct Loader {
    assets: Assets,
}

impl Loader {
    /// `shader` is a built-in name or a path, to try on every object.
    pub fn load(&mut self, file: &FilePath, edits: &[Edit], shader: Option<&str>) -> Result<Scene> {
        self.assets.other_files = vec![file.clone()];
        let scene = self.read(file, edits, shader);
        self.assets.end_load(scene.is_ok());
        scene
    }

    /// Every file that the scene depends on, whether or not it loaded.
    pub fn files(&self) -> impl Iterator<Item = &FilePath> {
        self.assets.files()
    }

    /// The scene's TOML, which for a model file is made up.
    pub fn text(&mut self, file: &FilePath) -> Result<TextFile> {
        if file.extension() != "toml" {
            return Ok(scene_around(file, &*self.assets.models.get(file)?));
        }
        if file.stamp().is_some_and(|(_, bytes)| bytes > LARGEST_SCENE_BYTES) {
            bail!(help = "move long lists of copies into a CSV file", "{file} is larger than the limit of 64 MiB");
        }
        file.read_text()
    }

    fn read(&mut self, file: &FilePath, edits: &[Edit], shader: Option<&str>) -> Result<Scene> {
        let text = self.text(file)?;
        let mut root = Document::parse(text.text.as_str()).map_err(|error| syntax_error(&text, &error))?.into_item();
        edits.iter().try_for_each(|edit| edit.apply(&mut root))?;
        let Item::Table(root) = &root else { bail!("{file} is not a table") };
        let root = Node::root(file, &text, root);
        // Checked first, because a later format's keys would otherwise be reported as slips.
        if let Some(format) = root.entries()?.into_iter().find(|entry| entry.key.eq_ignore_ascii_case("format"))
            && format.number()? != FORMAT as f64
        {
            return Err(
                format.blame(miette!(help = "update Goldvale", "this Goldvale reads only scene format {FORMAT}"))
            );
        }
        let scene = root.fields(&KEYS)?;

        let (origin, views) = read_views(&scene)?;
        let environment = Environment::read(&scene)?;
        let shader = shader.map(|shader| self.shader(shader)).transpose()?;
        let mut flattener = Flattener::new(&scene, shader, &mut self.assets)?;
        let objects = place(&flattener.flatten(scene.or("object", Vec::new(), Node::list)?)?, origin);
        let scatters = read_scatters(&scene, origin, &mut flattener)?;

        let Flattener { library, mut notes, .. } = flattener;
        notes.extend(library.unmatched().map(|name| format!("{file}: no object uses a material named `{name}`")));
        let materials = library.materials;
        let mut scene = Scene { origin, views, environment, materials, objects, scatters, notes };
        self.add_tangents(&mut scene)?;
        let reads_lights =
            |material: &Material| material.variant.any_program(|program| program.traits.reads_point_lights());
        if !scene.environment.lights.is_empty() && !scene.materials.iter().any(reads_lights) {
            scene.notes.push(format!(
                "{file}: no material reads point lights, so [[light]] has no effect; use `ramp`, `inflate` with \
                 _VertexLight = 1, or call Shade4PointLights in your own shader"
            ));
        }
        scene.notes = BTreeSet::from_iter(scene.notes).into_iter().collect();
        Ok(scene)
    }

    fn shader(&mut self, typed: &str) -> Result<Arc<Shader>> {
        if is_path(typed) {
            self.assets.shaders.get(&FilePath::Disk(typed.into()))
        } else {
            self.assets.built_in_shader(typed)
        }
    }

    /// Tangents take longer to make than a mesh takes to read, so only those that a shader reads are made.
    fn add_tangents(&mut self, scene: &mut Scene) -> Result<()> {
        let parts = scene.objects.iter_mut().chain(scene.scatters.iter_mut().flat_map(|scatter| &mut scatter.parts));
        let reads = |material: &usize| {
            scene.materials[*material].variant.any_program(|program| program.traits.reads_tangents())
        };
        let parts: Vec<_> =
            parts.filter(|part| part.mesh.tangents.is_empty() && part.materials.iter().any(reads)).collect();
        let meshes: Vec<_> = parts.iter().map(|part| ByAddress(part.mesh.clone())).collect();
        parts.into_iter().zip(self.assets.with_tangents(&meshes)?).for_each(|(part, mesh)| part.mesh = mesh);
        Ok(())
    }
}

/// Rounds to `f32` only once the large part of each position is gone.
fn place(parts: &[Part<DMat4>], origin: DVec3) -> Vec<Part> {
    let place = |part: &Part<DMat4>| Part {
        mesh: part.mesh.clone(),
        materials: part.materials.clone(),
        transform: (DMat4::from_translation(-origin) * part.transform).as_mat4(),
        cast_shadows: part.cast_shadows,
        receive_shadows: part.receive_shadows,
    };
    parts.iter().map(place).collect()
}

fn read_scatters(scene: &Fields, origin: DVec3, flattener: &mut Flattener) -> Result<Vec<Scatter>> {
    let mut by_prefab: Vec<(&str, _, Vec<Recipe>)> = Vec::new();
    for table in scene.or("scatter", Vec::new(), Node::list)? {
        let table = table.fields(&scatter::KEYS)?;
        let (name, parts) = flattener.prefab(table.require("prefab")?)?;
        let recipe = Recipe::read(&table, origin, flattener.assets)?;
        match by_prefab.iter_mut().find(|(earlier, ..)| *earlier == name) {
            Some((.., recipes)) => recipes.push(recipe),
            None => by_prefab.push((name, parts, vec![recipe])),
        }
    }
    scatter::check_count(by_prefab.iter().flat_map(|(.., recipes)| recipes))?;
    let (mut scatters, mut total) = (Vec::new(), 0);
    for (name, parts, recipes) in by_prefab {
        let copies = scatter::make_copies(&recipes, total, flattener.assets)?;
        total += copies.instances.len();
        scatters.push(Scatter { prefab: name.into(), parts: place(&parts, DVec3::ZERO), copies });
    }
    Ok(scatters)
}

fn syntax_error(file: &TextFile, error: &TomlError) -> Report {
    let (span, cause) = (error.span().unwrap_or(0..0), error.message());
    let before = &file.text[..file.text.floor_char_boundary(span.end)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    let error = if line.contains('\\') {
        miette!(help = USE_FORWARD_SLASHES, "a backslash starts an escape in TOML: {cause}")
    } else if file.text[before.len() - line.len()..]
        .lines()
        .next()
        .is_some_and(|line| line.contains(['“', '”', '‘', '’']))
    {
        miette!(help = "retype the quotes as plain \" marks", "curly quotes are not valid TOML: {cause}")
    } else {
        miette!("this is not valid TOML: {cause}")
    };
    file.locate(span, &error)
}
