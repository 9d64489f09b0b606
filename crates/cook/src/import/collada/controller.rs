//! Skin and morph controllers, each of which makes a mesh of its own from the geometry beneath it.

use std::{collections::HashMap, rc::Rc, sync::Arc};

use glam::{Mat4, Vec4};
use maquette_format::{Problem, ProblemKind, Result, limits};

use super::{
    Reader,
    fields::{Field, Output},
    geometry::Surface,
    xml::{Element, Query},
};
use crate::model::{
    source::{Attribute, Influences, Mesh, Role, Target},
    within_limit,
};

/// Controllers on top of one another.
const DEEPEST: usize = 8;

/// What an instance of a geometry or controller shows.
#[derive(Clone)]
pub struct Content<'a> {
    pub mesh: usize,
    pub surfaces: Rc<[Surface<'a>]>,
    pub morph_weights: Vec<f32>,
    /// For each morph controller, its index among the things that channels can drive.
    pub animatables: Vec<usize>,
    pub skin: Option<Rc<Bindings<'a>>>,
}

/// A skin, before its joints are found among the nodes.
pub struct Bindings<'a> {
    pub element: Element<'a>,
    pub names: Rc<[String]>,
    /// Whether the names are ids, and not sids.
    pub by_id: bool,
    /// With the bind shape in them. If there is one more than there are names, it is for a joint that never moves.
    pub inverse_binds: Vec<Mat4>,
    pub shape: Mat4,
}

impl<'a> Reader<'a> {
    /// Reads a `<geometry>` or a `<controller>`, once.
    pub(super) fn content(&mut self, top: Element<'a>) -> Result<Content<'a>> {
        if let Some(content) = self.meshes.get(&top.id()) {
            return Ok(content.clone());
        }
        let (file, mut controllers, mut base) = (self.file, Vec::new(), top);
        while base.tag() == "controller" {
            let body = base.child("skin").or_else(|| base.child("morph"));
            let body = body.ok_or_else(|| file.damaged(base, "it has no <skin> or <morph>"))?;
            if let Some(&last) = controllers.last().filter(|_| controllers.contains(&body)) {
                let cause = format!("the controller {:?} is built on itself", base.title());
                return Err(
                    file.locate(last, Problem::new(ProblemKind::Cycle, cause, "export the file again"))
                );
            }
            controllers.push(body);
            within_limit("controllers on one mesh", controllers.len(), DEEPEST)?;
            base = file.require(body, "source", &["geometry", "controller"])?;
        }

        let (mut mesh, surfaces) = self.geometry(base)?;
        let mut content = Content {
            mesh: self.scene.meshes.len(),
            surfaces: surfaces.into(),
            morph_weights: Vec::new(),
            animatables: Vec::new(),
            skin: None,
        };
        if mesh.primitives.is_empty() {
            controllers.clear();
        }
        for body in controllers.into_iter().rev() {
            if body.tag() == "morph" {
                self.morph(body, base, &mut mesh, &mut content)?;
            } else if content.skin.is_none() {
                let (bindings, influences) = self.skin(body)?;
                mesh.primitives
                    .iter_mut()
                    .for_each(|primitive| primitive.influences = Some(influences.clone()));
                content.skin = Some(Rc::new(bindings));
            } else {
                file.unsupported(body, format!("a second skin on {:?}", mesh.name), "merge the two skins");
            }
        }
        self.scene.meshes.push(mesh);
        self.meshes.insert(top.id(), content.clone());
        Ok(content)
    }

    fn morph(
        &mut self,
        morph: Element<'a>,
        base: Element<'a>,
        mesh: &mut Mesh,
        content: &mut Content<'a>,
    ) -> Result<()> {
        let (file, targets) = (self.file, morph.child("targets").unwrap_or(morph));
        let (names, list) = self.arrays.names(self.arrays.input(targets, "MORPH_TARGET")?)?;
        let weight_input = self.arrays.input(targets, "MORPH_WEIGHT")?;
        let (first, mut weights) = (mesh.morph_names.len(), self.arrays.table(weight_input)?.values.to_vec());
        within_limit("morph targets", first + names.len(), limits::MORPH_TARGETS)?;
        file.spend(morph, weights.len() + names.len() * mesh.primitives.len() * 32)?;
        weights.resize(names.len(), 0.0);

        // A relative target holds offsets already.
        let (points, base_share) =
            (self.points(base)?, f32::from(morph.attribute("method") != Some("RELATIVE")));
        for name in names.iter() {
            let missing = || file.damaged(list, format!("the morph target {name:?} is not in the file"));
            let target = file.find(list, name, &["geometry"]).ok_or_else(missing)?;
            let moved = self.points(target)?;
            if moved.len() != points.len() {
                let cause = format!(
                    "it has {} vertices, and the mesh that it morphs has {}",
                    moved.len(),
                    points.len()
                );
                return Err(file.damaged(target, cause));
            }
            let offsets =
                moved.values.iter().zip(&*points.values).map(|(moved, base)| moved - base * base_share);
            let offsets = Attribute::by_point(Role::Position, 3, offsets.collect::<Arc<[f32]>>());
            mesh.primitives.iter_mut().for_each(|primitive| primitive.morphs.push(vec![offsets.clone()]));
            mesh.morph_names.push(target.title().into());
        }

        let output = |at: usize| {
            let weight = move |fields: &[Field]| Vec4::splat(fields[0].numbers[at]);
            Output {
                number: Some(at),
                ..Output::new(move |node| Target::Morph(node, first + at), 1, &["source"], weight)
            }
        };
        content.morph_weights.extend(&weights);
        let field = Field { element: self.arrays.source(weight_input)?, tag: "source", numbers: weights };
        content.animatables.push(self.animatables.add(vec![field], (0..names.len()).map(output).collect()));
        Ok(())
    }

    fn skin(&mut self, skin: Element<'a>) -> Result<(Bindings<'a>, Arc<Influences>)> {
        let (file, joints) = (self.file, skin.child("joints").unwrap_or(skin));
        let (names, list) = self.arrays.names(self.arrays.input(joints, "JOINT")?)?;
        let matrices = self.arrays.table(self.arrays.input(joints, "INV_BIND_MATRIX")?)?.values;
        if matrices.len() < 16 * names.len() {
            return Err(file.damaged(
                joints,
                format!("it has {} joints and {} matrices", names.len(), matrices.len() / 16),
            ));
        }
        file.spend(skin, 16 * names.len())?;
        let matrix = |rows: &[f32]| Mat4::from_cols_slice(rows).transpose();
        let shape = skin.child("bind_shape_matrix").map(|shape| Field::read(file, shape, 16)).transpose()?;
        let shape = shape.map_or(Mat4::IDENTITY, |shape| matrix(&shape.numbers));
        let mut inverse_binds: Vec<_> =
            matrices.chunks_exact(16).take(names.len()).map(|rows| matrix(rows) * shape).collect();

        let mut influences = self.influences(skin.child("vertex_weights").unwrap_or(skin), &names)?;
        let still = names.len() as u32;
        for point in influences.iter_mut().filter(|point| point.iter().all(|(_, weight)| *weight <= 0.0)) {
            *point = vec![(still, 1.0)];
        }
        if influences.iter().flatten().any(|(joint, _)| *joint == still) {
            inverse_binds.push(shape);
        }
        Ok((
            Bindings { element: skin, names, by_id: list.tag() == "IDREF_array", inverse_binds, shape },
            Arc::new(influences),
        ))
    }

    /// The joint −1, which is the bind shape itself, becomes the one after the last.
    fn influences(&mut self, element: Element<'a>, joints: &[String]) -> Result<Influences> {
        let file = self.file;
        let (joint_input, weight_input) =
            (self.arrays.input(element, "JOINT")?, self.arrays.input(element, "WEIGHT")?);
        let (weights, (own_names, _)) =
            (self.arrays.table(weight_input)?.values, self.arrays.names(joint_input)?);
        let (joint_offset, weight_offset) =
            (self.arrays.offset(joint_input)?, self.arrays.offset(weight_input)?);
        let stride = self.arrays.stride(element)?;
        let list = |tag| element.child(tag).map_or(Ok(Vec::new()), |list| file.integers(list));
        let (counts, indices) = (list("vcount")?, list("v")?);
        let needed: u64 = counts.iter().copied().map(u64::from).sum();
        if needed > (indices.len() / stride) as u64 {
            return Err(file.damaged(
                element,
                format!("it counts {needed} weights, and has {}", indices.len() / stride),
            ));
        }

        // The weights may count joints in a list of their own.
        let mut places: Vec<Option<u32>> = (0..joints.len() as u32).map(Some).collect();
        if *own_names != *joints {
            file.spend(element, own_names.len())?;
            let by_name: HashMap<_, _> = joints.iter().zip(0..).collect();
            places = own_names.iter().map(|name| by_name.get(name).copied()).collect();
        }
        let mut pairs = indices.chunks_exact(stride).map(|pair| {
            let (joint, weight) = (pair[joint_offset], pair[weight_offset]);
            let place = if joint == u32::MAX {
                Some(joints.len() as u32)
            } else {
                places.get(joint as usize).copied().flatten()
            };
            let cause = || format!("joint {joint} or weight {weight} is out of range");
            place.zip(weights.get(weight as usize).copied()).ok_or_else(|| file.damaged(element, cause()))
        });
        counts.iter().map(|&count| pairs.by_ref().take(count as usize).collect()).collect()
    }
}
