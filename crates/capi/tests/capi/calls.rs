//! Short ways to make the calls that most tests need.

use std::{
    ffi::{CStr, CString, c_char},
    ptr::null,
};

pub use maquette_c::{maq_event_kind::*, maq_result::*, *};
use serde_json::Value;

pub fn c(text: impl ToString) -> CString {
    CString::new(text.to_string()).unwrap()
}

pub fn read(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_str().unwrap().into()
}

#[track_caller]
pub fn ok(result: maq_result) {
    assert_eq!(result, MAQ_OK, "{}", read(maq_last_error()));
}

#[track_caller]
pub fn fails(result: maq_result, code: maq_result, words: &str) {
    let message = read(maq_last_error());
    assert!(result == code && message.contains(words), "{result:?}: {message}");
}

/// What a call that must work puts in its last argument.
#[track_caller]
pub fn got<T: Default>(call: impl FnOnce(*mut T) -> maq_result) -> T {
    let mut result = T::default();
    ok(call(&raw mut result));
    result
}

/// A copy of the struct that a call lends, if any.
#[track_caller]
pub fn lent<T: Copy>(call: impl FnOnce(*mut *const T) -> maq_result) -> Option<T> {
    unsafe { got(call).as_ref().copied() }
}

/// An engine that draws 32 by 32 pixels.
pub struct Stage(pub maq_engine);

impl Stage {
    pub fn new() -> Self {
        Self(got(|engine| unsafe { maq_create_engine(c"{\"size\": [32, 32]}".as_ptr(), engine) }))
    }

    /// With a camera two metres in front of the origin, and nothing between a colour and its pixel but sRGB.
    pub fn plain() -> Self {
        let stage = Self::new();
        let plain = r#"{"background": 0, "tonemap": "none", "antialias": "none", "bloom": 0, "ssao": false}"#;
        ok(set(stage.0, "environment", plain));
        stage.spawn(r#"{"position": [0, 0, -2], "camera": {"projection": "orthographic", "height": 2}}"#);
        stage
    }

    #[track_caller]
    pub fn spawn(&self, json: &str) -> maq_node {
        got(|node| unsafe { maq_spawn(self.0, c(json).as_ptr(), node) })
    }

    #[track_caller]
    pub fn find(&self, path: &str) -> maq_node {
        got(|node| unsafe { maq_find(self.0, c(path).as_ptr(), node) })
    }

    pub fn mount(&self, path: &std::path::Path) -> maq_result {
        unsafe { maq_mount(self.0, c(path.display()).as_ptr()) }
    }

    pub fn start(&self) -> maq_result {
        unsafe { maq_load_level(self.0, null()) }
    }

    pub fn make(&self, kind: &str, name: &str, source: &str) -> maq_asset {
        got(|asset| unsafe {
            maq_make_asset(self.0, c(kind).as_ptr(), c(name).as_ptr(), c(source).as_ptr(), asset)
        })
    }

    pub fn send(&self, name: &str, x: f32, y: f32) -> maq_result {
        unsafe { maq_send_input(self.0, c(name).as_ptr(), x, y) }
    }

    /// Ticks, and returns each event with its text and its clip.
    pub fn run(&self, ticks: u32) -> Vec<(maq_event, String, String)> {
        (0..ticks).for_each(|_| ok(maq_tick(self.0)));
        let events = std::iter::from_fn(|| lent(|event| unsafe { maq_poll_event(self.0, event) }));
        events.map(|event| (event, read(event.text), read(event.clip))).collect()
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        let (mut width, mut height) = (0, 0);
        let rgba = got(|rgba| unsafe { maq_read_pixels(self.0, rgba, &raw mut width, &raw mut height) });
        assert!(x < width && y < height);
        unsafe { rgba.cast::<[u8; 4]>().add((y * width + x) as usize).read() }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        maq_destroy_engine(self.0);
    }
}

pub fn set(object: maq_handle, path: &str, json: &str) -> maq_result {
    unsafe { maq_set_json(object, c(path).as_ptr(), c(json).as_ptr()) }
}

#[track_caller]
pub fn get(object: maq_handle, path: &str) -> Value {
    serde_json::from_str(&read(got(|json| unsafe { maq_get_json(object, c(path).as_ptr(), json) }))).unwrap()
}

#[track_caller]
pub fn floats<const N: usize>(object: maq_handle, path: &str) -> [f32; N] {
    let mut values = [f32::NAN; N];
    ok(unsafe { maq_get_floats(object, c(path).as_ptr(), values.as_mut_ptr(), N) });
    values
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3), "{found:?} is not {expected:?}");
}
