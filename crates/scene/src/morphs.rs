//! The names in a node's `morphs`.

use maquette_format::{Problem, ProblemKind, nearest_name};

use crate::Scene;

impl Scene {
    /// Reports each that none of the node's own meshes, or its model's, has.
    pub(crate) fn check_morphs(&mut self, slot: u32) {
        let node = &self.nodes[slot];
        if node.desc.morphs.is_empty() {
            return;
        }
        let own = self.instances_of(slot).map(|instance| &self.drawing.instances[instance]);
        let own = own.filter(|instance| !instance.is_world()).map(|instance| instance.shape);
        let of_model = node.model.iter().flat_map(|model| &model.shared.meshes);
        // An object is given its override before its meshes.
        let of_object =
            node.part_of.and_then(|holder| self.nodes[holder].model.as_ref()).into_iter().flat_map(|model| {
                let object = model.shared.model.nodes.get(node.index_in_model as usize);
                object
                    .into_iter()
                    .flat_map(|object| &object.parts)
                    .map(|part| &model.shared.meshes[part.mesh as usize])
            });
        let meshes: Vec<_> = own
            .map(|shape| &self.drawing.shapes[shape].asset)
            .chain(of_model)
            .chain(of_object)
            .map(|mesh| mesh.get())
            .collect();
        let known = || meshes.iter().flat_map(|mesh| &mesh.morphs).map(|target| target.name.as_str());
        for typed in node.desc.morphs.names().filter(|typed| known().all(|name| name != *typed)) {
            let fix = nearest_name(typed, known())
                .map_or("`maquette inspect` lists them".into(), |nearest| {
                    format!("did you mean {nearest:?}?")
                });
            let cause = format!("{}: none of its meshes has the morph target {typed:?}", node.label());
            self.frame.problems.report(Problem::new(ProblemKind::NotFound, cause, fix));
        }
    }
}
