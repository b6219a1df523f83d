//! `goldvale new`: a folder with a working scene and a copy of a shader to edit.

use super::{cli::NewArguments, print};
use crate::{
    file::{FilePath, write_new_folder},
    shader::Shader,
};
use miette::Result;
use std::{borrow::Cow, path::PathBuf};

const SCENE: &str = include_str!("new.toml");

/// What the scene gives a shader that has these properties.
const STARTING_VALUES: [(&str, &str, Option<&str>); 5] = [
    ("_MainTex", "\"brick.png\"", Some("brick.png")),
    ("_NormalTex", "\"brick-normal.png\"", Some("brick-normal.png")),
    ("_RampTex", "{ gradient = [\"#203060\", \"#ffc890\"] }", None),
    ("_EmissiveColor", "[0.45, 0.45, 0.45]", None),
    ("_AmbientColor", "[0.5, 0.5, 0.5]", None),
];

pub fn run(arguments: &NewArguments) -> Result<()> {
    let (name, source) = Shader::built_in_source(&arguments.from)?;
    let shader = Shader::built_in(name)?;
    let mut files: Vec<(PathBuf, Cow<[u8]>)> = vec![("shader.glsl".into(), source.as_bytes().into())];
    let mut values = String::new();
    for (property, value, texture) in STARTING_VALUES {
        if shader.header.properties.iter().any(|own| own.name == property) {
            values += &format!("{property} = {value}\n");
            if let Some(texture) = texture {
                files.push((texture.into(), FilePath::BuiltIn(format!("textures/{texture}").into()).read()?));
            }
        }
    }
    files.push(("scene.toml".into(), SCENE.replace("# VALUES\n", &values).into_bytes().into()));
    write_new_folder(&arguments.name, &files)?;
    let [scene, shader] = ["scene.toml", "shader.glsl"].map(|file| arguments.name.join(file));
    print(format_args!("Open {scene:?} with `goldvale view`, then edit {shader:?}: the window follows each save."))
}
