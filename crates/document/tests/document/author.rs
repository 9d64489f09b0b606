//! Makes up levels, and writes them in every way that TOML and text editors allow.

use fastrand::Rng;
use maquette_cook::Encoding;
use maquette_document::Document;

use crate::{
    pick,
    plain::{self, Json, Path, json},
};

const IDS: [&str; 12] =
    ["a", "door", "Door 2", "a.b", "0", "say \"hi\"", "nodes", "door/knob", "", "x-y_z", "日本", "#1"];
const KEYS: [&str; 7] = ["x", "y", "speed", "two words", "é", "7", "a.b"];
const TEXTS: [&str; 7] =
    ["", "plain", "# no comment", "[nodes.a]", "two\nlines\n", "a\\b \"c\" 'd'", "{ ü, }"];

pub struct Authored {
    pub bytes: Vec<u8>,
    /// What each comment, by its number, was written about.
    pub subjects: Vec<Path>,
}

impl Authored {
    pub fn new(rng: &mut Rng) -> Self {
        let level = level(rng);
        let (text, subjects) = loop {
            let mut writer = Writer::new(rng.fork());
            let text = writer.file(&level);
            // Not every order of tables is TOML.
            if plain::try_read(&text).is_ok() {
                break (text, writer.subjects);
            }
        };
        let text = if rng.u8(..4) == 0 { text.trim_end() } else { &text };
        let text = text.replace('\n', pick(rng, &["\n", "\n", "\n", "\r\n", "\r\n", "\r"]));
        let [little, big] = [false, true].map(|is_big_endian| Encoding::Utf16 { is_big_endian });
        let (mark, usual) = ("\u{feff}", ("", Encoding::Utf8));
        let (mark, encoding) =
            pick(rng, &[usual, usual, usual, (mark, usual.1), (mark, little), (mark, big)]);
        Self { bytes: encoding.encode(&[mark, &text].concat()), subjects }
    }

    pub fn text(&self) -> String {
        decode(&self.bytes)
    }

    pub fn document(&self) -> Document {
        Document::parse(&self.text()).unwrap_or_else(|problem| panic!("{problem}\n{}", self.text()))
    }
}

pub fn decode(bytes: &[u8]) -> String {
    Encoding::of(bytes).decode(bytes).unwrap()
}

pub fn key(rng: &mut Rng) -> String {
    pick(rng, &KEYS).into()
}

fn number(rng: &mut Rng) -> f64 {
    f64::from(rng.i8(1..40)) / pick(rng, &[1.0, 1.0, 10.0, -4.0])
}

pub fn any(rng: &mut Rng, depth: usize) -> Json {
    match rng.u8(..if depth == 0 { 4 } else { 8 }) {
        0 | 1 => number(rng).into(),
        2 => pick(rng, &TEXTS).into(),
        3 => rng.bool().into(),
        4 => (0..rng.u8(..4)).map(|_| any(rng, depth - 1)).collect(),
        5 => (0..rng.u8(1..3)).map(|_| table(rng, depth - 1)).collect(),
        _ => table(rng, depth - 1),
    }
}

fn table(rng: &mut Rng, depth: usize) -> Json {
    (0..rng.u8(..4)).map(|_| (key(rng), any(rng, depth))).collect()
}

/// A field of a node, with a value that fits it.
pub fn field(rng: &mut Rng) -> (&'static str, Json) {
    let (three, size) = (json!([number(rng), number(rng), number(rng)]), number(rng).abs());
    let script = |rng: &mut Rng, path| json!({ "path": path, "props": { "speed": number(rng) } });
    match rng.u8(..11) {
        0 => ("name", pick(rng, &TEXTS).into()),
        1 | 2 => ("position", three),
        3 => ("rotation", three),
        4 => ("scale", pick(rng, &[json!(2.0), json!(0.5), json!([2.0, 2.0, 2.0])])),
        5 => ("mesh", pick(rng, &["builtin:cube", "builtin:sphere"]).into()),
        6 => ("light", json!({ "kind": pick(rng, &["sun", "point"]), "intensity": size })),
        7 => ("scripts", json!([script(rng, "spin.luau"), script(rng, "walk.luau")])),
        8 => ("tags", (0..rng.u8(..4)).map(|_| key(rng)).collect()),
        9 => ("custom", table(rng, 2)),
        _ => ("unheard_of", any(rng, 2)),
    }
}

pub fn node(rng: &mut Rng) -> Json {
    (0..rng.u8(..6)).map(|_| field(rng)).collect()
}

fn level(rng: &mut Rng) -> Json {
    let (mut level, mut ids) = (json!({}), IDS);
    rng.shuffle(&mut ids);
    for at in 0..rng.usize(..8) {
        level["nodes"][ids[at]] = node(rng);
        if at > 0 && rng.bool() {
            level["nodes"][ids[at]]["parent"] = pick(rng, &ids[..at]).into();
        }
    }
    let environment = json!({ "exposure": 2.0, "ssao": { "shadow": 0.5 }, "background": [0.0, 0.1, 0.0] });
    for (name, setting) in [("version", json!(1.0)), ("environment", environment), ("plug-in", any(rng, 3))] {
        if rng.bool() {
            level[name] = setting;
        }
    }
    level
}

struct Writer {
    rng: Rng,
    /// How often, of ten times, this author has a comment, and does something unusual.
    chatter: u8,
    oddity: u8,
    sections: Vec<String>,
    subjects: Vec<Path>,
}

impl Writer {
    fn new(mut rng: Rng) -> Self {
        let (chatter, oddity) = (pick(&mut rng, &[0, 2, 5]), pick(&mut rng, &[0, 2, 5, 8]));
        Self { rng, chatter, oddity, sections: Vec::new(), subjects: Vec::new() }
    }

    fn is_odd(&mut self) -> bool {
        self.rng.u8(..10) < self.oddity
    }

    /// A comment between two texts, or nothing.
    fn note(&mut self, before: &str, path: &[String], after: &str) -> String {
        if self.rng.u8(..10) >= self.chatter {
            return String::new();
        }
        self.subjects.push(path.into());
        format!("{before}# note {}; it's \"[x] = {{y}}\"{after}", self.subjects.len() - 1)
    }

    /// One line, with its comments.
    fn line(&mut self, path: &[String], text: &str) -> String {
        let indent = if self.is_odd() { pick(&mut self.rng, &["  ", "\t"]) } else { "" };
        let loose = if self.is_odd() { self.note("\n", path, "\n\n") } else { String::new() };
        format!("{loose}{}{indent}{text}{}\n", self.note(indent, path, "\n"), self.note("  ", path, ""))
    }

    fn file(&mut self, level: &Json) -> String {
        let (head, root) = (self.note("", &[], "\n\n"), self.body(&[], &[], 0, level));
        if self.is_odd() {
            self.rng.shuffle(&mut self.sections);
        }
        head + &root + &self.sections.concat() + &self.note("\n", &[], "\n")
    }

    fn keys(&mut self, names: &[String]) -> String {
        let dot = if self.is_odd() { " . " } else { "." };
        let key = |name: &String| {
            let is_bare =
                !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
            match (is_bare, self.is_odd()) {
                (true, false) => name.clone(),
                (_, true) => format!("'{name}'"),
                _ => json!(name).to_string(),
            }
        };
        names.iter().map(key).collect::<Vec<_>>().join(dot)
    }

    /// The lines of a table. `names` is its `path` without the numbers of elements, and the heading has `depth` of them.
    fn body(&mut self, path: &[String], names: &[String], depth: usize, table: &Json) -> String {
        let mut fields: Vec<_> = table.as_object().unwrap().iter().collect();
        self.rng.shuffle(&mut fields);
        let mut lines = String::new();
        for (name, field) in fields {
            let [path, names] = [path, names].map(|way| [way, std::slice::from_ref(name)].concat());
            let is_high = path.len() == 1 || (path.len() == 2 && path[0] == "nodes");
            let (is_headed, is_dotted) = (is_high != self.is_odd(), self.is_odd());
            match field {
                Json::Object(_) if is_headed => self.section(&path, &names, field),
                Json::Object(inner) if is_dotted && !inner.is_empty() => {
                    lines += &self.body(&path, &names, depth, field)
                }
                Json::Array(list) if is_headed && !list.is_empty() && list.iter().all(Json::is_object) => {
                    let first = self.sections.len();
                    for (at, element) in list.iter().enumerate() {
                        self.section(&[&path[..], &[at.to_string()]].concat(), &names, element);
                    }
                    let together = self.sections.split_off(first).concat();
                    self.sections.push(together);
                }
                _ => {
                    let pair = self.pair(&path, &names[depth..], field);
                    lines += &self.line(&path, &pair);
                }
            }
        }
        lines
    }

    fn section(&mut self, path: &[String], names: &[String], table: &Json) {
        let (at, keys) = (self.sections.len(), self.keys(names));
        let (is_element, body) = (path.last() != names.last(), self.body(path, names, names.len(), table));
        if is_element || !body.is_empty() || at == self.sections.len() || self.is_odd() {
            let heading =
                self.line(path, &if is_element { format!("[[{keys}]]") } else { format!("[{keys}]") });
            let gap = if self.is_odd() { "" } else { "\n" };
            self.sections.insert(at, format!("{gap}{heading}{body}"));
        }
    }

    fn pair(&mut self, path: &[String], names: &[String], value: &Json) -> String {
        format!("{}{}{}", self.keys(names), if self.is_odd() { "=" } else { " = " }, self.value(path, value))
    }

    /// The items of an inline table, each with its path.
    fn items(&mut self, path: &[String], depth: usize, table: &Json) -> Vec<(Path, String)> {
        let mut items = Vec::new();
        for (name, field) in table.as_object().unwrap() {
            let path = [path, std::slice::from_ref(name)].concat();
            if field.as_object().is_some_and(|inner| !inner.is_empty()) && self.is_odd() {
                items.extend(self.items(&path, depth, field));
            } else {
                items.push((path.clone(), self.pair(&path, &path[depth..], field)));
            }
        }
        self.rng.shuffle(&mut items);
        items
    }

    fn value(&mut self, path: &[String], value: &Json) -> String {
        let is_odd = self.is_odd();
        let ([open, close], items) = match value {
            Json::Object(_) => (["{ ", " }"], self.items(path, path.len(), value)),
            Json::Array(list) => {
                let paths = (0..list.len()).map(|at| [path, &[at.to_string()]].concat());
                (
                    ["[", "]"],
                    paths.zip(list).map(|(path, it)| (path.clone(), self.value(&path, it))).collect(),
                )
            }
            Json::Number(number) => {
                let number = number.as_f64().unwrap();
                let spellings = [format!("{number:+}"), format!("{number:e}"), format!("{number:.3}")];
                return if is_odd { pick(&mut self.rng, &spellings) } else { number.to_string() };
            }
            Json::String(text) if is_odd => return format!("'''\n{text}'''"),
            _ => return value.to_string(),
        };
        let last = if self.is_odd() && !items.is_empty() { "," } else { "" };
        if !is_odd {
            let items: Vec<String> = items.into_iter().map(|(_, item)| item).collect();
            return format!("{open}{}{last}{close}", items.join(if self.is_odd() { "," } else { ", " }));
        }
        let mut text = format!("{}{}\n", open.trim(), self.note(" ", path, ""));
        for (at, (path, item)) in items.iter().enumerate() {
            text += &self.line(path, &format!("{item}{}", if at + 1 < items.len() { "," } else { last }));
        }
        text + &self.note("", path, "\n") + close.trim()
    }
}
