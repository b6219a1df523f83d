//! The material libraries of OBJ files. These often go astray, so a missing file is only a note.

use super::statements::{exists, find_file, finite_numbers, for_each_statement, split_word, words};
use crate::{
    file::FilePath,
    scene::{
        image::{Image, Texture, Wrap},
        import::{Alpha, ModelFile, ModelMaterial, read_image, remove_repeats},
    },
};
use glam::{Vec2, Vec3};
use miette::Result;
use rayon::prelude::*;
use std::{collections::HashMap, sync::Arc};

#[derive(Default)]
struct Definition {
    diffuse: Option<Vec3>,
    opacity: Option<f32>,
    color_map: Option<Map>,
    opacity_map: Option<Map>,
    normal_map: Option<Map>,
    /// Heights by the standard, but many exporters put normal maps here.
    bump_map: Option<Map>,
}

struct Map {
    library: FilePath,
    path: String,
    tiling: Vec2,
    offset: Vec2,
    wrap: Wrap,
    strength: f32,
}

/// Adds a material to `model` for each of `names`. `libraries` holds the text of each `mtllib` line.
pub fn add_materials(obj: &FilePath, libraries: &[String], names: &[&str], model: &mut ModelFile) -> Result<()> {
    // A line may name several libraries, or one with spaces in its name.
    let is_list = |line: &str| words(line).all(|word| word.to_lowercase().ends_with(".mtl"));
    let mut paths: Vec<&str> =
        libraries.iter().flat_map(|line| if is_list(line) { words(line).collect() } else { vec![&**line] }).collect();
    remove_repeats(&mut paths);
    let mut definitions = HashMap::new();
    for library in paths.into_iter().filter_map(|path| find_or_note(obj, path, model)).collect::<Vec<_>>() {
        read_library(&library, &mut definitions)?;
    }

    let used = names.iter().filter_map(|&name| definitions.get(name));
    let maps = used.flat_map(|used| [used.color_map.as_ref(), used.normal_map.as_ref().or(used.bump_map.as_ref())]);
    let mut files: Vec<FilePath> = maps.flatten().filter_map(|map| map.image_file(model)).collect();
    remove_repeats(&mut files);
    let images: HashMap<_, _> = files
        .into_par_iter()
        .map(|file| read_image(&file).map(|image| (file, Arc::new(image))))
        .collect::<Result<_>>()?;

    for &name in names {
        let definition = definitions.get(name);
        if definition.is_none() && !definitions.is_empty() && name != "default" {
            model.notes.push(format!("the material `{name}` is not defined, and is drawn plain"));
        }
        model.materials.push(definition.unwrap_or(&Definition::default()).material(name, &images, &mut model.notes));
    }
    Ok(())
}

/// A missing file is still a dependency, so that it is picked up when it appears.
fn find_or_note(named_in: &FilePath, path: &str, model: &mut ModelFile) -> Option<FilePath> {
    let file =
        find_file(named_in, path).inspect_err(|error| model.notes.push(format!("{error}, and is skipped"))).ok()?;
    model.dependencies.push(file.clone());
    if !exists(&file) {
        model.notes.push(format!("{file} is missing, and is skipped"));
        return None;
    }
    Some(file)
}

fn read_library(library: &FilePath, definitions: &mut HashMap<String, Definition>) -> Result<()> {
    let mut name = String::new();
    for_each_statement(library, |keyword, rest| {
        if keyword == "newmtl" {
            name = rest.into();
        }
        let definition = definitions.entry(name.clone()).or_default();
        let fraction = |text| finite_numbers(text, 1).map(|([fraction], _)| fraction.clamp(0.0, 1.0));
        match keyword.to_lowercase().as_str() {
            "kd" if !rest.starts_with("spectral") => {
                let (channels, count) = finite_numbers(rest.trim_start_matches("xyz"), 1)?;
                definition.diffuse = Some(if count == 3 { channels.into() } else { Vec3::splat(channels[0]) });
            }
            "d" => definition.opacity = Some(fraction(rest.trim_start_matches("-halo"))?),
            // Exporters disagree on which way Tr runs, so d wins, and Tr 1 does not make a model vanish.
            "tr" => definition.opacity = definition.opacity.or(Some(1.0 - fraction(rest)?).filter(|&left| left > 0.0)),
            "map_kd" => definition.color_map = Map::parse(library, rest),
            "map_d" => definition.opacity_map = Map::parse(library, rest),
            "norm" | "map_kn" => definition.normal_map = Map::parse(library, rest),
            "bump" | "map_bump" => definition.bump_map = Map::parse(library, rest),
            _ => {}
        }
        Ok(())
    })
}

impl Definition {
    fn material(&self, name: &str, images: &HashMap<FilePath, Arc<Image>>, notes: &mut Vec<String>) -> ModelMaterial {
        // OBJ cannot say which side shows, and its files often wind their faces either way.
        let mut material = ModelMaterial { two_sided: true, ..ModelMaterial::plain(name) };
        material.color_map = self.color_map.as_ref().and_then(|map| map.texture(images));
        let color = match material.color_map {
            // Some exporters write a black Kd to say that the map replaces it.
            Some(_) => self.diffuse.filter(|&diffuse| diffuse != Vec3::ZERO).unwrap_or(Vec3::ONE),
            None => self.diffuse.unwrap_or(material.color.truncate()),
        };
        material.color = color.extend(self.opacity.unwrap_or(1.0));
        let maps = self.color_map.as_ref().zip(self.opacity_map.as_ref());
        if material.color.w < 1.0 {
            material.alpha = Alpha::Blend;
        } else if maps.is_some_and(|(color_map, opacity_map)| color_map.path == opacity_map.path) {
            material.alpha = Alpha::Cutoff(0.5);
        } else if self.opacity_map.is_some() {
            notes.push(format!("the opacity map of `{name}` is skipped: only the colour map's alpha is read"));
        }
        if let Some(map) = self.normal_map.as_ref().or(self.bump_map.as_ref())
            && let Some(texture) = map.texture(images)
        {
            if self.normal_map.is_some() || looks_like_normals(&texture.image) {
                (material.normal_map, material.normal_scale) = (Some(texture), map.strength);
            } else {
                notes.push(format!("the bump map of `{name}` is skipped: it is not a normal map"));
            }
        }
        material
    }
}

/// Normals mostly point out of the surface, which makes their map blue. Heights are grey.
fn looks_like_normals(image: &Image) -> bool {
    let blue = image.pixels.iter().filter(|&&[red, green, blue, _]| blue > red.max(green).saturating_add(16)).count();
    2 * blue > image.pixels.len()
}

impl Map {
    /// Options such as `-s 2 2`, and then a path that may have spaces in it.
    fn parse(library: &FilePath, mut text: &str) -> Option<Self> {
        let (mut tiling, mut offset, mut wrap, mut strength) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat, 1.0);
        loop {
            let (option, mut rest) = split_word(text);
            let mut values = Vec::new();
            while let (word, after) = split_word(rest)
                && let Some(value) = word.parse::<f32>().ok().filter(|value| value.is_finite() && !after.is_empty())
            {
                values.push(value);
                rest = after;
            }
            let value = |place: usize, default| values.get(place).copied().unwrap_or(default);
            match option {
                "-s" => tiling = Vec2::new(value(0, 1.0), value(1, 1.0)),
                "-o" => offset = Vec2::new(value(0, 0.0), value(1, 0.0)),
                "-bm" => strength = value(0, 1.0),
                "-t" | "-mm" | "-boost" | "-texres" => {}
                "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                    let setting;
                    (setting, rest) = split_word(rest);
                    if (option, setting) == ("-clamp", "on") {
                        wrap = Wrap::Clamp;
                    }
                }
                _ => break,
            }
            text = rest;
        }
        (!text.is_empty()).then(|| Self { library: library.clone(), path: text.into(), tiling, offset, wrap, strength })
    }

    fn image_file(&self, model: &mut ModelFile) -> Option<FilePath> {
        let file = find_or_note(&self.library, &self.path, model)?;
        if !matches!(file.extension().as_str(), "png" | "jpg" | "jpeg" | "tga") {
            model.notes.push(format!("{file} is skipped: save it as PNG, JPEG or TGA"));
            return None;
        }
        Some(file)
    }

    fn texture(&self, images: &HashMap<FilePath, Arc<Image>>) -> Option<Texture> {
        let image = images.get(&find_file(&self.library, &self.path).ok()?)?.clone();
        Some(Texture { tiling: self.tiling, offset: self.offset, wrap: [self.wrap; 2], ..Texture::new(image) })
    }
}
