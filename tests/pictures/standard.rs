//! The `standard` shader, against Unity's formulas worked out here.

use crate::{
    assert_near, center,
    common::Folder,
    formulas::{decode, encode, facing},
};
use glam::{FloatExt, Quat, Vec3, Vec4, vec3};

const TINY: &str = "--size 5x5 --msaa 1";
const TO_CAMERA: Vec3 = Vec3::NEG_Z;
const SUN: Vec3 = vec3(0.7, 0.6, 0.5);
const AMBIENT: Vec3 = vec3(0.2, 0.25, 0.3);
/// It is plain, so it is the reflection at every roughness, and what shows through.
const BACKGROUND: Vec3 = vec3(0.3, 0.5, 0.4);
const LAMP: Vec3 = vec3(0.4, 0.7, 0.9);
const LAMP_POSITION: Vec3 = vec3(-1.0, 0.5, -1.5);

/// In the numbers that shading uses.
struct Surface {
    diffuse: Vec3,
    specular: Vec3,
    reflectivity: f32,
    smoothness: f32,
    normal: Vec3,
}

/// A turned quad under the sun and one lamp.
struct Stage {
    is_linear: bool,
    yaw: f32,
    sun_angles: [f32; 2],
}

impl Stage {
    fn render(&self, material: &str) -> Vec3 {
        let (space, yaw, [pitch, turn]) = (if self.is_linear { "linear" } else { "gamma" }, self.yaw, self.sun_angles);
        let scene = format!(
            "color_space = '{space}'\nbackground = {BACKGROUND}\n[camera]\nposition = [0, 0, -10]\northo_size = 0.1\n\
             [sun]\nrotation = [{pitch}, {turn}, 0]\ncolor = {SUN}\nshadow_strength = 0\n[ambient]\nsky = {AMBIENT}\n\
             [[light]]\nposition = {LAMP_POSITION}\ncolor = {LAMP}\n[material.m]\nshader = 'standard'\n{material}\n\
             [[object]]\nmesh = 'quad'\nmaterial = 'm'\nrotation = [0, {yaw}, 0]"
        );
        center(&Folder::with_scene(&scene).render(TINY))
    }

    fn decode(&self, color: Vec3) -> Vec3 {
        if self.is_linear { decode(color) } else { color }
    }

    fn encode(&self, color: Vec3) -> Vec3 {
        if self.is_linear { encode(color) } else { color }
    }

    /// On a quad the tangent is +X, the bitangent +Y and the normal −Z.
    fn to_world(&self, in_tangent_space: Vec3) -> Vec3 {
        Quat::from_rotation_y(self.yaw.to_radians()) * (in_tangent_space * vec3(1.0, 1.0, -1.0))
    }

    fn metal(&self, albedo: Vec3, metallic: f32, smoothness: f32) -> Surface {
        let plastic: f32 = if self.is_linear { 0.04 } else { 0.2209 };
        let reflectivity = plastic.lerp(1.0, metallic);
        let specular = Vec3::splat(plastic).lerp(albedo, metallic);
        let normal = self.to_world(Vec3::Z);
        Surface { diffuse: albedo * (1.0 - reflectivity), specular, reflectivity, smoothness, normal }
    }

    fn glossy(&self, albedo: Vec3, specular: Vec3, smoothness: f32) -> Surface {
        let (reflectivity, normal) = (specular.max_element(), self.to_world(Vec3::Z));
        Surface { diffuse: albedo * (1.0 - reflectivity), specular, reflectivity, smoothness, normal }
    }

    fn response(&self, surface: &Surface, to_light: Vec3) -> Vec3 {
        let half = (to_light + TO_CAMERA).normalize();
        let [nl, nv, nh] = [to_light, TO_CAMERA, half].map(|direction| surface.normal.dot(direction).max(0.0));
        let (lh, rough) = (to_light.dot(half), 1.0 - surface.smoothness);
        let scatter = |cosine: f32| 1.0 + (2.0 * lh * lh * rough - 0.5) * (1.0 - cosine).powi(5);
        let a = rough * rough;
        let distribution = (a / (nh * nh * (a * a - 1.0) + 1.0)).powi(2);
        let visibility = 0.5 / (nl * (nv * (1.0 - a) + a) + nv * (nl * (1.0 - a) + a));
        let highlight = (distribution * visibility).powf(if self.is_linear { 1.0 } else { 0.5 });
        let fresnel = surface.specular + (1.0 - surface.specular) * (1.0 - lh).powi(5);
        nl * (surface.diffuse * scatter(nl) * scatter(nv) + highlight * fresnel)
    }

    fn shade(&self, surface: &Surface, occlusion: f32) -> Vec3 {
        let sun = self.decode(SUN) * self.response(surface, -facing(self.sun_angles[0], self.sun_angles[1]));
        let falloff = 1.0 / (1.0 + 25.0 * LAMP_POSITION.length_squared() / 100.0);
        let lamp = self.decode(LAMP) * falloff * self.response(surface, LAMP_POSITION.normalize());
        let rough = 1.0 - surface.smoothness;
        let kept = if self.is_linear { 1.0 / (rough.powi(4) + 1.0) } else { 1.0 - 0.28 * rough.powi(3) };
        let grazing = Vec3::splat((surface.smoothness + surface.reflectivity).min(1.0));
        let mirrored = surface.specular.lerp(grazing, (1.0 - surface.normal.dot(TO_CAMERA)).powi(5));
        sun + lamp + occlusion * (self.decode(AMBIENT) * surface.diffuse + kept * mirrored * self.decode(BACKGROUND))
    }
}

/// A texture of one colour. Multiples of 0.2 fit 8 bits exactly.
fn plain(texel: impl Into<Vec4>) -> String {
    format!("{{ gradient = [{}] }}", texel.into())
}

#[test]
fn both_workflows_follow_the_formulas_for_random_numbers_in_both_colour_spaces() {
    let mut rng = fastrand::Rng::with_seed(11);
    for round in 0..8 {
        let mut between = |low: f32, high: f32| low.lerp(high, rng.f32());
        let (yaw, sun_angles) = (between(-70.0, 20.0), [between(-30.0, 30.0), between(-50.0, 10.0)]);
        let stage = Stage { is_linear: round % 2 == 1, yaw, sun_angles };
        let [albedo, specular] = [0.9, 0.6].map(|most| Vec3::from([0; 3].map(|_| between(0.1, most))));
        let (metallic, smoothness) = (between(0.0, 1.0), between(0.0, 0.7));
        let surface = match round / 4 {
            0 => stage.metal(stage.decode(albedo), stage.decode(Vec3::splat(metallic)).x, smoothness),
            _ => stage.glossy(stage.decode(albedo), stage.decode(specular), smoothness),
        };
        let found = stage.render(&format!(
            "_Workflow = {}\n_Color = {albedo}\n_SpecColor = {specular}\n_Metallic = {metallic}\n_Glossiness = {smoothness}",
            round / 4
        ));
        assert_near(found, stage.encode(stage.shade(&surface, 1.0)), 2.5);
    }
}

#[test]
fn each_mode_meets_the_background_in_its_own_way() {
    let stage = Stage { is_linear: false, yaw: 10.0, sun_angles: [30.0, -40.0] };
    let (albedo, alpha) = (vec3(0.7, 0.3, 0.2), 0.4);
    let surface = stage.metal(albedo, 0.2, 0.5);
    let solid = stage.shade(&surface, 1.0);
    let clear = stage.shade(&Surface { diffuse: surface.diffuse * alpha, ..surface }, 1.0);
    let showing_through = (1.0 - alpha) * (1.0 - surface.reflectivity);
    for (mode, expected) in [
        ("_Mode = 0", solid),
        ("_Mode = 1", BACKGROUND),
        ("_Mode = 1\n_Cutoff = 0.3", solid),
        ("_Mode = 2", BACKGROUND.lerp(solid, alpha)),
        ("_Mode = 3", clear + showing_through * BACKGROUND),
    ] {
        assert_near(
            stage.render(&format!("{mode}\n_Color = {}\n_Metallic = 0.2", albedo.extend(alpha))),
            expected,
            2.5,
        );
    }
}

#[test]
fn every_map_takes_its_part() {
    let (texel, detail, glow, specular) =
        (vec3(0.8, 0.6, 0.4), vec3(0.4, 0.6, 0.4), vec3(0.2, 0.4, 0.0), vec3(0.2, 0.4, 0.2));
    let unit = |x: f32, y: f32| vec3(x, y, (1.0 - x * x - y * y).sqrt());
    let (bump, fine_bump) = (unit(0.3, -0.3), unit(-0.2, 0.6));
    let blended = vec3(bump.x + fine_bump.x, bump.y + fine_bump.y, bump.z * fine_bump.z).normalize();
    let maps = [
        ("_MainTex", plain((texel, 1.0))),
        ("_MetallicGlossMap", plain([0.4, 0.0, 0.0, 0.8])),
        ("_SpecGlossMap", plain((specular, 0.6))),
        ("_BumpMap", plain([0.6, 0.4, 1.0, 1.0])),
        ("_OcclusionMap", plain([1.0, 0.2, 1.0, 1.0])),
        ("_EmissionMap", plain((glow, 1.0))),
        ("_DetailMask", plain([1.0, 1.0, 1.0, 0.6])),
        ("_DetailAlbedoMap", plain((detail, 1.0))),
        ("_DetailNormalMap", plain([0.4, 0.8, 1.0, 1.0])),
    ];
    let maps: String = maps.iter().map(|(name, map)| format!("{name} = {map}\n")).collect();
    let numbers = "_GlossMapScale = 0.5\n_BumpScale = 1.5\n_OcclusionStrength = 0.75\n_EmissionColor = [0.5, 0.5, 0.5]";

    for (is_linear, workflow) in [(false, 0), (true, 0), (true, 1)] {
        let stage = Stage { is_linear, yaw: 15.0, sun_angles: [20.0, -25.0] };
        let doubled = stage.decode(detail) * if is_linear { 4.595 } else { 2.0 };
        let albedo = stage.decode(texel) * Vec3::ONE.lerp(doubled, 0.6);
        let mut surface = match workflow {
            0 => stage.metal(albedo, 0.4, 0.8 * 0.5),
            _ => stage.glossy(albedo, stage.decode(specular), 0.6 * 0.5),
        };
        surface.normal = stage.to_world(bump.lerp(blended, 0.6).normalize());
        let expected = stage.shade(&surface, 1.0.lerp(0.2, 0.75)) + stage.decode(glow) * stage.decode(Vec3::splat(0.5));
        assert_near(stage.render(&format!("_Workflow = {workflow}\n{maps}{numbers}")), stage.encode(expected), 2.5);
    }
}

#[test]
fn a_height_map_slides_the_other_maps_towards_the_camera() {
    let stage = Stage { is_linear: false, yaw: 50.0, sun_angles: [0.0, 0.0] };
    let to_camera = vec3(stage.to_world(Vec3::X).dot(TO_CAMERA), 0.0, stage.to_world(Vec3::Z).dot(TO_CAMERA));
    let slide = 0.5 * 0.08 * to_camera.x / (to_camera.z + 0.42);
    // Black and not specular, so it shows only its emission: a ramp that rises by 10 for each unit of u.
    let found = stage.render(&format!(
        "_Workflow = 1\n_Color = [0, 0, 0]\n_SpecColor = [0, 0, 0]\n_Glossiness = 0\n_EmissionColor = [1, 1, 1]\n\
         _MainTex = {{ gradient = ['#ffffff'], tiling = [1, 1], offset = [-0.5, 0] }}\n\
         _EmissionMap = {{ gradient = ['#000000', '#ffffff'{}] }}\n_ParallaxMap = {}\n_Parallax = 0.08",
        ", '#ffffff'".repeat(9),
        plain(Vec4::ONE)
    ));
    assert_near(found, Vec3::splat(10.0 * slide), 6.0);
}
