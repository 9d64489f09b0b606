//! A packed game has no console window on Windows. It borrows the terminal that started it, and without one says
//! in a box why it has stopped. On other systems standard error is all that is needed.

#[cfg(windows)]
#[expect(unsafe_code)]
mod system {
    use std::{ffi::c_void, io, os::windows::io::AsRawHandle, ptr};

    const PARENT_PROCESS: u32 = u32::MAX;
    const OUTPUT_AND_ERROR: [u32; 2] = [-11_i32 as u32, -12_i32 as u32];
    const ERROR_ICON: u32 = 0x10;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn AttachConsole(process: u32) -> i32;
        fn SetStdHandle(which: u32, handle: *mut c_void) -> i32;
    }

    #[link(name = "user32")]
    unsafe extern "system" {
        fn MessageBoxW(owner: *mut c_void, text: *const u16, title: *const u16, style: u32) -> i32;
    }

    pub fn attach() {
        let given = [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
        // SAFETY: it takes no pointer, and fails harmlessly if there is no console or this program has one.
        unsafe { AttachConsole(PARENT_PROCESS) };
        // Attaching must not undo a redirection to a file or a pipe.
        for (which, handle) in OUTPUT_AND_ERROR.into_iter().zip(given).filter(|(_, handle)| !handle.is_null())
        {
            // SAFETY: the handle was this stream's a moment ago, and nothing has closed it.
            unsafe { SetStdHandle(which, handle) };
        }
    }

    pub fn alert(text: &dyn std::fmt::Display) {
        if io::stderr().as_raw_handle().is_null() {
            let wide = |text: &str| Vec::from_iter(text.encode_utf16().chain([0]));
            let (text, title) = (wide(&text.to_string()), wide("The game has stopped"));
            // SAFETY: both texts end in a zero and outlive the call.
            unsafe { MessageBoxW(ptr::null_mut(), text.as_ptr(), title.as_ptr(), ERROR_ICON) };
        }
    }
}

#[cfg(not(windows))]
mod system {
    pub fn attach() {}

    pub fn alert(_: &dyn std::fmt::Display) {}
}

pub use system::{alert, attach};
