//! Keys, the mouse, gamepads and actions. Events wait in a queue and take effect at the start of a tick.

mod actions;
mod controls;
mod event;
mod maps;
mod queue;

use controls::{State, past_dead_zone};
pub(crate) use event::Event;
use glam::Vec2;
use maquette_format::{Binding, Problem, ProblemKind, Result, controls::split_pad, nearest_name};

/// The state of the controls and of the game's actions in this tick.
///
/// Wherever a name is asked for, it is an action of an input map, such as `"jump"`, or a control, such as `"key:w"`,
/// `"mouse:left"` or `"pad:south"`. A key's name is its position on a US keyboard, whatever the layout. A name that
/// is neither is never down.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// engine.input().define("jump", ["key:space", "pad:south"])?;
/// engine.input().send("key:space", true);
/// engine.tick();
/// assert!(engine.input().pressed("jump"));
/// engine.tick();
/// assert!(engine.input().held("jump") && !engine.input().pressed("jump"));
/// # Ok::<(), Problem>(())
/// ```
#[derive(Default)]
pub struct Input {
    pub(crate) queue: queue::Queue,
    controls: controls::Controls,
    actions: actions::Actions,
    /// How many mounts there were when the maps were read; nothing if they must be read again.
    pub(crate) mounts_seen: Option<usize>,
}

impl Input {
    fn state(&self, name: &str) -> State {
        if !name.contains(':') {
            return self.actions.state(name, &self.controls);
        }
        let mut state = self.controls.get(name);
        state.value = past_dead_zone(name, state.value, Binding::DEAD_ZONE);
        state
    }

    /// Whether it is down. A stick or a trigger is down from half way. The shortest tap is down for one tick.
    pub fn held(&self, name: &str) -> bool {
        self.state(name).down
    }

    /// Whether it went down since the last tick.
    pub fn pressed(&self, name: &str) -> bool {
        self.state(name).pressed
    }

    /// Whether it came up since the last tick.
    pub fn released(&self, name: &str) -> bool {
        self.state(name).released
    }

    /// How far it is pushed, with +X to the right and +Y up. A button or a trigger has only X, from 0 to 1. Of an
    /// action's bindings, the one that is pushed farthest counts.
    pub fn axis(&self, name: &str) -> Vec2 {
        self.state(name).value
    }

    /// A key, button or direction that went down in this tick, for a menu that asks for a new binding.
    pub fn any_pressed(&self) -> Option<&str> {
        let is_button =
            |name: &&str| !["_stick", ":dpad", ":motion", ":wheel"].iter().any(|end| name.ends_with(end));
        let is_general = |name: &&str| name.contains(':') && split_pad(name).is_none_or(|(pad, _)| pad == 0);
        self.controls.pressed().filter(is_button).find(is_general)
    }

    /// How many gamepads are connected.
    pub fn pad_count(&self) -> u32 {
        self.controls.pads.into()
    }

    /// In pixels from the picture's top left.
    pub fn mouse_position(&self) -> Vec2 {
        self.controls.pointer.unwrap_or_default()
    }

    /// The pixels that the mouse moved since the last tick, with +Y down. While it is captured, these are the
    /// device's own counts, which no edge of the screen stops.
    pub fn mouse_motion(&self) -> Vec2 {
        let upwards = self.axis("mouse:motion");
        Vec2::new(upwards.x, 0.0 - upwards.y)
    }

    /// The notches that the wheel turned since the last tick; away from the player is positive.
    pub fn mouse_wheel(&self) -> f32 {
        self.axis("mouse:wheel").x
    }

    /// Hides the pointer and keeps it in the window for as long as that has the focus, or lets it go.
    pub fn set_mouse_captured(&mut self, captured: bool) {
        self.controls.is_captured = captured;
    }

    /// Whether the game has [asked for that](Self::set_mouse_captured).
    pub fn is_mouse_captured(&self) -> bool {
        self.controls.is_captured
    }

    /// Presses or releases a control or an action for the next tick.
    pub fn send(&mut self, name: &str, down: bool) {
        self.send_axis(name, if down { Vec2::X } else { Vec2::ZERO });
    }

    /// Pushes a stick, a trigger or an action from the next tick on, until it is set to zero.
    pub fn send_axis(&mut self, name: &str, value: Vec2) {
        self.queue.push(Event::Control(name.into(), value));
    }

    /// Moves the pointer for the next tick.
    pub fn send_mouse_position(&mut self, position: Vec2) {
        self.queue.push(Event::Pointer(position));
    }

    /// Moves the mouse for the next tick, without the pointer.
    pub fn send_mouse_motion(&mut self, pixels: Vec2) {
        self.queue.push(Event::Motion(pixels));
    }

    /// Turns the wheel for the next tick.
    pub fn send_mouse_wheel(&mut self, notches: f32) {
        self.queue.push(Event::Wheel(notches));
    }

    #[doc(hidden)]
    pub fn send_pad_count(&mut self, count: u8) {
        self.queue.push(Event::Pads(count));
    }

    /// For when the window loses the keyboard, and will not hear of keys coming up.
    #[doc(hidden)]
    pub fn release_all(&mut self) {
        self.queue.release("");
    }

    /// For a gamepad that was unplugged, counted from 1.
    #[doc(hidden)]
    pub fn release_pad(&mut self, pad: usize) {
        self.queue.release(&format!("pad{pad}:"));
    }

    /// Fails unless it is a control or an action.
    #[doc(hidden)]
    pub fn check(&self, name: &str) -> Result<()> {
        if !name.contains(':') {
            return self.check_action(name);
        }
        Ok(maquette_format::controls::check(name)?)
    }

    fn check_action(&self, name: &str) -> Result<()> {
        if self.actions.all.contains_key(name) {
            return Ok(());
        }
        let fix = match nearest_name(name, self.actions()) {
            Some(nearest) => format!("did you mean {nearest:?}?"),
            None => {
                "add it under [actions] in a *.input.toml, or name a control such as \"key:space\"".into()
            }
        };
        let cause = format!("there is no action {:?}", &name[..name.floor_char_boundary(100)]);
        Err(Problem::new(ProblemKind::NotFound, cause, fix))
    }

    pub(crate) fn begin_tick(&mut self) {
        self.controls.begin_tick();
        self.actions.begin_tick();
    }

    pub(crate) fn apply(&mut self, event: &Event) {
        self.controls.apply(event);
    }

    /// Goes back to the devices after a replay.
    pub(crate) fn resume(&mut self) {
        self.queue.restart(self.controls.sent());
    }
}

/// For the HUD, which reads controls before game code does, and may keep one from it.
impl Input {
    pub(crate) fn raw_held(&self, control: &str) -> bool {
        self.controls.raw(control).down
    }

    pub(crate) fn raw_pressed(&self, control: &str) -> bool {
        self.controls.raw(control).pressed
    }

    pub(crate) fn pointer(&self) -> Option<Vec2> {
        self.controls.pointer
    }

    /// Hides a control from game code, from now until it has come up.
    pub(crate) fn consume(&mut self, control: &str) {
        self.controls.consume(control);
    }
}
