//! Splits WGSL into words and marks, which is enough to find imports and declarations before naga sees the text.

/// A word, a number or one other character; or a whole `#…` or `import` line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Bytes from the start of the text.
    pub at: usize,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| is_word_character(c) && !c.is_ascii_digit())
    }

    pub fn is_directive(&self) -> bool {
        starts_directive(self.text)
    }

    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }
}

/// The text of the token that stands for a comment with no end.
pub(super) const OPEN_COMMENT: &str = "/*";

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_space(c))
}

fn ends_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn starts_directive(text: &str) -> bool {
    text.starts_with('#')
        || text.strip_prefix("import").is_some_and(|rest| rest.starts_with([' ', '\t', '"']))
}

/// The length of the block comment that `text` starts with. They nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

/// The tokens of `text` from the byte `start` on, without comments.
pub(super) fn tokens(text: &str, start: usize) -> impl Iterator<Item = Token<'_>> {
    let mut rest = &text[start..];
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_space);
            let (first, at) = (rest.chars().next()?, text.len() - rest.len());
            let line_length = || rest.find(ends_line).unwrap_or(rest.len());
            let length = if rest.starts_with("//") {
                rest = &rest[line_length()..];
                continue;
            } else if rest.starts_with(OPEN_COMMENT) {
                let Some(length) = block_comment_length(rest) else {
                    rest = "";
                    return Some(Token { text: OPEN_COMMENT, at });
                };
                rest = &rest[length..];
                continue;
            } else if starts_directive(rest) {
                line_length()
            } else if is_word_character(first) {
                rest.find(|c| !is_word_character(c)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            };
            let (token, after) = rest.split_at(length);
            rest = after;
            return Some(Token { text: token, at });
        }
    })
}
