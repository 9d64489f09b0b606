//! Shows how far a cook has come, if standard error is a terminal.

use std::{sync::OnceLock, time::Duration};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use maquette_cook::Progress;

/// Appears with the first file that needs cooking, and leaves no trace when dropped.
#[derive(Default)]
pub struct Bar(OnceLock<ProgressBar>);

impl Bar {
    pub fn show(&self, progress: Progress) {
        let bar = self.0.get_or_init(|| {
            let style = ProgressStyle::with_template("cooking [{bar:30}] {pos}/{len} {elapsed} {wide_msg}");
            let style = style.expect("the template is valid").progress_chars("=> ");
            let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
            if !bar.is_hidden() {
                bar.enable_steady_tick(Duration::from_millis(100));
            }
            bar
        });
        match progress {
            _ if bar.is_hidden() => {}
            Progress::Waiting => bar.set_message("waiting for another cook of this game"),
            Progress::Cooking { done, total, file } => {
                bar.set_length(total as u64);
                bar.set_position(bar.position().max(done as u64));
                bar.set_message(file.as_str().replace(char::is_control, "\u{fffd}"));
            }
        }
    }
}
