//! Finds the files that a model names, which artists' tools spell as they were on the artist's disk.
//!
//! It tries the path as written, then without regard to letter case, then the file's name alone anywhere in the
//! game's assets or the lone file's folder, then other image types. It never looks outside the job's root.
//! `moving/finding.rs` foresees its choices, and must keep to the same order.

use std::{
    cmp::Reverse,
    collections::VecDeque,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use maquette_format::{AssetName, Problem, ProblemKind, Result, Severity};

use crate::Job;

/// Files and folders looked at in a search by name.
const MOST_ENTRIES: usize = 100_000;

pub struct Finder<'a> {
    job: &'a Job<'a>,
    /// The model's folder, with links resolved.
    folder: PathBuf,
    /// The images that a search by name can find.
    images: OnceLock<Vec<PathBuf>>,
}

pub fn key(name: &OsStr) -> String {
    AssetName::new(&name.to_string_lossy()).key().to_owned()
}

/// Whether the cooker reads images of this type.
pub fn is_image(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| crate::image::EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn unescape(text: &str) -> String {
    String::from_utf8_lossy(&percent_decode(text)).into_owned()
}

/// The bytes of a URI's text, with each `%XX` undone.
pub fn percent_decode(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    while let [first, tail @ ..] = rest {
        let digit = |at: usize| char::from(*tail.get(at)?).to_digit(16);
        let (byte, used) = match (first, digit(0), digit(1)) {
            (b'%', Some(high), Some(low)) => ((high * 16 + low) as u8, 2),
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &tail[used..];
    }
    bytes
}

/// A path as a model file spells it, taken apart.
pub struct Spelling<'a> {
    written: &'a str,
    pub steps: Vec<String>,
    pub is_absolute: bool,
    was_escaped: bool,
}

impl<'a> Spelling<'a> {
    /// A `%` may start an escape or be part of a name, so there can be two readings.
    pub fn readings(written: &'a str) -> impl Iterator<Item = Self> {
        let text = written.trim().trim_matches('"');
        let text = text.strip_prefix("file://").unwrap_or(text);
        let unescaped = Some(unescape(text)).filter(|unescaped| unescaped != text);
        unescaped.map(|text| (text, true)).into_iter().chain([(text.to_owned(), false)]).map(
            move |(text, was_escaped)| {
                let steps: Vec<String> = text
                    .split(['/', '\\'])
                    .filter(|step| !matches!(*step, "" | "."))
                    .map(String::from)
                    .collect();
                // Blender starts a relative path with two slashes.
                let is_absolute = text.starts_with(['/', '\\']) && !text.starts_with("//")
                    || steps.first().is_some_and(|first| first.ends_with(':'));
                Self { written, steps, is_absolute, was_escaped }
            },
        )
    }

    pub fn file_name(&self) -> &Path {
        Path::new(self.steps.last().map_or("", String::as_str))
    }

    /// Least for the namesake that is nearest to the model's `folder`, then for the one whose folders match best.
    pub fn rank(&self, path: &Path, folder: &Path) -> impl Ord + use<> {
        let shared = path.iter().zip(folder).take_while(|(a, b)| a == b).count();
        let pairs = path.iter().rev().zip(self.steps.iter().rev()).skip(1);
        let matching = pairs.take_while(|(a, b)| key(a) == key(b.as_ref())).count();
        (Reverse(shared), Reverse(matching), path.iter().count(), path.to_path_buf())
    }
}

impl<'a> Finder<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        let folder =
            job.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
        Self { job, folder, images: OnceLock::new() }
    }

    /// Reads a file that belongs to the model, such as a buffer. Another model's file of the same name would not
    /// do, so it is only looked for where it is said to be and beside the model. `what` is its kind, for messages.
    pub fn read_companion(&self, what: &str, written: &str) -> Result<Vec<u8>> {
        let readings: Vec<_> = Spelling::readings(written).collect();
        let found = self.nearby(what, &readings, |_| true);
        self.job.read(&found.ok_or_else(|| self.missing(what, &readings))?)
    }

    /// The image that any of `paths` means. Each repair is reported.
    pub fn image(&self, paths: &[String]) -> Result<PathBuf> {
        let readings: Vec<_> = paths.iter().flat_map(|path| Spelling::readings(path)).collect();
        let search = |same: fn(&Path) -> Option<&OsStr>, reason| {
            readings.iter().find_map(|reading| {
                let found = self.search(reading, same)?;
                self.report("texture", reading, &found, reason);
                Some(found)
            })
        };
        self.nearby("texture", &readings, is_image)
            .or_else(|| search(Path::file_name, "it is in another folder"))
            .or_else(|| search(Path::file_stem, "it is saved as another type of image"))
            .or_else(|| self.nearby("texture", &readings, |_| true))
            .ok_or_else(|| self.missing("texture", &readings))
    }

    /// The image that any of `paths` leads to in the game that a mod is for.
    pub fn released_image(&self, paths: &[String]) -> Option<AssetName> {
        let mut readings = paths.iter().flat_map(|path| Spelling::readings(path));
        readings.find_map(|reading| {
            let path = self.resolve(&reading).filter(|path| is_image(path))?;
            let name = AssetName::new(path.strip_prefix(self.job.assets_folder?).ok()?.to_str()?);
            self.job.released?.get(&name).cloned()
        })
    }

    fn nearby(&self, what: &str, readings: &[Spelling], is_usable: fn(&Path) -> bool) -> Option<PathBuf> {
        let is_uri =
            self.job.path.extension().is_some_and(|found| matches!(&*key(found), "gltf" | "glb" | "dae"));
        for reading in readings {
            let Some(expected) = self.resolve(reading) else { continue };
            let Some(found) = self.any_case(&expected).filter(|found| is_usable(found)) else { continue };
            let repairs = [
                (found != expected, "its letter case differs"),
                (reading.is_absolute, "the path only works on this computer"),
                (reading.written.contains('\\'), "its backslashes were read as slashes"),
                (reading.was_escaped && !is_uri, "its percent escapes were decoded"),
            ];
            let reasons: Vec<_> = repairs.iter().filter(|repair| repair.0).map(|repair| repair.1).collect();
            if !reasons.is_empty() {
                self.report(what, reading, &found, &reasons.join(", and "));
            }
            return Some(found);
        }
        readings.iter().find_map(|reading| {
            let found = self
                .any_case(&self.folder.join(reading.file_name().file_name()?))
                .filter(|found| is_usable(found))?;
            self.report(what, reading, &found, "it is beside the model");
            Some(found)
        })
    }

    /// Where the path leads, if that is inside the root.
    fn resolve(&self, reading: &Spelling) -> Option<PathBuf> {
        let mut path = if reading.is_absolute { PathBuf::from("/") } else { self.folder.clone() };
        for step in &reading.steps {
            match step.as_str() {
                ".." => drop(path.pop()),
                drive if cfg!(windows) && drive.ends_with(':') => path = format!(r"\\?\{drive}\").into(),
                _ => path.push(step),
            }
        }
        path.starts_with(self.job.root).then_some(path)
    }

    /// The file at `expected`, or at a path that differs from it only in letter case or Unicode form.
    fn any_case(&self, expected: &Path) -> Option<PathBuf> {
        let mut path = self.job.root.to_owned();
        let steps = expected.strip_prefix(self.job.root).ok()?;
        self.job.depends_on(expected);
        for step in steps {
            let exact = path.join(step);
            path = if exact.exists() {
                exact
            } else {
                self.job.depends_on(&path);
                let (entries, wanted) = (fs::read_dir(&path).ok()?.flatten(), key(step));
                entries.filter(|entry| key(&entry.file_name()) == wanted).map(|entry| entry.path()).min()?
            };
        }
        self.job.depends_on(&path);
        path.is_file().then_some(path)
    }

    /// The best of the images whose name is the `same`.
    fn search(&self, reading: &Spelling, same: fn(&Path) -> Option<&OsStr>) -> Option<PathBuf> {
        let wanted = key(same(reading.file_name())?);
        let images = self.images.get_or_init(|| self.list_images());
        let found = images
            .iter()
            .filter(|path| same(path).is_some_and(|name| key(name) == wanted))
            .min_by_key(|path| reading.rank(path, &self.folder))?;
        self.job.depends_on(found);
        Some(found.clone())
    }

    fn list_images(&self) -> Vec<PathBuf> {
        let top =
            self.job.assets_folder.filter(|assets| self.folder.starts_with(assets)).unwrap_or(self.job.root);
        let (mut folders, mut images, mut entries_left) =
            (VecDeque::from([top.to_owned()]), Vec::new(), MOST_ENTRIES);
        while let Some(folder) = folders.pop_front().filter(|_| entries_left > 0) {
            self.job.depends_on(&folder);
            let mut entries: Vec<_> =
                fs::read_dir(&folder).into_iter().flatten().flatten().take(entries_left).collect();
            entries.sort_by_key(fs::DirEntry::file_name);
            entries_left -= entries.len();
            for entry in
                entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
            {
                // A link to a folder is not followed: it could lead outside, or in a circle.
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push_back(entry.path());
                } else if is_image(&entry.path()) {
                    images.push(entry.path());
                }
            }
        }
        images
    }

    fn report(&self, what: &str, reading: &Spelling, found: &Path, reason: &str) {
        let top = self.job.assets_folder.filter(|assets| found.starts_with(assets)).unwrap_or(self.job.root);
        let shown = AssetName::new(&found.strip_prefix(top).unwrap_or(found).to_string_lossy());
        let cause = format!("the {what} \"{}\" was found as \"{shown}\": {reason}", reading.written);
        self.job.warn(Problem::new(ProblemKind::NotFound, cause, "").with_severity(Severity::Note));
    }

    fn missing(&self, what: &str, readings: &[Spelling]) -> Problem {
        let Some(reading) = readings.first() else {
            return Problem::new(
                ProblemKind::NotFound,
                format!("a {what} names no file"),
                "give it one and export again",
            );
        };
        let state = match self.resolve(reading) {
            Some(_) => "was not found".into(),
            None => format!("is not in {}, and nothing outside that folder is read", self.job.root.display()),
        };
        let fix = format!("put \"{}\" beside the model", reading.file_name().display());
        Problem::new(ProblemKind::NotFound, format!("the {what} \"{}\" {state}", reading.written), fix)
    }
}
