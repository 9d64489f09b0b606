//! Hears of the crashes that are no panic: a bad address in a driver, a full stack, an abort.
#![expect(unsafe_code)]

#[cfg(unix)]
pub fn catch() {
    const FAULTS: [(libc::c_int, &str); 5] = [
        (libc::SIGSEGV, "SIGSEGV: a bad address, or a full stack"),
        (libc::SIGBUS, "SIGBUS: a bad address, or a bundle that was cut while it was in use"),
        (libc::SIGILL, "SIGILL: an instruction that this processor lacks"),
        (libc::SIGFPE, "SIGFPE: a division by zero"),
        (libc::SIGABRT, "SIGABRT: the program gave up, as it does when memory runs out"),
    ];
    extern "C" fn on_fault(signal: libc::c_int) {
        FAULTS.iter().filter(|fault| fault.0 == signal).for_each(|(_, cause)| super::report(cause));
        // SAFETY: neither takes a pointer. They end the program as the fault would have.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    for (signal, _) in FAULTS {
        // SAFETY: zeros are a valid action with an empty mask, and the handler has the type that these flags ask for.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_fault as extern "C" fn(_) as usize;
            // Rust gives its threads a second stack, on which a handler can run when the first is full.
            action.sa_flags = libc::SA_ONSTACK;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

#[cfg(windows)]
pub fn catch() {
    /// Its argument points at a pointer to a record, which starts with the exception's code.
    type Filter = unsafe extern "system" fn(*const *const u32) -> i32;
    const CONTINUE_SEARCH: i32 = 0;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetUnhandledExceptionFilter(filter: Option<Filter>) -> Option<Filter>;
    }
    unsafe extern "system" fn on_fault(pointers: *const *const u32) -> i32 {
        // SAFETY: the system passes valid pointers.
        super::report(&format_args!("exception {:#010x}", unsafe { **pointers }));
        CONTINUE_SEARCH
    }
    // SAFETY: the filter has the type that the system calls.
    unsafe { SetUnhandledExceptionFilter(Some(on_fault)) };
}
