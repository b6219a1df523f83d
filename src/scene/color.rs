//! Colours as people write them, and the sRGB curve.

use glam::{Vec3, Vec4};

/// `#rrggbb` or `#rrggbbaa`.
pub fn parse_hex(text: &str) -> Option<Vec4> {
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    let rgba = match digits.len() {
        6 => value << 8 | 0xff,
        8 => value,
        _ => return None,
    };
    Some(Vec4::from_array(rgba.to_be_bytes().map(f32::from)) / 255.0)
}

pub fn srgb_to_linear(color: Vec3) -> Vec3 {
    color.map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
}

pub fn linear_to_srgb(color: Vec3) -> Vec3 {
    color.map(|c| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 })
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    #[default]
    Gamma,
    Linear,
}

impl ColorSpace {
    /// From a colour as written to the numbers that shaders compute with.
    pub fn decode(self, color: Vec3) -> Vec3 {
        match self {
            Self::Gamma => color,
            Self::Linear => srgb_to_linear(color),
        }
    }
}
