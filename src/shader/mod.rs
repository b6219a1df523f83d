//! Materials' shaders, built in or compiled now, and the SPIR-V of the renderer's own passes.

pub mod compile;
mod displacement;
mod flow;
pub mod header;
pub mod traits;

use crate::{
    file::FilePath,
    text::{TextFile, suggest},
};
use compile::{LIBRARY_FOLDERS, Stage, compile_material};
use displacement::Displacement;
use header::Header;
use include_dir::{Dir, include_dir};
use miette::{Result, miette};
use std::{borrow::Cow, sync::Mutex};
use traits::Traits;

static GLSL: Dir = include_dir!("$CARGO_MANIFEST_DIR/glsl");
static SPIRV: Dir = include_dir!("$OUT_DIR/spirv");

pub struct Shader {
    pub name: String,
    pub header: Header,
    pub traits: Traits,
    displacement: Option<Displacement>,
    stages: Vec<Cow<'static, [u8]>>,
}

impl Shader {
    /// Each built-in shader's name and source: the nine ports, then the examples.
    pub fn built_in_sources() -> impl Iterator<Item = (&'static str, &'static str)> {
        let files =
            ["materials", "examples"].into_iter().filter_map(|folder| GLSL.get_dir(folder)).flat_map(Dir::files);
        files.filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
    }

    pub fn built_in_source(typed: &str) -> Result<(&'static str, &'static str)> {
        Self::built_in_sources().find(|(name, _)| name.eq_ignore_ascii_case(typed)).ok_or_else(|| {
            let help = suggest(typed, Self::built_in_sources().map(|(name, _)| name));
            miette!(help = help, "unknown shader `{typed}`: it is neither built in nor a .glsl file")
        })
    }

    pub fn built_in(typed: &str) -> Result<Self> {
        let (name, text) = Self::built_in_source(typed)?;
        let file = TextFile { name: name.into(), text: text.into() };
        let stages = Stage::FILES[..Stage::Probe as usize].iter().map(|stage| spirv(&format!("{name}.{stage}")).into());
        let traits = Traits::from_words(bytemuck::pod_read_unaligned(spirv(&format!("{name}.traits"))));
        Self::assemble(&file, Header::parse(&file)?, stages.collect(), traits)
    }

    /// Adds every include that it looks for on disk to `looked_for`, also when it fails, so that they can be watched.
    pub fn from_file(path: &FilePath, looked_for: &mut Vec<FilePath>) -> Result<Self> {
        let file = path.read_text()?;
        let header = Header::parse(&file)?;
        let own_files = Mutex::new(vec![path.clone()]);
        let beside = |from: &str, name: &str| {
            let mut own_files = own_files.lock().ok()?;
            let sibling = own_files.iter().find(|own| own.to_string() == from)?.sibling(name).ok()?;
            if !own_files.contains(&sibling) {
                own_files.push(sibling.clone());
            }
            // A user's `noise.glsl` may be meant to build on ours.
            sibling.read_text().ok().filter(|found| found.name != from || library_file(name).is_none())
        };
        let compiled =
            compile_material(&file, &header, &|from, name| beside(from, name).or_else(|| library_file(name)));
        looked_for.extend(own_files.into_inner().unwrap_or_default().into_iter().skip(1));
        let (stages, traits) = compiled?;
        Self::assemble(&file, header, stages.into_iter().map(Cow::from).collect(), traits)
    }

    fn assemble(file: &TextFile, header: Header, stages: Vec<Cow<'static, [u8]>>, traits: Traits) -> Result<Self> {
        let parse = |(text, line): &(String, usize)| {
            Displacement::parse(text, &header.properties).map_err(|error| file.locate_line(*line, &error))
        };
        let displacement = header.displacement.as_ref().map(parse).transpose()?;
        Ok(Self { name: file.name.clone(), header, traits, displacement, stages })
    }

    pub fn spirv(&self, stage: Stage) -> &[u8] {
        &self.stages[stage as usize]
    }

    /// The farthest that a vertex moves, in its mesh's units, given each float property's value by its index.
    pub fn displacement(&self, value_of: impl Fn(usize) -> f32) -> Result<f32> {
        self.displacement.as_ref().map_or(Ok(0.0), |displacement| displacement.evaluate(value_of))
    }
}

/// What build.rs made of a file in `glsl/passes/`.
pub fn spirv(name: &str) -> &'static [u8] {
    SPIRV.get_file(name).unwrap_or_else(|| panic!("build.rs did not compile {name}")).contents()
}

/// The same for multisampled attachments. Only a shader that reads them has a second form.
pub fn multisampled_spirv(name: &str) -> &'static [u8] {
    SPIRV.get_file(format!("multisampled_{name}")).map_or_else(|| spirv(name), |file| file.contents())
}

fn library_file(name: &str) -> Option<TextFile> {
    LIBRARY_FOLDERS.iter().find_map(|folder| {
        let text = GLSL.get_file(format!("{folder}/{name}"))?.contents_utf8()?.into();
        Some(TextFile { name: format!("glsl/{folder}/{name}"), text })
    })
}
