//! Nodes
//!
//! A `parent` is a node, or the engine for the top of its scene.

use std::ffi::c_char;

use maquette::{NodeDesc, Value};

use crate::{
    boundary::refuse,
    engines::{PLACES, with, with_node},
    maq_handle, maq_node,
    maq_result::{self, *},
    pointers::{Out, fill, text},
    values::{merge, object},
};

/// Makes a node. `properties` is a JSON object of whatever a level's node takes, such as
/// {"mesh": "builtin:cube", "position": [0, 1, 0]}. It and `node` are optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_spawn(
    parent: maq_handle,
    properties: *const c_char,
    node: *mut maq_node,
) -> maq_result {
    let node = unsafe { Out::optional("node", node) };
    with(parent, PLACES, |session, parent| {
        let (node, properties) = unsafe { (node?, object("properties", properties)?) };
        let (desc, scene) = (merge(NodeDesc::new(), &Value::Table(properties))?, session.engine.scene());
        let spawned = match parent.node() {
            Some(parent) => scene.spawn_child(parent, desc),
            None => scene.spawn(desc),
        };
        node.put(session.handle_of(spawned?));
        Ok(())
    })
}

/// Removes a node and all below it.
#[unsafe(no_mangle)]
pub extern "C" fn maq_despawn(node: maq_node) -> maq_result {
    with_node(node, |session, node| Ok(session.engine.scene().despawn(node)?))
}

/// Finds a node at any depth below `parent`, by its id in its level or else by name. "door/handle" looks inside door.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_find(
    parent: maq_handle,
    path: *const c_char,
    node: *mut maq_node,
) -> maq_result {
    let node = unsafe { Out::new("node", node) };
    with(parent, PLACES, |session, parent| {
        let (node, path, scene) = unsafe { (node?, text("path", path)?, session.engine.scene()) };
        let Some(found) =
            parent.node().map_or_else(|| scene.find(path), |parent| scene.find_below(parent, path))
        else {
            let fix = "check its id or name; one inside a model or a construct is found through the node that has that";
            return refuse(MAQ_ERROR_NOT_FOUND, format!("there is no node {path:?}"), fix);
        };
        node.put(session.handle_of(found));
        Ok(())
    })
}

/// Counts the nodes directly below `parent`, and writes the first `capacity` of them to `nodes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_get_children(
    parent: maq_handle,
    nodes: *mut maq_node,
    capacity: usize,
    count: *mut usize,
) -> maq_result {
    let count = unsafe { Out::new("count", count) };
    with(parent, PLACES, |session, parent| {
        let (count, scene) = (count?, session.engine.scene());
        let children: Vec<_> = match parent.node() {
            Some(parent) => scene.children(parent).collect(),
            None => scene.nodes().filter(|&node| scene.parent(node).is_none()).collect(),
        };
        let handles = Vec::from_iter(children.iter().take(capacity).map(|&child| session.handle_of(child)));
        unsafe { fill("nodes", nodes, &handles) }.map(|()| count.put(children.len()))
    })
}

/// The node directly above a node, or else its engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maq_get_parent(node: maq_node, parent: *mut maq_handle) -> maq_result {
    let parent = unsafe { Out::new("parent", parent) };
    with_node(node, |session, node| {
        let above = session.engine.scene().parent(node);
        parent?.put(above.map_or(session.mint.engine(), |above| session.handle_of(above)));
        Ok(())
    })
}

/// Moves a node under `parent`. It keeps its position, rotation and scale, which are relative to the parent.
#[unsafe(no_mangle)]
pub extern "C" fn maq_set_parent(node: maq_node, parent: maq_handle) -> maq_result {
    with_node(node, |session, node| {
        let parent = session.object(parent, PLACES)?.node();
        Ok(session.engine.scene().set_parent(node, parent)?)
    })
}
