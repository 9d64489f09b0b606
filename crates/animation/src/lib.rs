//! Internal to Maquette: clips sampled and blended into flat poses.
//!
//! A [`Rig`] is a skeleton made ready to pose, and a [`BoundClip`] is a clip made ready to play on one rig; all
//! instances of a model share both. Each instance has an [`Animator`], which keeps time, and a [`Pose`], which
//! the animator fills only when someone needs it. Once warm, neither allocates.

mod animator;
mod binding;
mod curve;
mod layer;
mod measure;
mod playback;
mod pose;
mod retarget;
mod rig;
mod root_motion;
mod skinning;
mod tracks;
mod values;

pub use animator::{Animator, Event, EventKind};
pub use binding::BoundClip;
pub use curve::sample_curve;
pub use layer::Layer;
pub use measure::{ClipFacts, Measurements, measure};
pub use playback::Playback;
pub use pose::Pose;
pub use rig::{Local, Mask, Rig};
pub use root_motion::RootMotion;
pub use skinning::{SkinBounds, deform};
pub use values::AnimatedValue;
