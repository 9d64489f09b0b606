//! Spreads the events that came during one frame over several passes of the interface.
//!
//! A pass sees only where the pointer ended up and which keys went down, and not their order. After a slow frame, a
//! quick drag would be lost, and an undo followed by a save could save first.

use egui::Event;

fn is_button(event: &Event) -> bool {
    matches!(event, Event::PointerButton { .. })
}

fn is_command(event: &Event) -> bool {
    matches!(event, Event::Key { pressed: true, .. } | Event::Cut | Event::Copy | Event::Paste(_))
}

/// The events of each pass, in their order. There is always one.
pub fn split(events: Vec<Event>) -> Vec<Vec<Event>> {
    let (mut passes, mut open) = (Vec::new(), Vec::new());
    for event in events {
        let has_acted = open.iter().any(|event| is_button(event) || is_command(event));
        let ends_the_pass = match event {
            // It comes with its key.
            Event::Text(_) | Event::Key { pressed: false, .. } => open.iter().any(is_button),
            Event::ModifiersChanged(_) => true,
            _ => has_acted || is_button(&event) || is_command(&event),
        };
        if ends_the_pass && !open.is_empty() {
            passes.push(std::mem::take(&mut open));
            // For a menu or a field to appear, before what is meant for it.
            passes.extend(has_acted.then(Vec::new));
        }
        open.push(event);
    }
    passes.push(open);
    passes
}
