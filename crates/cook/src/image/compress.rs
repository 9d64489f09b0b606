//! BC7 block compression: a quarter of the memory, and unlike BC1 good enough for normal maps and gradients.
//!
//! Most blocks are served by BC7's one-line mode, which is quick to fit. Only those that it fits badly pay for
//! a search of the partitions. The encoder uses plain arithmetic alone, so every machine makes the same bytes.

use std::collections::HashSet;

use block_compression::{BC7Settings, CompressionVariant, decode, encode};
use rayon::prelude::*;

/// Up to this many pixels, the memory saved is not worth any loss.
const SMALL: usize = 128 * 128;
/// Palettes and pixel art are no larger than this.
const LARGEST_PALETTE: usize = 1024 * 1024;
/// A block's summed squared error from which it gets the slower search: about 4 of 255 in each colour.
const POOR_FIT: u32 = 16 * 3 * 16;

type Block = [[u8; 4]; 16];

/// Whether an image can be compressed and should be.
pub fn suits(pixels: &[u8], (width, height): (usize, usize)) -> bool {
    let whole_blocks = width.is_multiple_of(4) && height.is_multiple_of(4);
    whole_blocks && width * height > SMALL && !(width * height <= LARGEST_PALETTE && is_palette(pixels))
}

/// Whether it has so few colours that each was picked by hand, and must stay exact.
fn is_palette(pixels: &[u8]) -> bool {
    let (mut colors, mut grey) = (HashSet::new(), true);
    for run in pixels.as_chunks::<4>().0.chunk_by(|a, b| a == b) {
        let [red, green, blue, _] = run[0];
        grey &= red == green && green == blue;
        if colors.insert(run[0]) && colors.len() > 256 {
            return false;
        }
    }
    // Any grey photograph has at most 256 levels.
    !grey || colors.len() <= 32
}

/// Compresses one level. Blocks that overhang it repeat its edge.
pub fn bc7(pixels: &[u8], (width, height): (usize, usize)) -> Vec<u8> {
    let (pixels, _) = pixels.as_chunks::<4>();
    let columns = width.div_ceil(4);
    let mut blocks = vec![[0; 16]; columns * height.div_ceil(4)];
    blocks.par_chunks_mut(columns).enumerate().for_each(|(row, blocks)| {
        let mut last: Option<(Block, [u8; 16])> = None;
        for (column, bytes) in blocks.iter_mut().enumerate() {
            let block = std::array::from_fn(|at| {
                pixels[(row * 4 + at / 4).min(height - 1) * width + (column * 4 + at % 4).min(width - 1)]
            });
            *bytes = last.filter(|last| last.0 == block).map_or_else(|| best_fit(&block), |last| last.1);
            last = Some((block, *bytes));
        }
    });
    blocks.into_flattened()
}

fn best_fit(block: &Block) -> [u8; 16] {
    let (quick, thorough) = if block.iter().all(|pixel| pixel[3] == u8::MAX) {
        (BC7Settings::opaque_ultra_fast(), BC7Settings::opaque_very_fast())
    } else {
        (BC7Settings::alpha_ultrafast(), BC7Settings::alpha_very_fast())
    };
    let fit = |settings| {
        let mut bytes = [0; 16];
        encode::compress_rgba8(CompressionVariant::BC7(settings), block.as_flattened(), &mut bytes, 4, 4, 16);
        bytes
    };
    let (bytes, mut decoded) = (fit(quick), [0; 64]);
    decode::decompress_blocks_as_rgba8(CompressionVariant::BC7(quick), 4, 4, &bytes, &mut decoded);
    let error: u32 =
        decoded.iter().zip(block.as_flattened()).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum();
    if error < POOR_FIT { bytes } else { fit(thorough) }
}
