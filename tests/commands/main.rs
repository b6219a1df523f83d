//! The commands, their errors, and the examples in the manual.

#[path = "../common/mod.rs"]
mod common;
mod cubes;
mod edits;
mod errors;
mod instancing;
mod manual;
mod outputs;
mod saving;
mod scenes;
mod shaders;

const CUBE: &str = "[material.wood]\nshader = \"lambert\"\n[[object]]\nmesh = \"cube\"\nmaterial = \"wood\"\n";
