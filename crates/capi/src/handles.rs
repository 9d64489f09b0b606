//! The bits of a handle: from the top, a zero, its kind, its engine's seat, a stamp, and its slot.
//!
//! The stamp is the slot's generation plus the engine's base. The next engine in a seat has a base above every stamp
//! that the last gave out, so the handles of a destroyed engine find nothing in it. No table is needed, and a node
//! has the same handle in an event as it had before it was removed.

use maquette::Handle;
use maquette_format::limits;

use crate::maq_handle;

const SLOT_BITS: u32 = 21;
const SEAT_SHIFT: u32 = SLOT_BITS + u32::BITS;
const KIND_SHIFT: u32 = SEAT_SHIFT + u8::BITS;
pub const SLOTS: usize = 1 << SLOT_BITS;
const _: () = assert!(limits::NODES < SLOTS);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Engine = 1,
    Node = 2,
    Asset = 3,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Engine => "an engine",
            Self::Node => "a node",
            Self::Asset => "an asset",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Parts {
    pub kind: Kind,
    pub seat: u8,
    stamp: u32,
    slot: u32,
}

impl Parts {
    pub fn of(handle: maq_handle) -> Option<Self> {
        let kind = [Kind::Engine, Kind::Node, Kind::Asset]
            .into_iter()
            .find(|&kind| kind as u64 == handle >> KIND_SHIFT)?;
        let slot = (handle % SLOTS as u64) as u32;
        Some(Self { kind, seat: (handle >> SEAT_SHIFT) as u8, stamp: (handle >> SLOT_BITS) as u32, slot })
    }

    /// Whether an engine with this base, or a later one, gave it out.
    pub fn is_since(self, base: u32) -> bool {
        self.stamp.wrapping_sub(base).cast_signed() > 0
    }
}

/// Turns one engine's handles into the caller's, and back.
pub struct Mint {
    pub seat: u8,
    base: u32,
    highest_generation: u32,
}

impl Mint {
    pub fn new(seat: u8, base: u32) -> Self {
        Self { seat, base, highest_generation: 1 }
    }

    fn pack(&self, kind: Kind, generation: u32, slot: u32) -> maq_handle {
        let stamp = u64::from(self.base.wrapping_add(generation));
        (kind as u64) << KIND_SHIFT
            | u64::from(self.seat) << SEAT_SHIFT
            | stamp << SLOT_BITS
            | u64::from(slot)
    }

    pub fn engine(&self) -> maq_handle {
        self.pack(Kind::Engine, 1, 0)
    }

    pub fn issue<T>(&mut self, kind: Kind, handle: Handle<T>) -> maq_handle {
        let generation = (handle.to_bits() >> u32::BITS) as u32;
        self.highest_generation = self.highest_generation.max(generation);
        self.pack(kind, generation, handle.slot())
    }

    /// The handle may be stale.
    pub fn redeem<T>(&self, parts: Parts) -> Option<Handle<T>> {
        Handle::from_bits(u64::from(parts.stamp.wrapping_sub(self.base)) << u32::BITS | u64::from(parts.slot))
    }

    pub fn base(&self) -> u32 {
        self.base
    }

    pub fn next_base(&self) -> u32 {
        self.base.wrapping_add(self.highest_generation)
    }
}
