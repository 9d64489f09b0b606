//! Joins a shader and its imports into one text, and traces each byte of it back to its own file.
//!
//! Import lines are overwritten with spaces, so every line and column stays where the user sees it.

use std::{collections::VecDeque, ops::Range};

use super::{
    Import,
    tokens::{OPEN_COMMENT, Token, tokens},
};
use crate::{AssetName, Problem, ProblemKind, Result, builtin, limits};

pub(super) struct Sources {
    pub text: String,
    /// Each file and where it starts in `text`; the shader's own comes first.
    files: Vec<(AssetName, usize)>,
}

/// An import line that is yet to be followed.
struct Wanted {
    path: String,
    at: usize,
    depth: usize,
}

/// The files that a path on an import line of `importer` may mean; the first that exists is taken.
pub fn import_candidates(importer: &AssetName, path: &str) -> [AssetName; 2] {
    let folder = importer.as_str().rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut candidates = [AssetName::new(path), AssetName::new(&format!("{folder}/{path}"))];
    if path.starts_with('.') {
        candidates.reverse();
    }
    candidates
}

/// Where the paths of a file's import lines are, without their quotes.
pub fn imported_paths(source: &str) -> impl Iterator<Item = Range<usize>> {
    let start = source.len() - source.trim_start_matches('\u{feff}').len();
    tokens(source, start).filter(Token::is_directive).filter_map(|line| path_in(&line))
}

fn path_in(line: &Token) -> Option<Range<usize>> {
    let rest = line.text.trim_start_matches(['#', ' ']).strip_prefix("import")?.trim_start();
    let (start, (path, after)) = match rest.strip_prefix('"') {
        Some(quoted) => (line.end() - quoted.len(), quoted.split_once('"')?),
        None => (line.end() - rest.len(), rest.split_at(rest.find([';', ' ', '\t']).unwrap_or(rest.len()))),
    };
    let after = after.trim_start_matches([';', ' ', '\t']);
    (!path.is_empty() && (after.is_empty() || after.starts_with("//"))).then(|| start..start + path.len())
}

impl Sources {
    /// Each file is taken once, however often it is imported, so cycles do no harm.
    pub fn gather(name: &AssetName, source: &str, import: &mut Import) -> Result<Self> {
        let mut sources = Self { text: String::new(), files: Vec::new() };
        let mut queue = VecDeque::from(sources.append(name.clone(), source, 0)?);
        while let Some(wanted) = queue.pop_front() {
            if let Some((name, source)) = sources.fetch(&wanted, import)? {
                queue.extend(sources.append(name, &source, wanted.depth)?);
            }
        }
        Ok(sources)
    }

    fn file_at(&self, at: usize) -> &(AssetName, usize) {
        &self.files[self.files.partition_point(|file| file.1 <= at) - 1]
    }

    /// Puts `problem` at the user's file, line and column for a byte of the joined text.
    pub fn place(&self, at: usize, problem: Problem) -> Problem {
        let (name, start) = self.file_at(at);
        problem.in_file(name).at_offset(&self.text[*start..], at - start)
    }

    pub fn refuse(&self, at: usize, cause: impl Into<String>, fix: impl Into<String>) -> Problem {
        self.place(at, Problem::new(ProblemKind::Shader, cause, fix))
    }

    pub fn past_limit(&self, at: usize, cause: impl Into<String>, fix: &str) -> Problem {
        self.place(at, Problem::new(ProblemKind::Limit, cause, fix))
    }

    /// The file that an import line names, or nothing if it is here already.
    fn fetch(&self, wanted: &Wanted, import: &mut Import) -> Result<Option<(AssetName, String)>> {
        let Wanted { path, at, depth } = wanted;
        let mut missing = None;
        for name in import_candidates(&self.file_at(*at).0, path) {
            if self.files.iter().any(|file| file.0 == name) {
                return Ok(None);
            }
            if *depth > limits::SHADER_IMPORT_DEPTH || self.files.len() > limits::SHADER_IMPORTS {
                let (most, deepest) = (limits::SHADER_IMPORTS, limits::SHADER_IMPORT_DEPTH);
                let cause = format!("a shader may import {most} files, through at most {deepest} steps");
                return Err(self.past_limit(*at, cause, "merge some of the files"));
            }
            match builtin::shader_source(&name).map_or_else(|| import(&name), |source| Ok(source.into())) {
                Ok(source) => return Ok(Some((name, source))),
                Err(problem) if problem.kind() == ProblemKind::NotFound => {
                    missing = missing.or(Some(problem))
                }
                Err(problem) => return Err(self.failed_import(wanted, &problem)),
            }
        }
        missing.map_or(Ok(None), |problem| Err(self.failed_import(wanted, &problem)))
    }

    fn failed_import(&self, wanted: &Wanted, problem: &Problem) -> Problem {
        let cause = format!("cannot import {:?}: {}", wanted.path, problem.cause());
        self.place(wanted.at, Problem::new(problem.kind(), cause, problem.fix()))
    }

    fn append(&mut self, name: AssetName, source: &str, depth: usize) -> Result<Vec<Wanted>> {
        let start = self.text.len();
        self.files.push((name, start));
        if start + source.len() > limits::SHADER_BYTES {
            let cause =
                format!("with its imports the shader is larger than {} KiB", limits::SHADER_BYTES >> 10);
            return Err(self.past_limit(start, cause, "move tables of numbers into a texture"));
        }
        self.text.push_str(source.trim_start_matches('\u{feff}'));
        self.text.push('\n');

        let (lines, code): (Vec<Token>, Vec<Token>) =
            tokens(&self.text, start).partition(Token::is_directive);
        let wanted = lines
            .iter()
            .map(|line| Ok(Wanted { path: self.imported_path(line)?, at: line.at, depth: depth + 1 }))
            .collect::<Result<_>>()?;
        self.check_structure(&code)?;
        let lines: Vec<Range<usize>> = lines.iter().map(|line| line.at..line.end()).collect();
        for line in lines {
            self.text.replace_range(line.clone(), &" ".repeat(line.len()));
        }
        Ok(wanted)
    }

    fn imported_path(&self, line: &Token) -> Result<String> {
        path_in(line).map(|span| self.text[span].into()).ok_or_else(|| {
            let fix =
                "write `#import \"lib/noise.wgsl\"` on a line of its own; there are no other directives";
            self.refuse(line.at, "this is neither WGSL nor an import", fix)
        })
    }

    /// Checks that one file closes what it opens, so that naga cannot blame the text that follows it; and that it
    /// is shallow enough for naga, which recurses once for each bracket, operator and `else`.
    fn check_structure(&self, code: &[Token]) -> Result<()> {
        // Each open bracket, with the depth just inside it.
        let mut open: Vec<(&Token, usize)> = Vec::new();
        let mut depth = 0;
        for (index, token) in code.iter().enumerate() {
            match token.text {
                OPEN_COMMENT => {
                    return Err(self.refuse(token.at, "this comment never ends", "close it with */"));
                }
                "(" | "[" | "{" => {
                    depth += BRACKET_DEPTH;
                    open.push((token, depth));
                }
                ")" | "]" | "}" => {
                    let Some((opener, inside)) = open.pop() else {
                        return Err(self.refuse(
                            token.at,
                            format!("this `{}` closes nothing", token.text),
                            "remove it",
                        ));
                    };
                    if closer(opener) != token.text {
                        return Err(self.unclosed(opener));
                    }
                    let ends_statement =
                        token.text == "}" && code.get(index + 1).is_none_or(|next| next.text != "else");
                    depth = if ends_statement {
                        open.last().map_or(0, |top| top.1)
                    } else {
                        inside - BRACKET_DEPTH + 1
                    };
                }
                ";" | "," => depth = open.last().map_or(0, |top| top.1),
                "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "<" | ">" | "." => depth += 1,
                _ => {}
            }
            if depth > limits::SHADER_NESTING {
                let fix = "split it up with `let`, `switch` or functions";
                return Err(self.past_limit(
                    token.at,
                    "this code is too long a chain, or nests too deeply",
                    fix,
                ));
            }
        }
        match (open.last(), code.last()) {
            (Some((opener, _)), _) => Err(self.unclosed(opener)),
            (None, Some(last)) if !matches!(last.text, ";" | "}") => Err(self.refuse(
                last.at,
                "the file ends in the middle of a declaration",
                "finish it, or add the `;`",
            )),
            _ => Ok(()),
        }
    }

    fn unclosed(&self, opener: &Token) -> Problem {
        self.refuse(
            opener.at,
            format!("this `{}` is never closed", opener.text),
            format!("add the `{}`", closer(opener)),
        )
    }
}

/// How many operators one open bracket counts as.
const BRACKET_DEPTH: usize = 4;

fn closer(opener: &Token) -> &'static str {
    match opener.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}
