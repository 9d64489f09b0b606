//! Folds statements into the value that they spell, by TOML's rule that nothing is defined twice.

use std::borrow::Cow;

use foldhash::HashMap;
use maquette_format::Value;

use super::syntax::{Body, Fault, Literal, Shape, Statement, Step};

/// A table with more keys than this finds them by hash.
const FEW: usize = 16;

#[derive(Clone, Copy, PartialEq, Default)]
enum Made {
    /// Only named on the way to a deeper heading.
    #[default]
    InPassing,
    ByHeading,
    ByDots,
}

#[derive(Default)]
pub(super) struct Tree<'a> {
    made: Made,
    fields: Vec<(Cow<'a, str>, Branch<'a>)>,
    index: Option<Box<Index>>,
}

struct Index(HashMap<String, usize>);

enum Branch<'a> {
    Value(Value),
    Table(Tree<'a>),
    Tables(Vec<Tree<'a>>),
}

impl<'a> Tree<'a> {
    /// Takes a statement in, but for the first `skip` steps of its path. Where the path leads through a `[[list]]`, it
    /// gains the element's number.
    pub fn add(&mut self, statement: &mut Statement<'a>, skip: usize) -> Result<(), Fault> {
        let fault = Fault(statement.span.start);
        let leaf = statement.literal().map(value_of).transpose()?;
        self.place(statement, skip, leaf).ok_or(fault)
    }

    fn place(&mut self, statement: &mut Statement<'a>, mut at: usize, leaf: Option<Value>) -> Option<()> {
        let (Statement { path, depth, body, .. }, mut tree) = (statement, self);
        while at + 1 < path.len() {
            let index;
            (tree, index) = tree.enter(&path[at], at >= *depth)?;
            at += 1;
            if let Some(index) = index {
                path.insert(at, Step::index(index));
                (at, *depth) = (at + 1, *depth + 1);
            }
        }
        let step = path.get(at)?;
        match (leaf, body) {
            (Some(value), _) if tree.find(&step.name).is_none() => _ = tree.push(step, Branch::Value(value)),
            (None, Body::Heading) => match tree.branch(step, || Branch::Table(Tree::default())) {
                Branch::Table(table) if table.made == Made::InPassing => table.made = Made::ByHeading,
                _ => return None,
            },
            (None, Body::ListHeading) => {
                let Branch::Tables(tables) = tree.branch(step, || Branch::Tables(Vec::new())) else {
                    return None;
                };
                path.push(Step::index(tables.len()));
                *depth += 1;
                tables.push(Tree { made: Made::ByHeading, ..Tree::default() });
            }
            _ => return None,
        }
        Some(())
    }

    /// Goes into a table, or into the last of a list of them, whose number it gives.
    pub fn enter(&mut self, step: &Step<'a>, is_dotted: bool) -> Option<(&mut Self, Option<usize>)> {
        match self.branch(step, || Branch::Table(Tree::default())) {
            Branch::Table(table) if !is_dotted || table.made != Made::ByHeading => {
                if is_dotted {
                    table.made = Made::ByDots;
                }
                Some((table, None))
            }
            Branch::Tables(tables) if !is_dotted => {
                let last = tables.len() - 1;
                Some((&mut tables[last], Some(last)))
            }
            _ => None,
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        match &self.index {
            Some(index) => index.0.get(name).copied(),
            None => self.fields.iter().position(|(key, _)| key == name),
        }
    }

    fn push(&mut self, step: &Step<'a>, branch: Branch<'a>) -> usize {
        let at = self.fields.len();
        self.fields.push((step.name.clone(), branch));
        if let Some(index) = &mut self.index {
            index.0.insert(step.name.to_string(), at);
        } else if at == FEW {
            self.index =
                Some(Box::new(Index(self.fields.iter().map(|(key, _)| key.to_string()).zip(0..).collect())));
        }
        at
    }

    fn branch(&mut self, step: &Step<'a>, make: impl FnOnce() -> Branch<'a>) -> &mut Branch<'a> {
        let at = self.find(&step.name).unwrap_or_else(|| self.push(step, make()));
        &mut self.fields[at].1
    }

    pub fn into_value(self) -> Value {
        Value::Table(self.fields.into_iter().map(|(name, branch)| (name, branch.into_value())).collect())
    }

    /// The value of its one field: a node, if the tree holds only that node's statements.
    pub fn into_only_field(mut self) -> Option<Value> {
        self.fields.pop().map(|(_, branch)| branch.into_value())
    }
}

impl Branch<'_> {
    fn into_value(self) -> Value {
        match self {
            Self::Value(value) => value,
            Self::Table(table) => table.into_value(),
            Self::Tables(tables) => Value::List(tables.into_iter().map(Tree::into_value).collect()),
        }
    }
}

fn value_of(literal: &Literal) -> Result<Value, Fault> {
    match &literal.shape {
        Shape::Scalar(value) => Ok(value.clone()),
        Shape::List(items) => items
            .iter()
            .filter_map(Statement::literal)
            .map(value_of)
            .collect::<Result<_, _>>()
            .map(Value::List),
        Shape::Table(items) => {
            let mut tree = Tree::default();
            for item in items {
                let (Some((last, way)), Some(literal)) = (item.path.split_last(), item.literal()) else {
                    continue;
                };
                let table = way.iter().try_fold(&mut tree, |table, step| Some(table.enter(step, true)?.0));
                let table =
                    table.filter(|table| table.find(&last.name).is_none()).ok_or(Fault(item.span.start))?;
                table.push(last, Branch::Value(value_of(literal)?));
            }
            Ok(tree.into_value())
        }
    }
}
