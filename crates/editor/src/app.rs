//! One frame of the editor: news from the cooker, the panels, their requests, and then the viewport's picture.

use std::{path::PathBuf, time::Instant};

use egui::{CentralPanel, Context, Frame, Ui};
use egui_dock::{DockArea, TabViewer};
use maquette_cook::{Player, Project};
use maquette_format::{Problem, Result};
use maquette_render::Gpu;

use crate::{
    Cooking, Files, Painter, Panel, Part, Request, Stage, Studio, Viewport,
    browser::Browser,
    commands,
    console::Console,
    hierarchy::Hierarchy,
    inspector::Inspector,
    layout::Layout,
    menus::Menus,
    packing::Packing,
    play,
    preferences::{Preferences, Remembered},
    settings::Settings,
    statistics::Statistics,
    status,
    studio::new_engine,
    theme,
    unsaved::Unsaved,
};

/// What an editor needs from the program around it.
pub struct Setup {
    pub project: Project,
    /// The file that keeps this user's layout. With none, nothing is remembered.
    pub preferences: Option<PathBuf>,
    /// Reads the executable that games are packed with.
    pub player: fn() -> Result<Player>,
    /// Where a game that is played keeps its saves and recordings, in place of the user's data folder.
    pub data_folder: Option<PathBuf>,
}

#[derive(Default)]
struct Panels {
    viewport: Viewport,
    hierarchy: Hierarchy,
    inspector: Inspector,
    browser: Browser,
    console: Console,
    statistics: Statistics,
    settings: Settings,
}

impl Panels {
    fn get(&mut self, panel: Panel) -> &mut dyn Part {
        match panel {
            Panel::Viewport => &mut self.viewport,
            Panel::Hierarchy => &mut self.hierarchy,
            Panel::Inspector => &mut self.inspector,
            Panel::Assets => &mut self.browser,
            Panel::Console => &mut self.console,
            Panel::Statistics => &mut self.statistics,
            Panel::Settings => &mut self.settings,
        }
    }
}

pub struct Editor {
    pub studio: Studio,
    panels: Panels,
    layout: Layout,
    menus: Menus,
    packing: Packing,
    unsaved: Unsaved,
    remembered: Remembered,
    data_folder: Option<PathBuf>,
    level_name: String,
}

impl Editor {
    /// Call it outside a pass of `ctx`. `format` is that of the textures that the interface will be painted on.
    pub fn new(setup: Setup, ctx: &Context, gpu: Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        theme::install(ctx);
        // A slow frame between the press and the release must not spoil a click.
        ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let (cooking, painter) = (Cooking::start(&setup.project, ctx), Painter::new(gpu, format));
        let studio = Studio {
            ctx: ctx.clone(),
            files: Files::open(setup.project.root()),
            project: setup.project,
            selection: Default::default(),
            stage: Stage::new(new_engine(&painter, &cooking)?),
            cooking,
            log: Default::default(),
            play: None,
            painter,
            cost: Default::default(),
            spot: Default::default(),
            thumbnails: None,
            requests: Vec::new(),
        };
        let (remembered, preferences) = Remembered::read(setup.preferences);
        ctx.set_zoom_factor(preferences.zoom.clamp(0.5, 4.0));
        let panels =
            Panels { viewport: Viewport::new(preferences.viewport, &studio.project), ..Panels::default() };
        Ok(Self {
            studio,
            panels,
            layout: Layout::from_json(preferences.layout),
            menus: Menus::default(),
            packing: Packing::new(setup.player),
            unsaved: Unsaved::default(),
            remembered,
            data_folder: setup.data_folder,
            level_name: String::new(),
        })
    }

    pub fn viewport(&mut self) -> &mut Viewport {
        &mut self.panels.viewport
    }

    /// Runs a frame. If the GPU has failed, the next [paint](Painter::paint) says so.
    pub fn show(&mut self, ui: &mut Ui) {
        let started = Instant::now();
        self.show_without_picture(ui);
        let (studio, ticking) = (&mut self.studio, Instant::now());
        play::advance(studio);
        let drawing = Instant::now();
        self.panels.viewport.draw(studio);
        (studio.cost.interface, studio.cost.ticks) = (ticking - started, drawing - ticking);
    }

    /// For a pass that only hears events, and will not be painted.
    pub(crate) fn show_without_picture(&mut self, ui: &mut Ui) {
        self.take_news();
        let Self { studio, panels, .. } = self;
        Panel::ALL.into_iter().for_each(|panel| panels.get(panel).update(studio));
        commands::take_play_keys(studio);

        self.menus.show(ui, studio);
        status::show(ui, studio, &self.packing);
        CentralPanel::default().frame(Frame::NONE.fill(theme::WELL)).show(ui, |ui| {
            DockArea::new(&mut self.layout.0)
                .style(theme::dock_style(ui.style()))
                .show_close_buttons(false)
                .show_leaf_collapse_buttons(false)
                .show_leaf_close_all_buttons(false)
                .show_inside(ui, &mut Tabs { panels, studio });
        });
        self.packing.show(studio);
        studio.files.show(ui.ctx());
        // Last, so that a panel or a dialog can take a key for itself.
        commands::take_keys(studio, panels.viewport.has_keys());

        self.carry_out_requests();
        self.follow_files();
        if ui.input(|input| input.pointer.any_released()) {
            self.remember();
        }
    }

    fn take_news(&mut self) {
        let Studio { cooking, files, log, stage, play, ctx, .. } = &mut self.studio;
        let before = cooking.revision();
        cooking.take_news(log);
        let has_come_back = ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        if cooking.revision() != before || has_come_back {
            files.sync();
        }
        stage.reload(cooking, files.level(), log);
        play.iter_mut().for_each(|play| play.reload(cooking, log));
        self.follow_files();
    }

    fn follow_files(&mut self) {
        let studio = &mut self.studio;
        let name = studio.files.level().name();
        if name != self.level_name {
            self.level_name = name;
            studio.selection.retain(|_| false);
        }
        studio.follow_edits();
        self.unsaved.serve(studio, false);
        studio.files.take_messages().into_iter().for_each(|message| studio.log.push(message));
    }

    fn carry_out_requests(&mut self) {
        for request in std::mem::take(&mut self.studio.requests) {
            let studio = &mut self.studio;
            studio.follow_edits();
            match request {
                Request::Show(panel) => self.layout.show(panel),
                Request::ResetLayout => self.layout = Layout::default(),
                Request::Save | Request::SaveAs | Request::SaveAll | Request::Quit => {
                    self.panels.hierarchy.finish_renaming(studio)
                }
                Request::Play if studio.play.is_none() => self.unsaved.serve(studio, true),
                _ => {}
            }
            studio.files.handle(&request);
            play::handle(&request, studio, self.data_folder.as_deref());
            self.menus.handle(&request);
            self.packing.handle(&request);
            Panel::ALL.into_iter().for_each(|panel| self.panels.get(panel).handle(&request, studio));
        }
    }

    /// For when it cannot go on: journals the unsaved edits, and adds to the problem what became of them.
    pub fn abandon(&mut self, problem: Problem) -> Problem {
        self.studio.files.flush();
        if !self.studio.files.is_dirty() {
            return problem;
        }
        let fix = format!(
            "your unsaved edits are kept, and the editor offers them back when it next starts; {}",
            problem.fix()
        );
        Problem::new(problem.kind(), problem.cause(), fix)
    }

    /// Writes the user's layout and tool settings, if they have changed.
    pub fn remember(&mut self) {
        let written = self.remembered.write(Preferences {
            layout: self.layout.to_json(),
            viewport: self.panels.viewport.options,
            zoom: self.studio.ctx.zoom_factor(),
            ..Preferences::default()
        });
        self.studio.log.check(written.map_err(|problem| problem.warning()));
    }
}

struct Tabs<'a> {
    panels: &'a mut Panels,
    studio: &'a mut Studio,
}

impl TabViewer for Tabs<'_> {
    type Tab = Panel;

    fn id(&mut self, panel: &mut Panel) -> egui::Id {
        egui::Id::unique(panel.title())
    }

    fn title(&mut self, panel: &mut Panel) -> egui::WidgetText {
        theme::titled(panel.icon(), panel.title()).into()
    }

    fn ui(&mut self, ui: &mut Ui, panel: &mut Panel) {
        self.panels.get(*panel).show(ui, self.studio);
    }

    fn is_closeable(&self, panel: &Panel) -> bool {
        *panel != Panel::Viewport
    }

    fn allowed_in_windows(&self, _: &mut Panel) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Panel) -> [bool; 2] {
        [false; 2]
    }

    fn tab_style_override(&self, panel: &Panel, usual: &egui_dock::TabStyle) -> Option<egui_dock::TabStyle> {
        let mut style = (*panel == Panel::Viewport).then(|| usual.clone())?;
        style.tab_body.inner_margin = egui::Margin::ZERO;
        Some(style)
    }
}
