//! `<source>` elements: arrays, read through their accessors. No count in the file decides an allocation.

use std::{collections::HashMap, rc::Rc, sync::Arc};

use maquette_format::Result;
use roxmltree::NodeId;

use super::xml::{Element, File, Query};

const NUMBER_ARRAYS: [&str; 3] = ["float_array", "int_array", "bool_array"];
const NAME_ARRAYS: [&str; 4] = ["Name_array", "IDREF_array", "SIDREF_array", "token_array"];

/// Values of `width` numbers each, packed.
#[derive(Clone)]
pub struct Table {
    pub width: usize,
    pub values: Arc<[f32]>,
}

impl Table {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// With numbers dropped from the end of each value, or zeros added.
    pub fn with_width(&self, width: usize) -> Self {
        if width == self.width {
            return self.clone();
        }
        let rows = self.values.chunks_exact(self.width);
        Self {
            width,
            values: rows
                .flat_map(|row| row.iter().copied().chain(std::iter::repeat(0.0)).take(width))
                .collect(),
        }
    }
}

pub struct Arrays<'a> {
    file: &'a File<'a>,
    /// By array or source.
    tables: HashMap<NodeId, Table>,
    names: HashMap<NodeId, Rc<[String]>>,
}

impl<'a> Arrays<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        Self { file, tables: HashMap::new(), names: HashMap::new() }
    }

    /// The `<source>` that an `<input>` names.
    pub fn source(&self, input: Element<'a>) -> Result<Element<'a>> {
        self.file.require(input, "source", &["source"])
    }

    /// `owner`'s input of this semantic, which it must have.
    pub fn input(&self, owner: Element<'a>, semantic: &str) -> Result<Element<'a>> {
        owner.input(semantic).ok_or_else(|| self.file.damaged(owner, format!("it has no {semantic} input")))
    }

    /// Which of each corner's indices is an `<input>`'s.
    pub fn offset(&self, input: Element<'a>) -> Result<usize> {
        Ok(self.file.attribute::<u16>(input, "offset")?.unwrap_or(0).into())
    }

    /// The number of indices that each of `owner`'s corners has.
    pub fn stride(&self, owner: Element<'a>) -> Result<usize> {
        owner.all("input").try_fold(1, |stride, input| Ok(stride.max(self.offset(input)? + 1)))
    }

    /// The numbers that an `<input>` names.
    pub fn table(&mut self, input: Element<'a>) -> Result<Table> {
        let source = self.source(input)?;
        if let Some(table) = self.tables.get(&source.id()) {
            return Ok(table.clone());
        }
        let array = self.array(source, &NUMBER_ARRAYS)?;
        let whole = self.whole(array)?;
        let table = match source.path(["technique_common", "accessor"]) {
            Some(accessor) => self.select(accessor, whole.values)?,
            None => whole,
        };
        self.tables.insert(source.id(), table.clone());
        Ok(table)
    }

    /// The names that an `<input>` names, and the array that holds them.
    pub fn names(&mut self, input: Element<'a>) -> Result<(Rc<[String]>, Element<'a>)> {
        let array = self.array(self.source(input)?, &NAME_ARRAYS)?;
        let split = || array.words().split_ascii_whitespace().map(String::from).collect();
        Ok((self.names.entry(array.id()).or_insert_with(split).clone(), array))
    }

    fn array(&self, source: Element<'a>, tags: &[&str]) -> Result<Element<'a>> {
        let accessor = source.path(["technique_common", "accessor"]);
        let named =
            accessor.and_then(|accessor| self.file.find(accessor, accessor.attribute("source")?, tags));
        let own = || source.elements().find(|child| tags.contains(&child.tag()));
        named.or_else(own).ok_or_else(|| self.file.damaged(source, format!("it has no <{}>", tags[0])))
    }

    fn whole(&mut self, array: Element<'a>) -> Result<Table> {
        if let Some(table) = self.tables.get(&array.id()) {
            return Ok(table.clone());
        }
        let values = if array.tag() == "bool_array" {
            array
                .words()
                .split_ascii_whitespace()
                .map(|word| f32::from(matches!(word, "true" | "1")))
                .collect()
        } else {
            self.file.floats(array)?.into()
        };
        Ok(self.tables.entry(array.id()).or_insert(Table { width: 1, values }).clone())
    }

    fn select(&self, accessor: Element<'a>, all: Arc<[f32]>) -> Result<Table> {
        let number = |key| self.file.attribute::<u32>(accessor, key).map(|found| found.map(|it| it as usize));
        let (offset, stride) = (number("offset")?.unwrap_or(0), number("stride")?.unwrap_or(1).max(1));
        let available = all.len().saturating_sub(offset);
        let count = number("count")?.unwrap_or(available / stride);

        // A parameter with no name is a number to skip. Where a parameter stands for several, all are taken.
        let params: Vec<_> = accessor.all("param").collect();
        let is_scalar = |param: &Element| !param.attribute("type").unwrap_or("").ends_with(['2', '3', '4']);
        let named: Vec<_> = (0..params.len()).filter(|&at| params[at].has_attribute("name")).collect();
        let picks = (2..=stride).contains(&params.len()) && params.iter().all(is_scalar) && !named.is_empty();
        let (width, reach) = if picks { (named.len(), named[named.len() - 1] + 1) } else { (stride, stride) };

        if count == 0 {
            return Ok(Table { width: width.min(16), values: Arc::default() });
        }
        if (count - 1) * stride + reach > available {
            let cause = format!(
                "it counts {count} values of {stride} numbers, and its array has {available} numbers"
            );
            return Err(self.file.damaged(accessor, cause));
        }
        if count * width == all.len() {
            return Ok(Table { width, values: all });
        }
        self.file.spend(accessor, count * width)?;
        let number = |at: usize| {
            all[offset + at / width * stride + if picks { named[at % width] } else { at % width }]
        };
        Ok(Table { width, values: (0..count * width).map(number).collect() })
    }
}
