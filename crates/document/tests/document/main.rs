//! Editing, saving, recovering and merging, checked against another reader of TOML.

mod author;
mod disk;
mod editing;
mod edits;
mod game;
mod hierarchy;
mod journal;
mod large;
mod merging;
mod plain;
mod reading;
mod three_way;

/// Runs `case` with `count` seeds, and says which one failed. `MAQUETTE_SEEDS=100` tries a hundred times as many.
fn for_seeds(count: u64, case: impl Fn(&mut fastrand::Rng)) {
    let times = std::env::var("MAQUETTE_SEEDS").map_or(1, |times| times.parse().unwrap());
    for seed in 0..count * times {
        let run = std::panic::AssertUnwindSafe(|| case(&mut fastrand::Rng::with_seed(seed)));
        assert!(std::panic::catch_unwind(run).is_ok(), "with seed {seed}");
    }
}

fn pick<T: Clone>(rng: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}
