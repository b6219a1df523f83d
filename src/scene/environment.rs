//! The light and air of a scene. Colours are as written, not yet decoded.

use super::{
    color::ColorSpace,
    reader::{Fields, Node},
};
use glam::{DVec3, Vec3};
use miette::{Result, miette};

pub const MAX_POINT_LIGHTS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub color_space: ColorSpace,
    /// In place of the sky.
    pub background: Option<Vec3>,
    pub sky: Sky,
    pub sun: Sun,
    pub ambient: Ambient,
    pub fog: Option<Fog>,
    pub lights: Vec<PointLight>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub clouds: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    pub rotation: Vec3,
    pub color: Vec3,
    pub intensity: f32,
    pub shadow_strength: f32,
    pub shadow_distance: f32,
    /// In shadow-map texels, like `normal_bias`.
    pub bias: f32,
    pub normal_bias: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ambient {
    pub sky: Vec3,
    pub equator: Vec3,
    pub ground: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub color: Vec3,
    pub falloff: Falloff,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Falloff {
    Linear { start: f32, end: f32 },
    Density(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    /// In the world, not from the scene's origin.
    pub position: Vec3,
    /// Times its intensity.
    pub color: Vec3,
    pub range: f32,
}

impl Environment {
    pub(super) fn read(scene: &Fields) -> Result<Self> {
        let spaces = [("gamma", ColorSpace::Gamma), ("linear", ColorSpace::Linear)];
        let fog = read_fog(&scene.section("fog", &["color", "start", "end", "density"])?)?;
        let sky = scene.section("sky", &["zenith", "horizon", "clouds"])?;
        let lights = scene.or("light", Vec::new(), Node::list)?;
        if let Some(extra) = lights.get(MAX_POINT_LIGHTS) {
            return Err(extra.blame(miette!("a scene may have at most four point lights")));
        }
        Ok(Self {
            color_space: scene.or("color_space", ColorSpace::Gamma, |node| node.word(&spaces))?,
            background: scene.optional("background", Node::rgb)?,
            sky: Sky {
                zenith: sky.or("zenith", Vec3::new(0.27, 0.45, 0.76), Node::rgb)?,
                horizon: sky.or("horizon", fog.map_or(Vec3::new(0.78, 0.85, 0.92), |fog| fog.color), Node::rgb)?,
                clouds: sky.or("clouds", 0.0, Node::between(0.0, 1.0))?,
            },
            sun: read_sun(scene)?,
            ambient: read_ambient(scene)?,
            fog,
            lights: lights.into_iter().map(read_light).collect::<Result<_>>()?,
        })
    }
}

fn read_sun(scene: &Fields) -> Result<Sun> {
    let keys = ["rotation", "color", "intensity", "shadow_strength", "shadow_distance", "bias", "normal_bias"];
    let sun = scene.section("sun", &keys)?;
    Ok(Sun {
        rotation: sun.or("rotation", DVec3::new(50.0, -30.0, 0.0), Node::vector)?.as_vec3(),
        color: sun.or("color", Vec3::new(255.0, 244.0, 214.0) / 255.0, Node::rgb)?,
        intensity: sun.or("intensity", 1.0, Node::not_negative)?,
        shadow_strength: sun.or("shadow_strength", 1.0, Node::between(0.0, 1.0))?,
        shadow_distance: sun.or("shadow_distance", 150.0, Node::not_negative)?,
        bias: sun.or("bias", 0.5, Node::between(0.0, 100.0))?,
        normal_bias: sun.or("normal_bias", 0.4, Node::between(0.0, 100.0))?,
    })
}

fn read_ambient(scene: &Fields) -> Result<Ambient> {
    let ambient = scene.section("ambient", &["sky", "equator", "ground"])?;
    let sky = ambient.or("sky", Vec3::new(0.212, 0.227, 0.259), Node::rgb)?;
    let equator = ambient.or("equator", sky, Node::rgb)?;
    Ok(Ambient { sky, equator, ground: ambient.or("ground", equator, Node::rgb)? })
}

fn read_fog(fog: &Fields) -> Result<Option<Fog>> {
    fog.either("density", "start")?;
    let falloff = match fog.either("density", "end")? {
        Some(node) if node.key.eq_ignore_ascii_case("density") => Falloff::Density(node.not_negative()?),
        Some(node) => match (fog.or("start", 0.0, Node::float)?, node.float()?) {
            (start, end) if start < end => Falloff::Linear { start, end },
            (start, _) => return Err(node.expected(format_args!("greater than `start` ({start})"))),
        },
        None if fog.get("color").or(fog.get("start")).is_none() => return Ok(None),
        None => return Err(fog.table.blame(miette!("fog needs `start` and `end`, or `density`"))),
    };
    Ok(Some(Fog { color: fog.or("color", Vec3::splat(0.5), Node::rgb)?, falloff }))
}

fn read_light(light: Node) -> Result<PointLight> {
    let light = light.fields(&["position", "color", "intensity", "range"])?;
    Ok(PointLight {
        position: light.or("position", DVec3::ZERO, Node::vector)?.as_vec3(),
        color: light.or("color", Vec3::ONE, Node::rgb)? * light.or("intensity", 1.0, Node::not_negative)?,
        range: light.or("range", 10.0, Node::positive)?,
    })
}
