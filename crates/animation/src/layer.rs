//! A layer: clips that are blended with one another, and then laid over the layers beneath.
//!
//! Weights that sum to more than one are scaled down to it. What they leave short of one, and any joint that a
//! clip does not move, shows what is beneath. All fades in a layer end together, so that a fade that interrupts
//! another never lets the rest pose through.

use std::sync::Arc;

use crate::{BoundClip, Mask, Playback};

/// The weight under which a clip that is fading out is dropped.
const GONE: f32 = 1e-5;

/// Clips that play together on some or all of the joints.
#[derive(Clone)]
pub struct Layer {
    pub(crate) playbacks: Vec<Playback>,
    weight: f32,
    mask: Option<Mask>,
    synced: bool,
    fade_left: f32,
}

impl Layer {
    pub(crate) fn new() -> Self {
        Self { playbacks: Vec::new(), weight: 1.0, mask: None, synced: false, fade_left: 0.0 }
    }

    /// Cross-fades to `clip` over `fade` seconds. If it is playing already it carries on, so that this can be
    /// called every tick; if it has finished it starts again.
    pub fn play(&mut self, clip: &Arc<BoundClip>, fade: f32) -> &mut Playback {
        self.blend(&[(clip, 1.0)], fade);
        self.current_mut().expect("a blend keeps each clip that it is given")
    }

    /// Fades to these clips at these weights, and fades out all others.
    pub fn blend(&mut self, clips: &[(&Arc<BoundClip>, f32)], fade: f32) {
        let usable = |weight: f32| if weight.is_finite() { weight.max(0.0) } else { 0.0 };
        // Scaled down now, so that a fade to or from them takes its whole time.
        let total = clips.iter().map(|(_, weight)| usable(*weight)).sum::<f32>().max(1.0);
        let wanted = |clip: &Arc<BoundClip>| {
            let weights = clips.iter().filter(|(listed, _)| Arc::ptr_eq(listed, clip));
            weights.map(|(_, weight)| usable(*weight) / total).reduce(|a, b| a + b)
        };
        let phase = self.phase();
        let mut changed = false;
        for at in (0..self.playbacks.len()).rev() {
            let (playback, newer) = self.playbacks[at..].split_first_mut().expect("`at` is in range");
            let replaced = newer.iter().any(|newer| Arc::ptr_eq(&newer.clip, &playback.clip));
            // A one-shot clip that is over or was interrupted fades out beneath a fresh copy of itself.
            let resumes = playback.is_looping() || (playback.target.is_some() && !playback.is_finished());
            let target = wanted(&playback.clip).filter(|_| resumes && !replaced);
            changed |= std::mem::replace(&mut playback.target, target) != target;
        }
        for (clip, _) in clips {
            if self.find_mut(clip).is_none() {
                let mut playback = Playback::new(Arc::clone(clip));
                let earlier = self.playbacks.iter().rfind(|earlier| Arc::ptr_eq(&earlier.clip, clip));
                if let Some(earlier) = earlier {
                    playback.set_looping(earlier.is_looping()).set_speed(earlier.speed());
                } else if let Some(phase) = phase {
                    playback.set_phase(phase);
                }
                playback.target = wanted(clip);
                self.playbacks.push(playback);
                changed = true;
            }
        }
        let fade = if fade.is_finite() { fade.max(0.0) } else { 0.0 };
        if changed || fade == 0.0 {
            self.fade_left = fade;
            self.fade(0.0);
        }
    }

    /// Fades out every clip.
    pub fn stop(&mut self, fade: f32) {
        self.blend(&[], fade);
    }

    /// From 0 to 1: how much the layer covers those beneath.
    pub fn set_weight(&mut self, weight: f32) -> &mut Self {
        self.weight = if weight > 0.0 { weight.min(1.0) } else { 0.0 };
        self
    }

    /// Limits it to some joints, and to the morphs, parameters and properties of those.
    pub fn set_mask(&mut self, mask: Option<Mask>) -> &mut Self {
        self.mask = mask;
        self
    }

    /// Keeps its looping clips at the same share of their lengths, so that a walk and a run step together.
    /// The cycle then takes the weighted mean of their times.
    pub fn set_synced(&mut self, synced: bool) -> &mut Self {
        self.synced = synced;
        self
    }

    pub fn weight(&self) -> f32 {
        self.weight
    }

    pub fn mask(&self) -> Option<&Mask> {
        self.mask.as_ref()
    }

    /// Oldest first, with those that are fading out.
    pub fn playbacks(&self) -> &[Playback] {
        &self.playbacks
    }

    /// The clip that has the most weight once any fade is over.
    pub fn current(&self) -> Option<&Playback> {
        self.heaviest().map(|at| &self.playbacks[at])
    }

    pub fn current_mut(&mut self) -> Option<&mut Playback> {
        self.heaviest().map(|at| &mut self.playbacks[at])
    }

    /// The playback of `clip`, unless that is fading out.
    pub fn find_mut(&mut self, clip: &Arc<BoundClip>) -> Option<&mut Playback> {
        self.playbacks
            .iter_mut()
            .find(|playback| playback.target.is_some() && Arc::ptr_eq(&playback.clip, clip))
    }

    fn heaviest(&self) -> Option<usize> {
        let targets =
            self.playbacks.iter().enumerate().filter_map(|(at, playback)| Some((at, playback.target?)));
        targets.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
    }

    #[inline]
    pub(crate) fn covers(&self, joint: usize) -> bool {
        self.mask.as_ref().is_none_or(|mask| mask.contains(joint))
    }

    /// What turns a playback's weight into its share of the pose.
    pub(crate) fn share_per_weight(&self) -> f32 {
        self.weight / self.playbacks.iter().map(|playback| playback.weight).sum::<f32>().max(1.0)
    }

    /// The playbacks that show, each with its share of the pose.
    pub(crate) fn shares(&self) -> impl Iterator<Item = (&Playback, f32)> {
        let scale = self.share_per_weight();
        let shares = self.playbacks.iter().map(move |playback| (playback, playback.weight * scale));
        shares.filter(|(_, share)| *share > 0.0)
    }

    /// Moves the weights on, and says whether any changed.
    pub(crate) fn fade(&mut self, seconds: f32) -> bool {
        let progress = if seconds < self.fade_left { seconds / self.fade_left } else { 1.0 };
        self.fade_left = (self.fade_left - seconds).max(0.0);
        let mut changed = false;
        self.playbacks.retain_mut(|playback| {
            let (before, target) = (playback.weight, playback.target.unwrap_or(0.0));
            playback.weight = if progress < 1.0 { before + (target - before) * progress } else { target };
            changed |= playback.weight != before;
            playback.target.is_some() || playback.weight > GONE
        });
        changed
    }

    fn in_step(&self) -> impl Iterator<Item = &Playback> {
        self.playbacks.iter().filter(|playback| self.synced && keeps_step(playback))
    }

    /// The phase that a synced layer's clips share: that of the one that shows most.
    fn phase(&self) -> Option<f64> {
        self.in_step().max_by(|a, b| a.weight.total_cmp(&b.weight)).map(Playback::phase)
    }

    /// Brings a synced layer's clips into step, and gives the cycles that they make in a second.
    pub(crate) fn synchronise(&mut self) -> Option<f64> {
        let phase = self.phase()?;
        let weighted = |of: fn(&Playback) -> f64| -> f64 {
            self.in_step().map(|playback| f64::from(playback.weight.max(GONE)) * of(playback)).sum()
        };
        let rate = weighted(|playback| playback.speed().into()) / weighted(Playback::duration);
        for playback in self.playbacks.iter_mut().filter(|playback| keeps_step(playback)) {
            // Rounding alone must not move a clip back over an event, or across its end.
            let apart = (playback.phase() - phase).abs();
            if apart.min(1.0 - apart) > 1e-6 {
                playback.set_phase(phase);
            }
        }
        Some(rate)
    }
}

/// Whether a synced layer sets this playback's pace.
pub(crate) fn keeps_step(playback: &Playback) -> bool {
    playback.is_looping() && playback.duration() > 0.0
}
