//! Which fields of a component do nothing for the kind that it is, as a cone's angles for a sun.

use super::Slot;

/// The component, the field that says its kind, and the kinds that read some other fields.
type Rule = (&'static str, &'static str, &'static [&'static str], &'static [&'static str]);

const RULES: [Rule; 10] = [
    ("light", "kind", &["point", "spot"], &["range", "falloff"]),
    ("light", "kind", &["spot"], &["inner_angle", "outer_angle"]),
    ("camera", "projection", &["perspective"], &["fov"]),
    ("camera", "projection", &["orthographic"], &["height", "far"]),
    ("collider", "shape", &["box"], &["size"]),
    ("collider", "shape", &["sphere", "capsule"], &["radius"]),
    ("collider", "shape", &["capsule"], &["height"]),
    ("collider", "shape", &["box", "sphere", "capsule"], &["center"]),
    ("collider", "shape", &["convex", "mesh"], &["mesh"]),
    ("character", "shape", &["capsule"], &["height"]),
];

/// If the component's kind ignores the field: the slot that says that kind.
pub fn kind_ignoring(component: &Slot, field: &str) -> Option<Slot> {
    let is_about = |rule: &&Rule| rule.0 == component.step().key && rule.3.contains(&field);
    let (_, decider, readers, _) = RULES.iter().find(is_about)?;
    component.field(decider).filter(|kind| !readers.iter().any(|&word| kind.value == word.into()))
}

#[cfg(test)]
mod tests {
    use maquette_format::NodeDesc;

    use super::*;
    use crate::form::{Shape, Spec};

    #[test]
    fn the_rules_name_only_what_the_table_of_properties_has() {
        let field_of =
            |spec: &Spec, name| spec.fields().iter().find(|it| it.name == name).expect(name).clone();
        for (component, decider, readers, fields) in RULES {
            let component = field_of(&Spec::of::<NodeDesc>(), component);
            let Shape::Choice(words) = field_of(&component, decider).shape else { panic!("{decider}") };
            assert!(readers.iter().all(|word| words.contains(word)), "{readers:?}");
            fields.iter().for_each(|field| drop(field_of(&component, field)));
        }
    }
}
