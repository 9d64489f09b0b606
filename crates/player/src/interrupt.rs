//! Lets Ctrl-C and a request to terminate end a run as quitting does. A second one ends the program at once.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

/// Whether the user has asked the program to stop. Until the first call, that ends it at once.
pub fn is_interrupted() -> bool {
    static ASKED: OnceLock<Arc<AtomicBool>> = OnceLock::new();
    let listen = || {
        let asked = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM] {
            // Where a handler cannot be set, the signal ends the program as it always does.
            _ = flag::register_conditional_default(signal, asked.clone())
                .and_then(|_| flag::register(signal, asked.clone()));
        }
        asked
    };
    ASKED.get_or_init(listen).load(Ordering::Relaxed)
}
