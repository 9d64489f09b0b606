//! The nodes of a level or a construct, and the edits that change their tree.

use std::hash::{BuildHasher, RandomState};

use foldhash::HashSet;
use glam::Affine3A;
use maquette_format::{Problem, ProblemKind, Result, Value};

use crate::{
    Document,
    text::{Place, spell},
};

/// The random end of an id has no vowels, and so spells no word. There are 5 · 10¹¹ of them.
const ALPHABET: &[u8] = b"0123456789bcdfghjkmnpqrstvwxz";
const RANDOM_LENGTH: usize = 8;
const STEM_LENGTH: usize = 24;

/// The fields that name another node by its id.
const REFERENCES: [&[&str]; 3] = [&["parent"], &["follow"], &["follow", "target"]];

impl Document {
    pub fn node(&self, id: &str) -> Option<&Value> {
        self.sheet.node(id)
    }

    pub fn has_node(&self, id: &str) -> bool {
        self.node(id).is_some()
    }

    pub fn node_count(&self) -> usize {
        self.sheet.ids().len()
    }

    /// In the file's order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.sheet.ids().map(|id| &**id)
    }

    /// Nothing for a root, and for a node whose parent is not in the file.
    pub fn parent(&self, id: &str) -> Option<&str> {
        self.sheet.parent(id).filter(|parent| self.has_node(parent))
    }

    /// In the file's order.
    pub fn children(&self, id: &str) -> impl DoubleEndedIterator<Item = &str> + use<'_> {
        self.sheet.children(id).map(|id| &**id)
    }

    /// From the parent up. It ends even where parents form a cycle.
    pub fn ancestors<'a>(&'a self, id: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut seen = HashSet::from_iter(self.sheet.find(id).map(|(id, _)| &**id));
        std::iter::successors(self.parent(id), |id| self.parent(id)).take_while(move |id| seen.insert(id))
    }

    /// Its name, or else its id.
    pub fn label<'a>(&'a self, id: &'a str) -> &'a str {
        self.get(&["nodes", id, "name"])
            .and_then(Value::as_text)
            .filter(|name| !name.is_empty())
            .unwrap_or(id)
    }

    /// These nodes and all below them, in the file's order.
    pub fn subtrees(&self, ids: &[impl AsRef<str>]) -> Vec<String> {
        let (mut waiting, mut found) =
            (Vec::from_iter(ids.iter().map(AsRef::as_ref)), std::collections::BTreeMap::new());
        while let Some(id) = waiting.pop() {
            if self.sheet.find(id).is_some_and(|(_, place)| found.insert(place, id).is_none()) {
                waiting.extend(self.children(id));
            }
        }
        found.into_values().map(String::from).collect()
    }

    /// Those of these nodes that are not below another of them. Of a cycle, that is the first in the file.
    pub fn topmost(&self, ids: &[impl AsRef<str>]) -> Vec<String> {
        let ids: Vec<&str> = ids.iter().map(AsRef::as_ref).filter(|id| self.has_node(id)).collect();
        let (chosen, mut given): (HashSet<&str>, HashSet<&str>) =
            (ids.iter().copied().collect(), HashSet::default());
        let place = |id| self.sheet.find(id).map(|(_, place)| place);
        let holds = |above: &str, id| {
            let is_earlier = self.sheet.find(above).map(|(_, place)| place) < place(id);
            chosen.contains(above) && (is_earlier || self.ancestors(above).all(|further| further != id))
        };
        let is_top = |id| self.parent(id).is_none() || !self.ancestors(id).any(|above| holds(above, id));
        ids.iter().copied().filter(|id| is_top(id) && given.insert(id)).map(String::from).collect()
    }

    pub(crate) fn require(&self, id: &str) -> Result<()> {
        let missing =
            || Problem::new(ProblemKind::NotFound, format!("there is no node {id:?}"), "choose another");
        self.node(id).map(drop).ok_or_else(|| self.named(missing()))
    }

    /// Words from `stem`, and a random end so that two people's new nodes differ.
    pub(crate) fn fresh_id(&self, stem: &str) -> String {
        let is_random =
            |end: &str| end.len() == RANDOM_LENGTH && end.bytes().all(|byte| ALPHABET.contains(&byte));
        let stem = stem.rsplit_once('-').filter(|(_, end)| is_random(end)).map_or(stem, |(stem, _)| stem);
        let words = stem.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let mut stem =
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_ascii_lowercase();
        stem.truncate(STEM_LENGTH);
        let stem = Some(stem.trim_end_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("node");
        loop {
            // Its keys come from the system's source of randomness.
            let (bits, base) = (RandomState::new().hash_one(stem), ALPHABET.len() as u64);
            let letter = |at| char::from(ALPHABET[(bits / base.pow(at) % base) as usize]);
            let id = format!("{stem}-{}", String::from_iter((0..RANDOM_LENGTH as u32).map(letter)));
            if self.sheet.places(Some(&id)).is_empty() {
                return id;
            }
        }
    }

    /// Adds a node with the fields of a table, and gives its id.
    pub fn add_node(&mut self, id_stem: &str, parent: Option<&str>, fields: &Value) -> Result<String> {
        spell::check(fields, 2)?;
        parent.into_iter().try_for_each(|parent| self.require(parent))?;
        let id = self.fresh_id(id_stem);
        self.step("Add node", |document| document.write_node(&id, parent, fields, None)).map(|()| id)
    }

    pub(crate) fn write_node(
        &mut self,
        id: &str,
        parent: Option<&str>,
        fields: &Value,
        after: Option<Place>,
    ) -> Result<()> {
        let parent = parent.map(Value::from);
        let fields = parent
            .iter()
            .map(|parent| ("parent", parent))
            .chain(spell::fields(fields).filter(|(name, _)| *name != "parent"));
        let lines: String =
            fields.map(|(name, value)| format!("{} = {}\n", spell::key(name), spell::value(value))).collect();
        self.sheet.add_block(id, &format!("\n[nodes.{}]\n{lines}", spell::key(id)), after)?;
        self.settle()
    }

    /// Rewrites each of a node's references to another for which there is a `new` one.
    pub(crate) fn redirect(&mut self, id: &str, new: impl Fn(&str) -> Option<String>) -> Result<()> {
        for path in REFERENCES.map(|field| [&["nodes", id], field].concat()) {
            if let Some(new) = self.get(&path).and_then(|old| new(old.as_text()?)) {
                self.set(&path, new)?;
            }
        }
        Ok(())
    }

    /// Deletes these nodes and all below them.
    pub fn delete(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let all = self.subtrees(ids);
        self.step("Delete", |document| all.iter().try_for_each(|id| document.sheet.remove_node(id, true)))
    }

    /// Sets the name for people; the id stays.
    pub fn rename(&mut self, id: &str, name: &str) -> Result<()> {
        let name = if name.is_empty() || name == id { Value::Nil } else { name.into() };
        self.step("Rename", |document| document.set(&["nodes", id, "name"], name))
    }

    /// Whether `parent` is neither one of these nodes nor below one.
    pub fn can_reparent(&self, ids: &[impl AsRef<str>], parent: Option<&str>) -> bool {
        let above: HashSet<&str> =
            parent.into_iter().flat_map(|parent| self.ancestors(parent).chain([parent])).collect();
        !ids.iter().any(|id| above.contains(id.as_ref()))
    }

    /// Moves nodes below another, or to the root. They stay where they are in the world, but for any shear.
    pub fn reparent(&mut self, ids: &[impl AsRef<str>], parent: Option<&str>) -> Result<()> {
        self.reparent_at(ids, parent, |_| None)
    }

    /// The same, with `posed` telling where a node really is: a file does not know where a joint holds one.
    pub fn reparent_at(
        &mut self,
        ids: &[impl AsRef<str>],
        parent: Option<&str>,
        posed: impl Fn(&str) -> Option<Affine3A>,
    ) -> Result<()> {
        parent.into_iter().try_for_each(|parent| self.require(parent))?;
        if !self.can_reparent(ids, parent) {
            let problem =
                Problem::new(ProblemKind::Cycle, "a node cannot go below itself", "choose another parent");
            return Err(self.named(problem));
        }
        let world = |id: &str| {
            let is_held =
                self.ancestors(id).chain([id]).any(|id| self.get(&["nodes", id, "joint"]).is_some());
            is_held.then(|| posed(id)).flatten().unwrap_or_else(|| self.world(id))
        };
        let (frame, new) = (parent.map_or(Affine3A::IDENTITY, world), parent.map_or(Value::Nil, Value::from));
        let moves = |id: &String| *self.get(&["nodes", id, "parent"]).unwrap_or(&Value::Nil) != new;
        let moved: Vec<_> = self.topmost(ids).into_iter().filter(moves).map(|id| (world(&id), id)).collect();
        self.step("Reparent", |document| {
            moved.iter().try_for_each(|(world, id)| {
                document.set(&["nodes", id, "parent"], new.clone())?;
                document.remove(&["nodes", id, "joint"])?;
                let is_on_screen =
                    |(node, _): (maquette_format::NodeDesc, _)| node.is_hud_element() && node.label.is_none();
                if document.node_desc(id).is_some_and(is_on_screen) {
                    Ok(())
                } else {
                    document.place(id, *world, frame)
                }
            })
        })
    }
}
