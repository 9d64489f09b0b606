//! TOML as text: where everything is written, and the smallest rewriting that gives it another value.

mod blocks;
mod rewrite;
mod sheet;
pub(crate) mod spell;
mod split;
mod syntax;
mod tree;
mod view;

pub(crate) use sheet::{Id, Layout, Owner, Place, Sheet, Touch};
pub(crate) use split::newline_of;
pub(crate) use view::{Comment, Site, Splice, View};

/// The lines of `text` with their endings, whichever those are.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match text.find(['\r', '\n']) {
            Some(at) if text[at..].starts_with("\r\n") => at + 2,
            Some(at) => at + 1,
            None => text.len(),
        };
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

pub(crate) fn ends_line(text: &str) -> bool {
    text.ends_with(['\n', '\r'])
}

/// Where the line that holds `at` begins.
pub(crate) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// `text` with every line ended by `newline`.
pub(crate) fn with_newlines(text: &str, newline: &str) -> String {
    let mut ended = String::with_capacity(text.len());
    for line in lines(text) {
        ended.extend([line.trim_end_matches(['\r', '\n']), if ends_line(line) { newline } else { "" }]);
    }
    ended
}

/// Whether two texts differ in their line endings at most.
pub(crate) fn same_lines(a: &str, b: &str) -> bool {
    let bare = |text| lines(text).map(|line| line.trim_end_matches(['\r', '\n']));
    a == b || bare(a).eq(bare(b))
}

/// Where the last blank line of `trivia`, which is only comments and blank lines, begins.
fn last_blank_line(trivia: &str) -> Option<usize> {
    let mut at = 0;
    let starts = lines(trivia).map(|line| {
        at += line.len();
        (at - line.len(), line)
    });
    starts.filter(|(_, line)| ends_line(line) && line.trim().is_empty()).last().map(|(start, _)| start)
}
