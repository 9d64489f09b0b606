//! The main loop, events and pictures

use std::ffi::c_char;

use crate::{
    engines::with_engine,
    maq_engine, maq_node, maq_result,
    pointers::{Out, text},
};

/// Pass over the kinds that you do not know.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum maq_event_kind {
    /// The player or a script asks to quit; value is 1 if the run has failed.
    MAQ_EVENT_QUIT = 1,
    /// The engine's own window has changed its "size".
    MAQ_EVENT_RESIZE = 2,
    /// text tells of an error that failed no call, such as a script's.
    MAQ_EVENT_ERROR = 3,
    /// text is a warning or a note.
    MAQ_EVENT_WARNING = 4,
    /// node's clip has passed the moment called text; value is its weight.
    MAQ_EVENT_CLIP_EVENT = 5,
    /// node's clip, which does not loop, has ended.
    MAQ_EVENT_CLIP_END = 6,
    /// node has met other at position; normal points at node, value is the speed.
    MAQ_EVENT_CONTACT = 7,
    /// They have parted.
    MAQ_EVENT_CONTACT_END = 8,
    /// other has entered the trigger node.
    MAQ_EVENT_TRIGGER_ENTER = 9,
    /// It has left.
    MAQ_EVENT_TRIGGER_EXIT = 10,
    /// The button node has been clicked.
    MAQ_EVENT_CLICK = 11,
    /// The slider node has been moved to value.
    MAQ_EVENT_CHANGE = 12,
    /// The player has moved the focus to node.
    MAQ_EVENT_FOCUS = 13,
}

/// Fields that its kind does not use are 0 or "". Its nodes may have been removed since.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct maq_event {
    pub kind: maq_event_kind,
    pub value: f32,
    pub node: maq_node,
    pub other: maq_node,
    pub text: *const c_char,
    pub clip: *const c_char,
    pub position: [f32; 3],
    pub normal: [f32; 3],
}

/// Starts a frame of a game that keeps to the clock, and says how many ticks are due: at most 15. With a window of the
/// engine's own, it first waits until the screen wants a frame, and takes in the window's events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_begin_frame(engine: maq_engine, ticks: *mut u32) -> maq_result {
    let ticks = unsafe { Out::new("ticks", ticks) };
    with_engine(engine, |session| {
        let ticks = ticks?;
        session.begin_frame().map(|due| ticks.put(due))
    })
}

/// Moves the game on by 1/60 s: input, the HUD, physics, clips, particles and scripts. Your own game code comes next.
#[unsafe(no_mangle)]
pub extern "C" fn maq_tick(engine: maq_engine) -> maq_result {
    with_engine(engine, |session| session.tick())
}

/// Takes the oldest event, or gets NULL. The last 65,536 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_poll_event(engine: maq_engine, event: *mut *const maq_event) -> maq_result {
    let event = unsafe { Out::new("event", event) };
    with_engine(engine, |session| {
        let event = event?;
        session.lent.event = session.events.next(&mut session.engine);
        event.put(session.lent.event.as_ref().map_or(std::ptr::null(), |lent| &raw const lent.fields));
        Ok(())
    })
}

/// Draws a frame, and shows it if there is a window. After maq_begin_frame it lies between the last two ticks, by the
/// clock, so motion is smooth at any frame rate.
#[unsafe(no_mangle)]
pub extern "C" fn maq_draw(engine: maq_engine) -> maq_result {
    with_engine(engine, |session| session.draw())
}

/// Draws the scene as it is now, waits for it, and gets 8-bit sRGB pixels as RGBA, row by row from the top. `width`
/// and `height` are optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_read_pixels(
    engine: maq_engine,
    rgba: *mut *const u8,
    width: *mut u32,
    height: *mut u32,
) -> maq_result {
    let outs =
        unsafe { (Out::new("rgba", rgba), Out::optional("width", width), Out::optional("height", height)) };
    with_engine(engine, |session| {
        let (rgba, width, height) = (outs.0?, outs.1?, outs.2?);
        let picture = session.lent.picture.insert(session.engine.screenshot()?);
        rgba.put(picture.rgba().as_ptr());
        width.put(picture.width());
        height.put(picture.height());
        Ok(())
    })
}

/// Writes the same picture to a PNG file, and makes its folder if need be.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_save_png(engine: maq_engine, path: *const c_char) -> maq_result {
    with_engine(engine, |session| {
        let path = unsafe { text("path", path) }?;
        Ok(session.engine.screenshot()?.save(path)?)
    })
}
