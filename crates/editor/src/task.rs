//! Work that is done on a thread of its own, so that the interface does not wait for it.

use std::sync::mpsc::{self, Receiver, TryRecvError};

/// Importers and Luau recurse more deeply than a thread's usual stack allows.
pub const STACK_BYTES: usize = 16 << 20;

pub struct Task<T>(Option<Receiver<T>>);

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Task<T> {
    /// There is a frame when it has ended.
    pub fn start(ctx: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
        // A thread that does not start is a task that ends with no result.
        _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            _ = sender.send(work());
            ctx.request_repaint();
        });
        Self(Some(receiver))
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The result, once.
    pub fn take(&mut self) -> Option<T> {
        let result = self.0.as_ref()?.try_recv();
        self.0.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }
}
