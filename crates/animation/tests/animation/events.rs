//! Each event fires once for each pass over it.

use std::sync::Arc;

use fastrand::Rng;
use maquette_animation::{Animator, BoundClip, EventKind, Rig};
use maquette_format::ClipEvent;

use crate::make::*;

fn marked(duration: f32, events: &[(&str, f32)]) -> Arc<BoundClip> {
    let mut clip = clip(duration, Vec::new());
    clip.events = events.iter().map(|&(name, time)| ClipEvent { name: name.into(), time }).collect();
    Arc::new(BoundClip::new(Arc::new(clip), &Rig::new(&body())))
}

/// The names of the step's events, run together; `!` is the end.
fn heard(animator: &mut Animator, seconds: f32) -> String {
    animator.advance(seconds);
    let name = |kind: &EventKind| match kind {
        EventKind::Named(name) => name.to_string(),
        EventKind::Finished => "!".into(),
    };
    animator.events().iter().map(|event| name(&event.kind)).collect()
}

#[test]
fn however_time_is_cut_up_the_same_events_come_in_the_same_order() {
    let (clip, mut rng) = (marked(1.0, &[("d", 1.0), ("a", 0.0), ("c", 0.5)]), Rng::with_seed(4));
    for (speed, pass, partial) in [(1.0, "abcd", "abc"), (-1.0, "dcba", "dc")] {
        for longest in [1, 3, 8, 30, 200] {
            let mut animator = Animator::new();
            animator.add_event(&clip, "b", 0.25);
            animator.add_event(&clip, "b", 0.25);
            animator.play(&clip, 0.0).set_speed(speed);
            // Eighths, so that steps often end exactly on an event or on the clip's end.
            let (mut left, mut all) = (20 * 8 + 5, String::new());
            while left > 0 {
                let eighths = rng.u32(0..=longest).min(left);
                left -= eighths;
                all += &heard(&mut animator, eighths as f32 / 8.0);
            }
            assert_eq!(all, pass.repeat(20) + partial);
        }
    }
}

#[test]
fn a_clip_that_does_not_loop_finishes_once_at_either_end_and_can_be_played_again() {
    let (clip, mut animator) = (marked(1.0, &[("a", 0.0), ("b", 0.5), ("c", 1.0)]), Animator::new());
    animator.play(&clip, 0.0).set_looping(false);
    assert_eq!([0.5, 7.0, 1.0].map(|seconds| heard(&mut animator, seconds)), ["ab", "c!", ""]);
    animator.layer_mut(0).current_mut().unwrap().set_speed(-1.0);
    assert_eq!([1.0, 1.0].map(|seconds| heard(&mut animator, seconds)), ["ba!", ""]);
    animator.play(&clip, 0.0).set_speed(1.0);
    assert_eq!(heard(&mut animator, 2.0), "abc!");
}

#[test]
fn seeking_skips_events_and_an_interrupted_clip_does_not_finish() {
    let (clip, mut animator) = (marked(1.0, &[("a", 0.25), ("b", 0.5)]), Animator::new());
    animator.play(&clip, 0.0).set_looping(false).seek(0.5);
    assert_eq!(heard(&mut animator, 0.25), "b");
    animator.play(&marked(1.0, &[]), 5.0);
    assert_eq!(heard(&mut animator, 0.5), "");
}

#[test]
fn a_clip_of_no_length_fires_once() {
    for (looping, expected) in [(true, "a"), (false, "a!")] {
        let mut animator = Animator::new();
        animator.play(&marked(0.0, &[("a", 3.0)]), 0.0).set_looping(looping);
        assert_eq!([0.1, 0.1].map(|seconds| heard(&mut animator, seconds)), [expected, ""]);
    }
}
