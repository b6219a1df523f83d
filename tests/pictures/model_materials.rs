//! glTF materials in any combination, against the specification's formulas under Lambert light.

use crate::{assert_near, center, color_at, common::Folder};
use glam::{Vec3, Vec4, vec3, vec4};
use image::RgbaImage;
use serde_json::{Value, json};

/// The camera looks at the file's front, and the sun is 60° above it. Eight squares fit across the picture.
const SCENE: &str = "color_space = 'linear'\nbackground = [0, 0, 1]\n\
                     [camera]\nposition = [0, 0, 5]\nrotation = [0, 180, 0]\northo_size = 4\n\
                     [sun]\nrotation = [60, 180, 0]\ncolor = [1, 1, 1]\nshadow_strength = 0\n\
                     [ambient]\nsky = [0.4, 0.4, 0.4]\n[[object]]\nmesh = 'model.gltf'\n";
const TOWARDS_SUN: Vec3 = vec3(0.0, 0.866, 0.5);

const FACTOR: Vec4 = vec4(0.9, 0.7, 0.8, 0.9);
const VERTEX_COLOR: Vec4 = vec4(0.4, 0.9, 0.6, 0.7);
const EMISSION: Vec3 = vec3(0.1, 0.05, 0.02);
const EMISSION_STRENGTH: f32 = 3.0;
const NORMAL_SCALE: f32 = 0.5;
/// For colour, normals and emission. The right half of each image has this, and the left half is black and clear.
const TEXELS: [[u8; 4]; 3] = [[230, 150, 200, 204], [150, 215, 225, 60], [255, 200, 90, 0]];

fn to_linear(color: Vec3) -> Vec3 {
    color.map(|channel| if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) })
}

fn to_srgb(color: Vec3) -> Vec3 {
    color.map(|channel| if channel <= 0.0031308 { channel * 12.92 } else { 1.055 * channel.powf(1.0 / 2.4) - 0.055 })
}

#[derive(Clone, Copy, Debug, Default)]
struct Case {
    color_map: bool,
    vertex_colors: bool,
    normal_map: bool,
    emission: bool,
    emission_map: bool,
    /// 0 is opaque, 1 is a mask, and 2 blends.
    alpha_mode: usize,
    unlit: bool,
    double_sided: bool,
    seen_from_behind: bool,
    /// For colour, normals and emission.
    uv_sets: [usize; 3],
}

impl Case {
    fn random(random: &mut fastrand::Rng) -> Self {
        Self {
            color_map: random.bool(),
            vertex_colors: random.bool(),
            normal_map: random.bool(),
            emission: random.bool(),
            emission_map: random.bool(),
            alpha_mode: random.usize(..3),
            unlit: random.f32() < 0.2,
            double_sided: random.f32() < 0.6,
            seen_from_behind: random.f32() < 0.4,
            uv_sets: [0; 3],
        }
    }

    fn material(&self) -> Value {
        // Set n has u near n/10, and only its own transform moves that just into the right half.
        let texture = |index: usize| {
            let set = self.uv_sets[index];
            let transform = json!({"scale": [10, 1], "offset": [0.75 - set as f32, 0]});
            json!({"index": index, "texCoord": set, "extensions": {"KHR_texture_transform": transform}})
        };
        let mut material = json!({
            "name": "m", "pbrMetallicRoughness": {"baseColorFactor": FACTOR.to_array()}, "doubleSided": self.double_sided,
            "alphaMode": (["OPAQUE", "MASK", "BLEND"][self.alpha_mode]), "alphaCutoff": 0.55,
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": EMISSION_STRENGTH}},
        });
        if self.color_map {
            material["pbrMetallicRoughness"]["baseColorTexture"] = texture(0);
        }
        if self.normal_map {
            material["normalTexture"] = texture(1);
            material["normalTexture"]["scale"] = NORMAL_SCALE.into();
        }
        if self.emission {
            material["emissiveFactor"] = json!(EMISSION.to_array());
        }
        if self.emission_map {
            material["emissiveTexture"] = texture(2);
        }
        if self.unlit {
            material["extensions"]["KHR_materials_unlit"] = json!({});
        }
        material
    }

    /// Such a material keeps the half-Lambert port, whose formula is tested with the other ports.
    fn has_only_a_normal_map(&self) -> bool {
        let has_more = self.vertex_colors || self.emission || self.unlit || self.double_sided || self.alpha_mode != 0;
        self.normal_map && !has_more
    }

    fn expected(&self) -> Vec3 {
        let [color_texel, normal_texel, emission_texel] = TEXELS.map(|texel| Vec4::from(texel.map(f32::from)) / 255.0);
        let or_white = |is_used: bool, color: Vec4| if is_used { color } else { Vec4::ONE };
        let decoded = |texel: Vec4| to_linear(texel.truncate()).extend(texel.w);
        let base = FACTOR * or_white(self.color_map, decoded(color_texel)) * or_white(self.vertex_colors, VERTEX_COLOR);

        let bump = (2.0 * normal_texel.truncate() - 1.0) * vec3(NORMAL_SCALE, NORMAL_SCALE, 1.0);
        let normal = if self.normal_map { bump.normalize() } else { Vec3::Z };
        // Half a turn about y reverses x and z, and the back face then reverses all three.
        let normal = if self.seen_from_behind { normal * vec3(1.0, -1.0, 1.0) } else { normal };
        let light = to_linear(Vec3::splat(0.4)) + normal.dot(TOWARDS_SUN).max(0.0);
        let glow = EMISSION * EMISSION_STRENGTH * or_white(self.emission_map, decoded(emission_texel)).truncate();
        let color =
            if self.unlit { base.truncate() } else { base.truncate() * light + glow * f32::from(self.emission) };

        let opacity = [1.0, f32::from(base.w >= 0.55), base.w][self.alpha_mode];
        let is_culled = self.seen_from_behind && !self.double_sided;
        to_srgb(Vec3::Z.lerp(color.min(Vec3::ONE), if is_culled { 0.0 } else { opacity }))
    }
}

/// Writes `model.gltf`, with a square for each case in rows of eight. One alone fills the picture.
fn write_model(folder: &Folder, cases: &[Case]) {
    let corners = [[-0.5f32, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
    let (mut bytes, mut accessors) = (Vec::<u8>::new(), Vec::new());
    let mut accessor = |element: &dyn Fn(f32, f32) -> Vec<f32>| {
        let kind = format!("VEC{}", element(0.0, 0.0).len());
        accessors
            .push(json!({"bufferView": 0, "byteOffset": bytes.len(), "count": 6, "type": kind, "componentType": 5126}));
        bytes.extend(corners.iter().flat_map(|&[x, y]| element(x, y)).flat_map(f32::to_le_bytes));
        accessors.len() - 1
    };
    let mut plain =
        json!({"POSITION": accessor(&|x, y| vec![x, y, 0.0]), "NORMAL": accessor(&|_, _| vec![0.0, 0.0, 1.0])});
    for set in 0..4 {
        plain[format!("TEXCOORD_{set}")] = accessor(&|x, y| vec![0.1 * set as f32 + 0.01 * x, 0.5 - y]).into();
    }
    let mut painted = plain.clone();
    painted["COLOR_0"] = accessor(&|_, _| VERTEX_COLOR.to_array().into()).into();
    folder.write("model.bin", &bytes);
    for (index, texel) in TEXELS.into_iter().enumerate() {
        // The last column keeps a clamped read past the end from finding the texel.
        let image = RgbaImage::from_fn(16, 1, |x, _| if (8..15).contains(&x) { texel } else { [0; 4] }.into());
        image.save(folder.path(&format!("{index}.png"))).unwrap();
    }

    let (mut meshes, mut nodes) = (Vec::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        let attributes = if case.vertex_colors { &painted } else { &plain };
        meshes.push(json!({"primitives": [{"attributes": attributes, "material": index}]}));
        let rotation = if case.seen_from_behind { [0, 1, 0, 0] } else { [0, 0, 0, 1] };
        let place = [(index % 8) as f32 - 3.5, 3.5 - (index / 8) as f32, 0.0];
        let (translation, side) = if cases.len() == 1 { ([0.0; 3], 8) } else { (place, 1) };
        nodes.push(
            json!({"mesh": index, "translation": translation, "rotation": rotation, "scale": [side, side, side]}),
        );
    }
    let model = json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "meshes": meshes, "accessors": accessors,
        "materials": cases.iter().map(Case::material).collect::<Vec<_>>(),
        "buffers": [{"uri": "model.bin", "byteLength": bytes.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "images": [{"uri": "0.png"}, {"uri": "1.png"}, {"uri": "2.png"}],
        "samplers": [{"wrapS": 33071}],
        "textures": ([0, 1, 2].map(|image| json!({"source": image, "sampler": 0}))),
    });
    folder.write("model.gltf", model.to_string());
}

fn check(cases: &[Case]) {
    let folder = Folder::with_scene(SCENE);
    write_model(&folder, cases);
    let picture = folder.render("--size 128x128 --msaa 1");
    for (index, case) in (0..).zip(cases) {
        let found = color_at(&picture, index % 8 * 16 + 8, index / 8 * 16 + 8);
        assert!(found.abs_diff_eq(case.expected(), 2.0 / 255.0), "{found} is not {} for {case:?}", case.expected());
    }
}

#[test]
fn every_feature_shows_beside_any_others() {
    let mut random = fastrand::Rng::with_seed(13);
    let cases = std::iter::repeat_with(|| Case::random(&mut random)).filter(|case| !case.has_only_a_normal_map());
    check(&cases.take(64).collect::<Vec<_>>());
}

#[test]
fn every_texture_reads_its_own_uv_set() {
    let textured = Case { color_map: true, normal_map: true, emission: true, emission_map: true, ..Default::default() };
    check(&[[0, 1, 2], [1, 0, 3], [2, 3, 1], [3, 2, 0]].map(|uv_sets| Case { uv_sets, ..textured }));
}

#[test]
fn a_back_face_is_lit_in_a_mirrored_object_too() {
    let folder = Folder::with_scene(SCENE);
    for seen_from_behind in [false, true] {
        let case = Case { normal_map: true, double_sided: true, seen_from_behind, ..Default::default() };
        write_model(&folder, &[case]);
        assert_near(center(&folder.render("--size 16x16 --set object.0.scale=-1,1,1")), case.expected(), 2.0);
    }
}

#[test]
fn a_scene_adjusts_a_material_by_the_names_of_its_nearest_simple_shader() {
    let plain = Case::default();
    for (case, adjustments) in [
        (plain, "_MainColor = [0.2, 0.9, 0.1]\n_MainTex = { gradient = ['#c0c0c0'] }"),
        (Case { vertex_colors: true, ..plain }, "_Color = [0.2, 0.9, 0.1]"),
        (Case { alpha_mode: 1, ..plain }, "_Color = [0.2, 0.9, 0.1, 0.3]\n_Cutoff = 0.2"),
        (Case { alpha_mode: 2, color_map: true, ..plain }, "_Color = [0.2, 0.9, 0.1, 0.3]"),
        (Case { seen_from_behind: true, ..plain }, "cull = 'back'"),
    ] {
        let folder = Folder::with_scene(&format!("{SCENE}[material.'model.gltf#m']\n{adjustments}"));
        // Being double-sided is what moves it from a simple shader to the general one.
        let [simple, general] = [false, true].map(|double_sided| {
            write_model(&folder, &[Case { double_sided, ..case }]);
            center(&folder.render("--size 16x16"))
        });
        assert_near(general, simple, 1.0);
        assert!(!general.abs_diff_eq(Case { double_sided: true, ..case }.expected(), 0.05), "{adjustments}");
    }
}

#[test]
fn a_scene_adjusts_opacity_and_bumps_under_the_general_shader() {
    let bumpy = Case { normal_map: true, double_sided: true, ..Default::default() };
    let flat = Case { normal_map: false, ..bumpy }.expected();
    // The same normal as the model's own map gives, packed Unity's way.
    let packed = "_NormalTex = { gradient = ['#ffd7d796'] }";
    for (case, adjustments, expected) in [
        (bumpy, "_AoTu = 0", flat),
        (bumpy, "_NormalTex = { gradient = ['#8080ff'] }", flat),
        (bumpy, packed, bumpy.expected()),
        (Case { alpha_mode: 2, ..Default::default() }, "_AphlaScale = 0", Vec3::Z),
    ] {
        let folder = Folder::with_scene(&format!("{SCENE}[material.'model.gltf#m']\n{adjustments}"));
        write_model(&folder, &[case]);
        assert_near(center(&folder.render("--size 16x16")), expected, 3.0);
    }
}

#[test]
fn the_colour_carries_from_the_general_shader_into_another() {
    let scene = SCENE.replace("[[object]]", "[[object]]\nprefab = 'p'\nshader = 'unlit_color'\n[[prefab.p.part]]");
    let folder = Folder::with_scene(&scene);
    for alpha_mode in [0, 1] {
        write_model(&folder, &[Case { double_sided: true, alpha_mode, ..Default::default() }]);
        assert_near(center(&folder.render("--size 16x16")), to_srgb(FACTOR.truncate()), 1.0);
    }
}
