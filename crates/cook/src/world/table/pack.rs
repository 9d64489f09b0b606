//! The block textures of a Minecraft resource pack, which is a folder or a `.zip`.

use std::{
    collections::BTreeMap,
    fs,
    io::Read,
    ops::Range,
    path::{Path, PathBuf},
};

use flate2::bufread::DeflateDecoder;
use maquette_format::{AssetName, Problem, ProblemKind, Result};
use rawzip::{CompressionMethod, ZipArchive};

use super::rows::short_name;
use crate::Job;

const MOST_TEXTURE_BYTES: u64 = 64 << 20;
/// Minecraft 1.13 dropped the `s`.
const FOLDERS: [&str; 2] = ["textures/blocks", "textures/block"];

/// What is inside such a folder is no asset of its own, and so does not ship.
pub(crate) fn is_resource_pack(folder: &Path) -> bool {
    folder.join("pack.mcmeta").is_file() && folder.join("assets").is_dir()
}

enum Place {
    File(PathBuf),
    Zipped { bytes: Range<usize>, method: CompressionMethod },
}

#[derive(Default)]
pub struct Pack {
    name: AssetName,
    zip: Vec<u8>,
    /// By name, such as `stone` or `mymod:marble`.
    textures: BTreeMap<String, Place>,
}

/// The name of the texture at `assets/NAMESPACE/textures/block/NAME.png`, in whatever folder that is.
fn texture_name(path: &str) -> Option<String> {
    let (folder, name) = path.strip_suffix(".png")?.rsplit_once('/')?;
    let above = FOLDERS.iter().find_map(|inner| folder.strip_suffix(inner))?;
    let (top, namespace) = above.strip_suffix('/')?.rsplit_once('/')?;
    top.ends_with("assets").then(|| short_name(&format!("{namespace}:{name}")).into())
}

impl Pack {
    pub fn open(job: &Job, name: &AssetName) -> Result<Self> {
        let path = job.locate(name).map_err(|problem| {
            let fix = format!("{}; a pack elsewhere gets a name under [sources]", problem.fix());
            Problem::new(problem.kind(), format!("there is no {name:?} under assets/"), fix)
        })?;
        let mut pack = Self { name: name.clone(), ..Self::default() };
        if path.is_dir() {
            pack.list_folder(job, &path);
        } else {
            pack.zip = job.read(&path)?;
            pack.list_zip().map_err(|error| {
                Problem::invalid(
                    format!("{name:?} cannot be read as a zip file ({error})"),
                    "download it again",
                )
            })?;
        }
        if pack.textures.is_empty() {
            let cause = format!("{name:?} has no PNG file in assets/minecraft/textures/block");
            let fix = "name a resource pack for Minecraft Java Edition 1.13 or later";
            return Err(Problem::new(ProblemKind::NotFound, cause, fix));
        }
        Ok(pack)
    }

    fn list_folder(&mut self, job: &Job, pack: &Path) {
        let entries = |folder: PathBuf| {
            job.depends_on(&folder);
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
        };
        let folders = entries(pack.join("assets")).flat_map(|space| FOLDERS.map(|inner| space.join(inner)));
        for path in folders.flat_map(entries) {
            let name = texture_name(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
            self.textures.extend(name.map(|name| (name, Place::File(path))));
        }
    }

    fn list_zip(&mut self) -> Result<(), rawzip::Error> {
        let archive = ZipArchive::from_slice(&self.zip[..])?;
        for entry in archive.entries() {
            let entry = entry?;
            if let Some(name) = texture_name(&String::from_utf8_lossy(entry.file_path().as_ref())) {
                let (start, end) = archive.get_entry(entry.wayfinder())?.compressed_data_range();
                let place =
                    Place::Zipped { bytes: start as usize..end as usize, method: entry.compression_method() };
                self.textures.insert(name, place);
            }
        }
        Ok(())
    }

    pub fn has(&self, texture: &str) -> bool {
        self.textures.contains_key(texture)
    }

    /// What messages call a texture.
    pub fn label(&self, texture: &str) -> String {
        format!("{}/{texture}.png", self.name)
    }

    /// The bytes of its PNG file.
    pub fn read(&self, job: &Job, texture: &str) -> Option<Result<Vec<u8>>> {
        let (packed, method) = match self.textures.get(texture)? {
            Place::File(path) => return Some(job.read(path)),
            Place::Zipped { bytes, method } => (self.zip.get(bytes.clone())?, *method),
        };
        let mut bytes = Vec::new();
        let read = match method {
            CompressionMethod::STORE => packed.take(MOST_TEXTURE_BYTES).read_to_end(&mut bytes),
            _ => DeflateDecoder::new(packed).take(MOST_TEXTURE_BYTES).read_to_end(&mut bytes),
        };
        Some(read.map(|_| bytes).map_err(|error| {
            Problem::invalid(format!("it cannot be unpacked ({error})"), "download the pack again")
                .in_file(self.label(texture))
        }))
    }
}
