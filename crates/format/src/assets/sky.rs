//! A panorama, prefiltered for image-based light.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Cooked, ImageEncoding, Kind, Pixels, Result, cooked::ensure};

/// The light from every direction. It is cooked from `NAME.hdr` as the part `NAME.hdr#sky/light`.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Sky {
    /// Pixels along a side of the cube's sharpest level.
    #[doc(hidden)]
    pub size: u32,
    #[doc(hidden)]
    pub encoding: ImageEncoding,
    /// Level `i` of `n` is blurred for roughness `i / (n − 1)`. Each holds the faces +X, −X, +Y, −Y, +Z and −Z,
    /// laid out as a GPU's cube map is, so that sampling by a world direction gives that direction's light.
    #[doc(hidden)]
    pub mips: Vec<Pixels>,
    /// A white matte surface with normal `n` has the radiance `Σ diffuse[i] × Sky::basis(n)[i]`.
    #[doc(hidden)]
    pub diffuse: [Vec3; 9],
}

impl Sky {
    /// The kind and name of the part of an `.hdr` file that is its sky.
    #[doc(hidden)]
    pub const PART: (&str, &str) = ("sky", "light");

    /// The first nine spherical harmonics, without their constant factors.
    #[doc(hidden)]
    pub fn basis(n: Vec3) -> [f32; 9] {
        [1.0, n.y, n.z, n.x, n.x * n.y, n.y * n.z, 3.0 * n.z * n.z - 1.0, n.x * n.z, n.x * n.x - n.y * n.y]
    }

    /// The `diffuse` terms of a sky, from samples of its direction, radiance and solid angle that cover the sphere.
    #[doc(hidden)]
    pub fn diffuse_from(samples: impl Iterator<Item = (Vec3, Vec3, f32)>) -> [Vec3; 9] {
        // Each harmonic's squared constant times 4π, times the cosine lobe's share of its band (1, 2/3, 1/4).
        const WEIGHTS: [f64; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 0.3125, 3.75, 0.9375];
        let (mut sums, mut total) = ([glam::DVec3::ZERO; 9], 0.0);
        for (direction, radiance, solid_angle) in samples {
            for (sum, term) in sums.iter_mut().zip(Self::basis(direction)) {
                *sum += radiance.as_dvec3() * f64::from(term * solid_angle);
            }
            total += f64::from(solid_angle);
        }
        std::array::from_fn(|i| (sums[i] * WEIGHTS[i] / total).as_vec3())
    }
}

impl Cooked for Sky {
    const KIND: Kind = Kind::Sky;

    fn validate(&self) -> Result<()> {
        ensure(self.encoding == ImageEncoding::Rgba16Float, "a sky's encoding must be rgba16f")?;
        ensure(
            self.size.is_power_of_two() && self.size <= 4096,
            "the sky's size is not a power of two up to 4096",
        )?;
        ensure((1..=self.size.ilog2() as usize + 1).contains(&self.mips.len()), "wrong number of mipmaps")?;
        let face_bytes = |level: usize| self.encoding.byte_count(self.size >> level, self.size >> level);
        ensure(
            self.mips.iter().enumerate().all(|(level, bytes)| bytes.len() == 6 * face_bytes(level)),
            "a level is cut",
        )?;
        ensure(self.diffuse.iter().all(|term| term.is_finite()), "its light is not finite")
    }
}
