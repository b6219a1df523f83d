//! A texture map's line in a material library: a path, with options such as `-s 2 2` before or after it.

use super::statements::split_word;
use crate::{
    file::FilePath,
    scene::image::{Image, Texture, Wrap},
};
use glam::Vec2;
use std::sync::Arc;

pub struct Map {
    pub library: FilePath,
    pub path: String,
    pub strength: f32,
    /// From `-imfchan`: 0 to 3 for red, green, blue and alpha.
    pub channel: Option<usize>,
    tiling: Vec2,
    offset: Vec2,
    wrap: Wrap,
}

impl Map {
    /// `None` if the line has no path.
    pub fn parse(library: &FilePath, mut text: &str) -> Option<Self> {
        let mut map = Self {
            library: library.clone(),
            path: String::new(),
            strength: 1.0,
            channel: None,
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
            wrap: Wrap::Repeat,
        };
        while let Some(rest) = map.read_option(text) {
            text = rest;
        }
        // The path may have spaces in it, so it runs to the next option.
        let mut after_path = text;
        while !after_path.is_empty() {
            after_path = split_word(after_path).1;
            if map.read_option(after_path).is_some() {
                break;
            }
        }
        map.path = text[..text.len() - after_path.len()].trim_ascii_end().into();
        while let Some(rest) = map.read_option(after_path) {
            after_path = rest;
        }
        (!map.path.is_empty()).then_some(map)
    }

    /// If `text` starts with an option, applies it and returns what follows.
    fn read_option<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (option, rest) = split_word(text);
        let most_numbers = match option {
            "-s" | "-o" | "-t" => 3,
            "-mm" => 2,
            "-bm" | "-boost" | "-texres" => 1,
            _ => return self.read_option_with_word(option, rest),
        };
        let (numbers, rest) = leading_numbers(rest, most_numbers);
        let pair = |default| Vec2::from([0, 1].map(|place| numbers.get(place).copied().unwrap_or(default)));
        match option {
            "-s" => self.tiling = pair(1.0),
            "-o" => self.offset = pair(0.0),
            "-bm" => self.strength = pair(1.0).x,
            _ => {}
        }
        Some(rest)
    }

    fn read_option_with_word<'a>(&mut self, option: &str, text: &'a str) -> Option<&'a str> {
        let (word, rest) = split_word(text);
        match option {
            "-clamp" if word == "on" => self.wrap = Wrap::Clamp,
            "-imfchan" => self.channel = ["r", "g", "b", "m"].iter().position(|&letter| letter == word),
            "-clamp" | "-blendu" | "-blendv" | "-cc" | "-type" | "-colorspace" => {}
            _ => return None,
        }
        Some(rest)
    }

    pub fn texture(&self, image: Arc<Image>) -> Texture {
        Texture { tiling: self.tiling, offset: self.offset, wrap: [self.wrap; 2], ..Texture::new(image) }
    }
}

/// Up to `most` numbers that `text` starts with, and what follows them.
fn leading_numbers(mut text: &str, most: usize) -> (Vec<f32>, &str) {
    let mut numbers = Vec::new();
    while numbers.len() < most
        && let (word, rest) = split_word(text)
        && let Some(number) = word.parse::<f32>().ok().filter(|number| number.is_finite())
    {
        numbers.push(number);
        text = rest;
    }
    (numbers, text)
}
