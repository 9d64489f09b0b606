//! The executable that a game is packed with: ours, another system's from its archive, or a game's own.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use flate2::bufread::{DeflateDecoder, GzDecoder};
use maquette_bundle::PLAYER_MARK_START;
use maquette_format::{Problem, ProblemKind, Result};
use rawzip::{CompressionMethod, ZipArchive};

pub(super) const LICENSES: &str = "maquette-licenses.txt";
const NAMES: [&str; 2] = ["maquette-player", "maquette-player.exe"];
/// Of an archive, of all that it unpacks to, and of a player.
const MOST_BYTES: u64 = 4 << 30;

/// An executable, and the notices that must go where it goes.
pub struct Player {
    pub(super) bytes: Vec<u8>,
    pub(super) licenses: Vec<u8>,
}

#[derive(Default)]
struct Found {
    player: Option<Vec<u8>>,
    licenses: Option<Vec<u8>>,
}

impl Found {
    /// Where the file at this path of an archive belongs, if it is wanted.
    fn slot(&mut self, path: &[u8]) -> Option<&mut Option<Vec<u8>>> {
        let name = str::from_utf8(path.rsplit(|byte| b"/\\".contains(byte)).next()?).ok()?;
        NAMES.contains(&name).then_some(&mut self.player).or((name == LICENSES).then_some(&mut self.licenses))
    }

    fn in_folder(folder: &Path) -> io::Result<Self> {
        // Some programs unpack an archive into one more folder.
        let inner = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        let mut places =
            [folder.into()].into_iter().chain(inner).flat_map(|place| NAMES.map(|name| place.join(name)));
        let Some(player) = places.find(|path| path.is_file()) else { return Ok(Self::default()) };
        let licenses = fs::read(player.with_file_name(LICENSES)).ok();
        Ok(Self { player: Some(read_all(File::open(player)?)?), licenses })
    }

    fn in_zip(bytes: &[u8]) -> io::Result<Self> {
        let (mut found, archive) =
            (Self::default(), ZipArchive::from_slice(bytes).map_err(io::Error::other)?);
        for entry in archive.entries() {
            let entry = entry.map_err(io::Error::other)?;
            let Some(slot) = found.slot(entry.file_path().as_ref()) else { continue };
            let data = archive.get_entry(entry.wayfinder()).map_err(io::Error::other)?;
            *slot = Some(match entry.compression_method() {
                CompressionMethod::STORE => read_all(data.verifying_reader(data.data()))?,
                _ => read_all(data.verifying_reader(DeflateDecoder::new(data.data())))?,
            });
        }
        Ok(found)
    }

    /// A tar file is blocks of 512 bytes. Each member has one with its name, its size in octal and its kind.
    fn in_tar(stream: impl Read) -> io::Result<Self> {
        let (mut found, mut stream, mut header) = (Self::default(), stream.take(MOST_BYTES), [0; 512]);
        loop {
            stream.read_exact(&mut header)?;
            if header == [0; 512] {
                // The checksum of the whole comes at its end.
                return io::copy(&mut stream, &mut io::sink()).map(|_| found);
            }
            let digits = String::from_utf8_lossy(&header[124..136]);
            let size = u64::from_str_radix(digits.trim_matches(['\0', ' ']), 8).map_err(io::Error::other)?;
            let mut blocks = stream.by_ref().take(size.next_multiple_of(512));
            let name = header[..100].split(|&byte| byte == 0).next().unwrap_or_default();
            if let Some(slot) = found.slot(name).filter(|_| b"0\0".contains(&header[156])) {
                *slot = Some(read_all(blocks.by_ref().take(size))?);
            }
            io::copy(&mut blocks, &mut io::sink())?;
        }
    }
}

fn read_all(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match source.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        ..=MOST_BYTES => Ok(bytes),
        _ => Err(io::Error::other(format!("it is larger than {} GiB", MOST_BYTES >> 30))),
    }
}

/// Linux's, Windows' and the two kinds of macOS.
fn is_executable(bytes: &[u8]) -> bool {
    let starts: [&[u8]; 4] = [b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    starts.iter().any(|start| bytes.starts_with(start))
}

impl Player {
    /// `path` is an executable, an archive of Maquette, or the folder that such an archive unpacks to. An archive
    /// has the notices for its own player; any other gets `licenses`.
    pub fn open(path: &Path, licenses: &str) -> Result<Self> {
        let unreadable = |error| Problem::io("read", path, &error);
        let damaged = |error| {
            Problem::invalid(format!("this archive is damaged ({error})"), "download it again")
                .in_file(path.display())
        };
        let facts = path.metadata().map_err(unreadable)?;
        let found = if facts.is_dir() {
            Found::in_folder(path).map_err(unreadable)?
        } else if facts.is_file() {
            let bytes = File::open(path).and_then(read_all).map_err(unreadable)?;
            match bytes[..] {
                [b'P', b'K', ..] => Found::in_zip(&bytes).map_err(damaged)?,
                [0x1f, 0x8b, ..] => Found::in_tar(GzDecoder::new(&bytes[..])).map_err(damaged)?,
                _ => Found { player: Some(bytes), licenses: None },
            }
        } else {
            Found::default()
        };
        let Some(bytes) = found.player.filter(|bytes| is_executable(bytes)) else {
            let cause = "it is no executable for Linux, Windows or macOS, and holds no maquette-player";
            let fix =
                "give --player an archive of Maquette, its unpacked folder, or your game's own executable";
            return Err(Problem::new(ProblemKind::NotFound, cause, fix).in_file(path.display()));
        };
        let player = Self { bytes, licenses: found.licenses.unwrap_or_else(|| licenses.into()) };
        player.doubt().into_iter().for_each(|doubt| doubt.warning().in_file(path.display()).print());
        Ok(player)
    }

    pub(super) fn suffix(&self) -> &'static str {
        if self.bytes.starts_with(b"MZ") { ".exe" } else { "" }
    }

    fn version(&self) -> Option<&str> {
        memchr::memmem::find_iter(&self.bytes, PLAYER_MARK_START).find_map(|at| {
            let rest = &self.bytes[at + PLAYER_MARK_START.len()..];
            let version =
                str::from_utf8(&rest[..rest.iter().take(40).position(|&byte| byte == b';')?]).ok()?;
            version.starts_with(|first: char| first.is_ascii_digit()).then_some(version)
        })
    }

    fn doubt(&self) -> Option<Problem> {
        const OWN: &str = env!("CARGO_PKG_VERSION");
        let (cause, fix) = match self.version() {
            None => (
                "this program is no player, and will play the game only if it mounts game.bundle itself"
                    .into(),
                "use maquette-player, or a program whose `main` calls `maquette::play`",
            ),
            Some(version) if version != OWN => (
                format!("this player is of Maquette {version}, and may not read what Maquette {OWN} cooks"),
                "use the same version for both",
            ),
            _ if cfg!(windows) && self.suffix().is_empty() => (
                "Windows cannot mark this player as executable for its own system".into(),
                "run `chmod +x` on it there",
            ),
            _ => return None,
        };
        Some(Problem::invalid(cause, fix))
    }
}
