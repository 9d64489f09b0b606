//! A warm animator allocates nothing.
#![allow(unsafe_code, reason = "allocations can only be counted by an allocator")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use glam::Vec3;
use maquette_animation::{Animator, Mask, Pose, Rig};
use maquette_format::Channel;

use crate::make::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn fades_layers_events_and_root_motion_allocate_nothing_once_warm() {
    let rig = Rig::new(&body());
    let clips = [0.5, 0.75].map(|end| {
        let travel = curve("hips", Channel::Position, &[(0.0, Vec3::Y), (end, Vec3::ONE)]);
        bound(&rig, end, vec![travel, curve("head", Channel::Morph, &[(0.0, [0.0]), (end, [1.0])])])
    });
    let (mut animator, mut pose) = (Animator::new(), Pose::new(&rig));
    animator.set_root_motion(&rig, Some(0), true);
    animator.add_event(&clips[0], "step", 0.1);
    animator.layer_mut(1).set_mask(Some(Mask::default().with(&rig, 1))).play(&clips[0], 0.0);
    let mut allocations_in_a_run = || {
        let before = ALLOCATIONS.get();
        for tick in 0..200 {
            animator.play(&clips[tick / 50 % 2], 0.3);
            animator.advance(1.0 / 60.0);
            animator.evaluate(&rig, &mut pose);
        }
        ALLOCATIONS.get() - before
    };
    assert!(allocations_in_a_run() > 0);
    assert_eq!(allocations_in_a_run(), 0);
}
