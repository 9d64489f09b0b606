//! The shader form: what the engine adds to a user's WGSL, and how it learns what that WGSL asks for.

mod calls;
mod compile;
mod diagnose;
mod outline;
mod reflect;
mod screen;
mod signatures;
mod sources;
#[cfg(test)]
mod tests;
mod tokens;

use std::fmt::Write;

pub use compile::{Import, compile, compile_file};
pub(crate) use screen::screen;
pub use sources::{import_candidates, imported_paths};

/// `Surface`, `default_surface` and the `maq_` functions. They read private variables that each entry point fills.
pub const PRELUDE: &str = include_str!("prelude.wgsl");

/// What comes with each texture: its sampler, and the function that says whether anything is bound to it.
/// Neither has a binding yet.
pub fn texture_companions<'a>(textures: impl IntoIterator<Item = (&'a str, bool)>) -> String {
    textures.into_iter().fold(String::new(), |mut text, (name, bound)| {
        let _ =
            writeln!(text, "var {name}_sampler: sampler;\nfn maq_has_{name}() -> bool {{ return {bound}; }}");
        text
    })
}

/// The name under which a shader asks for an artist's attribute or property: `_HEAT` is `heat`, `Wind Speed` is
/// `wind_speed`, and a word that WGSL reserves gains a trailing underscore.
pub fn shader_name(artists_name: &str) -> String {
    let lower = artists_name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
    let name = lower.trim_start_matches('_');
    if name.is_empty() || name.starts_with(char::is_numeric) {
        format!("n{name}")
    } else if naga::keywords::wgsl::RESERVED.contains(&name) {
        format!("{name}_")
    } else {
        name.into()
    }
}
