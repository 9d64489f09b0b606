//! A script on a node, with its props.

use std::ops::{Deref, DerefMut};

use crate::{
    Named, NodeDesc, Ref, Script, Value, component,
    property::{Fit, Misfit, Property, Type},
};

component! {
    /// One of a node's scripts.
    pub struct Behavior short path {
        /// A `.luau` file.
        path: Ref<Script> = Ref::default(), from &str;
        /// Values in place of the script's defaults.
        props: Props = Props::default();
    }
}

/// Values in place of a script's defaults, by name.
///
/// ```
/// # use maquette::{glam::*, *};
/// let guard = NodeDesc::new().script("guard.luau").prop("speed", 2);
/// assert_eq!(guard.props.get("speed"), Some(&Value::Number(2.0)));
/// ```
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Props(Named<Value>);

impl Deref for Props {
    type Target = Named<Value>;

    fn deref(&self) -> &Named<Value> {
        &self.0
    }
}

impl DerefMut for Props {
    fn deref_mut(&mut self) -> &mut Named<Value> {
        &mut self.0
    }
}

impl Property for Props {
    fn kind() -> Type {
        Named::<Value>::kind()
    }

    fn read(&mut self, value: &Value, unknown: &mut Vec<Misfit>) -> Fit {
        self.0.read(value, unknown)
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn check(&self) -> Fit {
        match self.names().find(|name| ["node", "start", "update"].contains(name)) {
            Some(name) => {
                Err(Misfit::new("the engine uses this name, so it cannot be a prop", "pick another")
                    .under(name))
            }
            None => self.0.check(),
        }
    }

    fn follow(&mut self, old: &Self, new: &Self) {
        self.0.follow(old, new);
    }

    fn field(&self, path: &[&str]) -> Option<Value> {
        self.0.field(path)
    }
}

impl NodeDesc {
    /// Sets the node's `script`.
    #[must_use]
    pub fn script(mut self, script: impl Into<Ref<Script>>) -> Self {
        self.script = Some(script.into());
        self
    }

    /// Sets one of that script's props.
    #[must_use]
    pub fn prop(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.props.insert(name, value.into());
        self
    }

    /// Adds a tag.
    #[must_use]
    pub fn tag(mut self, tag: &str) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// `script` and then `scripts`, each with its props.
    #[doc(hidden)]
    pub fn behaviors(&self) -> impl Iterator<Item = (&Ref<Script>, &Props)> {
        let first = self.script.iter().map(|script| (script, &self.props));
        first.chain(self.scripts.iter().map(|behavior| (&behavior.path, &behavior.props)))
    }
}
