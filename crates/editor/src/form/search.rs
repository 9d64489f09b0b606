//! Popups with a list to pick from. Its choices are gathered when it opens, and sifted when the search changes.

use std::sync::Arc;

use egui::{Button, Id, Key, Popup, PopupCloseBehavior, Response, ScrollArea, Ui, vec2};

use crate::theme::{self, Icon, ROW};

const WIDTH: f32 = 300.0;
const ROWS_IN_VIEW: usize = 12;

pub struct Choice {
    pub icon: Icon,
    /// What picking it gives.
    pub name: String,
    /// Shown in its place, if people know it by another.
    pub label: Option<String>,
    /// Other words that find it.
    pub also: Vec<String>,
}

impl Choice {
    pub fn new(icon: Icon, name: impl Into<String>) -> Self {
        Self { icon, name: name.into(), label: None, also: Vec::new() }
    }

    pub fn all(icon: Icon, names: impl IntoIterator<Item = impl Into<String>>) -> Vec<Self> {
        names.into_iter().map(|name| Self::new(icon, name)).collect()
    }

    fn words(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.label).chain(&self.also)
    }
}

/// The one list that is open.
#[derive(Clone)]
struct Search {
    owner: Id,
    last_pass: u64,
    choices: Arc<[Choice]>,
    text: String,
    /// Indices into `choices`.
    matches: Arc<[usize]>,
    /// The match that Enter takes.
    lit: Option<usize>,
}

impl Search {
    fn new(owner: Id, choices: Vec<Choice>) -> Self {
        let matches = (0..choices.len()).collect();
        Self { owner, last_pass: 0, choices: choices.into(), text: String::new(), matches, lit: None }
    }

    fn sift(&mut self) {
        let lowered = self.text.to_lowercase();
        let words = |index: usize| self.choices[index].words();
        let has = |index: usize, word: &str| words(index).any(|own| own.to_lowercase().contains(word));
        let all = 0..self.choices.len();
        self.matches = all.filter(|&index| lowered.split_whitespace().all(|word| has(index, word))).collect();
        let is_exact = |&index: &usize| words(index).any(|own| own.eq_ignore_ascii_case(&self.text));
        let best = self.matches.iter().position(is_exact).unwrap_or(0);
        self.lit = (!self.text.is_empty() && !self.matches.is_empty()).then_some(best);
    }

    /// Returns whether an arrow key has moved the light.
    fn follow_arrows(&mut self, ui: &Ui) -> bool {
        let presses = |key| ui.input(|input| input.num_presses(key)) as isize;
        let steps = presses(Key::ArrowDown) - presses(Key::ArrowUp);
        let Some(last) = self.matches.len().checked_sub(1).filter(|_| steps != 0) else { return false };
        self.lit = Some(self.lit.map_or(0, |lit| lit.saturating_add_signed(steps).min(last)));
        true
    }

    /// Returns the name that is clicked.
    fn rows(&self, ui: &mut Ui, scrolls_to_lit: bool) -> Option<String> {
        let height = ROW * self.matches.len().min(ROWS_IN_VIEW) as f32;
        let mut area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        if scrolls_to_lit {
            let top = self.lit.unwrap_or(0).saturating_sub(ROWS_IN_VIEW / 2);
            area = area.vertical_scroll_offset(
                ROW * top.min(self.matches.len().saturating_sub(ROWS_IN_VIEW)) as f32,
            );
        }
        let mut clicked = None;
        area.show_rows(ui, ROW, self.matches.len(), |ui, rows| {
            for row in rows {
                let Choice { icon, name, label, .. } = &self.choices[self.matches[row]];
                let note = if label.is_some() { name } else { "" };
                let button = item(ui, *icon, label.as_ref().unwrap_or(name), note);
                let is_lit = self.lit == Some(row);
                if theme::named(ui.add(button.selected(is_lit).frame_when_inactive(is_lit)), name).clicked() {
                    clicked = Some(name.clone());
                }
            }
        });
        clicked
    }
}

/// A list with a search field. Enter takes the match that is lit, or else the text as it is typed.
pub fn search_list(ui: &mut Ui, choices: impl FnOnce() -> Vec<Choice>, takes_focus: bool) -> Option<String> {
    let (id, owner, pass) = (Id::unique("search list"), ui.scope_id(), ui.ctx().cumulative_pass_nr());
    let kept = ui
        .data(|data| data.get_temp::<Search>(id))
        .filter(|it| it.owner == owner && it.last_pass + 1 >= pass);
    let is_new = kept.is_none();
    let mut search = Search { last_pass: pass, ..kept.unwrap_or_else(|| Search::new(owner, choices())) };
    ui.set_width(WIDTH);
    let field = theme::search_field(ui, &mut search.text, "Search the list");
    if field.changed() {
        search.sift();
    }
    let has_moved = search.follow_arrows(ui) || field.changed() || is_new;
    let mut chosen = None;
    if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        let lit = search.lit.map(|lit| &search.choices[search.matches[lit]].name);
        chosen = Some(lit.unwrap_or(&search.text).clone()).filter(|name| !name.is_empty());
    }
    if takes_focus && chosen.is_none() && !ui.ctx().text_edit_focused() && !ui.is_sizing_pass() {
        field.request_focus();
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(4.0);
    chosen = search.rows(ui, has_moved).or(chosen);
    if search.matches.is_empty() {
        ui.weak(if search.text.is_empty() { "There is none yet." } else { "Nothing matches." });
    }
    ui.data_mut(|data| data.insert_temp(id, search));
    chosen.inspect(|_| ui.close())
}

/// It stays open while what is in it is used.
pub fn popup(button: &Response) -> Popup<'static> {
    Popup::from_toggle_button_response(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside)
}

fn item(ui: &Ui, icon: Icon, text: &str, note: &str) -> Button<'static> {
    let button =
        Button::new(theme::titled(icon, text)).shortcut_text(note.to_owned()).frame_when_inactive(false);
    button.truncate().min_size(vec2(ui.available_width(), ROW))
}

pub fn list_item(ui: &mut Ui, icon: Icon, text: &str) -> Response {
    theme::named(ui.add(item(ui, icon, text, "")), text)
}
