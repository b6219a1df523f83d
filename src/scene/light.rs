//! The lights besides the sun.

use super::{
    camera::rotation_from_euler,
    check::{self, Checked},
};
use glam::Vec3;

pub const MAX_LIGHTS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Point,
    /// `angle` is the whole cone, in degrees.
    Spot {
        angle: f32,
    },
    Directional,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub kind: LightKind,
    /// From the scene's origin.
    pub position: Vec3,
    /// Euler angles, in degrees. The light shines along its own +Z.
    pub rotation: Vec3,
    /// As written: not decoded, and not yet times `intensity`.
    pub color: Vec3,
    pub intensity: f32,
    pub range: f32,
    pub shadows: bool,
    pub shadow_strength: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            color: Vec3::ONE,
            intensity: 1.0,
            range: 10.0,
            shadows: false,
            shadow_strength: 1.0,
        }
    }
}

impl Light {
    /// The way that a spot or directional light shines.
    pub fn forward(&self) -> Vec3 {
        rotation_from_euler(self.rotation) * Vec3::Z
    }

    pub(super) fn check(&self) -> Checked {
        if let LightKind::Spot { angle } = self.kind {
            check::between("angle", angle, 1.0, 179.0)?;
        }
        check::finite("position", self.position.as_ref())?;
        check::finite("rotation", self.rotation.as_ref())?;
        check::color("color", self.color)?;
        check::not_negative("intensity", self.intensity)?;
        check::positive("range", self.range)?;
        check::between("shadow_strength", self.shadow_strength, 0.0, 1.0)
    }
}
