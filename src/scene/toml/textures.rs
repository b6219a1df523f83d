//! A texture property's value: a file, or a table that says more.

use super::reader::{Fields, Node};
use crate::scene::{
    assets::Assets,
    image::{Filter, Texture, Wrap},
};
use glam::{DVec2, Vec4};
use miette::{Result, miette};

const GRADIENT_WIDTH: usize = 256;

const KEYS: [&str; 7] = ["file", "gradient", "tiling", "offset", "wrap", "filter", "flip_green"];
const WRAPS: [(&str, Wrap); 3] = [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
const FILTERS: [(&str, Filter); 5] = [
    ("point", Filter::Point),
    ("nearest", Filter::Point),
    ("bilinear", Filter::Bilinear),
    ("trilinear", Filter::Trilinear),
    ("linear", Filter::Trilinear),
];

pub fn read_texture(node: Node, assets: &mut Assets) -> Result<Texture> {
    let mut from_file = |file: Node| assets.images.get(&file.path()?).map_err(|error| file.blame(error));
    if !node.is_table() {
        return from_file(node).map(Texture::new);
    }
    let table = node.fields(&KEYS)?;
    let mut texture = match picture_of(&table)? {
        file if file.is("file") => Texture::new(from_file(file)?),
        colors => Texture { wrap: [Wrap::Clamp; 2], ..Texture::new(assets.strip("Gradient", read_gradient(colors)?)?) },
    };
    texture.wrap = table.or("wrap", texture.wrap, |node| Ok([node.word(&WRAPS)?; 2]))?;
    texture.filter = table.or("filter", texture.filter, |node| node.word(&FILTERS))?;
    texture.flip_green = table.or("flip_green", false, Node::flag)?;
    read_tiling(&table, texture)
}

/// The key that says where a texture's pixels come from.
pub fn picture_of<'a>(table: &Fields<'a>) -> Result<Node<'a>> {
    table.either("file", "gradient")?.ok_or_else(|| table.table.blame(miette!("a texture needs `file` or `gradient`")))
}

pub fn read_tiling(table: &Fields, texture: Texture) -> Result<Texture> {
    let pair = |node: Node| Ok(DVec2::from(node.numbers()?).as_vec2());
    let (tiling, offset) = (table.or("tiling", texture.tiling, pair)?, table.or("offset", texture.offset, pair)?);
    Ok(Texture { tiling, offset, ..texture })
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
