//! Keeps `run` from reporting one mistake twice.
//!
//! The checks and the engine find many of the same, in different words. The checks know the line, so theirs is the
//! one that is printed.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use maquette::Engine;
use maquette_format::Problem;

/// How long after a save the checks may still have something to say.
const CHECKING: Duration = Duration::from_millis(500);

#[derive(Default)]
struct State {
    problems: Vec<(Problem, HashSet<String>)>,
    last_save: Option<Instant>,
}

/// What the cooker has reported.
#[derive(Clone, Default)]
pub struct Told(Arc<Mutex<State>>);

/// The files, parts and other names that a problem is about. Nodes are left out: inside a model or a construct,
/// the two know them by different names.
fn names_in(problem: &Problem) -> HashSet<String> {
    let pieces: Vec<_> = problem.cause().split(['"', '`']).collect();
    let quoted = pieces.as_chunks().0.iter().filter(|[before, _]| !before.ends_with("node "));
    let names = quoted.map(|[_, name]| *name).chain(problem.file());
    names.flat_map(|name| name.split('#')).map(str::to_lowercase).collect()
}

impl State {
    fn has(&self, problem: &Problem) -> bool {
        // What goes wrong as a script runs is not what kept it from compiling.
        if problem.kind() == maquette_format::ProblemKind::Script {
            return false;
        }
        let names = names_in(problem);
        self.problems.iter().any(|(told, its_names)| {
            let has_its_words = told.cause().ends_with(problem.cause());
            let is_alike = if names.is_empty() { has_its_words } else { names.is_subset(its_names) };
            is_alike && told.kind() == problem.kind() && told.severity() == problem.severity()
        })
    }
}

impl Told {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn print(&self, problems: &[Problem]) {
        problems.iter().for_each(Problem::print);
        self.state().problems.extend(problems.iter().map(|problem| (problem.clone(), names_in(problem))));
    }

    pub fn has_exactly(&self, problem: &Problem) -> bool {
        self.state().problems.iter().any(|(told, _)| told == problem)
    }

    pub fn note_save(&self) {
        self.state().last_save = Some(Instant::now());
    }

    /// Has the engine keep to itself what has been told.
    pub fn sift(&self, engine: &mut Engine) {
        let told = self.clone();
        engine.scene().frame_data().problems.sieve = Some(Box::new(move |problems| {
            let state = told.state();
            let are_due = state.last_save.is_none_or(|save| save.elapsed() > CHECKING);
            if are_due {
                problems.retain(|problem| !state.has(problem));
            }
            are_due
        }));
    }
}
