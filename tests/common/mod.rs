//! Runs the real binary, always under the validation layer. Without a driver or the layer, every test fails.

// Each test binary uses its own share of this.
#![allow(dead_code)]

use image::RgbImage;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

pub fn project_file(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// A scratch folder that Goldvale runs in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `scene` as its `scene.toml`.
    pub fn with_scene(scene: &str) -> Self {
        let folder = Self::new();
        folder.write("scene.toml", scene);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// `arguments` are split at spaces. `GOLDVALE_TEST_DEVICE` picks a device other than lavapipe.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_goldvale"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        if !arguments.contains("--device") {
            command.args(["--device", &std::env::var("GOLDVALE_TEST_DEVICE").unwrap_or("lavapipe".into())]);
        }
        if !arguments.contains("--validate") {
            command.arg("--validate");
        }
        command
    }

    /// Checks the exit status, and returns all that was printed.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> String {
        printed(self.command(arguments).output().unwrap(), status)
    }

    /// Renders `scene.toml`.
    #[track_caller]
    pub fn render(&self, options: &str) -> RgbImage {
        self.run(&format!("render scene.toml -o out.png {options}"), 0);
        self.picture("out.png")
    }
}

#[track_caller]
pub fn printed(output: Output, status: i32) -> String {
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

/// The share of pixels where some channel differs by more than `tolerance`.
#[track_caller]
pub fn share_different(a: &RgbImage, b: &RgbImage, tolerance: u8) -> f32 {
    assert_eq!(a.dimensions(), b.dimensions());
    let differs =
        a.pixels().zip(b.pixels()).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > tolerance));
    differs.count() as f32 / a.pixels().len() as f32
}
