//! The commands of the Edit menu that act on whole nodes. Each is one step to undo.

use maquette_format::{Problem, Result, Value};

use super::{Hierarchy, renaming::Renaming, tree::Row};
use crate::{Panel, Request, Studio, files::CONSTRUCT, naming::Naming};

/// The window hands over the clipboard's text within this many passes, if it has any.
const PASTE_PASSES: u64 = 10;

fn select_made(made: Result<Vec<String>>, studio: &mut Studio) {
    studio.log.check(made).into_iter().for_each(|ids| studio.selection.set(ids));
}

/// The nodes stay where they are in the world.
pub fn reparent(ids: &[String], parent: Option<&str>, studio: &mut Studio) {
    let stage = std::cell::RefCell::new(&mut studio.stage);
    let posed = |id: &str| {
        let mut stage = stage.borrow_mut();
        stage.handle(id).and_then(|node| stage.scene().world_transform(node))
    };
    let moved = studio.files.level_mut().reparent_at(ids, parent, posed);
    select_made(moved.map(|()| ids.into()), studio);
}

/// Takes back what an instance changes of the node at `path` inside it, or of all of them.
pub fn revert(id: &str, path: Option<&str>, studio: &mut Studio) {
    let reverted = studio.files.level_mut().step("Revert", |level| match path {
        Some(path) => level.revert_override(id, path, &[]),
        None => level.remove(&["nodes", id, "overrides"]),
    });
    studio.log.check(reverted);
}

impl Hierarchy {
    pub(super) fn edit(&mut self, request: &Request, studio: &mut Studio) {
        use Request::*;
        match request {
            SelectAll => self.select_all(studio),
            Paste(text) => self.paste(text, studio),
            Cut | Copy | Duplicate | Delete | Rename | MakeConstruct => match studio.selection.part() {
                Some(path) => {
                    let cause = format!("{path:?} is inside an instance, whose nodes are those of its file");
                    studio.log.report(Problem::invalid(cause, "hide it, or open its construct").warning());
                }
                None => self.edit_selected(request, studio),
            },
            _ => {}
        }
    }

    fn edit_selected(&mut self, request: &Request, studio: &mut Studio) {
        let ids = Vec::from(studio.selection.ids());
        let (Some(primary), level) = (ids.last(), studio.files.level_mut()) else { return };
        if matches!(request, Request::Cut | Request::Copy) {
            let text = level.copy(&ids);
            if text.is_empty() {
                return studio
                    .log
                    .report(Problem::invalid("these nodes cannot be copied", "copy them in a text editor"));
            }
            studio.ctx.copy_text(text);
        }
        match request {
            Request::Cut => _ = studio.log.check(level.step("Cut", |level| level.delete(&ids))),
            Request::Delete => _ = studio.log.check(level.delete(&ids)),
            Request::Duplicate => select_made(level.duplicate(&ids), studio),
            Request::Rename => {
                self.follow(studio);
                if self.cursor(studio).is_none() {
                    (self.search, self.tree.is_stale) = (String::new(), true);
                    self.tree.uncover(primary, None, &mut studio.stage);
                }
                (self.renaming, self.reveals) = (Some(Renaming::of(primary, studio)), true);
                studio.ask(Request::Show(Panel::Hierarchy));
            }
            Request::MakeConstruct => {
                let label = level.label(&ids[0]).to_lowercase();
                let words =
                    label.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
                let stem = Some(Vec::from_iter(words.take(6)).join("-")).filter(|stem| !stem.is_empty());
                self.construct_name =
                    Some(Naming::new(studio.files.free_name(&stem.unwrap_or("new".into()), CONSTRUCT)));
            }
            _ => {}
        }
    }

    /// Beside the node that was chosen last, unless the menu has said inside which.
    fn paste(&mut self, text: &str, studio: &mut Studio) {
        let (level, now) = (studio.files.level_mut(), studio.ctx.cumulative_pass_nr());
        let inside =
            self.paste_inside.take().filter(|(_, asked)| now <= asked + PASTE_PASSES).map(|(id, _)| id);
        let parent = inside.or_else(|| level.parent(studio.selection.primary()?).map(String::from));
        select_made(level.paste(text, parent.as_deref()), studio);
    }

    pub(super) fn ask_for_construct(&mut self, studio: &mut Studio) {
        let Some(naming) = &mut self.construct_name else { return };
        let help = "The selected nodes move into this file, and an instance of it takes their place.";
        let answer = naming.show(&studio.ctx, ["Make a construct", help, "Make it"], |typed| {
            let (name, _) = studio.files.vacant(typed, CONSTRUCT)?;
            studio.files.level_mut().make_construct(studio.selection.ids(), name.as_str())
        });
        if let Some(made) = answer {
            self.construct_name = None;
            made.into_iter().for_each(|id| studio.selection.set([id]));
        }
    }

    /// Of all that is selected, if this row is.
    pub(super) fn toggle_visible(&self, row: &Row, studio: &mut Studio) {
        let (entry, level) = (&self.tree.entries[row.entry], studio.files.level_mut());
        let shows = match &row.inner {
            Some(inner) => studio.stage.scene().desc(inner.node).is_some_and(|desc| !desc.visible),
            None => entry.is_hidden,
        };
        let own = [entry.id.to_string()];
        let ids = if studio.selection.contains(&entry.id) { studio.selection.ids() } else { &own };
        let toggled = level.step(if shows { "Show" } else { "Hide" }, |level| match row.path() {
            Some(path)
                if level.get(&["nodes", &entry.id, "overrides", path, "visible"])
                    == Some(&(!shows).into()) =>
            {
                level.revert_override(&entry.id, path, &["visible"])
            }
            Some(path) => level.set_override(&entry.id, path, &["visible"], shows),
            None => ids.iter().try_for_each(|id| {
                level.set(&["nodes", id, "visible"], if shows { Value::Nil } else { false.into() })
            }),
        });
        studio.log.check(toggled);
    }
}
