//! `*.luau`: compiled to find its mistakes, and kept as source.

use std::ops::Range;

use maquette_format::{Cooked, Problem, ProblemKind, Result, Script};
use maquette_luau as _;

use crate::{Job, text::decode_text};

/// The text of a Luau file, if it compiles.
pub fn read_script(bytes: &[u8]) -> Result<Script> {
    let script = Script::new(decode_text(bytes)?);
    script.validate()?;
    let Err(error) = mlua::chunk::Compiler::new().compile(script.source()) else { return Ok(script) };
    let message =
        if let mlua::Error::SyntaxError { message, .. } = error { message } else { error.to_string() };
    let placed = message
        .trim_start_matches(':')
        .split_once(": ")
        .and_then(|(line, rest)| Some((line.parse().ok()?, rest)));
    let problem = Problem::new(
        ProblemKind::Script,
        placed.map_or(&*message, |(_, rest)| rest),
        "correct the Luau here",
    );
    Err(placed.into_iter().fold(problem, |problem, (line, _)| problem.at(line, 0)))
}

pub(crate) fn cook_script(job: &Job) -> Result<()> {
    job.emit(&job.name, &read_script(&job.read(job.path)?)?)
}

/// A quoted text without escapes.
pub(crate) struct Literal {
    /// Between its quotes.
    pub span: Range<usize>,
    /// Whether it is the whole argument of `require`.
    pub is_required: bool,
    /// Whether `..` joins it to something.
    pub is_piece: bool,
}

/// The plain quoted texts of a script, without those in comments.
pub(crate) fn literals(source: &str) -> Vec<Literal> {
    // The length of `[[…]]` or `[=[…]=]`, if the text starts with one.
    let long = |text: &str| {
        let level = text.strip_prefix('[')?.bytes().take_while(|&byte| byte == b'=').count();
        let end = format!("]{}]", "=".repeat(level));
        text[1 + level..].starts_with('[').then(|| text.find(&end).map_or(text.len(), |at| at + end.len()))
    };
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = source[at..].find(['"', '\'', '`', '-', '[']).map(|offset| at + offset) {
        let (rest, first) = (&source[start..], source.as_bytes()[start]);
        at = start + 1;
        if let Some(comment) = rest.strip_prefix("--") {
            at += 1 + long(comment).unwrap_or_else(|| comment.find('\n').unwrap_or(comment.len()));
        } else if first == b'[' {
            at = start + long(rest).unwrap_or(1);
        } else if first != b'-' {
            let mut is_escaped = false;
            let is_end = |byte| {
                !std::mem::take(&mut is_escaped) && {
                    is_escaped = byte == b'\\';
                    byte == first
                }
            };
            let Some(length) = rest.bytes().skip(1).position(is_end) else { break };
            let span = at..at + length;
            at = span.end + 1;
            let before = source[..start].trim_end().trim_end_matches('(').trim_end().strip_suffix("require");
            let is_name = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
            let is_piece =
                source[..start].trim_end().ends_with("..") || source[at..].trim_start().starts_with("..");
            let is_required = before.is_some_and(|it| !it.ends_with(is_name)) && !is_piece;
            if first != b'`' && !source[span.clone()].contains('\\') {
                found.push(Literal { span, is_required, is_piece });
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_are_found_outside_comments_and_other_texts() {
        let source = "a = 1-'x' -- 'no'\n--[=[ ]] 'no' ]=] require 'é' t[\"k\"] [['no']] `'no'` '\\'' my.require('m') require('p' .. q)";
        let found = Vec::from_iter(literals(source).into_iter().map(|it| (&source[it.span], it.is_required)));
        assert_eq!(found, [("x", false), ("é", true), ("k", false), ("m", false), ("p", false)]);
    }
}
