//! The compressions of a save, each within a limit of size.

use std::io::Read;

use flate2::bufread::{GzDecoder, ZlibDecoder};

/// Of one chunk or `level.dat`. The game moves a chunk to a file of its own when it packs to 1 MiB.
pub const MOST_BYTES: usize = 32 << 20;

pub const GZIP: u8 = 1;
const LZ4_MAGIC: &[u8] = b"LZ4Block";
const LZ4_SEED: u32 = 0x9747_b28c;

/// `out` holds what was unpacked even if this fails, so that the caller can count the work.
pub fn unpack(method: u8, packed: &[u8], out: &mut Vec<u8>) -> Result<(), String> {
    out.clear();
    let mut read = |decoder: &mut dyn Read| {
        let read = decoder.take(MOST_BYTES as u64 + 1).read_to_end(out);
        read.map(drop).map_err(|error| format!("it cannot be unpacked ({error})"))
    };
    match method {
        GZIP => read(&mut GzDecoder::new(packed))?,
        2 => read(&mut ZlibDecoder::new(packed))?,
        3 => read(&mut { packed })?,
        4 => lz4_blocks(packed, out).ok_or("its LZ4 data is damaged")?,
        127 => return Err("it is packed by a mod's own method".into()),
        other => return Err(format!("it is packed by the unknown method {other}")),
    }
    if out.len() > MOST_BYTES {
        return Err(format!("it unpacks to more than {} MiB", MOST_BYTES >> 20));
    }
    Ok(())
}

/// The block stream of lz4-java, which is not LZ4's standard frame. It stops one byte past the limit.
fn lz4_blocks(mut packed: &[u8], out: &mut Vec<u8>) -> Option<()> {
    loop {
        packed = packed.strip_prefix(LZ4_MAGIC)?;
        let method = packed.split_off_first()? >> 4;
        let mut number = || Some(u32::from_le_bytes(packed.split_off(..4)?.try_into().ok()?));
        let (packed_size, size, checksum) = (number()? as usize, number()? as usize, number()?);
        if size == 0 {
            return Some(());
        }
        let (block, start) = (packed.split_off(..packed_size)?, out.len());
        out.resize(start.saturating_add(size).min(MOST_BYTES + 1), 0);
        if out.len() > MOST_BYTES {
            return Some(());
        }
        let unpacked = &mut out[start..];
        match method {
            1 if block.len() == size => unpacked.copy_from_slice(block),
            2 if lz4_flex::block::decompress_into(block, unpacked).ok() == Some(size) => {}
            _ => return None,
        }
        (xxhash_rust::xxh32::xxh32(unpacked, LZ4_SEED) & 0x0fff_ffff == checksum).then_some(())?;
    }
}
