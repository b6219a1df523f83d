//! Finds the material that an object means: one of the scene's, a model file's own, or either under another shader.

use super::{assets::Assets, import::ModelMaterial, material::Material, reader::Node};
use crate::{shader::Shader, text::nearest};
use miette::{Result, miette};
use std::{collections::HashMap, sync::Arc};

pub const MAX_MATERIALS: usize = 20_000;

pub fn read_shader(node: Node, assets: &mut Assets) -> Result<Arc<Shader>> {
    match node.path_unless_name()? {
        // A mistake inside the shader already names its own file and line.
        Some(file) => {
            assets.shaders.get(&file).map_err(|error| if file.stamp().is_some() { error } else { node.blame(error) })
        }
        None => assets.built_in_shader(node.text()?).map_err(|error| node.blame(error)),
    }
}

/// The scene's materials, and those made from them or from model files as objects ask for them.
pub struct Library<'a> {
    pub materials: Vec<Material>,
    tables: Vec<Node<'a>>,
    /// By name, in lower case.
    indices: HashMap<String, usize>,
}

impl<'a> Library<'a> {
    pub fn read(tables: Vec<Node<'a>>, assets: &mut Assets) -> Result<Self> {
        let entries: Vec<Vec<Node>> = tables.iter().map(|table| table.entries()).collect::<Result<_>>()?;
        let is_shader = |entry: &&Node| entry.key.eq_ignore_ascii_case("shader");
        let shaders = entries.iter().flatten().filter(is_shader).filter_map(|&entry| entry.path_unless_name().ok()?);
        let properties = entries.iter().flatten().filter(|entry| entry.key.starts_with('_'));
        let texts = properties
            .flat_map(|&entry| if entry.is_table() { entry.entries().unwrap_or_default() } else { vec![entry] });
        let images = texts
            .filter(|node| node.is_text() && node.text().is_ok_and(|text| text.contains('.')))
            .filter_map(|node| node.path().ok());
        let (shaders, images): (Vec<_>, Vec<_>) = (shaders.collect(), images.collect());
        rayon::join(|| assets.shaders.prefetch(shaders), || assets.images.prefetch(images));

        let mut library = Self { materials: Vec::new(), tables, indices: HashMap::new() };
        for (table, entries) in library.tables.clone().into_iter().zip(&entries) {
            match entries.iter().find(is_shader) {
                Some(&shader) => drop(library.add(table.key.into(), assets, |name, assets| {
                    Material::new(name, read_shader(shader, assets)?, assets)
                })?),
                // It adjusts a material that an object will ask for.
                None if table.key.contains('#') => {}
                None => {
                    let others = library.tables.iter().map(|other| other.key).filter(|&other| other != table.key);
                    let misspelt = entries.iter().find(|entry| nearest(entry.key, ["shader"]).is_some());
                    let help = match (misspelt, nearest(table.key, others)) {
                        (Some(key), _) => format!("did you mean `shader` for `{}`?", key.key),
                        (None, Some(other)) if table.is_override() => format!("did you mean `{other}`?"),
                        _ => "add one, such as shader = \"lambert\"".into(),
                    };
                    return Err(misspelt.unwrap_or(&table).blame(miette!(
                        help = help,
                        "material `{}` has no `shader`",
                        table.key
                    )));
                }
            }
        }
        Ok(library)
    }

    pub fn named(&self, node: Node) -> Result<usize> {
        let names = self.materials.iter().enumerate().map(|(index, material)| (material.name.as_str(), index));
        self.indices
            .get(&node.text()?.to_lowercase())
            .map_or_else(|| node.choose("material", names), |&index| Ok(index))
    }

    /// For a primitive that is given only a shader.
    pub fn plain(&mut self, assets: &mut Assets) -> Result<usize> {
        self.add("#plain".into(), assets, |name, assets| {
            Material::new(name, assets.built_in_shader("unlit_texture")?, assets)
        })
    }

    /// Named `MATERIAL#SHADER`.
    pub fn under_shader(&mut self, index: usize, shader: &Arc<Shader>, assets: &mut Assets) -> Result<usize> {
        let original = self.materials[index].clone();
        let name = format!("{}#{}", original.name, shader.name);
        self.add(name, assets, |name, assets| original.with_shader(name, shader.clone(), assets))
    }

    /// Named `FILE#MATERIAL`, and then `#SHADER` if one is being tried.
    pub fn of_model(
        &mut self,
        file: &str,
        model: &ModelMaterial,
        has_vertex_colors: bool,
        shader: Option<&Arc<Shader>>,
        assets: &mut Assets,
    ) -> Result<usize> {
        let name =
            format!("{file}#{}{}", model.name, shader.map_or(String::new(), |shader| format!("#{}", shader.name)));
        self.add(name, assets, |name, assets| {
            Material::from_model(name, model, has_vertex_colors, shader.cloned(), assets)
        })
    }

    /// Makes the material unless it exists, and applies the scene's table of the same name.
    fn add(
        &mut self,
        name: String,
        assets: &mut Assets,
        make: impl FnOnce(String, &mut Assets) -> Result<Material>,
    ) -> Result<usize> {
        if let Some(&index) = self.indices.get(&name.to_lowercase()) {
            return Ok(index);
        }
        let table = self.tables.iter().find(|table| table.key.eq_ignore_ascii_case(&name)).copied();
        let blame = |error| match table {
            Some(table) => table.blame(error),
            None => error,
        };
        if self.materials.len() == MAX_MATERIALS {
            return Err(blame(miette!("there are more materials than the limit of {MAX_MATERIALS}")));
        }
        let mut material = make(name, assets)?;
        table.map(|table| material.apply(table, assets)).transpose()?;
        material.resolve().map_err(blame)?;
        self.indices.insert(material.name.to_lowercase(), self.materials.len());
        self.materials.push(material);
        Ok(self.materials.len() - 1)
    }

    /// Tables that were meant to adjust a material, and matched none.
    pub fn unmatched(&self) -> impl Iterator<Item = &'a str> {
        self.tables.iter().map(|table| table.key).filter(|name| !self.indices.contains_key(&name.to_lowercase()))
    }
}
