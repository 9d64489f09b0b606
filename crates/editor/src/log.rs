//! What the console shows: problems as they were met, and what scripts printed.

use std::collections::VecDeque;

use maquette_format::{Problem, Severity};

/// Older lines are dropped, so that a script which prints at every tick does not fill memory.
const MOST_LINES: usize = 10_000;

#[derive(Clone, PartialEq, Debug)]
pub enum Message {
    /// From a script's `print`.
    Printed {
        text: String,
        file: String,
        line: u32,
    },
    /// The editor's own news, such as that a file was saved.
    Note(String),
    Problem(Problem),
}

#[derive(Clone, Debug)]
pub struct Line {
    pub message: Message,
    /// How often it came in a row.
    pub count: u32,
}

impl Line {
    pub fn severity(&self) -> Severity {
        if let Message::Problem(problem) = &self.message { problem.severity() } else { Severity::Note }
    }
}

#[derive(Default)]
pub struct Log {
    lines: VecDeque<Line>,
    revision: u64,
}

impl Log {
    /// Oldest first.
    pub fn lines(&self) -> &VecDeque<Line> {
        &self.lines
    }

    /// Rises with each change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn push(&mut self, message: Message) {
        self.revision += 1;
        match self.lines.back_mut().filter(|last| last.message == message) {
            Some(last) => last.count = last.count.saturating_add(1),
            None => self.lines.push_back(Line { message, count: 1 }),
        }
        if self.lines.len() > MOST_LINES {
            self.lines.pop_front();
        }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.push(Message::Note(text.into()));
    }

    pub fn report(&mut self, problem: Problem) {
        self.push(Message::Problem(problem));
    }

    /// Reports a failure, and hands on a success.
    pub fn check<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }

    pub fn clear(&mut self) {
        *self = Self { revision: self.revision + 1, ..Self::default() };
    }
}
