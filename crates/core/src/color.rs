//! The sRGB transfer curve. Colour is linear everywhere but in 8-bit images.

use glam::Vec3;

pub fn srgb_to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn linear_to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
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
