//! Checks that each body which falls has something to land with.

use maquette_format::{Body, BodyKind, LevelNode, Problem};

use crate::findings::Findings;

/// After the first `placed` come the objects of models. Those may have colliders from their model's node.
pub(super) fn check_nodes(nodes: &[LevelNode], placed: usize, findings: &mut Findings) {
    let mut is_solid = vec![false; nodes.len()];
    for (index, LevelNode { properties, .. }) in nodes.iter().enumerate() {
        let mut next = (properties.collider.is_some() || properties.voxels.is_some()).then_some(index);
        while let Some(at) = next.filter(|&at| !is_solid[at]) {
            is_solid[at] = true;
            next =
                nodes[at].parent.filter(|_| nodes[at].properties.body.is_none()).map(|above| above as usize);
        }
    }
    for (LevelNode { id, properties, .. }, is_solid) in nodes[..placed].iter().zip(is_solid) {
        let falls = |body: &Body| body.kind == BodyKind::Dynamic && body.gravity_scale != 0.0;
        if !is_solid && properties.body.as_deref().is_some_and(falls) {
            findings.warning(&["nodes", id, "body"], || {
                Problem::invalid(
                    "its body has no collider, so it will fall through everything",
                    "add `collider = { shape = \"box\" }` here or on a child; one with `mask = []` meets nothing",
                )
            });
        }
    }
}
