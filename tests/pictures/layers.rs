//! Flat layers before the camera, each with a shader of its own, drawn in every way that must give the same picture.

use crate::{assert_near, color_at, common::Folder};
use glam::Vec3;

/// The view is 2 units and this many pixels across.
const SIDE: u32 = 32;

const VERT: &str = "struct v2f { vec4 pos; vec4 screen; vec3 world; vec2 uv; };\n\
    v2f vert(appdata v) {\n\
        vec4 pos = UnityObjectToClipPos(v.vertex);\n\
        return v2f(pos, ComputeScreenPos(pos), UnityObjectToWorldPos(v.vertex), v.uv);\n\
    }\n";

pub fn frag(color: &str) -> String {
    format!("vec4 frag(v2f i) {{ return {color}; }}\n")
}

/// A quad that faces the camera, which is at z = -5.
pub struct Layer {
    shader: String,
    position: [f32; 3],
    side: f32,
}

impl Layer {
    /// `code` follows a `vert` that gives `i.screen`, `i.world` and `i.uv`.
    pub fn with_code(z: f32, header: &str, code: &str) -> Self {
        Self { shader: format!("{header}\n{VERT}{code}"), position: [0.0, 0.0, z], side: 4.0 }
    }

    pub fn new(z: f32, header: &str, color: &str) -> Self {
        Self::with_code(z, header, &frag(color))
    }

    /// Over only the view's upper right quarter.
    pub fn in_corner(self) -> Self {
        Self { position: [1.0, 1.0, self.position[2]], side: 2.0, ..self }
    }

    fn toml(&self, name: &str, is_scattered: bool) -> String {
        let Self { position, side, .. } = self;
        let material = format!("[material.{name}]\nshader = '{name}.glsl'\n");
        let part = format!("mesh = 'quad'\nmaterial = '{name}'\nscale = {side}\n");
        if is_scattered {
            let scatter = format!("[[scatter]]\nprefab = '{name}'\ncount = 1\nposition = {position:?}\n");
            format!("{material}[[prefab.{name}.part]]\n{part}{scatter}")
        } else {
            format!("{material}[[object]]\n{part}position = {position:?}\n")
        }
    }
}

/// The middle of a pixel in the upper right quarter, and of one in each other quarter.
pub const PLACES: [[f32; 2]; 4] = [[0.53125, 0.53125], [-0.46875, 0.53125], [0.53125, -0.46875], [-0.46875, -0.46875]];

/// As objects and as scatters, fast and plain, with and without MSAA. `start` begins the scene file.
#[track_caller]
pub fn check_in(folder: &Folder, start: &str, layers: &[Layer], expected: impl Fn([f32; 2]) -> Vec3) {
    let ways =
        [(false, "--msaa 1"), (true, "--msaa 4"), (false, "--msaa 4 --reference"), (true, "--msaa 1 --reference")];
    for (is_scattered, options) in ways {
        let camera = "[camera]\nposition = [0, 0, -5]\nrotation = [0, 0, 0]\northo_size = 1\nnear = 1\nfar = 11\n";
        let mut scene = format!("background = [0, 0, 0]\n{start}\n{camera}");
        for (index, layer) in layers.iter().enumerate() {
            folder.write(&format!("layer{index}.glsl"), &layer.shader);
            scene += &layer.toml(&format!("layer{index}"), is_scattered);
        }
        folder.write("scene.toml", scene);
        let picture = folder.render(&format!("--size {SIDE}x{SIDE} {options}"));
        for [x, y] in PLACES {
            let [column, row] = [1.0 + x, 1.0 - y].map(|from_corner| (from_corner * SIDE as f32 / 2.0) as u32);
            println!("at {x}, {y} with {options}, scattered: {is_scattered}");
            assert_near(color_at(&picture, column, row), expected([x, y]), 2.0);
        }
    }
}

#[track_caller]
pub fn check(layers: &[Layer], expected: impl Fn([f32; 2]) -> Vec3) {
    check_in(&Folder::new(), "", layers, expected);
}

pub fn by_corner(in_corner: Vec3, elsewhere: Vec3) -> impl Fn([f32; 2]) -> Vec3 {
    move |[x, y]| if x > 0.0 && y > 0.0 { in_corner } else { elsewhere }
}
