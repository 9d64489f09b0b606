//! Input
//!
//! A `name` is an action, such as "jump", or a control, such as "key:w", "mouse:left" or "pad:left_stick". A button
//! has only x, from 0 to 1. A stick has +y up, and so has "mouse:motion", in pixels. "mouse:position" is in pixels
//! from the top left. "mouse:wheel" has notches in x.

use std::ffi::c_char;

use glam::Vec2;
use maquette_format::property::check_range;

use crate::{
    engines::with_engine,
    maq_engine, maq_result,
    pointers::{Out, text},
    values::typed,
};

/// The engine would pass over more, and say nothing.
const LARGEST: f64 = 1e9;

/// A control or an action in the last tick.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct maq_input {
    pub x: f32,
    pub y: f32,
    pub held: bool,
    /// It went down in that tick.
    pub pressed: bool,
    /// It came up in that tick.
    pub released: bool,
}

/// Gives a control or an action a value from the next tick on. Motion and the wheel add up, and last one tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_send_input(
    engine: maq_engine,
    name: *const c_char,
    x: f32,
    y: f32,
) -> maq_result {
    with_engine(engine, |session| {
        let (name, input) = (unsafe { text("name", name) }?, session.engine.input());
        let value: Vec2 = typed("x, y", &[x, y].into())?;
        check_range(&value, -LARGEST..=LARGEST).map_err(|misfit| misfit.under("x, y"))?;
        match name {
            "mouse:position" => input.send_mouse_position(value),
            "mouse:motion" => input.send_mouse_motion(Vec2::new(x, -y)),
            "mouse:wheel" => input.send_mouse_wheel(x),
            _ => input.check(name).map(|()| input.send_axis(name, value))?,
        }
        Ok(())
    })
}

/// Gets the state of a control or an action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_get_input(
    engine: maq_engine,
    name: *const c_char,
    state: *mut *const maq_input,
) -> maq_result {
    let state = unsafe { Out::new("state", state) };
    with_engine(engine, |session| {
        let (state, name, input) = unsafe { (state?, text("name", name)?, session.engine.input()) };
        let Vec2 { x, y } = match name {
            "mouse:position" => input.mouse_position(),
            _ => input.check(name).map(|()| input.axis(name))?,
        };
        let found = maq_input {
            x,
            y,
            held: input.held(name),
            pressed: input.pressed(name),
            released: input.released(name),
        };
        state.lend(&mut session.lent.input, Some(found));
        Ok(())
    })
}
