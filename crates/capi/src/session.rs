//! An engine, with all that the library keeps for its caller.

use std::{collections::HashMap, ffi::CString, time::Instant};

use glam::UVec2;
use maquette::{Asset, AssetKind, Engine, Game, Handle, Hit, Node, Picture, Preload, ProblemKind};
use maquette_assets::Held;
use maquette_core::Pool;
use maquette_window::{Canvas, Pace, PumpedWindow};

use crate::{
    boundary::{Outcome, refuse},
    events::{Event, Events},
    handles::{Kind, Mint, SLOTS},
    maq_asset, maq_hit, maq_input, maq_node,
    maq_result::*,
};

pub enum Window {
    None,
    Own(Box<PumpedWindow>),
    Host(Box<Canvas>),
}

/// An asset that the caller has a handle to.
pub struct Kept {
    pub name: String,
    pub preload: Option<Preload>,
    id: u64,
    _asset: Held,
}

/// What the caller may be pointing to: the last result of each function that lends one.
#[derive(Default)]
pub struct Lent {
    pub text: CString,
    pub json: CString,
    pub block: CString,
    pub picture: Option<Picture>,
    pub input: Option<maq_input>,
    pub pick: Option<maq_hit>,
    pub raycast: Option<maq_hit>,
    pub ground: Option<maq_hit>,
    pub event: Option<Event>,
}

pub struct Session {
    /// Before the engine, so that its surface goes before the GPU.
    pub window: Window,
    pub engine: Engine,
    pub mint: Mint,
    pub assets: Pool<Kept>,
    assets_by_id: HashMap<u64, Handle<Kept>>,
    pub events: Events,
    pub lent: Lent,
    pub data_folder: Option<String>,
    /// From the first frame that has begun.
    pace: Option<Pace>,
    /// How far the frame that has begun is on its way to the last tick.
    share: Option<f32>,
    /// Whether a panic may have left it half changed.
    pub is_broken: bool,
}

impl Session {
    pub(crate) fn new() -> Self {
        let mut engine = Engine::new();
        maquette::use_scripts(&mut engine);
        Self {
            window: Window::None,
            events: Events::new(engine.size()),
            engine,
            mint: Mint::new(0, 0),
            assets: Pool::default(),
            assets_by_id: HashMap::new(),
            lent: Lent::default(),
            data_folder: None,
            pace: None,
            share: None,
            is_broken: false,
        }
    }

    pub fn handle_of(&mut self, node: Handle<Node>) -> maq_node {
        self.mint.issue(Kind::Node, node)
    }

    pub fn hit(&mut self, hit: Hit) -> maq_hit {
        maq_hit {
            node: self.handle_of(hit.node),
            part: self.handle_of(hit.part),
            position: hit.position.into(),
            normal: hit.normal.into(),
            distance: hit.distance,
            is_block: hit.block.is_some(),
            block: hit.block.unwrap_or_default().into(),
            face: hit.face.unwrap_or_default().into(),
        }
    }

    /// The asset's one handle.
    pub fn keep<T: AssetKind>(&mut self, asset: Asset<T>, preload: Option<Preload>) -> Outcome<maq_asset> {
        let (id, name) = (asset.id(), asset.name().into());
        let known = self.assets_by_id.get(&id).copied();
        if known.is_none() && self.assets.len() >= SLOTS / 2 {
            let cause = format!("{} assets have handles, which is the limit", SLOTS / 2);
            return refuse(MAQ_ERROR_LIMIT, cause, "release those that are no longer needed");
        }
        let handle =
            known.unwrap_or_else(|| self.assets.insert(Kept { name, preload, id, _asset: asset.held() }));
        self.assets_by_id.insert(id, handle);
        Ok(self.mint.issue(Kind::Asset, handle))
    }

    pub fn release(&mut self, asset: Handle<Kept>) {
        if let Some(kept) = self.assets.remove(asset.slot()) {
            self.assets_by_id.remove(&kept.id);
        }
    }

    /// The settings of the game that is mounted, or the defaults.
    pub fn game(&mut self) -> Outcome<Game> {
        match self.engine.scene().assets().load::<Game>(Game::ASSET) {
            Err(problem) if problem.kind() == ProblemKind::NotFound => Ok(Game::default()),
            loaded => Ok(Game::clone(&loaded?.get())),
        }
    }

    pub fn open_window(&mut self, open: impl FnOnce(&mut Engine) -> maquette::Result<Window>) -> Outcome {
        if !matches!(self.window, Window::None) {
            return refuse(MAQ_ERROR_UNSUPPORTED, "the engine has a window already", "close that first");
        }
        self.window = open(&mut self.engine)?;
        self.engine.use_audio_device();
        Ok(())
    }

    pub fn resize(&mut self, size: UVec2) {
        if let Window::Own(window) = &self.window {
            return window.resize(size);
        }
        self.engine.set_size(size.x, size.y);
        self.events.known_size = size;
    }

    /// Returns how many ticks are due.
    pub fn begin_frame(&mut self) -> Outcome<u32> {
        let pace = self.pace.get_or_insert_with(|| Pace::starting(Instant::now()));
        if let Window::Own(window) = &mut self.window
            && window.begin_frame(&mut self.engine, pace)?
        {
            self.events.ask_to_quit(&self.engine);
        }
        let now = Instant::now();
        let due = std::iter::from_fn(|| pace.take_tick(now).then_some(1)).sum();
        self.share = Some(pace.share(now));
        Ok(due)
    }

    pub fn tick(&mut self) -> Outcome {
        self.engine.tick();
        self.events.collect_tick(&mut self.engine, &mut self.mint);
        if matches!(self.window, Window::None) {
            // No frame may ever come to answer what a script has asked.
            self.engine.answer_picks()?;
        }
        Ok(())
    }

    pub fn draw(&mut self) -> Outcome {
        let (share, size) = (self.share.take().unwrap_or(1.0), self.engine.size());
        Ok(match &mut self.window {
            Window::Own(window) => window.show(&mut self.engine, share),
            Window::Host(canvas) => canvas.show(&mut self.engine, size, share),
            // With no screen to wait for, frames would pile up.
            Window::None => {
                self.engine.wait_for_gpu().and_then(|()| self.engine.between_ticks(share, Engine::draw))
            }
        }?)
    }
}
