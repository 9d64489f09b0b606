//! `lighting` opens a window. `lighting PICTURE.png [KEY…]` presses those keys without one, and saves the picture.

use std::process::ExitCode;

use lighting::Controls;
use maquette::{Engine, Game, Result};

fn main() -> ExitCode {
    run().map_or_else(|problem| (problem.print(), ExitCode::FAILURE).1, |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    let (mut engine, mut controls) = (Engine::new(), Controls::default());
    lighting::build(engine.scene())?;

    let mut arguments = std::env::args_os().skip(1);
    let Some(picture) = arguments.next() else {
        eprintln!("{}", lighting::HELP);
        return maquette::run(&mut engine, &Game::default().name("Lighting"), |engine| {
            controls.update(engine)
        });
    };
    for key in arguments {
        let control = format!("key:{}", key.display()).to_lowercase();
        [true, false].into_iter().for_each(|down| engine.input().send(&control, down));
        engine.tick();
        controls.update(&mut engine)?;
    }
    engine.screenshot()?.save(picture)
}
