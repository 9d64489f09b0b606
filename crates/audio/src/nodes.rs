//! Keeps voices in step with the nodes' `sound` and `listener`.

use std::collections::BTreeMap;

use maquette_assets::Asset;
use maquette_core::Handle;
use maquette_format::{Audio, Kind, Result, Sound};
use maquette_scene::{Node, Scene, Watcher};

use crate::{
    Sounds, Voice,
    hearing::Listener,
    voice::{Glide, Place, VoiceState},
};

struct Source {
    /// As it was when it was last looked at.
    sound: Sound,
    /// Stays loaded while the node is silent too.
    _audio: Asset<Audio>,
    voice: Option<Voice>,
}

#[derive(Default)]
pub struct Nodes {
    watcher: Option<Watcher>,
    /// By the bits of the node's handle.
    sources: BTreeMap<u64, Source>,
    /// Nodes whose recording could not be loaded, each with the edition of it that failed.
    waiting: Vec<(Handle<Node>, u64)>,
    /// The last is heard from.
    listeners: Vec<Handle<Node>>,
}

impl Nodes {
    pub fn count(&self) -> usize {
        self.sources.len()
    }

    pub fn voice_of(&self, node: Handle<Node>) -> Option<Voice> {
        self.sources.get(&node.to_bits())?.voice
    }

    pub fn listener(&self, scene: &Scene) -> Listener {
        let node = self.listeners.last().copied().or_else(|| scene.main_camera());
        node.and_then(|node| scene.world_transform(node))
            .map_or_else(Listener::default, |world| Listener::at(&world))
    }

    /// Turns `playing` off on the node whose voice this was.
    pub fn note_end(&mut self, voice: Voice, state: &VoiceState, scene: &mut Scene) {
        let Place::Property(node) = state.place else { return };
        if let Some(source) =
            self.sources.get_mut(&node.to_bits()).filter(|source| source.voice == Some(voice))
        {
            (source.voice, source.sound.playing) = (None, false);
            _ = scene.edit(node, |desc| desc.sound.iter_mut().for_each(|sound| sound.playing = false));
        }
    }
}

fn edition_of(node: Handle<Node>, scene: &mut Scene) -> Option<u64> {
    let name = scene.desc(node)?.sound.as_ref()?.audio.name().clone();
    Some(scene.assets().edition(Kind::Audio, &name))
}

impl Sounds {
    pub(crate) fn follow_nodes(&mut self, scene: &mut Scene) {
        let watcher = *self
            .nodes
            .watcher
            .get_or_insert_with(|| scene.watch(|desc| desc.sound.is_some() || desc.listener));
        let mut touched = scene.take_touched(watcher);
        let mended =
            self.nodes.waiting.extract_if(.., |(node, failed)| edition_of(*node, scene) != Some(*failed));
        touched.extend(mended.map(|(node, _)| node));
        for node in touched {
            if !scene.desc(node).is_some_and(|desc| desc.listener) {
                self.nodes.listeners.retain(|&listener| listener != node);
            } else if !self.nodes.listeners.contains(&node) {
                self.nodes.listeners.push(node);
            }
            self.nodes.waiting.retain(|waiting| waiting.0 != node);
            if let Err(problem) = self.follow_node(node, scene) {
                scene.report(problem);
                self.nodes.waiting.extend(edition_of(node, scene).map(|edition| (node, edition)));
            }
        }
        self.voices.retain(|_, state| match state.place {
            Place::Following(node) if state.sound.looping && !scene.contains(node) => {
                !state.stop(state.sound.fade_out)
            }
            _ => true,
        });
    }

    /// Stops a node's voice, so that the next look at the node starts another.
    pub(crate) fn restart(&mut self, node: Handle<Node>, scene: &mut Scene) -> Result<()> {
        let old = self.nodes.sources.get_mut(&node.to_bits()).and_then(|source| source.voice.take());
        old.into_iter().for_each(|voice| self.release(voice));
        self.follow_node(node, scene)
    }

    fn release(&mut self, voice: Voice) {
        if self.voices.get_mut(&voice).is_some_and(|state| state.stop(state.sound.fade_out)) {
            self.voices.remove(&voice);
        }
    }

    fn follow_node(&mut self, node: Handle<Node>, scene: &mut Scene) -> Result<()> {
        let sound = scene.desc(node).and_then(|desc| desc.sound.as_deref().cloned());
        let old = self.nodes.sources.remove(&node.to_bits());
        let mut voice = old.as_ref().and_then(|old| old.voice);
        let goes_on = old
            .as_ref()
            .zip(sound.as_ref())
            .is_some_and(|(old, new)| new.playing && old.sound.audio == new.audio);
        voice.take_if(|_| !goes_on).into_iter().for_each(|voice| self.release(voice));
        // A sound that names nothing yet is one that a script is still filling in.
        let Some(sound) = sound.filter(|sound| !sound.audio.as_str().is_empty()) else { return Ok(()) };

        let found =
            self.buses.find_or_add(&sound.bus).and_then(|bus| Ok((bus, scene.assets().load(&sound.audio)?)));
        let (bus, audio) = found.inspect_err(|_| voice.into_iter().for_each(|voice| self.release(voice)))?;
        if let Some((state, old)) = voice.and_then(|voice| self.voices.get_mut(&voice)).zip(old) {
            // What a call has done to the voice stays, until the node says something new.
            if old.sound.volume != sound.volume {
                state.volume = Glide::at(sound.volume);
            }
            let pitch = if old.sound.pitch == sound.pitch { state.sound.pitch } else { sound.pitch };
            (state.sound, state.bus) = (sound.clone().pitch(pitch), bus);
        } else if sound.playing {
            let point = scene.world_position(node).unwrap_or_default();
            voice = Some(self.add(VoiceState::new(
                sound.clone(),
                audio.clone(),
                bus,
                Place::Property(node),
                point,
            )));
        }
        self.nodes.sources.insert(node.to_bits(), Source { sound, _audio: audio, voice });
        Ok(())
    }
}
