//! What this machine has for a window and for gamepads, for `maquette doctor`.

use gilrs::{GilrsBuilder, MappingSource};
use maquette_format::{Problem, ProblemKind, Result};
use winit::{
    event_loop::EventLoop,
    raw_window_handle::{HasDisplayHandle, RawDisplayHandle},
};

/// The name of the window system. A program that has called this can open no window.
pub fn window_system() -> Result<&'static str> {
    Ok(
        match EventLoop::new()
            .map_err(crate::no_event_loop)?
            .display_handle()
            .map_err(crate::no_window)?
            .as_raw()
        {
            RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_) => "X11",
            RawDisplayHandle::Wayland(_) => "Wayland",
            RawDisplayHandle::Windows(_) => "Windows",
            RawDisplayHandle::AppKit(_) => "macOS",
            _ => "another system",
        },
    )
}

/// The names of the gamepads that are connected.
pub fn gamepads() -> Result<Vec<String>> {
    let mut system = GilrsBuilder::new().with_force_feedback(false).build().map_err(|error| {
        let fix = "on Linux, check that udev runs and that /dev/input can be read";
        Problem::new(ProblemKind::Device, format!("cannot look for gamepads ({error})"), fix)
    })?;
    // Some systems tell of their pads only through events, a moment after they are asked.
    system.next_event_blocking(Some(std::time::Duration::from_millis(100)));
    while system.next_event().is_some() {}
    let describe = |(_, pad): (_, gilrs::Gamepad)| match pad.mapping_source() {
        MappingSource::None => format!("{} (its layout is unknown)", pad.name()),
        _ => pad.name().into(),
    };
    Ok(system.gamepads().map(describe).collect())
}
