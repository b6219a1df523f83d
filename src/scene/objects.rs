//! Objects and prefabs, flattened through their parents and model files into plain parts.

use super::{
    Part,
    assets::Assets,
    library::{Library, read_shader},
    primitives,
    reader::{Fields, LARGEST_NUMBER, Node},
};
use crate::shader::Shader;
use glam::{DMat4, DQuat, DVec3, EulerRot};
use miette::{Result, miette};
use std::{collections::HashMap, rc::Rc, sync::Arc};

pub const MAX_PARTS: usize = 1_000_000;
const DEEPEST_PREFAB: usize = 32;

const KEYS: [&str; 11] = [
    "name",
    "parent",
    "mesh",
    "prefab",
    "material",
    "shader",
    "position",
    "rotation",
    "scale",
    "cast_shadows",
    "receive_shadows",
];

pub struct Flattener<'a, 'b> {
    pub library: Library<'a>,
    pub notes: Vec<String>,
    pub assets: &'b mut Assets,
    prefab_tables: Vec<Node<'a>>,
    prefabs: HashMap<&'a str, Rc<Vec<Part<DMat4>>>>,
    open_prefabs: Vec<&'a str>,
    /// From `--shader`.
    shader_for_all: Option<Arc<Shader>>,
    parts_made: usize,
}

impl<'a, 'b> Flattener<'a, 'b> {
    pub fn new(scene: &Fields<'a>, shader_for_all: Option<Arc<Shader>>, assets: &'b mut Assets) -> Result<Self> {
        let mut flattener = Self {
            library: Library::read(scene.or("material", Vec::new(), Node::entries)?, assets)?,
            notes: Vec::new(),
            assets,
            prefab_tables: scene.or("prefab", Vec::new(), Node::entries)?,
            prefabs: HashMap::new(),
            open_prefabs: Vec::new(),
            shader_for_all,
            parts_made: 0,
        };
        // A mistake in a prefab is reported even while nothing places it.
        for table in flattener.prefab_tables.clone() {
            flattener.flatten_prefab(table, table)?;
        }
        Ok(flattener)
    }

    /// The name and parts of the prefab that `node` names.
    pub fn prefab(&mut self, node: Node) -> Result<(&'a str, Rc<Vec<Part<DMat4>>>)> {
        let table = node.choose("prefab", self.prefab_tables.iter().map(|table| (table.key, *table)))?;
        Ok((table.key, self.flatten_prefab(table, node)?))
    }

    fn flatten_prefab(&mut self, table: Node<'a>, asked_by: Node) -> Result<Rc<Vec<Part<DMat4>>>> {
        if let Some(parts) = self.prefabs.get(table.key) {
            return Ok(parts.clone());
        }
        if self.open_prefabs.contains(&table.key) || self.open_prefabs.len() == DEEPEST_PREFAB {
            let (chain, name) = (self.open_prefabs.join(" > "), table.key);
            return Err(
                asked_by.blame(miette!("prefabs form a cycle, or nest over {DEEPEST_PREFAB} deep: {chain} > {name}"))
            );
        }
        self.open_prefabs.push(table.key);
        let parts = Rc::new(self.flatten(table.fields(&["part"])?.require("part")?.list()?)?);
        self.open_prefabs.pop();
        self.prefabs.insert(table.key, parts.clone());
        Ok(parts)
    }

    pub fn flatten(&mut self, objects: Vec<Node<'a>>) -> Result<Vec<Part<DMat4>>> {
        let objects: Vec<Fields> = objects.into_iter().map(|object| object.fields(&KEYS)).collect::<Result<_>>()?;
        self.assets.models.prefetch(objects.iter().filter_map(|object| object.get("mesh")?.path_unless_name().ok()?));
        let mut parts = Vec::new();
        for (object, transform) in objects.iter().zip(world_transforms(&objects)?) {
            let casts = object.or("cast_shadows", true, Node::flag)?;
            let receives = object.or("receive_shadows", true, Node::flag)?;
            for mut part in self.parts_of(object)? {
                part.transform = transform * part.transform;
                part.cast_shadows &= casts;
                part.receive_shadows &= receives;
                if !part.transform.to_cols_array().iter().all(|number| number.abs() <= LARGEST_NUMBER) {
                    return Err(object.table.blame(miette!("with its parents, this is placed or scaled beyond 1e9")));
                }
                self.parts_made += 1;
                if self.parts_made > MAX_PARTS {
                    let help = "place many copies with a [[scatter]]";
                    return Err(object
                        .table
                        .blame(miette!(help = help, "there are more meshes than the limit of {MAX_PARTS}")));
                }
                parts.push(part);
            }
        }
        Ok(parts)
    }

    /// In the object's own space.
    fn parts_of(&mut self, object: &Fields<'a>) -> Result<Vec<Part<DMat4>>> {
        let own_shader = object.optional("shader", |node| read_shader(node, self.assets))?;
        let shader = self.shader_for_all.clone().or(own_shader.clone());
        let materials = object.optional("material", |node| {
            let names = if node.is_list() { node.list()? } else { vec![node] };
            if !(1..=16).contains(&names.len()) {
                return Err(node.expected("a name, or a list of 1 to 16 names"));
            }
            names.into_iter().map(|name| self.library.named(name)).collect::<Result<Vec<_>>>()
        })?;
        let Some(content) = object.either("mesh", "prefab")? else { return Ok(Vec::new()) };
        let part =
            |mesh, materials, transform| Part { mesh, materials, transform, cast_shadows: true, receive_shadows: true };

        let is_prefab = content.key.eq_ignore_ascii_case("prefab");
        let mut parts = Vec::new();
        if is_prefab {
            parts = self.prefab(content)?.1.to_vec();
        } else if let Some(file) = content.path_unless_name()? {
            let (written, model) =
                (content.text()?, self.assets.models.get(&file).map_err(|error| content.blame(error))?);
            self.notes.extend(model.notes.iter().map(|note| format!("{file}: {note}")));
            let mut is_painted = vec![false; model.materials.len()];
            model.parts.iter().for_each(|part| is_painted[part.material] |= !part.mesh.colors.is_empty());
            for piece in &model.parts {
                let (own, is_painted) = (&model.materials[piece.material], is_painted[piece.material]);
                let own = materials
                    .is_none()
                    .then(|| self.library.of_model(written, own, is_painted, shader.as_ref(), self.assets));
                parts.push(part(piece.mesh.clone(), Vec::from_iter(own.transpose()?), piece.mesh_to_model.as_dmat4()));
            }
            if materials.is_none() {
                return Ok(parts);
            }
        } else {
            let name = content.choose("mesh", primitives::NAMES.into_iter().map(|name| (name, name)))?;
            if own_shader.is_none() {
                object.require("material")?;
            }
            let plain = materials.is_none().then(|| self.library.plain(self.assets));
            parts.push(part(self.assets.primitive(name)?, Vec::from_iter(plain.transpose()?), DMat4::IDENTITY));
        }
        // A prefab's parts already have the shader from --shader.
        let shader = shader.filter(|_| !is_prefab || materials.is_some() || self.shader_for_all.is_none());
        for part in &mut parts {
            if let Some(materials) = &materials {
                part.materials.clone_from(materials);
            }
            if let Some(shader) = &shader {
                part.materials[0] = self.library.under_shader(part.materials[0], shader, self.assets)?;
            }
        }
        Ok(parts)
    }
}

fn local_transform(object: &Fields) -> Result<DMat4> {
    let angles = object.or("rotation", DVec3::ZERO, Node::vector)?.map(f64::to_radians);
    let scale = object.or("scale", DVec3::ONE, |node| {
        if node.is_number() { node.number().map(DVec3::splat) } else { node.vector() }
    })?;
    let rotation = DQuat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
    Ok(DMat4::from_scale_rotation_translation(scale, rotation, object.or("position", DVec3::ZERO, Node::vector)?))
}

fn parents(objects: &[Fields]) -> Result<Vec<Option<usize>>> {
    let mut names = Vec::new();
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, object) in objects.iter().enumerate() {
        if let Some(name) = object.optional("name", Node::text)? {
            names.push((name, name));
            by_name.entry(name).or_default().push(index);
        }
    }
    let parent = |node: Node| {
        let typed = node.text()?;
        let name = if by_name.contains_key(typed) { typed } else { node.choose("parent", names.iter().copied())? };
        match by_name[name][..] {
            [only] => Ok(only),
            _ => Err(node.blame(miette!("more than one object is named `{name}`"))),
        }
    };
    objects.iter().map(|object| object.optional("parent", parent)).collect()
}

/// Climbs with a list, not by recursion, so that no chain of parents is too long.
fn world_transforms(objects: &[Fields]) -> Result<Vec<DMat4>> {
    let parents = parents(objects)?;
    let mut known: Vec<Option<DMat4>> = vec![None; objects.len()];
    let mut visited = vec![false; objects.len()];
    for start in 0..objects.len() {
        let (mut chain, mut next) = (Vec::new(), Some(start));
        while let Some(index) = next.filter(|&index| known[index].is_none()) {
            if std::mem::replace(&mut visited[index], true) {
                let name = objects[index].require("name")?.text()?;
                return Err(objects[index]
                    .require("parent")?
                    .blame(miette!("parents form a cycle: `{name}` is its own ancestor")));
            }
            chain.push(index);
            next = parents[index];
        }
        let mut transform = next.and_then(|ancestor| known[ancestor]).unwrap_or_default();
        for index in chain.into_iter().rev() {
            transform *= local_transform(&objects[index])?;
            known[index] = Some(transform);
        }
    }
    Ok(known.into_iter().flatten().collect())
}
