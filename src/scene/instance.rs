//! One copy of a model, in the 32 bytes that the GPU reads.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

pub const MAX_COPIES: usize = 50_000_000;
/// Tints and bump strengths are stored in fixed point, below this.
pub const MAX_FACTOR: f32 = 16.0;
const FACTOR_ONE: f32 = 32768.0 / MAX_FACTOR;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Instance {
    /// Relative to the scene's origin.
    pub position: Vec3,
    /// Above 0.
    pub scale: f32,
    pub tint_and_bump: [i16; 4],
    /// Radians, from 0 to 2π.
    pub yaw: f32,
    /// Added to each vertex's part number. A separate object finds its matrix this way; a scatter leaves it 0.
    pub part: u32,
}

impl Instance {
    pub fn new(position: Vec3, yaw_degrees: f64, scale: f32, tint: Vec3, bump: f32) -> Self {
        let yaw = yaw_degrees.rem_euclid(360.0).to_radians() as f32;
        let mut instance = Self { position, scale, tint_and_bump: [0; 4], yaw, part: 0 };
        instance.set_factors(tint.extend(bump));
        instance
    }

    /// The tint as written in xyz, and the bump strength in w.
    pub fn factors(&self) -> Vec4 {
        Vec4::from_array(self.tint_and_bump.map(f32::from)) / FACTOR_ONE
    }

    pub fn set_factors(&mut self, factors: Vec4) {
        self.tint_and_bump = (factors * FACTOR_ONE).round().to_array().map(|factor| factor as i16);
    }
}
