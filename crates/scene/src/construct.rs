//! A construct on a node: its nodes below that one, with the instance's overrides.

use maquette_assets::Asset;
use maquette_format::{Construct, ConstructSizes, Problem, Result, props_without_script, unknown_override};

use crate::{Scene, members::Members};

pub struct ConstructInstance {
    pub asset: Asset<Construct>,
    pub members: Members,
}

impl Scene {
    /// Brings the nodes below `holder` in line with its `construct` and `overrides`. If any refuses, the others
    /// are still written and the first problem is returned.
    pub(crate) fn unfold(&mut self, holder: u32) -> Result<()> {
        let asset =
            self.nodes[holder].desc.construct.as_ref().map(|name| self.assets.load(name)).transpose()?;
        if let Some(asset) = &asset {
            let mut load = |name: &_| Some(self.assets.load::<Construct>(Clone::clone(name)).ok()?.get());
            ConstructSizes::default().check(&asset.name().into(), &mut load)?;
        }
        let (old, other) = match self.nodes[holder].construct.take() {
            Some(old) if Some(&old.asset) == asset.as_ref() => (Some(old.members), None),
            other => (None, other),
        };
        let mut refused = Vec::new();
        if let Some(asset) = asset {
            let source = (asset.get() as _, self.nodes[holder].desc.overrides.clone());
            let members = self.write_members(Some(self.nodes.handle(holder)), old, source, &mut refused);
            refused = refused.into_iter().take(1).map(|problem| problem.within(asset.name())).collect();
            self.nodes[holder].construct = Some(Box::new(ConstructInstance { asset, members }));
        }
        // Last, so that the assets which both use are not read again.
        other.into_iter().for_each(|other| self.remove_members(&other.members));
        refused.pop().map_or(Ok(()), Err::<(), Problem>)
    }

    /// Warns of overrides and props that reach nothing. They stay, for when it comes back.
    pub(crate) fn warn_of_stray_overrides(&mut self, holder: u32) {
        let node = &self.nodes[holder];
        let construct = node.construct.as_ref().map(|construct| construct.asset.get());
        let model = node.model.as_ref().map(|model| &*model.shared.model);
        let strays =
            node.desc.overrides.names().map(|path| unknown_override(path, construct.as_deref(), model));
        let props = construct.as_ref().map(|construct| props_without_script(&node.desc, construct));
        for problem in strays.chain(props).flatten() {
            self.frame.problems.report(problem.within(node.label()));
        }
    }
}
