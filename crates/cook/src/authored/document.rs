//! A TOML file that remembers where each key is, and the reading of its tables as components.

use std::marker::PhantomData;

use maquette_format::{
    Problem, ProblemKind, Result, Value,
    property::{self, Misfit, Property, Type},
};
use toml_edit::{Item, Key, TableLike};

use crate::{findings::Findings, text::decode_text};

/// The newest `version` of an authored file that this build reads.
const VERSION: f64 = 1.0;
/// Some 600,000 nodes. Parsing takes many times a file's size in memory.
pub const MAX_TOML_BYTES: usize = 64 << 20;

pub(crate) struct Document(toml_edit::Document<String>);

impl Document {
    /// Fails for bad syntax, and for a `version` that is too new.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_TOML_BYTES {
            return Err(Problem::new(
                ProblemKind::Limit,
                format!("it is larger than {} MiB", MAX_TOML_BYTES >> 20),
                "split it",
            ));
        }
        let text = decode_text(bytes)?;
        let document = toml_edit::Document::parse(text.clone()).map_err(|error| {
            let at = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
            let line = text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or("");
            Problem::invalid(error.message(), syntax_fix(error.message(), line)).at_offset(&text, at)
        })?;
        let document = Self(document);
        document.check_version().map_err(|problem| document.place(&["version".into()], problem))?;
        Ok(document)
    }

    fn check_version(&self) -> Result<()> {
        let Some(version) = self.root().get("version") else { return Ok(()) };
        match version.as_float().or(version.as_integer().map(|whole| whole as f64)) {
            Some(VERSION) => Ok(()),
            Some(newer) if newer > VERSION => Err(Problem::new(
                ProblemKind::Unsupported,
                format!("it has version {newer}, and this build reads up to {VERSION}"),
                "use a newer Maquette",
            )),
            _ => Err(Problem::invalid(
                "`version` is that of the file's format, a whole number from 1",
                format!("write `version = {VERSION}`, or leave it out"),
            )),
        }
    }

    pub fn root(&self) -> &dyn TableLike {
        self.0.as_table()
    }

    /// Puts `problem` at the last key of `path` that the file has.
    pub fn place(&self, path: &[String], problem: Problem) -> Problem {
        let (mut item, mut span) = (self.0.as_item(), None);
        for step in path {
            let by_key = item.as_table_like().and_then(|table| table.get_key_value(step));
            if let Some(holder) = by_key.is_none().then(|| holder_of(item, step)).flatten() {
                span = holder.span();
                break;
            }
            let by_index = || item.get(step.parse::<usize>().ok()?).map(|element| (element.span(), element));
            let Some((found, inner)) = by_key.map(|(key, inner)| (key.span(), inner)).or_else(by_index)
            else {
                break;
            };
            (item, span) = (inner, found.or(span));
        }
        match span {
            Some(span) => problem.at_offset(self.0.raw(), span.start),
            None => problem,
        }
    }
}

/// For a node such as `door/handle`, which another file writes: the key of the node that brings it in.
fn holder_of<'a>(nodes: &'a Item, path: &str) -> Option<&'a Key> {
    path.rmatch_indices('/').find_map(|(at, _)| nodes.as_table_like()?.key(&path[..at]))
}

fn syntax_fix(message: &str, line: &str) -> &'static str {
    if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
        "finish the merge, and remove its markers"
    } else if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes"
    } else if line
        .contains(|c: char| !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')))
    {
        "this line holds a no-break or invisible space, as text from a web page can; type it again"
    } else if line.starts_with("```") {
        "remove this line, which is Markdown"
    } else if message.contains("duplicate") {
        "give each node and each field once; rename or remove one of the two"
    } else if line.contains('\\') {
        "write paths with forward slashes, or between single quotes"
    } else {
        "write TOML: `name = \"text\"`, `name = [1, 2, 3]`, `name = { a = 1 }`, or a `[table]` heading"
    }
}

/// The table that `item` is; if it is none, that is an error.
pub(crate) fn table<'a>(item: &'a Item, path: &[&str], findings: &mut Findings) -> Option<&'a dyn TableLike> {
    if !item.is_table_like() {
        let heading = if path == ["nodes"] { "nodes.ID".into() } else { path.join(".") };
        findings.error(path, || {
            let cause = format!("`{}`: expected a table, found {}", path.join("."), item.type_name());
            Problem::invalid(cause, format!("start it with the heading [{heading}]"))
        });
    }
    item.as_table_like()
}

/// The parser limits how deep values nest, and so how deep this recurses.
pub(super) fn value_of(item: &Item) -> Result<Value, Misfit> {
    match item {
        Item::None => Ok(Value::Nil),
        Item::Value(value) => plain_value(value),
        Item::Table(table) => table_value(table.iter()),
        Item::ArrayOfTables(tables) => list_value(tables.iter().map(|table| table_value(table.iter()))),
    }
}

fn plain_value(value: &toml_edit::Value) -> Result<Value, Misfit> {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => Ok(text.value().as_str().into()),
        Toml::Integer(whole) => Ok((*whole.value() as f64).into()),
        Toml::Float(number) if number.value().is_finite() => Ok((*number.value()).into()),
        Toml::Float(number) => {
            Err(Misfit::new(format!("{} is not a finite number", number.value()), "use an ordinary number"))
        }
        Toml::Boolean(truth) => Ok((*truth.value()).into()),
        Toml::Datetime(date) => Ok(date.value().to_string().into()),
        Toml::Array(values) => list_value(values.iter().map(plain_value)),
        Toml::InlineTable(table) => table_value(TableLike::iter(table)),
    }
}

fn list_value(values: impl Iterator<Item = Result<Value, Misfit>>) -> Result<Value, Misfit> {
    values.collect::<Result<_, _>>().map(Value::List)
}

fn table_value<'a>(fields: impl Iterator<Item = (&'a str, &'a Item)>) -> Result<Value, Misfit> {
    let field = |(name, item)| value_of(item).map(|value| (name, value)).map_err(|misfit| misfit.under(name));
    fields.map(field).collect::<Result<_, _>>().map(Value::Table)
}

/// Reads tables as the component `T`.
pub(crate) struct Reader<T> {
    /// Keys of the table that are not the component's, and that the caller reads.
    others: &'static [&'static str],
    known: Vec<&'static str>,
    component: PhantomData<T>,
}

impl<T: Property + Default> Reader<T> {
    pub fn new(others: &'static [&'static str]) -> Self {
        let fields = if let Type::Component { fields, .. } = T::kind() { fields() } else { Vec::new() };
        let known = others.iter().copied().chain(fields.iter().map(|field| field.name)).collect();
        Self { others, known, component: PhantomData }
    }

    pub fn read(&self, table: &dyn TableLike, path: &[&str], findings: &mut Findings) -> Option<T> {
        self.read_with_value(table, path, findings).map(|(component, _)| component)
    }

    /// The component, and the fields that the table sets.
    pub fn read_with_value(
        &self,
        table: &dyn TableLike,
        path: &[&str],
        findings: &mut Findings,
    ) -> Option<(T, Value)> {
        let mut unknown = unknown_keys(table, &self.known);
        let fields = table.iter().filter(|(name, _)| self.known[self.others.len()..].contains(name));
        let read = table_value(fields).and_then(|value| Ok((property::parse(&value, &mut unknown)?, value)));
        unknown.into_iter().for_each(|misfit| findings.misfit(path, misfit));
        read.map_err(|misfit| findings.misfit(path, misfit)).ok()
    }
}

pub(crate) fn unknown_keys(table: &dyn TableLike, known: &[&str]) -> Vec<Misfit> {
    table
        .iter()
        .filter(|(name, _)| !known.contains(name))
        .map(|(name, _)| Misfit::unknown(name, known))
        .collect()
}
