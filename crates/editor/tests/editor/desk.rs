//! The real editor on a temporary game, worked through its interface.

use std::{
    cell::RefCell,
    fs,
    path::{Path, PathBuf},
    rc::Rc,
    thread,
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, TexturesDelta};
use egui_kittest::{Harness, TestRenderer, kittest::Queryable};
use glam::{UVec2, Vec3};
use maquette_cook::{Player, Project};
use maquette_document::Document;
use maquette_editor::{CookState, Editor, Request, Setup, Studio};
use maquette_render::{Backend, Gpu, Target};
use maquette_runtime::Picture;
use tempfile::TempDir;

pub const LEVEL: &str = "assets/main.level.toml";
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const PATIENCE: Duration = Duration::from_secs(120);

/// Keeps the changes to the interface's textures until a picture is taken.
#[derive(Clone, Default)]
struct Textures(Rc<RefCell<TexturesDelta>>);

impl TestRenderer for Textures {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        self.0.borrow_mut().append(std::mem::take(delta));
    }
}

impl Drop for Textures {
    fn drop(&mut self) {
        self.0.borrow_mut().clear();
    }
}

pub struct Desk {
    /// For kittest's queries. Its state is `Some` once the desk is open.
    pub ui: Harness<'static, Option<Editor>>,
    textures: Textures,
    backend: Backend,
    folder: Rc<TempDir>,
}

fn write_in(root: &Path, file: &str, bytes: &[u8]) {
    fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
    fs::write(root.join(file), bytes).unwrap();
}

impl Desk {
    /// A game of these files, by their paths from its folder; it gets an empty `maquette.toml` unless it has one.
    /// Nothing is really drawn, which is much quicker.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(files, Backend::Noop)
    }

    /// The same on a real GPU, for [`picture`](Self::picture) and [`snap`](Self::snap).
    pub fn drawn(files: &[(&str, &str)]) -> Self {
        Self::with(files, Backend::Auto)
    }

    fn with(files: &[(&str, &str)], backend: Backend) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (file, text) in [("maquette.toml", "")].iter().chain(files) {
            write_in(&folder.path().join("game"), file, text.as_bytes());
        }
        Self::open(folder.into(), backend)
    }

    fn open(folder: Rc<TempDir>, backend: Backend) -> Self {
        let textures = Textures::default();
        let builder =
            Harness::builder().with_size([1280.0, 800.0]).with_step_dt(1.0 / 60.0).with_max_steps(60);
        let builder =
            builder.with_accessibility_check(false).allow_missing_glyphs().renderer(textures.clone());
        let show = |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
            // The harness's own margin is no part of the editor.
            let whole = egui::UiBuilder::new().max_rect(ui.ctx().content_rect());
            editor.iter_mut().for_each(|editor| editor.show(&mut ui.new_child(whole.clone())));
        };
        let mut ui = builder.build_ui_state(show, None);
        let setup = Setup {
            project: Project::find(folder.path().join("game")).unwrap(),
            preferences: Some(folder.path().join("editor.json")),
            player: || Player::open(&std::env::current_exe().unwrap(), ""),
            data_folder: Some(folder.path().join("data")),
        };
        let gpu = Gpu::open(Gpu::instance(backend), None).unwrap();
        *ui.state_mut() = Some(Editor::new(setup, &ui.ctx, gpu, FORMAT).unwrap());
        let mut desk = Self { ui, textures, backend, folder };
        desk.wait_until(|desk| {
            matches!(desk.studio().cooking.state(), CookState::Watching | CookState::Blocked)
        });
        desk
    }

    /// Drops the editor without asking it, and starts another on the same game, for the same user.
    pub fn reopen(self) -> Self {
        let (folder, backend) = (self.folder.clone(), self.backend);
        drop(self);
        Self::open(folder, backend)
    }

    pub fn editor(&mut self) -> &mut Editor {
        self.ui.state_mut().as_mut().unwrap()
    }

    pub fn studio(&mut self) -> &mut Studio {
        &mut self.editor().studio
    }

    pub fn level(&mut self) -> &mut Document {
        self.studio().files.level_mut()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("game").join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        write_in(&self.path(""), file, bytes.as_ref());
    }

    /// Runs the queued events, and a few frames for what follows from them.
    pub fn settle(&mut self) {
        self.ui.run_steps(4);
    }

    /// Runs frames until the condition holds, as for something that another thread does.
    #[track_caller]
    pub fn wait_until(&mut self, mut is_met: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        while !is_met(self) {
            assert!(
                started.elapsed() < PATIENCE,
                "it never happened; the log: {:#?}",
                self.studio().log.lines()
            );
            thread::sleep(Duration::from_millis(10));
            self.ui.step();
        }
        self.settle();
    }

    pub fn ask(&mut self, request: Request) {
        self.studio().ask(request);
        self.settle();
    }

    pub fn select(&mut self, ids: &[&str]) {
        self.studio().selection.set(ids.iter().copied());
        self.settle();
    }

    pub fn selected(&mut self) -> Vec<String> {
        self.studio().selection.ids().into()
    }

    pub fn has(&self, label: &str) -> bool {
        self.ui.query_all_by_label(label).next().is_some()
    }

    /// The middle of the one widget with that label.
    #[track_caller]
    pub fn place_of(&self, label: &str) -> Pos2 {
        self.ui.get_by_label(label).rect().center()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.ui.get_by_label(label).click();
        self.settle();
    }

    /// Chooses a row of one of the menus along the top.
    #[track_caller]
    pub fn menu(&mut self, menu: &str, row: &str) {
        let topmost = self.ui.get_all_by_label(menu).min_by(|a, b| a.rect().top().total_cmp(&b.rect().top()));
        topmost.unwrap().click();
        self.settle();
        self.ui.get_all_by_label(row).last().unwrap().click();
        self.settle();
    }

    pub fn press(&mut self, held: Modifiers, key: Key) {
        self.ui.key_press_modifiers(held, key);
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        self.ui.event(Event::Text(text.into()));
        self.settle();
    }

    /// Types over what a field holds, and presses Enter.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.enter(text);
    }

    pub fn enter(&mut self, text: &str) {
        self.ui.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.ui.event(Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Clicks the last widget of that label, which is the one in a popup.
    #[track_caller]
    pub fn choose(&mut self, label: &str) {
        self.ui.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    #[track_caller]
    pub fn context_menu(&mut self, label: &str, row: &str) {
        self.ui.get_by_label(label).click_secondary();
        self.settle();
        self.choose(row);
    }

    /// Whether any widget has these words.
    pub fn says(&self, words: &str) -> bool {
        self.ui.query_all_by_label_contains(words).next().is_some()
    }

    /// Holds these down until the next call.
    pub fn hold(&mut self, held: Modifiers) {
        self.ui.event(Event::ModifiersChanged(held));
        self.ui.step();
    }

    pub fn point_at(&mut self, at: Pos2) {
        self.ui.hover_at(at);
        self.ui.step();
    }

    pub fn button(&mut self, at: Pos2, button: PointerButton, pressed: bool) {
        self.point_at(at);
        let modifiers = self.ui.ctx.input(|input| input.modifiers);
        self.ui.event(Event::PointerButton { pos: at, button, pressed, modifiers });
        self.ui.step();
    }

    pub fn click_at(&mut self, at: Pos2) {
        [true, false].into_iter().for_each(|pressed| self.button(at, PointerButton::Primary, pressed));
        self.settle();
    }

    /// Presses the button at `from` and moves to `to`, without letting go.
    pub fn begin_drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.button(from, button, true);
        (1..=4).for_each(|step| self.point_at(from.lerp(to, step as f32 / 4.0)));
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.begin_drag(PointerButton::Primary, from, to);
        self.button(to, PointerButton::Primary, false);
        self.settle();
    }

    /// Where a point of the world is in the viewport.
    #[track_caller]
    pub fn on_screen(&mut self, point: Vec3) -> Pos2 {
        self.editor().viewport().projector().project(point).unwrap()
    }

    /// The whole interface, as it is now.
    pub fn picture(&mut self) -> Picture {
        assert_eq!(self.backend, Backend::Auto, "only `Desk::drawn` has pictures");
        let (ctx, shapes, textures) =
            (self.ui.ctx.clone(), self.ui.output().shapes.clone(), self.textures.0.clone());
        let pixels = ctx.content_rect().size() * ctx.pixels_per_point();
        let (studio, size) = (self.studio(), UVec2::new(pixels.x as u32, pixels.y as u32));
        let target: Target = studio.stage.engine.renderer().unwrap().new_target(size, FORMAT).unwrap();
        studio.painter.paint(&ctx, (shapes, &mut textures.borrow_mut()), Some(&target)).unwrap();
        Picture::from_rgba(size.x, size.y, studio.stage.engine.renderer().unwrap().read(&target).unwrap())
    }

    /// Saves the picture as `NAME.png` in the folder that `MAQUETTE_SNAPS` names, for a person to look at.
    pub fn snap(&mut self, name: &str) {
        if let Some(folder) = std::env::var_os("MAQUETTE_SNAPS") {
            self.picture().save(Path::new(&folder).join(name).with_extension("png")).unwrap();
        }
    }
}
