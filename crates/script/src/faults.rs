//! Turns Luau's errors into problems with a file, a line and a stack, and keeps them on screen until they are mended.

use std::rc::Rc;

use maquette_format::{AssetName, Problem, ProblemKind, limits};
use mlua::Error;

use crate::host::{Host, Life, Owner};

/// The chunk name of the engine's own Luau, which a user's stack leaves out.
pub const OWN_CHUNK: &str = "maquette";
const STACK_MARK: &str = "stack traceback:";
const FRAMES_SHOWN: usize = 12;
const FAULTS_SHOWN: usize = 3;
/// Of a message, which a script can make as long as it likes.
const LONGEST_CAUSE: usize = 2000;

#[derive(Default)]
pub struct Faults {
    /// Each with the file whose reload mends it.
    standing: Vec<(AssetName, Problem)>,
    /// Rises with each reload, so that an error that comes back is told again.
    edition: u64,
    has_changed: bool,
}

impl Faults {
    pub fn forget(&mut self, is_mended: impl Fn(&AssetName) -> bool) {
        self.standing.retain(|(file, _)| !is_mended(file));
        (self.edition, self.has_changed) = (self.edition + 1, true);
    }
}

/// Splits `file:line: rest`, or `file:line rest`.
fn place_of(text: &str) -> Option<(&str, u32, &str)> {
    let first_line = text.lines().next()?;
    first_line.match_indices(':').find_map(|(at, _)| {
        let (file, after) = (&text[..at], &text[at + 1..]);
        let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let line = after[..after.len() - rest.len()].parse().ok()?;
        let is_chunk = file == OWN_CHUNK || file.to_ascii_lowercase().ends_with(".luau");
        is_chunk.then(|| (file, line, rest.trim_start_matches([':', ' '])))
    })
}

/// The innermost error, and the first stack on the way to it.
fn unwrap(error: &Error) -> (Problem, String) {
    let said = |text: &str| {
        let (message, stack) = text.split_once(STACK_MARK).unwrap_or((text, ""));
        let (place, message) =
            place_of(message).map_or((None, message), |(file, line, rest)| (Some((file, line)), rest));
        let message = message.trim_end();
        let (cause, fix) = message.split_once("\n  fix: ").unwrap_or((message, usual_fix(message)));
        let problem =
            Problem::new(ProblemKind::Script, &cause[..cause.floor_char_boundary(LONGEST_CAUSE)], fix);
        match place.filter(|(file, _)| *file != OWN_CHUNK) {
            Some((file, line)) => (problem.in_file(file).at(line, 0), stack.into()),
            None => (problem, stack.into()),
        }
    };
    match error {
        Error::CallbackError { traceback, cause } => {
            let (problem, stack) = unwrap(cause);
            (problem, if stack.is_empty() { traceback.clone() } else { stack })
        }
        Error::WithContext { cause, .. } => unwrap(cause),
        Error::BadArgument { pos, cause, .. } => {
            (unwrap(cause).0.within(format_args!("argument {pos}")), String::new())
        }
        Error::FromLuaConversionError { from, to, .. } => {
            let wanted = match to.as_str() {
                "String" | "string" | "str" | "BorrowedStr" => "a string",
                "f32" | "f64" => "a number",
                "u32" | "u64" | "usize" => "a whole number from 0 up",
                "i32" | "i64" => "a whole number",
                "Vec" => "a list",
                other => &format!("a {other}"),
            };
            let from = if *from == "integer" { "number" } else { from };
            let fix = match from {
                "table" => {
                    "see the script reference; a library's functions take a dot and no colon, as in `scene.find`"
                }
                _ => "see the script reference",
            };
            (Problem::invalid(format!("expected {wanted}, found {from}"), fix), String::new())
        }
        Error::RuntimeError(message) | Error::SyntaxError { message, .. } => said(message),
        Error::MemoryError(_) => {
            let cause = format!("scripts have used up their {} MiB of memory", limits::SCRIPT_MEMORY >> 20);
            (
                Problem::new(ProblemKind::Limit, cause, "look for a table or a string that keeps growing"),
                String::new(),
            )
        }
        other => other
            .downcast_ref::<Problem>()
            .map_or_else(|| said(&other.to_string()), |it| (it.clone(), String::new())),
    }
}

fn usual_fix(message: &str) -> &'static str {
    if message.contains("attempt to yield") {
        "`update` and a module's top level cannot wait; wait in `start`, or in a function given to task.spawn"
    } else if message.contains("readonly table") {
        "this table is a copy or the engine's own; assign a new value to the whole property"
    } else if message.contains("attempt to index vector") {
        "a vector has `x`, `y` and `z`, and cannot be changed; assign a new one, as in `node.position += vector.create(0, 1, 0)`"
    } else if message.contains("attempt to index nil") {
        "check what stands before that name; `scene.find` gives nil unless it gets a whole path, such as \"door/handle\""
    } else {
        "correct the script and save it"
    }
}

/// The error as a script that catches it sees it.
pub fn message_of(error: &Error) -> String {
    let (problem, stack) = unwrap(error);
    placed(problem, &stack).to_string()
}

pub fn frames(stack: &str) -> impl Iterator<Item = (&str, u32, &str)> {
    stack.lines().filter_map(|line| place_of(line.trim())).filter(|(file, ..)| *file != OWN_CHUNK)
}

/// Puts a problem that has no line at the innermost frame.
fn placed(problem: Problem, stack: &str) -> Problem {
    let Some((file, line, _)) = frames(stack).next().filter(|_| problem.position().is_none()) else {
        return problem;
    };
    let cause =
        problem.file().map_or(problem.cause().into(), |asset| format!("{asset}: {}", problem.cause()));
    Problem::new(problem.kind(), cause, problem.fix()).in_file(file).at(line, 0)
}

fn is_out_of_memory(error: &Error) -> bool {
    match error {
        Error::CallbackError { cause, .. } | Error::WithContext { cause, .. } => is_out_of_memory(cause),
        Error::RuntimeError(message) => {
            message.lines().next().is_some_and(|line| line.ends_with("not enough memory"))
        }
        other => matches!(other, Error::MemoryError(_)),
    }
}

impl Host {
    pub fn explain(&self, owner: &Owner, error: &Error) -> Problem {
        let (problem, stack) = if is_out_of_memory(error) {
            let stack = Some(self.budget.last_growth.take()).filter(|it| it.contains(owner.file.as_str()));
            (unwrap(&Error::MemoryError(String::new())).0, stack.unwrap_or_else(|| unwrap(error).1))
        } else {
            unwrap(error)
        };
        let problem = placed(problem, &stack).in_file(&owner.file);
        let mut cause = problem.cause().to_owned();
        for (file, line, function) in frames(&stack).take(FRAMES_SHOWN) {
            // A function without a name is shown by its place, which says nothing new.
            let function = if function.contains('<') { "" } else { function };
            cause += format!("\n    at {file}:{line} {function}").trim_end();
        }
        let whole =
            Problem::new(problem.kind(), cause, problem.fix()).in_file(problem.file().unwrap_or_default());
        problem.position().into_iter().fold(whole, |whole, (line, column)| whole.at(line, column))
    }

    /// Reports an error, and stops its owner. One that passed a limit stops its file on every node, since each of
    /// them would stall the game in its turn.
    #[cold]
    pub fn blame(&self, owner: &Rc<Owner>, error: &Error) {
        let problem = self.explain(owner, error);
        if owner.is_running() {
            owner.life.set(Life::Stopped);
        }
        if problem.kind() == ProblemKind::Limit {
            self.stop_file(&owner.file, is_out_of_memory(error));
            // What a runaway loop has spawned would go on stalling every frame.
            self.take_last_spawned()
                .into_iter()
                .rev()
                .for_each(|node| _ = self.engine().scene().despawn(node));
        }
        self.report(owner, problem);
    }

    pub fn report(&self, owner: &Owner, problem: Problem) {
        let (mut faults, mut engine) = (self.faults.borrow_mut(), self.engine());
        engine.fail();
        let is_known = |(file, known): &(AssetName, Problem)| {
            *file == owner.file && (known.file(), known.position()) == (problem.file(), problem.position())
        };
        if faults.standing.iter().any(is_known) {
            return;
        }
        let scene = engine.scene();
        let name = owner.node.and_then(|node| scene.id(node).or_else(|| Some(&scene.desc(node)?.name)));
        let problem = match name.filter(|name| !name.is_empty()) {
            Some(name) => problem.within(format_args!("node {name:?}")),
            None => problem,
        };
        scene.frame_data().problems.report_once((&problem, faults.edition), || problem.clone());
        faults.standing.push((owner.file.clone(), problem));
        faults.has_changed = true;
    }

    pub fn show_cooking_error(&self, problem: Problem) {
        let file = AssetName::new(problem.file().unwrap_or_default());
        self.watch_file(&file);
        let mut faults = self.faults.borrow_mut();
        faults.standing.retain(|(other, _)| *other != file);
        faults.standing.push((file, problem));
        faults.has_changed = true;
    }

    /// Whether the file's error has been told already.
    pub fn has_fault(&self, file: &AssetName) -> bool {
        self.faults.borrow().standing.iter().any(|(known, _)| known == file)
    }

    pub fn show_faults(&self) {
        let mut faults = self.faults.borrow_mut();
        if std::mem::take(&mut faults.has_changed) {
            let mut texts =
                Vec::from_iter(faults.standing.iter().take(FAULTS_SHOWN).map(|(_, it)| it.to_string()));
            texts.extend(
                faults.standing.len().checked_sub(FAULTS_SHOWN + 1).map(|n| format!("and {} more", n + 1)),
            );
            self.engine().show_errors(&texts.join("\n\n"));
        }
    }
}
