//! Materials: a shader and a value for each of its properties.

use super::{
    assets::Assets,
    image::{Filter, Texture, Wrap},
    reader::Node,
};
use crate::shader::{
    Shader,
    property::{Blank, Kind},
    state::Cull,
    variant::Variant,
};
use glam::{DVec2, DVec4, Vec3, Vec4};
use miette::{Result, miette};
use std::sync::Arc;

const GRADIENT_WIDTH: usize = 256;

/// The names under which the ports know the same thing.
const MAIN_COLOR: [&str; 2] = ["_Color", "_MainColor"];
pub(super) const BUMP_STRENGTH: [&str; 2] = ["_AoTu", "_BumpScale"];
pub(super) const NORMAL_MAP: [&str; 2] = ["_NormalTex", "_BumpMap"];

#[derive(Clone, Debug)]
pub enum Value {
    Color(Vec4),
    Vector(Vec4),
    Float(f32),
    Texture(Texture),
}

#[derive(Clone)]
pub struct Material {
    pub name: String,
    pub shader: Arc<Shader>,
    /// In the order of the shader's properties.
    pub values: Vec<Value>,
    /// On besides those that the values set.
    pub keywords: Vec<String>,
    /// In place of the shader's, like `cull`.
    pub queue: Option<i32>,
    pub cull: Option<Cull>,
    /// What the renderer draws with. [`Self::resolve`] works it out from the rest.
    pub variant: Variant,
    /// Multiplies each copy's tint. It carries a model's colour into a shader that has no property for one.
    pub tint: Vec3,
    /// What the shader's `Displacement` line says, in its mesh's units.
    pub displacement: f32,
}

impl Material {
    pub(super) fn new(name: String, shader: Arc<Shader>, assets: &mut Assets) -> Result<Self> {
        let default = |kind: Kind| {
            Ok(match kind {
                Kind::Color(color) => Value::Color(color.into()),
                Kind::Vector(vector) => Value::Vector(vector.into()),
                Kind::Float(number, _) => Value::Float(number),
                Kind::Texture { default, .. } | Kind::Cube { default, .. } => {
                    let pixel = match default {
                        Blank::White => [255; 4],
                        Blank::Black => [0; 4],
                        Blank::Gray => [128; 4],
                        Blank::Bump => [128, 128, 255, 255],
                    };
                    Value::Texture(Texture {
                        is_blank: true,
                        ..Texture::new(assets.strip(&format!("{default:?}"), vec![pixel])?)
                    })
                }
            })
        };
        let values =
            shader.header.properties.iter().map(|property| property.kind).map(default).collect::<Result<_>>()?;
        let (keywords, queue, cull, variant) = Default::default();
        Ok(Self { name, values, keywords, queue, cull, variant, tint: Vec3::ONE, displacement: 0.0, shader })
    }

    /// A float property's value. A texture counts as 1 if the material gives one.
    pub fn number(&self, property: usize) -> f32 {
        match &self.values[property] {
            Value::Float(number) => *number,
            Value::Texture(texture) => f32::from(!texture.is_blank),
            Value::Color(_) | Value::Vector(_) => 0.0,
        }
    }

    /// Call it after changing anything. It compiles the shader's variant if no material has used that yet.
    pub fn resolve(&mut self) -> Result<()> {
        let mut variant = self.shader.variant(&self.keywords, &|property| self.number(property))?;
        variant.queue = self.queue.unwrap_or(variant.queue);
        // A later pass that culls the other side, as an outline does, keeps doing so.
        let own_cull = variant.passes[0].state.cull;
        for pass in variant.passes.iter_mut().filter(|pass| pass.state.cull == own_cull) {
            pass.state.cull = self.cull.unwrap_or(own_cull);
        }
        self.displacement = self.shader.displacement(|property| self.number(property))?;
        self.variant = variant;
        Ok(())
    }

    /// Sets the property with the first of `names` that the shader has, and returns whether it has one.
    pub(super) fn offer(&mut self, names: &[&str], value: Value) -> bool {
        let properties = &self.shader.header.properties;
        let fits = |index: &usize| std::mem::discriminant(&self.values[*index]) == std::mem::discriminant(&value);
        let index =
            names.iter().filter_map(|name| properties.iter().position(|property| property.name == *name)).find(fits);
        index.map(|index| self.values[index] = value).is_some()
    }

    pub(super) fn offer_color(&mut self, color: Vec4) {
        if !self.offer(&MAIN_COLOR, Value::Color(color)) {
            self.tint *= color.truncate();
        }
    }

    /// The same textures and values under another shader, as far as it has places for them.
    pub(super) fn with_shader(&self, name: String, shader: Arc<Shader>, assets: &mut Assets) -> Result<Self> {
        let mut changed = Self::new(name, shader, assets)?;
        changed.tint = self.tint;
        for (property, value) in self.shader.header.properties.iter().zip(&self.values) {
            let name = property.name.as_str();
            match (value, [BUMP_STRENGTH, NORMAL_MAP].iter().find(|names| names.contains(&name))) {
                (Value::Color(color), _) if MAIN_COLOR.contains(&name) => changed.offer_color(*color),
                (_, Some(names)) => drop(changed.offer(names, value.clone())),
                _ => drop(changed.offer(&[name], value.clone())),
            }
        }
        Ok(changed)
    }

    pub(super) fn apply(&mut self, table: Node, assets: &mut Assets) -> Result<()> {
        let shader = self.shader.clone();
        let names = shader.header.properties.iter().map(|property| property.name.as_str());
        let table = table.fields(&names.chain(["shader", "cull"]).collect::<Vec<_>>())?;
        for (property, value) in shader.header.properties.iter().zip(&mut self.values) {
            let Some(node) = table.get(&property.name) else { continue };
            *value = match property.kind {
                Kind::Color(_) => Value::Color(node.color()?),
                Kind::Vector(_) => Value::Vector(DVec4::from(node.numbers()?).as_vec4()),
                // As in Unity, a range belongs to the slider, and other values may still be set.
                Kind::Float(..) => Value::Float(node.float()?),
                Kind::Texture { .. } | Kind::Cube { .. } => Value::Texture(read_texture(node, assets)?),
            };
        }
        self.cull = table.optional("cull", |node| node.word(Cull::WORDS))?.or(self.cull);
        Ok(())
    }
}

fn read_texture(node: Node, assets: &mut Assets) -> Result<Texture> {
    let mut from_file = |file: Node| assets.images.get(&file.path()?).map_err(|error| file.blame(error));
    if !node.is_table() {
        return from_file(node).map(Texture::new);
    }
    let table = node.fields(&["file", "gradient", "tiling", "offset", "wrap", "filter", "flip_green"])?;
    let mut texture = match table.either("file", "gradient")? {
        Some(file) if file.key.eq_ignore_ascii_case("file") => Texture::new(from_file(file)?),
        Some(colors) => {
            Texture { wrap: [Wrap::Clamp; 2], ..Texture::new(assets.strip("Gradient", read_gradient(colors)?)?) }
        }
        None => return Err(node.blame(miette!("a texture needs `file` or `gradient`"))),
    };
    let pair = |node: Node| Ok(DVec2::from(node.numbers()?).as_vec2());
    let wraps = [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
    let filters = [
        ("point", Filter::Point),
        ("nearest", Filter::Point),
        ("bilinear", Filter::Bilinear),
        ("trilinear", Filter::Trilinear),
        ("linear", Filter::Trilinear),
    ];
    texture.tiling = table.or("tiling", texture.tiling, pair)?;
    texture.offset = table.or("offset", texture.offset, pair)?;
    texture.wrap = table.or("wrap", texture.wrap, |node| Ok([node.word(&wraps)?; 2]))?;
    texture.filter = table.or("filter", texture.filter, |node| node.word(&filters))?;
    texture.flip_green = table.or("flip_green", false, Node::flag)?;
    Ok(texture)
}

fn read_gradient(node: Node) -> Result<Vec<[u8; 4]>> {
    let colors: Vec<Vec4> = node.list()?.into_iter().map(Node::color).collect::<Result<_>>()?;
    let last = colors.len().checked_sub(1).ok_or_else(|| node.expected("a list of colours"))?;
    let pixel = |column: usize| {
        let place = column as f32 / (GRADIENT_WIDTH - 1) as f32 * last as f32;
        let color = colors[place as usize].lerp(colors[last.min(place as usize + 1)], place.fract());
        (color * 255.0).round().to_array().map(|channel| channel as u8)
    };
    Ok((0..GRADIENT_WIDTH).map(pixel).collect())
}
