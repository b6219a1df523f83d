//! The files of `glsl/stages/`, each of which wraps a material's code in a `main`.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    pub file: &'static str,
    /// Macros to define for it.
    pub defines: &'static [&'static str],
}

impl Stage {
    pub const FORWARD_VERTEX: Self = Self::new("stages/forward.vert");
    pub const FORWARD_FRAGMENT: Self = Self::new("stages/forward.frag");
    pub const CASTER_VERTEX: Self = Self::new("stages/caster.vert");
    pub const CASTER_FRAGMENT: Self = Self::new("stages/caster.frag");
    pub const DEPTH_NORMALS_FRAGMENT: Self = Self::CASTER_FRAGMENT.with(&["DEPTH_NORMALS"]);
    pub const SKYBOX_VERTEX: Self = Self::new("stages/skybox.vert");
    pub const EFFECT_VERTEX: Self = Self::new("stages/effect.vert");
    pub const BACKDROP_FRAGMENT: Self = Self::new("stages/backdrop.frag");
    pub const MEASURE: Self = Self::new("stages/measure.comp");
    pub const BAKE_VERTEX: Self = Self::new("stages/bake/bake.vert");
    pub const BAKE_SHAPE: Self = Self::new("stages/bake/bake_shape.frag");
    pub const BAKE_LIGHT: Self = Self::new("stages/bake/bake_light.frag");
    pub(super) const PROBE: Self = Self::new("stages/probe.vert");

    const fn new(file: &'static str) -> Self {
        Self { file, defines: &[] }
    }

    pub const fn with(self, defines: &'static [&'static str]) -> Self {
        Self { defines, ..self }
    }
}
