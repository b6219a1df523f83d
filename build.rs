//! Compiles `glsl/` to SPIR-V, which `src/shader/mod.rs` embeds.

// The program uses more of these modules than the build does.
#![allow(dead_code)]

#[path = "src/shader/compile.rs"]
mod compile;
#[path = "src/shader/flow.rs"]
mod flow;
#[path = "src/shader/header.rs"]
mod header;
#[path = "src/text.rs"]
mod text;
#[path = "src/shader/traits.rs"]
mod traits;

use compile::{LIBRARY_FOLDERS, Options, Stage, compile, compile_material};
use miette::{IntoDiagnostic, Result};
use rayon::prelude::*;
use std::{env, fs, path::PathBuf};
use text::TextFile;

fn read(folder: &str, name: &str) -> Option<TextFile> {
    let name = format!("glsl/{folder}/{name}");
    Some(TextFile { text: fs::read_to_string(&name).ok()?, name })
}

fn library_file(_from: &str, name: &str) -> Option<TextFile> {
    LIBRARY_FOLDERS.iter().find_map(|folder| read(folder, name))
}

/// Each file that is made from one source, with its contents.
fn outputs(folder: &str, name: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let Some((file, (stem, extension))) = read(folder, name).zip(name.rsplit_once('.')) else { return Ok(vec![]) };
    let mut outputs = Vec::new();
    match (folder, extension) {
        ("passes", "vert" | "frag" | "comp") => {
            outputs.push((name.into(), compile(&file, &Options::default(), &library_file)?));
            if file.text.contains("#include \"attachments.glsl\"") {
                let options = Options { define: Some("MULTISAMPLED"), ..Options::default() };
                outputs.push((format!("multisampled_{name}"), compile(&file, &options, &library_file)?));
            }
        }
        ("materials" | "examples", "glsl") => {
            let (stages, traits) = compile_material(&file, &header::Header::parse(&file)?, &library_file)?;
            outputs.extend(Stage::FILES.iter().map(|stage| format!("{stem}.{stage}")).zip(stages));
            outputs.push((format!("{stem}.traits"), traits.to_words().map(u32::to_le_bytes).concat()));
        }
        _ => {}
    }
    Ok(outputs)
}

fn build() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR").into_diagnostic()?).join("spirv");
    fs::create_dir_all(&out).into_diagnostic()?;
    let mut sources = Vec::new();
    for folder in ["passes", "materials", "examples"] {
        for entry in fs::read_dir(format!("glsl/{folder}")).into_diagnostic()? {
            sources.push((folder, entry.into_diagnostic()?.file_name().to_string_lossy().into_owned()));
        }
    }
    sources.par_iter().try_for_each(|(folder, name)| {
        outputs(folder, name)?
            .into_iter()
            .try_for_each(|(name, bytes)| fs::write(out.join(name), bytes).into_diagnostic())
    })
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
