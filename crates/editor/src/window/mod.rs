//! The editor's window. It sleeps until an event comes or a part of the editor asks for a frame.

mod passes;

use std::{
    mem::take,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{Event, FullOutput, RawInput, ViewportId, ViewportInfo};
use egui_winit::ActionRequested;
use glam::{UVec2, Vec2};
use maquette_format::{Problem, ProblemKind, Result};
use maquette_runtime::Engine;
use maquette_window::{forward, grab_mouse};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Window, WindowId},
};

use crate::{Editor, Request, Setup};

const SIZE: LogicalSize<f64> = LogicalSize::new(1600.0, 950.0);
/// The least time from frame to frame, for drivers that do not wait for the screen.
const SHORTEST_FRAME: Duration = Duration::from_millis(6);

fn no_window(cause: impl std::fmt::Display) -> Problem {
    // winit's own message holds a path on the machine that built it, before the last colon.
    let cause =
        format!("cannot open a window ({})", cause.to_string().rsplit(": ").next().unwrap_or_default());
    Problem::new(ProblemKind::Device, cause, "run the editor on a desktop")
}

struct Open {
    editor: Editor,
    canvas: maquette_window::Canvas,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    has_mouse: bool,
    is_hidden: bool,
}

struct Loop {
    ctx: egui::Context,
    setup: Option<Setup>,
    open: Option<Open>,
    last_frame: Instant,
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

/// When a frame is wanted, and how many passes had run when it was asked for.
struct Wanted(Instant, u64);

/// Runs the editor until its user quits. A program can call it once, from its main thread.
pub fn run(setup: Setup) -> Result<()> {
    let events = EventLoop::with_user_event().build().map_err(no_window)?;
    let (ctx, proxy) = (egui::Context::default(), events.create_proxy());
    ctx.set_request_repaint_callback(move |asked| {
        if let Some(when) = Instant::now().checked_add(asked.delay) {
            _ = proxy.send_event(Wanted(when, asked.current_cumulative_pass_nr));
        }
    });
    let mut main_loop = Loop {
        ctx,
        setup: Some(setup),
        open: None,
        last_frame: Instant::now(),
        next_frame: None,
        outcome: Ok(()),
    };
    events.run_app(&mut main_loop).map_err(no_window)?;
    main_loop.outcome
}

impl Open {
    fn new(events: &ActiveEventLoop, setup: Setup, ctx: &egui::Context) -> Result<Self> {
        let screen = events.primary_monitor().or_else(|| events.available_monitors().next());
        let room = screen.map(|screen| screen.size().to_logical::<f64>(screen.scale_factor()));
        let room = room.filter(|room| room.width > 0.0).unwrap_or(SIZE);
        let attributes = Window::default_attributes()
            .with_title("Maquette")
            .with_inner_size(LogicalSize::new(SIZE.width.min(room.width), SIZE.height.min(room.height)))
            .with_min_inner_size(LogicalSize::new(640.0, 400.0));
        let window = Arc::new(events.create_window(attributes).map_err(no_window)?);

        let (mut opener, target) = (Engine::new(), window.clone());
        let mut canvas =
            maquette_window::Canvas::open(&mut opener, true, move |it| it.create_surface(target.clone()))?;
        let gpu = opener.renderer()?.gpu().clone();
        let (scale, side) = (window.scale_factor() as f32, gpu.max_texture_side() as usize);
        let input =
            egui_winit::State::new(ctx.clone(), ViewportId::ROOT, &window, Some(scale), None, Some(side));
        let editor = Editor::new(setup, ctx, gpu, canvas.take_bytes()?)?;
        Ok(Self { editor, canvas, input, window, title: String::new(), has_mouse: false, is_hidden: false })
    }

    /// Returns whether the event calls for a frame.
    fn hear(&mut self, event: &WindowEvent) -> bool {
        use WindowEvent::*;
        let is_key = matches!(event, KeyboardInput { .. });
        let is_captured =
            self.has_mouse && matches!(event, CursorMoved { .. } | MouseInput { .. } | MouseWheel { .. });
        if (is_captured || is_key && self.editor.viewport().has_keys())
            && !matches!(event, CursorMoved { .. })
            && let Some(play) = &mut self.editor.studio.play
        {
            forward(event, play.engine.input());
        }
        match *event {
            CloseRequested => self.editor.studio.ask(Request::Quit),
            Occluded(is_hidden) => self.is_hidden = is_hidden,
            _ => {}
        }
        // The interface still hears a button go up that it saw go down.
        let is_release = matches!(event, MouseInput { state, .. } if !state.is_pressed());
        (!is_captured || is_release) && self.input.on_window_event(&self.window, event).repaint
    }

    fn frame(&mut self, ctx: &egui::Context) -> Result<()> {
        let Self { editor, canvas, input, window, .. } = self;
        let mut raw = input.take_egui_input(window);
        let (mut output, mut passes) =
            (FullOutput::default(), passes::split(take(&mut raw.events)).into_iter());
        while let Some(events) = passes.next() {
            let show = if passes.len() == 0 { Editor::show } else { Editor::show_without_picture };
            output.append(ctx.run_ui(RawInput { events, ..raw.take() }, |ui| show(editor, ui)));
        }
        input.handle_platform_output(window, take(&mut output.platform_output));
        let mut actions = Vec::new();
        let commands =
            output.viewport_output.remove(&ViewportId::ROOT).into_iter().flat_map(|it| it.commands);
        egui_winit::process_viewport_commands(
            ctx,
            &mut ViewportInfo::default(),
            commands,
            window,
            &mut actions,
        );
        if actions.iter().any(|action| matches!(action, ActionRequested::Paste)) {
            let text = input.clipboard_text();
            input.egui_input_mut().events.extend(text.map(Event::Paste));
            ctx.request_repaint();
        }

        let (painter, size) = (&mut editor.studio.painter, window.inner_size());
        let size = if self.is_hidden { UVec2::ZERO } else { UVec2::new(size.width, size.height) };
        let mut is_painted = false;
        canvas.present(size, |target| {
            is_painted = true;
            painter.paint(ctx, (take(&mut output.shapes), &mut output.textures_delta), Some(target))?;
            window.pre_present_notify();
            Ok(())
        })?;
        if !is_painted {
            painter.paint(ctx, (Vec::new(), &mut output.textures_delta), None)?;
            if size.min_element() > 0 {
                ctx.request_repaint_after(Duration::from_millis(50));
            }
        }

        let wants_mouse = editor.viewport().has_mouse();
        if wants_mouse != self.has_mouse {
            self.has_mouse = grab_mouse(window, wants_mouse);
        }
        let title = editor.studio.files.title().replace(char::is_control, " ");
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }
}

impl Loop {
    fn want_frame(&mut self, when: Instant) {
        let when = when.max(self.last_frame + SHORTEST_FRAME);
        self.next_frame = Some(self.next_frame.map_or(when, |next| next.min(when)));
    }

    fn frame(&mut self, events: &ActiveEventLoop) {
        let Some(open) = self.open.as_mut().filter(|_| !events.exiting()) else { return };
        self.last_frame = Instant::now();
        let crashed =
            |_| Err(Problem::invalid("the editor has crashed", "please report it, with its crash log"));
        match panic::catch_unwind(AssertUnwindSafe(|| open.frame(&self.ctx))).unwrap_or_else(crashed) {
            Ok(()) if open.editor.studio.files.may_close() => {
                open.editor.remember();
                events.exit();
            }
            Ok(()) => {}
            Err(problem) => {
                self.outcome = Err(open.editor.abandon(problem));
                events.exit();
            }
        }
    }
}

impl ApplicationHandler<Wanted> for Loop {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.setup.take().map(|setup| Open::new(events, setup, &self.ctx)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(problem)) => {
                self.outcome = Err(problem);
                events.exit();
            }
            None => {}
        }
        self.want_frame(Instant::now());
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Wanted(when, pass): Wanted) {
        // A frame that began since has seen what this was about, and asks again if it must.
        if self.ctx.cumulative_pass_nr_for(ViewportId::ROOT) <= pass + 1 {
            self.want_frame(when);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::RedrawRequested => self.frame(events),
            WindowEvent::Destroyed => {
                self.outcome = Err(open.editor.abandon(no_window("it was destroyed")));
                events.exit();
            }
            _ if open.hear(&event) => self.want_frame(Instant::now()),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && let Some(open) = self.open.as_mut().filter(|open| open.has_mouse)
            && let Some(play) = &mut open.editor.studio.play
        {
            play.engine.input().send_mouse_motion(Vec2::new(x as f32, y as f32));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.next_frame.take_if(|next| *next <= Instant::now()).is_some() {
            self.open.iter().for_each(|open| open.window.request_redraw());
        }
        events.set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before the connection to the window system does.
        self.open = None;
    }
}
