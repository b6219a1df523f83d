//! Materials that are made on demand: a model file's own, and any material under another shader.

use super::{hierarchy::LocalRenderer, scene_builder::SceneBuilder};
use crate::{
    file::FilePath,
    scene::{assets::Assets, check::listed, ids::MaterialId, import::ModelFile, material::Material},
    shader::Shader,
};
use miette::Result;
use std::sync::Arc;

/// Calls [`SceneBuilder::add_material`], after making any adjustments that a front end has for a material of this name.
pub type AddMaterial<'f> = &'f dyn Fn(&mut SceneBuilder, Material) -> Result<MaterialId>;

impl SceneBuilder<'_> {
    /// For a primitive that is given only a shader.
    pub fn plain_material(&mut self, add: AddMaterial) -> Result<MaterialId> {
        self.find_or_make("#plain".into(), add, |name, assets| {
            Material::new(name, assets.built_in_shader("unlit_texture")?, assets)
        })
    }

    /// Named `MATERIAL#SHADER`. It follows its parent's values, as a material variant does in Unity.
    pub fn under_shader(&mut self, parent: MaterialId, shader: &Arc<Shader>, add: AddMaterial) -> Result<MaterialId> {
        let name = format!("{}#{}", listed("material", &self.scene().materials, parent.0)?.name, shader.name);
        if let Some(id) = self.find_material(&name) {
            return Ok(id);
        }
        let mut material = Material::new(name, shader.clone(), self.assets)?;
        material.parent = Some(parent);
        let parent = &self.scene()[parent];
        material.inherit(parent);
        material.keywords = parent.keywords.iter().filter(|keyword| shader.keyword(keyword).is_ok()).cloned().collect();
        add(self, material)
    }

    /// Reads a model file, and passes on its notes.
    pub fn read_model(&mut self, file: &FilePath) -> Result<Arc<ModelFile>> {
        let model = self.assets.models.get(file)?;
        model.notes.iter().for_each(|note| self.note(format!("{file}: {note}")));
        Ok(model)
    }

    /// A model's parts with its own materials, which are named `NAME#MATERIAL`, and then `#SHADER` if one is given.
    pub fn model_parts(
        &mut self,
        name: &str,
        model: &ModelFile,
        shader: Option<&Arc<Shader>>,
        add: AddMaterial,
    ) -> Result<Vec<LocalRenderer>> {
        let mut is_painted = vec![false; model.materials.len()];
        model.parts.iter().for_each(|part| is_painted[part.material] |= !part.mesh.colors.is_empty());
        let suffix = shader.map_or(String::new(), |shader| format!("#{}", shader.name));
        let mut renderers = Vec::new();
        for part in &model.parts {
            let own = &model.materials[part.material];
            let material = self.find_or_make(format!("{name}#{}{suffix}", own.name), add, |name, assets| {
                Material::from_model(name, own, is_painted[part.material], shader.cloned(), assets)
            })?;
            renderers.push(LocalRenderer::of_model(part, vec![material]));
        }
        Ok(renderers)
    }

    fn find_or_make(
        &mut self,
        name: String,
        add: AddMaterial,
        make: impl FnOnce(String, &mut Assets) -> Result<Material>,
    ) -> Result<MaterialId> {
        match self.find_material(&name) {
            Some(id) => Ok(id),
            None => make(name, self.assets).and_then(|material| add(self, material)),
        }
    }
}
