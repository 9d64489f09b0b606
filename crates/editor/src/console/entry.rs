//! One row's worth of the console: a message, and the place that it leads to.

use maquette_format::{Problem, Severity};

use crate::Message;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Entry {
    pub severity: Severity,
    pub is_printed: bool,
    pub text: String,
    pub fix: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Entry {
    pub fn of_problem(problem: &Problem) -> Self {
        let (text, fix, file) =
            (problem.cause().into(), problem.fix().into(), problem.file().map(String::from));
        Self {
            severity: problem.severity(),
            is_printed: false,
            text,
            fix,
            file,
            line: problem.position().map(|at| at.0),
        }
    }

    pub fn of(message: &Message) -> Self {
        let note = |text: &str| Self {
            severity: Severity::Note,
            is_printed: false,
            text: text.into(),
            fix: String::new(),
            file: None,
            line: None,
        };
        match message {
            Message::Problem(problem) => Self::of_problem(problem),
            Message::Note(text) => note(text),
            Message::Printed { text, file, line } => {
                let file = Some(file.clone()).filter(|file| !file.is_empty());
                Self { is_printed: true, line: file.is_some().then_some(*line), file, ..note(text) }
            }
        }
    }

    /// As `file:line`.
    pub fn place(&self) -> String {
        self.file.clone().unwrap_or_default() + &self.line.map_or(String::new(), |line| format!(":{line}"))
    }

    /// The id of the node that it is about.
    pub fn node(&self) -> Option<&str> {
        Some(self.text.strip_prefix("node \"").filter(|_| !self.is_printed)?.split_once('"')?.0)
    }

    /// The files and lines of a script's stack, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = (&str, u32)> {
        self.text.lines().skip(1).filter_map(|frame| {
            let frame = frame.trim_start().strip_prefix("at ")?;
            let split = |(at, _)| Some((&frame[..at], frame[at + 1..].split(' ').next()?.parse().ok()?));
            frame.match_indices(':').find_map(split)
        })
    }
}
