//! What one instance of a construct or a model changes in a node inside it.

use std::borrow::Cow;

use crate::{
    Construct, Kind, Model, Named, NodeDesc, Problem, ProblemKind, Value, nearest_name,
    property::{self, AssetVisitor, Fit, Misfit, Property, Type},
};

/// Some of a node's properties, as a level writes them. The others stay as the construct or the model has them.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Override {
    fields: Named<Value>,
    /// Those fields on a node that has no others.
    alone: Box<NodeDesc>,
}

/// The fields of a node whose entries may be textures. An entry is otherwise replaced as a whole.
const WITH_TEXTURES: [&str; 2] = ["params", "textures"];

/// The entry `new` of one of those. A table keeps the fields of the texture `old` that it does not set.
fn texture_over(old: Option<&Value>, new: &Value) -> Value {
    let (mut all, set) = match (old, new) {
        (Some(Value::Table(all)), Value::Table(set)) => (all.clone(), set),
        (Some(image @ Value::Text(_)), Value::Table(set)) => {
            (Named::from_iter([("image", image.clone())]), set)
        }
        _ => return new.clone(),
    };
    set.iter().for_each(|(name, value)| _ = all.insert(name, value.clone()));
    Value::Table(all)
}

impl Override {
    /// Its fields, on a node that has no others.
    #[doc(hidden)]
    pub fn alone(&self) -> &NodeDesc {
        &self.alone
    }

    /// `desc` with these fields in place of its own.
    #[doc(hidden)]
    pub fn over(&self, desc: &NodeDesc) -> NodeDesc {
        let (mut desc, mut fields) = (desc.clone(), self.fields.clone());
        for field in WITH_TEXTURES {
            if let Some(Value::Table(entries)) = fields.get_mut(field) {
                let merged = |(name, new)| (name, texture_over(desc.field(&[field, name]).as_ref(), new));
                *entries = entries.iter().map(merged).collect();
            }
        }
        // The fields fitted a node when they were read. Only the sum of two tables' entries can be too much now.
        _ = desc.read(&Value::Table(fields), &mut Vec::new());
        desc
    }

    /// One override that does what `self` and then `later` do.
    fn then(&self, later: &Self) -> Self {
        let mut fields = self.fields.clone();
        for (name, value) in later.fields.iter() {
            match (fields.get_mut(name), value) {
                (Some(Value::Table(entries)), Value::Table(newer)) => {
                    for (key, entry) in newer.iter() {
                        let old = entries.get(key).filter(|_| WITH_TEXTURES.contains(&name));
                        entries.insert(key, texture_over(old, entry));
                    }
                }
                _ => _ = fields.insert(name, value.clone()),
            }
        }
        Self { fields, alone: Box::new(later.over(&self.alone)) }
    }
}

impl NodeDesc {
    /// This node, which is `id` in a construct, as an instance with `overrides` has it. Those that reach deeper
    /// are handed on in its own.
    #[doc(hidden)]
    pub fn overridden(&self, id: &str, overrides: &Named<Override>) -> Cow<'_, Self> {
        let mut desc = overrides.get(id).map_or(Cow::Borrowed(self), |own| Cow::Owned(own.over(self)));
        for (path, outer) in overrides.iter() {
            if let Some(deeper) = path.strip_prefix(id).and_then(|rest| rest.strip_prefix('/')) {
                let both =
                    desc.overrides.get(deeper).map_or_else(|| outer.clone(), |inner| inner.then(outer));
                desc.to_mut().overrides.insert(deeper, both);
            }
        }
        desc
    }
}

/// The warning for an instance of `construct` whose `props` were meant for a script inside.
pub fn props_without_script(instance: &NodeDesc, construct: &Construct) -> Option<Problem> {
    let name = instance.props.names().next().filter(|_| instance.script.is_none())?;
    let scripted = construct.nodes.iter().find(|node| node.properties.script.is_some());
    let id = scripted.map_or("ID", |node| &node.id);
    let fix = format!("for a script inside the construct, set `overrides.{id}.props.{name}`");
    Some(Problem::invalid("its `props` do nothing, because it has no `script` of its own", fix).warning())
}

/// The warning for an override of `path` on a node with this construct and this model, if it reaches no node.
pub fn unknown_override(path: &str, construct: Option<&Construct>, model: Option<&Model>) -> Option<Problem> {
    let ids = || construct.iter().flat_map(|construct| &construct.nodes).map(|node| &*node.id);
    let objects = || model.iter().flat_map(|model| &model.nodes).map(|node| &*node.name);
    let leads_into = |id| path.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    if ids().any(leads_into) || objects().any(|name| name == path) {
        return None;
    }
    let fix = match nearest_name(path, ids().chain(objects())) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None if construct.is_none() && model.is_none() => {
            "set it on a node with a `construct` or a `model`".into()
        }
        None => "give the name of an object in the model or the id of a node in the construct, or remove it"
            .into(),
    };
    let cause = format!("the override of {path:?} does nothing, because nothing inside has that name");
    Some(Problem::new(ProblemKind::NotFound, cause, fix).warning())
}

impl Property for Override {
    fn kind() -> Type {
        Type::Override
    }

    fn read(&mut self, value: &Value, unknown: &mut Vec<Misfit>) -> Fit {
        let Value::Table(fields) = value else {
            return Err(Misfit::expected("a table of node properties", value, "{ visible = false }"));
        };
        let refusals = [
            ("construct", "a construct has a fixed length", "hide that node, and add one of your own"),
            ("parent", "a construct has a fixed shape", "hide that node, and add one of your own"),
            ("overrides", "overrides do not nest", "name the inner node by its path, as in \"lamp/bulb\""),
        ];
        if let Some((name, cause, fix)) = refusals.into_iter().find(|(name, ..)| fields.get(name).is_some()) {
            return Err(Misfit::new(format!("it cannot be overridden, because {cause}"), fix).under(name));
        }
        *self = Self { alone: Box::new(property::parse(value, unknown)?), fields: fields.clone() };
        Ok(())
    }

    fn to_value(&self) -> Value {
        Value::Table(self.fields.clone())
    }

    fn field(&self, path: &[&str]) -> Option<Value> {
        self.to_value().field(path).or_else(|| self.alone.field(path).map(|_| Value::Nil))
    }

    fn visit_assets<'a>(&'a self, path: &mut Vec<&'a str>, visit: &mut AssetVisitor) {
        // A texture that names no image has that of the overridden node.
        self.alone.visit_assets(path, &mut |path, kind, name| {
            if kind != Kind::Image || !name.as_str().is_empty() {
                visit(path, kind, name);
            }
        });
    }
}
