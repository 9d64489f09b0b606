//! Every asset of a game by name, as the engine would find it, and why a name finds none.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    collections::HashMap,
    path::Path,
    rc::Rc,
};

use maquette_format::{
    AssetName, Construct, Cooked, Kind, Material, Model, Problem, ProblemKind, Shader, Sky, builtin, decode,
    is_slip_for, nearest_name, shader_form,
};
use serde::{Deserialize, Serialize};

use crate::{findings::suggest, model, project::Ledger, source::SourceKind, world};

/// What the checks need of a cooked asset without loading it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub name: AssetName,
    pub kind: String,
    /// A mesh's.
    pub streams: Vec<String>,
    /// A mesh's morph targets.
    pub morphs: Vec<String>,
}

impl Summary {
    pub fn is(&self, kind: Kind) -> bool {
        self.kind == kind.as_str()
    }
}

pub(crate) struct File<'a> {
    pub name: &'a AssetName,
    pub path: &'a Path,
    pub kind: SourceKind,
    pub failed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Missing {
    /// Its file did not cook, and has an error of its own.
    Broken,
    Absent,
}

pub(crate) struct Catalog<'a> {
    /// The files to check, in name order.
    checked: Vec<File<'a>>,
    ledger: &'a Ledger,
    built_in: Vec<Summary>,
    read: &'a dyn Fn(&AssetName) -> Option<Vec<u8>>,
    loaded: RefCell<HashMap<(Kind, AssetName), Rc<dyn Any>>>,
    /// How many more file names may be compared in search of a near one.
    comparisons_left: Cell<usize>,
}

/// Without this, removing a large game's textures would compare every material's with every file.
const MOST_COMPARISONS: usize = 500_000;

impl<'a> Catalog<'a> {
    /// `read` gives the cooked bytes of a level, material, model or shader.
    pub fn new(
        checked: impl Iterator<Item = File<'a>>,
        ledger: &'a Ledger,
        read: &'a dyn Fn(&AssetName) -> Option<Vec<u8>>,
    ) -> Self {
        let summarise = |kind: Kind, name: AssetName| {
            let streams = builtin::mesh(&name).into_iter().flat_map(|mesh| mesh.streams);
            let streams = streams.map(|stream| stream.name).collect();
            Summary { name, kind: kind.to_string(), streams, morphs: Vec::new() }
        };
        let of_kind = |&kind| builtin::names(kind).into_iter().map(move |name| summarise(kind, name.into()));
        Self {
            checked: checked.collect(),
            ledger,
            built_in: Kind::ALL.iter().flat_map(of_kind).collect(),
            read,
            loaded: RefCell::default(),
            comparisons_left: Cell::new(MOST_COMPARISONS),
        }
    }

    pub(super) fn file_names(&self) -> impl Iterator<Item = &AssetName> {
        self.ledger.files().map(|file| file.name)
    }

    /// Those to check that cooked, in name order.
    pub(super) fn files(&self, kind: SourceKind) -> impl Iterator<Item = &File<'a>> {
        self.checked.iter().filter(move |file| file.kind == kind && !file.failed)
    }

    /// The asset that `name` means where one of `kind` is needed.
    pub(super) fn find(&self, name: &AssetName, kind: Kind) -> Result<&Summary, Missing> {
        let (file, part) = name.split();
        let found = if name.is_builtin() {
            self.built_in.iter().find(|asset| asset.name == *name && asset.is(kind))
        } else if let Some(index) = part.and_then(|(_, part)| part.strip_prefix('@')?.parse::<usize>().ok()) {
            let model =
                self.model(&file.into()).filter(|_| part.is_some_and(|part| names_kind(part.0, kind)));
            model.and_then(|model| self.ledger.asset(model.parts_of_kind(kind).get(index)?))
        } else if kind == Kind::Sky && part.is_none() {
            self.ledger.asset(&name.with_part(Sky::PART.0, Sky::PART.1))
        } else {
            self.ledger.asset(name)
        };
        found.filter(|asset| asset.is(kind)).ok_or_else(|| match self.ledger.file(&AssetName::new(file)) {
            Some(file) if file.failed => Missing::Broken,
            _ => Missing::Absent,
        })
    }

    /// Decodes an asset anew.
    pub(super) fn decode<T: Cooked>(&self, name: &AssetName) -> Option<T> {
        decode(name, &(self.read)(name)?).ok()
    }

    fn shared<T: Cooked>(&self, name: &AssetName, built_in: fn(&AssetName) -> Option<T>) -> Option<Rc<T>> {
        let key = (T::KIND, name.clone());
        if let Some(loaded) = self.loaded.borrow().get(&key) {
            return loaded.clone().downcast().ok();
        }
        let name = &self.find(name, T::KIND).ok()?.name;
        let asset = Rc::new(built_in(name).or_else(|| self.decode(name))?);
        self.loaded.borrow_mut().insert(key, asset.clone());
        Some(asset)
    }

    pub(super) fn model(&self, name: &AssetName) -> Option<Rc<Model>> {
        self.shared(name, |_| None)
    }

    pub(super) fn construct(&self, name: &AssetName) -> Option<Rc<Construct>> {
        self.shared(name, |_| None)
    }

    pub(super) fn material(&self, name: &AssetName) -> Option<Rc<Material>> {
        self.shared(name, builtin::material)
    }

    pub(super) fn shader(&self, name: &AssetName) -> Option<Rc<Shader>> {
        self.shared(name, |name| {
            shader_form::compile(name, builtin::shader_source(name)?, &mut |_| Ok(String::new())).ok()
        })
    }

    /// Why [`find`](Self::find) finds nothing.
    pub(super) fn explain(&self, name: &AssetName, kind: Kind) -> Problem {
        let (file_name, part) = name.split();
        let file_name = AssetName::new(file_name);
        let absent = format!("there is no {kind} {name:?}");
        let (cause, fix) = match (&self.ledger.file(&file_name), part) {
            _ if name.as_str().is_empty() => {
                (format!("it names no {kind}"), format!("add {kind} = \"…\", with a path from assets/"))
            }
            (Some(file), _) if file.failed => {
                (format!("the {kind} {name:?} did not cook"), "mend that file".into())
            }
            (Some(file), Some((part_kind, _))) if names_kind(part_kind, kind) => {
                (absent, self.parts_fix(file, name, kind))
            }
            (Some(file), None) => return self.wrong_file(file, kind),
            (Some(file), Some((part_kind, _))) => {
                let has_such_parts =
                    self.model(file.name).is_some_and(|model| !model.parts_of_kind(kind).is_empty());
                let fix = if kind == Kind::Model && names_kind(part_kind, Kind::Mesh) {
                    format!("write `mesh = {name:?}`, or name the whole file, {file_name:?}")
                } else if self.find(&file_name, kind).is_ok() {
                    format!("name the whole file, {file_name:?}")
                } else if has_such_parts {
                    format!("name a part such as \"{file_name}#{kind}/@0\"")
                } else {
                    format!("name {}", files_of(kind))
                };
                (format!("{name:?} is no {kind}"), fix)
            }
            (None, _) if file_name.key().ends_with(".mcworld") => {
                return world::bedrock().within(format!("{name:?}"));
            }
            (None, _) if self.ledger.has_uncooked_file(&file_name) => (
                format!("Maquette cannot cook {file_name:?} as a {kind}"),
                format!("name {}", files_of(kind)),
            ),
            (None, _) => (absent, self.nearest_file(&file_name, kind, part)),
        };
        Problem::new(ProblemKind::NotFound, cause, fix)
    }

    fn parts_fix(&self, file: &File, name: &AssetName, kind: Kind) -> String {
        let model = self.model(file.name);
        let parts = model.as_ref().map_or(Vec::new(), |model| model.parts_of_kind(kind));
        let typed = name.split().1.map_or("", |part| part.1);
        match parts.len() {
            0 => format!("name another file; this one has no {kind} among its parts"),
            count if typed.starts_with('@') => format!("count from @0 to @{}", count - 1),
            _ => suggest(
                typed,
                parts.iter().filter_map(|part| Some(part.split().1?.1)),
                "see `maquette inspect`",
            ),
        }
    }

    fn wrong_file(&self, file: &File, kind: Kind) -> Problem {
        let name = file.name;
        let Some(found) = self.ledger.asset(name) else {
            let cause = format!("{name:?} is a shader library: it has neither `fn surface` nor `fn post`");
            let fix = if kind == Kind::Shader {
                "add one of them".into()
            } else {
                format!("name {}", files_of(kind))
            };
            return Problem::new(ProblemKind::Shader, cause, fix);
        };
        let fix = match (file.kind, kind) {
            (SourceKind::Model, Kind::Mesh) => {
                format!("write `model = {name:?}`, or name a part: \"{name}#mesh/@0\"")
            }
            (SourceKind::Model, Kind::Construct) => format!("write `model = {name:?}`"),
            (SourceKind::Construct, Kind::Model | Kind::Mesh) => format!("write `construct = {name:?}`"),
            (SourceKind::World, Kind::Model | Kind::Mesh) => format!("write `voxels = {name:?}`"),
            (SourceKind::Shader, Kind::Material) => {
                format!("make a *.material.toml that holds `shader = {name:?}`")
            }
            (SourceKind::Image, Kind::Material) => {
                format!(
                    "write `textures = {{ base_color_texture = {name:?} }}`, here or in a *.material.toml"
                )
            }
            _ => format!("name {}", files_of(kind)),
        };
        Problem::invalid(
            format!("{name:?} is of the kind {}, where the kind {kind} is needed", found.kind),
            fix,
        )
    }

    fn files_to_compare(&self, wanted: SourceKind) -> impl Iterator<Item = &AssetName> {
        let may_search = self.comparisons_left.get() > 0;
        self.comparisons_left.update(|left| left.saturating_sub(self.ledger.files().len()));
        let files = self.ledger.files().take_while(move |_| may_search);
        files.filter(move |file| file.kind == wanted).map(|file| file.name)
    }

    /// If there is no file of that name, one whose name differs only by a slip or in its ending.
    pub(super) fn file_meant_by(&self, typed: &AssetName) -> Option<&AssetName> {
        fn stem(name: &AssetName) -> &str {
            let without = |key| str::rsplit_once(key, '.').map_or(key, |(stem, _)| stem);
            without(name.key().trim_end_matches(".toml"))
        }
        let kind = SourceKind::of(typed).filter(|_| self.ledger.file(typed).is_none())?;
        self.files_to_compare(kind)
            .find(|real| stem(real) == stem(typed) || is_slip_for(stem(typed), stem(real)))
    }

    fn nearest_file(&self, typed: &AssetName, kind: Kind, part: Option<(&str, &str)>) -> String {
        let wanted = match kind {
            Kind::Image | Kind::Sky if part.is_none() => SourceKind::Image,
            Kind::Material if part.is_none() => SourceKind::Material,
            Kind::Shader => SourceKind::Shader,
            Kind::Script => SourceKind::Script,
            Kind::Audio => SourceKind::Audio,
            Kind::Font => SourceKind::Font,
            Kind::Construct => SourceKind::Construct,
            Kind::Voxels => SourceKind::World,
            _ => SourceKind::Model,
        };
        let files = self.files_to_compare(wanted).map(AssetName::as_str);
        let known: Vec<&str> = builtin::names(kind).into_iter().chain(files).collect();
        // A file in another folder, or with another extension, is nearer than its spelling says.
        let stem = |name: &str| {
            name.rsplit(['/', ':']).next().and_then(|file| file.split('.').next()).map(str::to_lowercase)
        };
        let moved = known.iter().copied().find(|name| stem(name) == stem(typed.as_str()));
        match moved.or_else(|| nearest_name(typed.as_str(), known.iter().copied())) {
            Some(nearest) => {
                format!(
                    "did you mean \"{nearest}{}\"?",
                    part.map_or(String::new(), |(kind, name)| format!("#{kind}/{name}"))
                )
            }
            None if kind == Kind::Model && typed.is_builtin() => format!("write `mesh = {typed:?}`"),
            None => format!("name {}, by its path from assets/", files_of(kind)),
        }
    }
}

fn names_kind(word: &str, kind: Kind) -> bool {
    word.eq_ignore_ascii_case(kind.as_str())
}

fn files_of(kind: Kind) -> String {
    let files = match kind {
        Kind::Model => format!("a .{} file", model::EXTENSIONS.join(", .")),
        Kind::Image => format!("a .{} file", crate::image::EXTENSIONS.join(", .")),
        Kind::Audio => format!("a .{} file", crate::audio::EXTENSIONS.join(", .")),
        Kind::Sky => "an .hdr panorama that is twice as wide as it is high".into(),
        Kind::Shader => "a .wgsl file".into(),
        Kind::Script => "a .luau file".into(),
        Kind::Font => "a .ttf or .otf file".into(),
        Kind::Voxels => "a .vox file or the folder of a Minecraft save".into(),
        Kind::Material | Kind::Construct | Kind::Level => format!("a *.{kind}.toml file"),
        _ => format!("a part of a model such as \"a.glb#{kind}/@0\""),
    };
    builtin::names(kind).into_iter().chain([&*files]).collect::<Vec<_>>().join(", or ")
}
