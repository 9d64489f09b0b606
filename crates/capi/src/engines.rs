//! From a handle to its engine.
//!
//! An engine cannot move between threads, so it lives in a list of its thread's own, where no other can reach it.
//! Only the seats are shared, by which a call from the wrong thread is told from one with a stale handle.

use std::{
    cell::RefCell,
    mem::ManuallyDrop,
    rc::Rc,
    sync::{Mutex, MutexGuard, PoisonError},
};

use maquette::{Handle, Node};

use crate::{
    boundary::{Failure, Outcome, guard, refuse},
    handles::{Kind, Mint, Parts},
    maq_engine, maq_handle,
    maq_result::{self, *},
    session::{Kept, Session},
};

#[derive(Clone, Copy)]
struct Seat {
    base: u32,
    is_taken: bool,
}

const MOST_ENGINES: usize = 1 << u8::BITS;

static SEATS: Mutex<[Seat; MOST_ENGINES]> = Mutex::new([Seat { base: 0, is_taken: false }; MOST_ENGINES]);

type Shared = Rc<RefCell<Session>>;

thread_local! {
    /// It has no destructor. That would run before `atexit` handlers, and after the host's window has gone.
    static OWN: ManuallyDrop<RefCell<Vec<(u8, Shared)>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

fn seats() -> MutexGuard<'static, [Seat; MOST_ENGINES]> {
    SEATS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a live handle stands for.
#[derive(Clone, Copy)]
pub enum Object {
    Engine,
    Node(Handle<Node>),
    Asset(Handle<Kept>),
}

/// An engine, for its top level, or a node.
pub const PLACES: &[Kind] = &[Kind::Engine, Kind::Node];

/// Makes an engine, unless `set_up` fails.
pub fn create(set_up: impl FnOnce(&mut Session) -> Outcome) -> Outcome<maq_engine> {
    let mut session = Session::new();
    set_up(&mut session)?;
    let mut seats = seats();
    let Some((number, seat)) = (0..=u8::MAX).zip(seats.iter_mut()).find(|(_, seat)| !seat.is_taken) else {
        let cause = format!("there are {MOST_ENGINES} engines, which is the limit");
        return refuse(MAQ_ERROR_LIMIT, cause, "destroy those that are no longer needed");
    };
    (seat.is_taken, session.mint) = (true, Mint::new(number, seat.base));
    let engine = session.mint.engine();
    OWN.with(|own| own.borrow_mut().push((number, Rc::new(RefCell::new(session)))));
    Ok(engine)
}

pub fn destroy(engine: maq_engine) -> Outcome {
    let (shared, parts) = find(engine, &[Kind::Engine])?;
    let session = shared.try_borrow_mut().map_err(|_| busy())?;
    if session.mint.engine() != engine {
        return Err(stale(Kind::Engine));
    }
    OWN.with(|own| {
        let mut own = own.borrow_mut();
        own.retain(|(seat, _)| *seat != parts.seat);
        own.shrink_to_fit();
    });
    seats()[usize::from(parts.seat)] = Seat { base: session.mint.next_base(), is_taken: false };
    Ok(())
}

fn stale(kind: Kind) -> Failure {
    let cause = match kind {
        Kind::Engine => "the engine has been destroyed",
        Kind::Node => "the node has been removed, or its engine destroyed",
        Kind::Asset => "the asset has been released, or its engine destroyed",
    };
    Failure::new(MAQ_ERROR_HANDLE, cause, "forget its handle")
}

fn busy() -> Failure {
    let cause = "the engine is in the middle of another call, which is handling the window system's events";
    Failure::new(MAQ_ERROR_THREAD, cause, "call it from the main loop, and not from an event handler")
}

fn parts_of(handle: maq_handle, kinds: &[Kind]) -> Outcome<Parts> {
    let found = match Parts::of(handle) {
        Some(parts) if kinds.contains(&parts.kind) => return Ok(parts),
        Some(parts) => format!("the handle of {}", parts.kind.name()),
        None if handle == 0 => "the null handle".into(),
        None => format!("{handle:#x}, which is no handle"),
    };
    let wanted = Vec::from_iter(kinds.iter().map(|kind| kind.name())).join(" or ");
    let fix = "check the order of the arguments, that the call which gave it worked, and that it is kept in 64 bits";
    refuse(MAQ_ERROR_HANDLE, format!("expected {wanted}, found {found}"), fix)
}

fn find(handle: maq_handle, kinds: &[Kind]) -> Outcome<(Shared, Parts)> {
    let parts = parts_of(handle, kinds)?;
    let own = OWN.with(|own| own.borrow().iter().find(|own| own.0 == parts.seat).map(|own| own.1.clone()));
    if let Some(shared) = own {
        return Ok((shared, parts));
    }
    let seat = seats()[usize::from(parts.seat)];
    if seat.is_taken && parts.is_since(seat.base) {
        let fix = "call it from the thread that made the engine";
        return refuse(MAQ_ERROR_THREAD, "the handle belongs to an engine of another thread", fix);
    }
    Err(stale(parts.kind))
}

impl Session {
    /// What a handle of one of `kinds` stands for in this engine.
    pub fn object(&mut self, handle: maq_handle, kinds: &[Kind]) -> Outcome<Object> {
        let parts = parts_of(handle, kinds)?;
        if parts.seat != self.mint.seat {
            return refuse(
                MAQ_ERROR_HANDLE,
                "the two handles belong to different engines",
                "use those of one",
            );
        }
        let object = match parts.kind {
            Kind::Engine => (handle == self.mint.engine()).then_some(Object::Engine),
            Kind::Node => {
                self.mint.redeem(parts).filter(|&node| self.engine.scene().contains(node)).map(Object::Node)
            }
            Kind::Asset => {
                self.mint.redeem(parts).filter(|&asset| self.assets.get(asset).is_some()).map(Object::Asset)
            }
        };
        object.ok_or_else(|| stale(parts.kind))
    }
}

impl Object {
    pub fn node(self) -> Option<Handle<Node>> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

/// Runs the body of a function whose first argument is a handle of one of `kinds`.
pub fn with(
    handle: maq_handle,
    kinds: &[Kind],
    work: impl FnOnce(&mut Session, Object) -> Outcome,
) -> maq_result {
    guard(|| {
        let (shared, parts) = find(handle, kinds)?;
        let mut session = shared.try_borrow_mut().map_err(|_| busy())?;
        if session.is_broken && parts.is_since(session.mint.base()) {
            return refuse(
                MAQ_ERROR_BUG,
                "a bug in Maquette has stopped this engine",
                "destroy it, and make another",
            );
        }
        let object = session.object(handle, kinds)?;
        // A panic leaves it set.
        session.is_broken = true;
        let outcome = work(&mut session, object);
        session.is_broken = false;
        outcome
    })
}

pub fn with_engine(engine: maq_engine, work: impl FnOnce(&mut Session) -> Outcome) -> maq_result {
    with(engine, &[Kind::Engine], |session, _| work(session))
}

pub fn with_node(node: maq_handle, work: impl FnOnce(&mut Session, Handle<Node>) -> Outcome) -> maq_result {
    with(node, &[Kind::Node], |session, object| work(session, object.node().expect("only nodes get here")))
}
