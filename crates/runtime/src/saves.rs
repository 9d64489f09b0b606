//! Saved games and settings.

use std::{collections::BTreeSet, io, path::PathBuf};

use maquette_format::{Game, Named, Problem, ProblemKind, Result, Value};

use crate::{
    Engine,
    replay::Entry,
    store::{self, Content, MOST_BYTES_IN_ALL, Store, Table, check},
};

const SETTINGS: &str = "settings.save";
pub const BINDINGS: &str = "bindings.save";
const MOST_SLOTS: usize = 1000;
const MOST_BYTES_A_SETTING: usize = 16 << 10;
const MOST_SETTINGS: usize = 500;
/// A slider changes a setting in every tick, and a disk should not be waited for as often.
const TICKS_BETWEEN_WRITES: u64 = 30;

/// The slot's name as it is kept. It cannot lead out of the folder, and is the same file on every system.
fn slot_name(slot: &str) -> Result<String> {
    let name = slot.to_ascii_lowercase();
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_- ".contains(&byte));
    if is_plain && name.len() <= 64 && name.trim() == name && !store::is_reserved(&name) {
        return Ok(name);
    }
    Err(Problem::invalid(
        format!("a slot cannot be called {:?}", &slot[..slot.floor_char_boundary(80)]),
        "use up to 64 of a-z, 0-9, _, - and inner spaces, and no name of a Windows device such as \"con\"",
    ))
}

fn file_of(slot: &str) -> String {
    format!("saves/{slot}.save")
}

impl Engine {
    /// Keeps saves, settings and the player's bindings in the user's data folder for the game of this name. Until
    /// then they last only as long as the engine, which suits tests. A window does this itself, if need be.
    pub fn use_data_folder_of(&mut self, game: &Game) {
        match store::data_folder(&game.name) {
            _ if self.journal.has_replayed => {}
            Some(folder) => self.use_data_folder(folder),
            None => {
                let cause = "this user has no data folder, so nothing is saved for the next run";
                self.scene.report(Problem::new(ProblemKind::NotFound, cause, "set HOME").warning());
            }
        }
    }

    /// The same, in a folder of your choice. An engine that has begun a replay never touches a folder.
    pub fn use_data_folder(&mut self, folder: impl Into<PathBuf>) {
        if !self.journal.has_replayed {
            self.replace_store(Store::default());
            self.store.folder = Some(folder.into());
        }
    }

    pub(crate) fn replace_store(&mut self, store: Store) {
        self.store = store;
        self.input.mounts_seen = None;
    }

    /// Writes a saved game. The slot holds the old save or the whole new one, even if the power fails. A slot whose
    /// file is damaged is not written until it has been [deleted](Self::delete_save).
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// let save = Value::Table([("coins", Value::from(12))].into_iter().collect());
    /// engine.write_save("quick", &save)?;
    /// assert_eq!(engine.read_save("quick")?, Some(save));
    /// assert_eq!(engine.save_slots(), ["quick"]);
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn write_save(&mut self, slot: &str, data: &Value) -> Result<()> {
        let slot = slot_name(slot)?;
        let file = file_of(&slot);
        let bytes = check(data).and_then(|()| store::encode(data));
        let bytes = bytes.map_err(|problem| problem.within(format_args!("the save {slot:?}")))?;
        let is_new = self.read_file(&file)?.is_none();
        let others: usize =
            self.store.files.iter().filter(|known| *known.0 != file).map(|it| it.1.len()).sum();
        if (is_new && self.slots().len() >= MOST_SLOTS) || others + bytes.len() > MOST_BYTES_IN_ALL {
            let cause =
                format!("there is room for {MOST_SLOTS} saves, of {} MiB in all", MOST_BYTES_IN_ALL >> 20);
            return Err(Problem::new(ProblemKind::Limit, cause, "delete some").in_file(file));
        }
        self.change_disk("write", &file, |store| store.write_to_disk(&file, &bytes))?;
        self.store.files.insert(file, Content::Bytes(bytes.into()));
        self.slots().insert(slot);
        Ok(())
    }

    /// The saved game in a slot, if there is one. A damaged one is an error, and is left as it is.
    pub fn read_save(&mut self, slot: &str) -> Result<Option<Value>> {
        self.read_file(&file_of(&slot_name(slot)?))
    }

    /// Empties a slot. A damaged file is kept under another name.
    pub fn delete_save(&mut self, slot: &str) -> Result<()> {
        let slot = slot_name(slot)?;
        let file = file_of(&slot);
        let is_damaged = self.read_file(&file).is_err();
        self.slots();
        self.change_disk("remove", &file, |store| store.remove_from_disk(&file, is_damaged))?;
        self.store.files.remove(&file);
        self.slots().remove(&slot);
        Ok(())
    }

    /// The slots that hold something, in lower case and in alphabetical order.
    pub fn save_slots(&mut self) -> Vec<String> {
        self.slots().iter().cloned().collect()
    }

    /// One of the player's settings; [`Value::Nil`] if it has not been set.
    pub fn setting(&mut self, name: &str) -> Value {
        self.entries(SETTINGS).get(name).cloned().unwrap_or_default()
    }

    /// Changes a setting, or removes it with [`Value::Nil`]. It reaches the disk within half a second.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// # let mut engine = Engine::new();
    /// engine.set_setting("invert_y", true)?;
    /// assert_eq!(engine.setting("invert_y").as_bool(), Some(true));
    /// # Ok::<(), Problem>(())
    /// ```
    pub fn set_setting(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.set_entry(SETTINGS, name, value.into())
    }

    pub(crate) fn entries(&mut self, file: &'static str) -> &Named<Value> {
        if !self.store.tables.contains_key(file) {
            let mut table = Table::default();
            let read = self.read_file(file).and_then(|value| match value {
                Some(Value::Table(entries)) => Ok(entries),
                Some(_) => Err(Problem::invalid("it is no table, and is left as it is", "remove it")),
                None => Ok(Named::new()),
            });
            match read {
                Ok(entries) => table.entries = entries,
                Err(problem) => {
                    table.is_damaged = true;
                    self.scene.report(problem.warning().in_file(self.store.place_of(file)));
                }
            }
            self.store.tables.insert(file, table);
        }
        &self.store.tables[file].entries
    }

    pub(crate) fn set_entry(&mut self, file: &'static str, name: &str, value: Value) -> Result<()> {
        check(&value).map_err(|problem| problem.within(format_args!("the setting {name:?}")))?;
        let entries = self.entries(file);
        let is_one_too_many =
            entries.len() >= MOST_SETTINGS && entries.get(name).is_none() && value != Value::Nil;
        if is_one_too_many || name.len() + value.to_cbor().len() > MOST_BYTES_A_SETTING {
            let cause =
                format!("there is room for {MOST_SETTINGS} settings of {} KiB", MOST_BYTES_A_SETTING >> 10);
            return Err(Problem::new(ProblemKind::Limit, cause, "put it in a saved game"));
        }
        let table = self.store.tables.entry(file).or_default();
        table.is_unwritten |= *table.entries.get(name).unwrap_or(&Value::Nil) != value;
        _ = if value == Value::Nil { table.entries.remove(name) } else { table.entries.insert(name, value) };
        Ok(())
    }

    pub(crate) fn write_settings_when_due(&mut self) {
        if self.time.ticks.is_multiple_of(TICKS_BETWEEN_WRITES) {
            self.write_settings();
        }
    }

    pub(crate) fn write_settings(&mut self) {
        self.store.flush().into_iter().for_each(|problem| self.scene.report(problem));
    }

    fn read_file(&mut self, name: &str) -> Result<Option<Value>> {
        if !self.store.files.contains_key(name) {
            // The list says which saves are absent, so that asking for many in vain costs no memory.
            let slot = name.strip_prefix("saves/").and_then(|file| file.strip_suffix(".save"));
            if slot.is_some_and(|slot| !self.slots().contains(slot)) {
                return Ok(None);
            }
            let mut content = self.store.read_from_disk(name);
            let held: usize = self.store.files.values().map(Content::len).sum();
            if slot.is_some() && held + content.len() > MOST_BYTES_IN_ALL {
                content = Content::Excess;
            }
            self.note(|| Entry::File(name.into(), content.clone()));
            self.store.files.insert(name.into(), content);
        }
        self.store.files[name].decode().map_err(|problem| problem.in_file(self.store.place_of(name)))
    }

    fn slots(&mut self) -> &mut BTreeSet<String> {
        if self.store.slots.is_none() {
            let slot =
                |file: String| slot_name(file.strip_suffix(".save")?).ok().filter(|it| file.starts_with(it));
            let slots: BTreeSet<_> = self.store.list_on_disk("saves").filter_map(slot).collect();
            self.note(|| Entry::Slots(slots.clone()));
            self.store.slots = Some(slots);
        }
        self.store.slots.get_or_insert_default()
    }

    /// A disk that fails is input like any other.
    fn change_disk(
        &mut self,
        verb: &str,
        file: &str,
        change: impl FnOnce(&Store) -> io::Result<()>,
    ) -> Result<()> {
        let failure = self.ask("disk", |engine| {
            change(&engine.store).map_or_else(|it| it.to_string().into(), |()| Value::Nil)
        });
        let Some(why) = failure.as_text() else { return Ok(()) };
        let fix = "check that the disk has room, and that the folder can be written";
        Err(Problem::new(ProblemKind::Io, format!("cannot {verb} it: {why}"), fix)
            .in_file(self.store.place_of(file)))
    }
}
