//! The one type of error, warning and note: it names the file, the cause and the fix.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of anything that can fail in Maquette.
pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// What went wrong, for code to match on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ProblemKind {
    /// A file, asset, node or clip is not there.
    NotFound,
    /// Data is damaged, or a value has the wrong type or range.
    Invalid,
    /// A field or parameter that nothing asks for.
    Unknown,
    /// A feature or a format version that this build lacks.
    Unsupported,
    /// A stated limit or budget was passed.
    Limit,
    /// A node would be its own ancestor, or a file its own import.
    Cycle,
    /// The handle's node has been removed.
    StaleHandle,
    /// A shader does not compile or does not fit its mesh.
    Shader,
    /// A script does not compile, or has raised an error.
    Script,
    /// The system could not read or write.
    Io,
    /// The GPU, its driver or the window system failed.
    Device,
}

/// An error, a warning or a note. It displays as `file:line:column: cause`, then the fix on a line of its own.
///
/// ```
/// # use maquette::{glam::*, *};
/// # let mut engine = Engine::new();
/// # let scene = engine.scene();
/// let problem: Problem = scene.spawn(NodeDesc::new().mesh("builtin:cubes")).unwrap_err();
/// assert_eq!(problem.kind(), ProblemKind::NotFound);
/// assert!(problem.fix().contains("builtin:cube"));
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Problem(Box<Details>);

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Details {
    severity: Severity,
    kind: ProblemKind,
    file: Option<String>,
    position: Option<(u32, u32)>,
    cause: String,
    fix: String,
}

impl Problem {
    /// An error. `cause` says what is wrong and `fix` what to do about it, both in the user's words.
    pub fn new(kind: ProblemKind, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        let (cause, fix) = (cause.into(), fix.into());
        Self(Box::new(Details { severity: Severity::Error, kind, file: None, position: None, cause, fix }))
    }

    #[doc(hidden)]
    pub fn invalid(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(ProblemKind::Invalid, cause, fix)
    }

    /// A failure to `verb` (read, write) the file at `path`.
    #[doc(hidden)]
    pub fn io(verb: &str, path: &std::path::Path, error: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let (kind, fix) = match error.kind() {
            NotFound => (ProblemKind::NotFound, "check the path's spelling, and that its folder exists"),
            PermissionDenied | ReadOnlyFilesystem => {
                (ProblemKind::Io, "change the permissions, or use another folder")
            }
            StorageFull => (ProblemKind::Io, "free some disk space"),
            IsADirectory => (ProblemKind::Io, "name a file, not a folder"),
            _ => (ProblemKind::Io, "check that the path is right and that no other program holds the file"),
        };
        Self::new(kind, format!("cannot {verb} it: {error}"), fix).in_file(path.display())
    }

    #[doc(hidden)]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    #[doc(hidden)]
    pub fn warning(self) -> Self {
        self.with_severity(Severity::Warning)
    }

    /// Names the file, unless one is named already.
    #[doc(hidden)]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| crate::files::plain(&file.to_string()).into());
        self
    }

    /// Sets the line and column, both counted from 1.
    #[doc(hidden)]
    pub fn at(mut self, line: u32, column: u32) -> Self {
        self.0.position = Some((line, column));
        self
    }

    /// Sets the line and column of a byte offset into `text`.
    #[doc(hidden)]
    pub fn at_offset(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        self.at(before.matches('\n').count() as u32 + 1, before[line_start..].chars().count() as u32 + 1)
    }

    /// Puts `context` before the cause, as in `node "box": …`.
    #[doc(hidden)]
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.0.cause = format!("{context}: {}", self.0.cause);
        self
    }

    /// Whether it is an error, a warning or a note.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What went wrong, for code to match on.
    pub fn kind(&self) -> ProblemKind {
        self.0.kind
    }

    /// The file or asset at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line and column, both counted from 1. The column is 0 where only the line is known.
    pub fn position(&self) -> Option<(u32, u32)> {
        self.0.position
    }

    /// What is wrong, in the user's words. The wording may change between versions.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn fix(&self) -> &str {
        &self.0.fix
    }

    /// Writes the problem to standard error, after its severity.
    pub fn print(&self) {
        use std::io::Write;
        let label = match self.0.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(std::io::stderr(), "{label}: {self}");
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Names come from users' files; control characters in them must not reach a terminal.
        let plain = |text: &str| text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
        match (&self.0.file, self.0.position) {
            (Some(file), Some((line, 0))) => write!(f, "{}:{line}: ", plain(file))?,
            (Some(file), Some((line, column))) => write!(f, "{}:{line}:{column}: ", plain(file))?,
            (Some(file), None) => write!(f, "{}: ", plain(file))?,
            (None, _) => {}
        }
        write!(f, "{}", plain(&self.0.cause))?;
        if self.0.fix.is_empty() { Ok(()) } else { write!(f, "\n  fix: {}", plain(&self.0.fix)) }
    }
}

/// The same as `Display`, so that a `main` that returns a problem prints it readably.
impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Problem {}
