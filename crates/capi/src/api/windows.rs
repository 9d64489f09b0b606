//! Windows

use std::{
    ffi::{c_char, c_void},
    num::{NonZeroIsize, NonZeroU32},
    ptr::{self, NonNull},
};

use maquette_format::property;
use maquette_window::{Canvas, PumpedWindow};
use wgpu::rwh::{self, RawDisplayHandle, RawWindowHandle};

use crate::{
    boundary::{Failure, Outcome, refuse},
    engines::with_engine,
    maq_engine,
    maq_result::{self, *},
    named,
    pointers::{text, uintptr_t},
    session::Window,
    values::{Options, unknown_word},
};

/// Opens a window of the engine's own, which reads the keyboard, the mouse and gamepads in maq_begin_frame.
/// Options: title, size, fullscreen, resizable, vsync. Those left out are the mounted game's. Only one thread of a
/// process can open windows; on macOS, the main one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_open_window(engine: maq_engine, options: *const c_char) -> maq_result {
    with_engine(engine, |session| {
        let options =
            unsafe { Options::read(options, &["title", "size", "fullscreen", "resizable", "vsync"]) }?;
        let mut game = session.game()?;
        game.name = options.get("title")?.unwrap_or(game.name);
        for (name, value) in options.iter().filter(|option| option.0 != "title") {
            property::set(&mut game.window, name, value.clone())?;
        }
        session.open_window(|engine| Ok(Window::Own(PumpedWindow::open(engine, &game)?.into())))
    })
}

fn raw_handles(
    system: &str,
    display: *mut c_void,
    window: usize,
) -> Outcome<(RawDisplayHandle, RawWindowHandle)> {
    let null =
        |argument| Failure::new(MAQ_ERROR_POINTER, format!("`{argument}` is null"), "make the window first");
    let is_here = match system {
        "xlib" | "xcb" | "wayland" => cfg!(all(unix, not(target_vendor = "apple"))),
        "win32" => cfg!(windows),
        "appkit" => cfg!(target_os = "macos"),
        _ => return unknown_word("system", system, &["xlib", "xcb", "wayland", "win32", "appkit"]),
    };
    if !is_here {
        let cause = format!("{} has no {system} windows", std::env::consts::OS);
        return refuse(MAQ_ERROR_UNSUPPORTED, cause, "name the system that made the window");
    }
    let object = NonNull::new(ptr::with_exposed_provenance_mut(window)).ok_or_else(|| null("window"))?;
    let display = || NonNull::new(display).ok_or_else(|| null("display"));
    let id = || {
        let cause = format!("{window:#x} is not the id of an X window");
        let id = u32::try_from(window).ok().and_then(NonZeroU32::new);
        id.ok_or_else(|| Failure::new(MAQ_ERROR_VALUE, cause, "pass the id itself, and not its address"))
    };
    Ok(match system {
        "xlib" => (
            rwh::XlibDisplayHandle::new(Some(display()?), 0).into(),
            rwh::XlibWindowHandle::new(id()?.get().into()).into(),
        ),
        "xcb" => {
            (rwh::XcbDisplayHandle::new(Some(display()?), 0).into(), rwh::XcbWindowHandle::new(id()?).into())
        }
        "wayland" => {
            (rwh::WaylandDisplayHandle::new(display()?).into(), rwh::WaylandWindowHandle::new(object).into())
        }
        "win32" => {
            let mut handle = rwh::Win32WindowHandle::new(object.addr().cast_signed());
            handle.hinstance = NonZeroIsize::new(display()?.as_ptr().expose_provenance().cast_signed());
            (rwh::WindowsDisplayHandle::new().into(), handle.into())
        }
        _ => (rwh::AppKitDisplayHandle::new().into(), rwh::AppKitWindowHandle::new(object).into()),
    })
}

/// Draws in a window of yours, which must stay until maq_close_window or maq_destroy_engine. You send its input,
/// and set the engine's "size" when its pixels change. Option: vsync.
///
///   system     display             window
///   "xlib"     Display *           Window
///   "xcb"      xcb_connection_t *  xcb_window_t
///   "wayland"  wl_display *        wl_surface *
///   "win32"    HINSTANCE           HWND
///   "appkit"   NULL                NSView *
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_attach_window(
    engine: maq_engine,
    system: *const c_char,
    display: *mut c_void,
    window: uintptr_t,
    width: u32,
    height: u32,
    options: *const c_char,
) -> maq_result {
    with_engine(engine, |session| {
        let (system, options) = unsafe { (text("system", system)?, Options::read(options, &["vsync"])?) };
        let (display, raw_window_handle) = raw_handles(system, display, window)?;
        let (size, vsync) = (named::size(&[width, height].into())?, options.get("vsync")?.unwrap_or(true));
        let make_surface = move |instance: &wgpu::Instance| {
            let target =
                wgpu::SurfaceTargetUnsafe::RawHandle { raw_display_handle: Some(display), raw_window_handle };
            // The caller keeps the window for as long as the canvas lives, and with it this closure.
            unsafe { instance.create_surface_unsafe(target) }
        };
        session.open_window(|engine| Ok(Window::Host(Canvas::open(engine, vsync, make_surface)?.into())))?;
        session.resize(size);
        Ok(())
    })
}

/// Closes the engine's own window, or lets go of yours, if it has one. The scene stays.
#[unsafe(no_mangle)]
pub extern "C" fn maq_close_window(engine: maq_engine) -> maq_result {
    with_engine(engine, |session| {
        if !matches!(std::mem::replace(&mut session.window, Window::None), Window::None) {
            // Nothing will hear of keys coming up.
            session.engine.input().release_all();
        }
        Ok(())
    })
}
