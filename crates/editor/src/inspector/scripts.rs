//! The defaults of scripts. Each file's top level is run to find them, on another thread and in an empty engine.

use std::rc::Rc;

use foldhash::HashMap;
use maquette_format::{AssetName, NodeDesc, Problem, Result, property::Type};
use maquette_runtime::Engine;
use maquette_script::{Prop, Scripts};

use crate::{
    Studio,
    form::{Context, Offer, Spec},
    task::Task,
};

#[derive(Default)]
struct Known {
    /// Of the last version that ran, so that they stay in view while the file is broken.
    props: Vec<Prop>,
    fault: Option<Problem>,
    is_current: bool,
    task: Task<Result<Vec<Prop>>>,
}

#[derive(Default)]
pub struct Defaults {
    known: HashMap<AssetName, Known>,
    /// Rises when there is more to offer.
    pub revision: u64,
}

impl Defaults {
    pub fn update(&mut self, studio: &Studio) {
        // Any script may require any other.
        let has_changed = studio.cooking.changed().iter().any(|name| name.key().ends_with(".luau"));
        for known in self.known.values_mut() {
            known.is_current &= !has_changed;
            let Some(result) = known.task.take() else { continue };
            known.fault = result.map(|props| known.props = props).err();
            self.revision += 1;
        }
    }

    /// Offers the props of each of the node's scripts. Returns what keeps any of them from running.
    pub fn offer(&mut self, context: &mut Context, desc: &NodeDesc, studio: &Studio) -> Vec<Problem> {
        let others =
            desc.scripts.iter().enumerate().map(|(index, it)| (format!("scripts.{index}.props"), &it.path));
        let mut faults = Vec::new();
        for (path, script) in desc.script.iter().map(|script| ("props".to_owned(), script)).chain(others) {
            let known = self.known.entry(script.name().clone()).or_default();
            let is_cooked =
                studio.cooking.shelf().is_some_and(|shelf| shelf.version(script.name()).is_some());
            if is_cooked && !known.is_current && !known.task.is_running() {
                let (mount, name) = (studio.cooking.mount(), script.name().clone());
                known.is_current = true;
                known.task = Task::start(&studio.ctx, move || {
                    let mut engine = Engine::new();
                    engine.scene().assets().push_mount(mount);
                    Scripts::defaults(&mut engine, &name)
                });
            }
            let offer = |Prop { name, kind, default }: &Prop| {
                // `false` is Luau's usual way to say "nothing yet", so a node may give it any value.
                let kind = if matches!(kind, Type::Bool) { &Type::Any } else { kind };
                Offer {
                    spec: Rc::new(Spec::of_type(name, kind, default.clone())),
                    is_minor: name.starts_with('_'),
                }
            };
            context.offers.insert(path, known.props.iter().map(offer).collect());
            faults.extend(known.fault.clone());
        }
        faults
    }
}
