//! The nodes inside a model or a construct, with the paths by which `overrides` names them.

use std::rc::Rc;

use maquette_core::Handle;
use maquette_scene::Node;

use crate::Stage;

pub struct Inner {
    pub node: Handle<Node>,
    pub path: String,
    /// 1 for a child of the instance.
    pub depth: usize,
    pub has_children: bool,
}

/// How a path starts for the nodes of the nearest construct, and for the objects of the nearest model.
#[derive(Clone, Default)]
struct Prefixes {
    construct: Rc<str>,
    model: Rc<str>,
}

/// In the order of the tree. The level's own nodes below the instance are not among them.
pub fn inside(id: &str, stage: &mut Stage) -> Vec<Inner> {
    let (mut found, mut waiting) = (Vec::<Inner>::new(), Vec::new());
    waiting.extend(stage.handle(id).map(|holder| (holder, 0, Prefixes::default())));
    while let Some((node, depth, mut prefixes)) = waiting.pop() {
        let own_id = stage.scene().id(node).map(String::from);
        if depth > 0 {
            let is_the_levels = own_id.as_ref().is_some_and(|id| stage.handle(id) == Some(node));
            let Some(desc) = stage.scene().desc(node).filter(|_| !is_the_levels) else { continue };
            let path = match own_id {
                Some(id) => format!("{}{id}", prefixes.construct),
                None if desc.name.is_empty() => continue,
                None => format!("{}{}", prefixes.model, desc.name),
            };
            for (prefix, is_holder) in [
                (&mut prefixes.construct, desc.construct.is_some()),
                (&mut prefixes.model, desc.model.is_some()),
            ] {
                if is_holder {
                    *prefix = format!("{path}/").into();
                }
            }
            found.last_mut().into_iter().for_each(|last| last.has_children = last.depth < depth);
            found.push(Inner { node, path, depth, has_children: false });
        }
        let first = waiting.len();
        waiting.extend(stage.scene().children(node).map(|child| (child, depth + 1, prefixes.clone())));
        waiting[first..].reverse();
    }
    found
}
