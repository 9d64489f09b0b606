//! The part of `maquette.toml` that a running game needs.

use glam::UVec2;

use crate::{Cooked, Kind, Level, Ref, Result, component, property::Property};

component! {
    /// The game's window.
    pub struct Window {
        /// Width and height at the start, before the screen's own scale factor.
        size: UVec2 = UVec2::new(1280, 720), in 1.0..=16384.0, from UVec2;
        /// Covers the screen, without a border.
        fullscreen: bool = false, from bool;
        /// Whether the player can resize it.
        resizable: bool = true, from bool;
        /// Waits for the screen before each frame.
        vsync: bool = true, from bool;
    }
}

component! {
    /// A game's settings.
    ///
    /// ```
    /// # use maquette::{glam::*, *};
    /// let game = Game::default().name("Moth").window(Window::default().size(UVec2::new(960, 540)));
    /// assert_eq!(game.window.size.x, 960);
    /// ```
    pub struct Game {
        /// The game's name, and its window's title.
        name: String = "Maquette".into(), from &str;
        /// The level that is loaded first.
        start: Ref<Level> = "main.level.toml".into();
        /// The game's window.
        window: Window = Window::default(), from Window;
    }
}

impl Game {
    /// The name under which the settings are cooked. No file can have it.
    pub const ASSET: &str = "game:settings";
}

impl Cooked for Game {
    const KIND: Kind = Kind::Game;

    fn validate(&self) -> Result<()> {
        Ok(self.check()?)
    }
}
