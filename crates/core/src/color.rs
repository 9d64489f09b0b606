//! The sRGB transfer curve. Colour is linear everywhere but in 8-bit images.

use glam::{Vec3, Vec4};

pub fn srgb_to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// Linear RGBA, from the 3, 4, 6 or 8 hex digits of an sRGB colour.
pub fn from_hex(digits: &str) -> Option<Vec4> {
    let digits: Vec<u32> = digits.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let bytes: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    let share = |at: usize| bytes.get(at).map_or(1.0, |&byte| byte as f32 / 255.0);
    Some(Vec3::from([0, 1, 2].map(|at| srgb_to_linear(share(at)))).extend(share(3)))
}

/// Rec. 709 luminance of a linear colour.
pub fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_the_light_is_188_and_every_byte_survives_the_round_trip() {
        assert_eq!((linear_to_srgb(0.5) * 255.0).round(), 188.0);
        for byte in (0..=255u8).map(f32::from) {
            assert_eq!((linear_to_srgb(srgb_to_linear(byte / 255.0)) * 255.0).round(), byte);
        }
    }
}
