//! One copy of a model, in the 32 bytes that the GPU reads.

use crate::shader::shared::FIXED_POINT_ONE;
use glam::{Vec3, Vec4};

pub use crate::shader::shared::Instance;

pub const MAX_COPIES: usize = 50_000_000;
/// Tints and bump strengths are stored in fixed point, below this.
pub const MAX_FACTOR: f32 = 32768.0 / FIXED_POINT_ONE;

impl Instance {
    pub fn new(position: Vec3, yaw_degrees: f64, scale: f32, tint: Vec3, bump: f32) -> Self {
        let yaw = yaw_degrees.rem_euclid(360.0).to_radians() as f32;
        let mut instance = Self { position, scale, yaw, ..Self::default() };
        instance.set_factors(tint.extend(bump));
        instance
    }

    /// The tint as written in xyz, and the bump strength in w.
    pub fn factors(&self) -> Vec4 {
        let fixed: [i16; 4] = bytemuck::cast(self.tint_and_bump);
        Vec4::from_array(fixed.map(f32::from)) / FIXED_POINT_ONE
    }

    pub fn set_factors(&mut self, factors: Vec4) {
        let fixed = (factors * FIXED_POINT_ONE).round().to_array().map(|factor| factor as i16);
        self.tint_and_bump = bytemuck::cast(fixed);
    }
}
