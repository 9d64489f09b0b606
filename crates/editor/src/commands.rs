//! The commands of the menus, each with its words and its keys.

use egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Ui};

use crate::{
    Request, Studio,
    theme::{self, Icon},
};

pub struct Command {
    pub request: Request,
    pub icon: Icon,
    pub text: &'static str,
    pub keys: Option<KeyboardShortcut>,
}

const PLAIN: Modifiers = Modifiers::NONE;
const CONTROL: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

const fn command(request: Request, icon: Icon, text: &'static str) -> Command {
    Command { request, icon, text, keys: None }
}

const fn keyed(request: Request, icon: Icon, text: &'static str, held: Modifiers, key: Key) -> Command {
    Command { request, icon, text, keys: Some(KeyboardShortcut::new(held, key)) }
}

/// Commands in groups, which a line parts.
pub type Menu = &'static [&'static [Command]];

pub static FILE: Menu = &[
    &[
        keyed(Request::NewLevel, Icon::FilePlus, "New level", CONTROL, Key::N),
        command(Request::NewConstruct, Icon::PackagePlus, "New construct"),
        keyed(Request::ChooseFile, Icon::FolderOpen, "Open…", CONTROL, Key::O),
    ],
    &[
        keyed(Request::Save, Icon::Save, "Save", CONTROL, Key::S),
        keyed(Request::SaveAs, Icon::FilePen, "Save as…", SHIFTED, Key::S),
        command(Request::SaveAll, Icon::SaveAll, "Save all"),
    ],
    &[command(Request::Pack, Icon::Archive, "Pack…")],
    &[keyed(Request::Quit, Icon::LogOut, "Quit", CONTROL, Key::Q)],
];

pub static EDIT: Menu = &[
    &[
        keyed(Request::Undo, Icon::Undo2, "Undo", CONTROL, Key::Z),
        keyed(Request::Redo, Icon::Redo2, "Redo", SHIFTED, Key::Z),
    ],
    &[
        keyed(Request::Cut, Icon::Scissors, "Cut", CONTROL, Key::X),
        keyed(Request::Copy, Icon::Copy, "Copy", CONTROL, Key::C),
        keyed(Request::Paste(String::new()), Icon::ClipboardPaste, "Paste", CONTROL, Key::V),
        keyed(Request::Duplicate, Icon::CopyPlus, "Duplicate", CONTROL, Key::D),
        keyed(Request::Rename, Icon::Pencil, "Rename", PLAIN, Key::F2),
        keyed(Request::Delete, Icon::Trash2, "Delete", PLAIN, Key::Delete),
    ],
    &[
        keyed(Request::SelectAll, Icon::SquareDashedMousePointer, "Select all", CONTROL, Key::A),
        command(Request::MakeConstruct, Icon::Package, "Make a construct…"),
        keyed(Request::DropToSurface, Icon::ArrowDownToLine, "Drop to the surface", PLAIN, Key::End),
        keyed(Request::AlignToView, Icon::ScanEye, "Align to the view", SHIFTED, Key::F),
    ],
];

pub static VIEW: Menu = &[&[
    keyed(Request::Focus, Icon::Focus, "Focus on the selection", PLAIN, Key::F),
    keyed(Request::ViewFromCamera, Icon::Video, "View from the camera", PLAIN, Key::Num0),
]];

pub static GAME: Menu = &[&[
    keyed(Request::Play, Icon::Play, "Play", PLAIN, Key::F5),
    keyed(Request::Pause, Icon::Pause, "Pause", PLAIN, Key::F6),
    keyed(Request::Step, Icon::StepForward, "Step", PLAIN, Key::F7),
    keyed(Request::Stop, Icon::Square, "Stop", PLAIN, Key::F8),
]];

pub static HELP: Menu = &[&[keyed(Request::ShowShortcuts, Icon::Keyboard, "Keys and mouse", PLAIN, Key::F1)]];

pub fn all_in(menu: Menu) -> impl Iterator<Item = &'static Command> {
    menu.iter().copied().flatten()
}

impl Command {
    pub fn is_possible(&self, studio: &Studio) -> bool {
        use Request::*;
        match self.request {
            Undo => studio.files.undo_label().is_some(),
            Redo => studio.files.redo_label().is_some(),
            Cut | Copy | Duplicate | Delete | Rename | MakeConstruct | DropToSurface | AlignToView => {
                !studio.selection.is_empty()
            }
            Play => studio.play.as_ref().is_none_or(|play| play.is_paused),
            Pause => studio.play.as_ref().is_some_and(|play| !play.is_paused),
            Step | Stop => studio.play.is_some(),
            _ => true,
        }
    }

    /// As a row of a menu.
    pub fn show(&self, ui: &mut Ui, studio: &mut Studio) {
        let step = match self.request {
            Request::Undo => studio.files.undo_label(),
            Request::Redo => studio.files.redo_label(),
            _ => None,
        };
        let words = step.map_or_else(|| self.text.into(), |step| format!("{}: {step}", self.text));
        let keys = self.keys.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
        let button = Button::new(theme::titled(self.icon, &words)).shortcut_text(keys);
        if theme::named(ui.add_enabled(self.is_possible(studio), button), self.text).clicked() {
            match self.request {
                // The clipboard's text comes back as an event.
                Request::Paste(_) => ui.ctx().send_viewport_cmd(egui::ViewportCommand::RequestPaste),
                _ => studio.ask(self.request.clone()),
            }
        }
    }
}

/// Takes a press of exactly these keys. If it `repeats`, holding them counts as pressing them again.
pub fn take_press(ctx: &egui::Context, keys: KeyboardShortcut, repeats: bool) -> bool {
    let is_it = |event: &Event| {
        matches!(event, Event::Key { key, modifiers, repeat, pressed: true, .. }
            if *key == keys.logical_key && (repeats || !repeat) && modifiers.matches_exact(keys.modifiers))
    };
    ctx.input_mut(|input| input.events.extract_if(.., |event| is_it(event)).count() > 0)
}

fn take_keys_of(commands: impl Iterator<Item = &'static Command>, studio: &mut Studio) {
    for command in commands.filter(|command| !matches!(command.request, Request::Paste(_))) {
        let repeats = matches!(command.request, Request::Undo | Request::Redo | Request::Step);
        if command.keys.is_some_and(|keys| take_press(&studio.ctx, keys, repeats))
            && command.is_possible(studio)
        {
            studio.ask(command.request.clone());
        }
    }
}

fn has_dialog(ctx: &egui::Context) -> bool {
    ctx.memory(|memory| memory.top_modal_layer().is_some())
}

/// These work even while the game has the keyboard.
pub fn take_play_keys(studio: &mut Studio) {
    if !has_dialog(&studio.ctx) {
        take_keys_of(all_in(GAME), studio);
    }
}

/// Whether keys are free to stand for commands: nothing is being typed, dragged or asked.
pub fn are_keys_free(ctx: &egui::Context) -> bool {
    !(has_dialog(ctx) || ctx.text_edit_focused() || ctx.input(|input| input.pointer.any_down()))
}

pub fn take_keys(studio: &mut Studio, game_has_keys: bool) {
    let ctx = studio.ctx.clone();
    if game_has_keys || has_dialog(&ctx) {
        return;
    }
    take_keys_of(all_in(FILE).chain(all_in(HELP)), studio);
    if !are_keys_free(&ctx) {
        return;
    }
    take_keys_of(all_in(EDIT).chain(all_in(VIEW)), studio);
    let others = [(CONTROL, Key::Y, Request::Redo), (PLAIN, Key::Backspace, Request::Delete)];
    for (held, key, request) in others {
        if take_press(&ctx, KeyboardShortcut::new(held, key), request == Request::Redo) {
            studio.ask(request);
        }
    }
    let of_clipboard = |event: &Event| match event {
        Event::Cut => Some(Request::Cut),
        Event::Copy => Some(Request::Copy),
        Event::Paste(text) => Some(Request::Paste(text.clone())),
        _ => None,
    };
    let requests = ctx.input(|input| Vec::from_iter(input.events.iter().filter_map(of_clipboard)));
    requests.into_iter().for_each(|request| studio.ask(request));
}
