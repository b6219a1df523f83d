//! Compiles `glsl/` to SPIR-V, which the program embeds.

// The program uses more of these modules than the build does.
#![allow(dead_code)]

#[path = "src/shader"]
mod shader {
    pub mod ascii;
    pub mod compile;
    pub mod cursor;
    pub mod declarations;
    pub mod flow;
    pub mod header;
    pub mod library;
    pub mod messages;
    pub mod parse;
    pub mod parse_state;
    pub mod program;
    pub mod property;
    pub mod reflect;
    pub mod scan;
    pub mod state;
    pub mod traits;
}
#[path = "src/text.rs"]
mod text;

use miette::{IntoDiagnostic, Result};
use rayon::prelude::*;
use shader::{
    compile::{Options, compile},
    library,
    program::{Files, Program, Source, Stage},
};
use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::Arc,
};
use text::TextFile;

/// Compiles a built-in shader under its default keywords. Other variants are compiled when a scene asks for them.
fn compile_material(name: &str, text: &str, folder: &Path) -> Result<()> {
    let main = TextFile { name: name.into(), text: text.into() };
    let header = shader::parse::parse(&main)?;
    let keywords = header.active_keywords(&[], &|property| header.default_number(property));
    let files = Arc::new(Files { main, includes: Default::default() });
    for pass in &header.passes {
        let program = Program::new(Source::new(&files, &header, pass, &keywords), |_| None)?;
        for stage in [Stage::CASTER_VERTEX, Stage::BAKE_VERTEX, Stage::BAKE_SHAPE, Stage::BAKE_LIGHT] {
            program.spirv(stage)?;
        }
        for (stage, spirv) in program.compiled_stages() {
            fs::write(folder.join(format!("{:x}", program.source.key(stage))), &spirv[..]).into_diagnostic()?;
        }
    }
    Ok(())
}

fn build() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR").into_diagnostic()?);
    let materials = out.join("materials");
    let _ = fs::remove_dir_all(&materials);
    fs::create_dir_all(&materials).into_diagnostic()?;
    let sources: Vec<_> = library::built_in_sources().collect();
    sources.par_iter().try_for_each(|(name, text)| compile_material(name, text, &materials))?;
    fs::create_dir_all(out.join("spirv")).into_diagnostic()?;
    for file in library::files_in("passes").filter(|file| !file.name.ends_with(".glsl")) {
        let name = file.name.trim_start_matches("glsl/passes/");
        fs::write(out.join("spirv").join(name), compile(&file, &Options::default(), &library::include)?)
            .into_diagnostic()?;
        let options = Options { defines: &["MULTISAMPLED"], ..Options::default() };
        fs::write(out.join("spirv").join(format!("multisampled_{name}")), compile(&file, &options, &library::include)?)
            .into_diagnostic()?;
    }
    Ok(())
}

fn main() {
    println!("cargo::rerun-if-changed=glsl");
    // Cargo does not see files that are added to an embedded folder.
    println!("cargo::rerun-if-changed=assets");
    if let Err(error) = build() {
        let help = error.help().map_or(String::new(), |help| format!(" ({help})"));
        println!("cargo::error={}{help}", error.to_string().replace('\n', " "));
    }
}
