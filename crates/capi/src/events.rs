//! Queues what has happened until the caller asks.

use std::{collections::VecDeque, ffi::CString};

use glam::UVec2;
use maquette::{Engine, HudEventKind, PhysicsEventKind, Severity};

use crate::{
    handles::{Kind, Mint},
    maq_event,
    maq_event_kind::{self, *},
    pointers::c_text,
};

/// Past it the oldest go, so a caller that never asks uses no more memory.
const MOST_WAITING: usize = 1 << 16;

pub struct Event {
    pub fields: maq_event,
    /// What the fields point to.
    _texts: [CString; 2],
}

pub struct Events {
    waiting: VecDeque<Event>,
    /// The size that the caller has set or been told of.
    pub known_size: UVec2,
    has_told_of_quit: bool,
}

impl Events {
    pub fn new(size: UVec2) -> Self {
        Self { waiting: VecDeque::new(), known_size: size, has_told_of_quit: false }
    }

    /// Returns the new event, for its other fields to be filled in.
    fn push(&mut self, kind: maq_event_kind, text: &str, clip: &str) -> &mut maq_event {
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        let texts = [text, clip].map(c_text);
        let [text, clip] = texts.each_ref().map(|text| text.as_ptr());
        let (position, normal) = Default::default();
        let fields = maq_event { kind, value: 0.0, node: 0, other: 0, text, clip, position, normal };
        &mut self.waiting.push_back_mut(Event { fields, _texts: texts }).fields
    }

    pub fn ask_to_quit(&mut self, engine: &Engine) {
        self.push(MAQ_EVENT_QUIT, "", "").value = engine.has_failed().into();
    }

    /// What only the tick that has just run knows.
    pub fn collect_tick(&mut self, engine: &mut Engine, mint: &mut Mint) {
        let mut handle_of = |node| mint.issue(Kind::Node, node);
        for used in engine.hud().events() {
            let kind = match used.kind {
                HudEventKind::Click => MAQ_EVENT_CLICK,
                HudEventKind::Change => MAQ_EVENT_CHANGE,
                HudEventKind::Focus => MAQ_EVENT_FOCUS,
                _ => continue,
            };
            let event = self.push(kind, "", "");
            (event.node, event.value) = (handle_of(used.node), used.value);
        }
        for met in engine.physics().events() {
            let kind = match met.kind {
                PhysicsEventKind::Contact => MAQ_EVENT_CONTACT,
                PhysicsEventKind::ContactEnd => MAQ_EVENT_CONTACT_END,
                PhysicsEventKind::TriggerEnter => MAQ_EVENT_TRIGGER_ENTER,
                PhysicsEventKind::TriggerExit => MAQ_EVENT_TRIGGER_EXIT,
                _ => continue,
            };
            let event = self.push(kind, "", "");
            (event.node, event.other) = (handle_of(met.node), handle_of(met.other));
            (event.position, event.normal, event.value) = (met.position.into(), met.normal.into(), met.speed);
        }
        for played in engine.scene().animation_events() {
            let kind = if played.name.is_some() { MAQ_EVENT_CLIP_EVENT } else { MAQ_EVENT_CLIP_END };
            let event = self.push(kind, played.name.as_deref().unwrap_or_default(), &played.clip);
            (event.node, event.value) = (handle_of(played.node), played.weight);
        }
        self.collect_news(engine);
    }

    fn collect_news(&mut self, engine: &mut Engine) {
        for problem in engine.scene().take_problems() {
            let kind =
                if problem.severity() == Severity::Error { MAQ_EVENT_ERROR } else { MAQ_EVENT_WARNING };
            self.push(kind, &problem.to_string(), "");
        }
        if std::mem::replace(&mut self.known_size, engine.size()) != engine.size() {
            self.push(MAQ_EVENT_RESIZE, "", "");
        }
        if engine.is_quitting() && !std::mem::replace(&mut self.has_told_of_quit, true) {
            self.ask_to_quit(engine);
        }
    }

    pub fn next(&mut self, engine: &mut Engine) -> Option<Event> {
        self.collect_news(engine);
        self.waiting.pop_front()
    }
}
