//! Asks for a control: the next key, mouse button or gamepad control that is pressed, or one from the list.

use egui::{Event, Id, Key, Modal, PointerButton, Sense, vec2};
use maquette_format::controls::{self, DEVICES};
use maquette_runtime::Engine;
use maquette_window::Pads;

use crate::{
    form,
    theme::{self, Icon},
};

/// How often the gamepads are looked at, which send the window no events.
const POLLING: std::time::Duration = std::time::Duration::from_millis(30);

pub fn icon_of(control: &str) -> Icon {
    match control.split(':').next() {
        Some("key") => Icon::Keyboard,
        Some("mouse") => Icon::Mouse,
        _ => Icon::Gamepad2,
    }
}

/// The engine's name for the key at this place on the keyboard.
fn key_name(key: Key) -> Option<String> {
    let code = match key {
        Key::Backtick => "Backquote".into(),
        Key::Equals => "Equal".into(),
        Key::OpenBracket => "BracketLeft".into(),
        Key::CloseBracket => "BracketRight".into(),
        _ => format!("{key:?}"),
    };
    let short = ["Num", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(&code);
    let spaced = short.char_indices().flat_map(|(at, letter)| {
        (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain([letter])
    });
    Some(format!("key:{}", String::from_iter(spaced).to_lowercase())).filter(|name| controls::exists(name))
}

pub struct Listener {
    /// The gamepads are read through an engine of their own, so that they get the names that a game knows.
    engine: Engine,
    pads: Pads,
    shows_list: bool,
}

impl Listener {
    pub fn start() -> Self {
        let mut engine = Engine::new();
        Self { pads: Pads::open(engine.input()), engine, shows_list: false }
    }

    fn pressed(&mut self, ctx: &egui::Context, is_over_target: bool) -> Option<String> {
        self.pads.poll(true, self.engine.input());
        self.engine.tick();
        ctx.request_repaint_after(POLLING);
        let of_event = |event: &Event| match *event {
            Event::Key { key, physical_key, pressed: true, repeat: false, .. } => {
                key_name(physical_key.unwrap_or(key))
            }
            Event::PointerButton { button, pressed: false, .. } if is_over_target => Some(match button {
                PointerButton::Primary => "mouse:left".into(),
                PointerButton::Secondary => "mouse:right".into(),
                PointerButton::Middle => "mouse:middle".into(),
                PointerButton::Extra1 => "mouse:back".into(),
                PointerButton::Extra2 => "mouse:forward".into(),
            }),
            Event::MouseWheel { delta, .. } if is_over_target && delta.y != 0.0 => {
                Some(if delta.y > 0.0 { "mouse:wheel_up" } else { "mouse:wheel_down" }.into())
            }
            _ => None,
        };
        let own = ctx.input_mut(|input| {
            let pressed = input.events.iter().find_map(of_event);
            // The key is the binding, and no shortcut.
            input.events.retain(|event| !matches!(event, Event::Key { .. }));
            pressed
        });
        // Bound for any pad, not for the one that happens to be in hand.
        let of_pad = |control| controls::split_pad(control).map(|(_, part)| format!("pad:{part}"));
        own.or_else(|| of_pad(self.engine.input().any_pressed()?))
    }

    /// When it closes: the control, if one was given.
    pub fn show(&mut self, ctx: &egui::Context, action: &str) -> Option<Option<String>> {
        let modal = Modal::new(Id::unique("binding")).show(ctx, |ui| {
            ui.set_width(300.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.add(egui::Label::new(egui::RichText::new(format!("Bind {action}")).heading()).truncate());
            let control = if self.shows_list {
                let all = DEVICES
                    .iter()
                    .flat_map(|(device, names)| names.split(' ').map(move |name| format!("{device}:{name}")));
                ui.scope(|ui| {
                    form::search_list(
                        ui,
                        || all.map(|name| form::Choice::new(icon_of(&name), name)).collect(),
                        true,
                    )
                })
                .inner
            } else {
                let (rect, target) = ui.allocate_exact_size(vec2(300.0, 90.0), Sense::CLICK);
                ui.painter().rect_filled(rect, 6.0, theme::WELL);
                let (upper, lower) = rect.shrink2(vec2(6.0, 24.0)).split_top_bottom_at_fraction(0.5);
                form::paint_text(
                    ui,
                    upper,
                    egui::Align::Center,
                    "Press a key or a gamepad's control,",
                    theme::TEXT,
                );
                form::paint_text(ui, lower, egui::Align::Center, "or click or scroll here", theme::TEXT);
                self.pressed(ctx, theme::named(target, "Click to bind").contains_pointer())
            };
            let is_cancelled = ui.horizontal(|ui| {
                self.shows_list |=
                    !self.shows_list && theme::button(ui, Icon::List, "Choose from a list").clicked();
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    ui.button("Cancel").clicked()
                })
                .inner
            });
            (control, is_cancelled.inner)
        });
        let should_close = modal.should_close();
        let (control, is_cancelled) = modal.inner;
        (control.is_some() || is_cancelled || should_close).then_some(control)
    }
}
