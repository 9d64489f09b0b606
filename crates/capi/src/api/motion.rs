//! Motion and voxels

use std::ffi::c_char;

use glam::IVec3;
use maquette::{Hit, Named};

use crate::{
    boundary::refuse,
    engines::with_node,
    maq_hit, maq_node,
    maq_result::{self, *},
    pointers::{Out, optional_text, text, vector},
    values::Options,
};

/// Turns a node's +Z towards a point in world space, with +Y up.
/// cbindgen:ptrs-as-arrays=[[target;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_look_at(node: maq_node, target: *const f32) -> maq_result {
    with_node(node, |session, node| {
        Ok(session.engine.scene().look_at(node, unsafe { vector("target", target) }?)?)
    })
}

/// Moves a node that has a "character" in world space, at once, sliding along what it hits. `ground` is optional, and
/// gets what it now stands on, or NULL.
/// cbindgen:ptrs-as-arrays=[[motion;3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_move(
    node: maq_node,
    motion: *const f32,
    ground: *mut *const maq_hit,
) -> maq_result {
    let ground = unsafe { Out::optional("ground", ground) };
    with_node(node, |session, node| {
        let (ground, motion) = unsafe { (ground?, vector("motion", motion)?) };
        let hit = session.engine.physics().move_character(node, motion)?.ground.map(|contact| {
            let mut hit = Hit::new([contact.node; 2], contact.position, contact.normal, 0.0);
            (hit.block, hit.face) = (contact.block, contact.block.map(|_| IVec3::Y));
            session.hit(hit)
        });
        ground.lend(&mut session.lent.ground, hit);
        Ok(())
    })
}

const CLIP_OPTIONS: &[&str] =
    &["fade", "speed", "time", "looping", "layer", "weight", "synced", "mask", "events", "weights"];

/// Cross-fades a node's model to a clip; one that is playing carries on. Options, as in docs/animation.md: fade,
/// speed, time, looping, layer, weight, synced, mask, and events, which names moments of the clip: {"step": 0.4}.
/// `clip` is optional. Without it, the layer fades to the option weights, {"Walk": 0.3, "Run": 0.7}, or else fades out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_play(node: maq_node, clip: *const c_char, options: *const c_char) -> maq_result {
    with_node(node, |session, node| {
        let (clip, options) =
            unsafe { (optional_text("clip", clip)?, Options::read(options, CLIP_OPTIONS)?) };
        let (fade, layer) = (options.get("fade")?.unwrap_or(0.0), options.get("layer")?.unwrap_or(0));
        let (speed, time, weight) = (options.get("speed")?, options.get("time")?, options.get("weight")?);
        let (looping, synced, mask) =
            (options.get("looping")?, options.get("synced")?, options.get::<Vec<String>>("mask")?);
        let (events, weights) = (options.get::<Named<f32>>("events")?, options.get::<Named<f32>>("weights")?);

        let mut animator = session.engine.scene().animator(node)?;
        animator.layer(layer);
        match (clip, &weights, &events) {
            (Some(clip), None, _) => {
                animator.play(clip, fade)?;
                for (name, &seconds) in events.iter().flat_map(Named::iter) {
                    animator.add_event(clip, name, seconds)?;
                }
            }
            (None, Some(weights), None) => {
                animator
                    .blend(&Vec::from_iter(weights.iter().map(|(clip, &weight)| (clip, weight))), fade)?;
            }
            (None, None, None) => _ = animator.stop(fade),
            _ => {
                return refuse(
                    MAQ_ERROR_VALUE,
                    "`events` needs a clip, and `weights` cannot have one",
                    "make two calls",
                );
            }
        }
        speed.map(|speed| animator.speed(speed));
        looping.map(|looping| animator.looping(looping));
        time.map(|time| animator.seek(time));
        weight.map(|weight| animator.weight(weight));
        synced.map(|synced| animator.synced(synced));
        if let Some(joints) = mask {
            animator.mask(&Vec::from_iter(joints.iter().map(String::as_str)))?;
        }
        Ok(())
    })
}

/// Gets a block of a node that has "voxels", in the save's own coordinates, as maq_set_block takes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_get_block(
    node: maq_node,
    x: i32,
    y: i32,
    z: i32,
    block: *mut *const c_char,
) -> maq_result {
    let block = unsafe { Out::new("block", block) };
    with_node(node, |session, node| {
        let (block, scene) = (block?, session.engine.scene());
        if scene.desc(node).is_none_or(|desc| desc.voxels.is_none()) {
            return refuse(MAQ_ERROR_VALUE, "the node has no `voxels`", "ask the node that has the world");
        }
        let found = scene.block(node, IVec3::new(x, y, z)).map_or("air".into(), |found| found.to_string());
        block.lend_text(&mut session.lent.block, &found);
        Ok(())
    })
}

/// Sets a block, written like "stone", "oak_stairs[facing=east]" or "air". The save does not change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_set_block(
    node: maq_node,
    x: i32,
    y: i32,
    z: i32,
    block: *const c_char,
) -> maq_result {
    with_node(node, |session, node| {
        Ok(session.engine.scene().set_block(node, IVec3::new(x, y, z), unsafe { text("block", block) }?)?)
    })
}
