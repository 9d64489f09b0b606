//! What a node's `particles` cannot say.

use crate::{convert::Id, declare::Api};

/// Particles that are made or counted in about a step of a script.
const IN_A_STEP: usize = 2;

pub fn declare(api: &mut Api) -> mlua::Result<()> {
    api.section("Particles");
    let doc = (
        "Node:emit_particles",
        "(count: number)",
        "Makes so many at once where it is now, whether or not it is `emitting`.",
    );
    api.with_host(doc, |host, _, (Id(node), count): (Id, u32)| {
        host.engine().scene().emit_particles(node, count as usize).map_err(crate::host::fail)?;
        host.budget.charge(count as usize / IN_A_STEP);
        Ok(())
    })?;
    api.function(("Node:clear_particles", "()", "Removes those that are alive."), |engine, Id(node): Id| {
        engine.scene().clear_particles(node)
    })?;
    api.with_host(("Node:particle_count", "(): number", "How many are alive."), |host, _, Id(node): Id| {
        let count = host.engine().scene().particle_count(node);
        host.budget.charge(count / IN_A_STEP);
        Ok(count)
    })
}
