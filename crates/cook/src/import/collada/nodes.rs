//! Places the visual scene's nodes, with a copy for each `<instance_node>`, and finds each skin's joints.
//!
//! Copies are counted before any is made, since a few nested instances can stand for billions of nodes.

use std::{
    collections::{HashMap, hash_map::Entry},
    ops::Range,
    rc::Rc,
};

use glam::Affine3A;
use maquette_format::{Problem, ProblemKind, Result, Value, limits};
use roxmltree::NodeId;

use super::{
    Reader,
    controller::Bindings,
    transform,
    xml::{Element, File, Query},
};
use crate::model::{
    source::{Instance, Node, Placement, Skin},
    within_limit,
};

/// Bytes of XML that copies of nodes may stand for.
const MOST_COPIED_BYTES: usize = 1 << 28;

/// What all copies of one `<node>` share.
struct Template<'a> {
    node: Node,
    animatables: Vec<usize>,
    /// A parent that takes the start of its stack, with the animatable of that.
    stretcher: Option<(Node, usize)>,
    /// Which of its meshes are skinned, each with its `<instance_controller>`.
    skins: Vec<(usize, Element<'a>, Rc<Bindings<'a>>)>,
}

/// The placed nodes in depth-first order, so that a subtree is a range.
#[derive(Default)]
struct Placed<'a> {
    /// By attribute and value.
    by_key: HashMap<(&'static str, &'a str), Vec<usize>>,
    subtree_ends: Vec<usize>,
    /// For each node, the top of the copy that it is in, if it is in one.
    copies: Vec<Option<usize>>,
}

impl<'a> Reader<'a> {
    pub(super) fn place_nodes(&mut self, shown: Option<Element<'a>>, root: Element<'a>) -> Result<()> {
        let Some(shown) = shown else { return self.place_libraries(root) };
        let (count, bytes) = weigh(self.file, shown)?;
        within_limit("nodes, with every copy", count, limits::NODES)
            .and(within_limit(
                "bytes of copied nodes",
                bytes.saturating_sub(root.range().len()),
                MOST_COPIED_BYTES,
            ))
            .map_err(|problem| self.file.locate(shown, problem))?;

        let (mut templates, mut placed, mut skinned) = (HashMap::new(), Placed::default(), Vec::new());
        let mut pending: Vec<_> = children(self.file, shown).rev().map(|child| (child, None)).collect();
        while let Some(((element, is_copy), mut parent)) = pending.pop() {
            let template: &Template = match templates.entry(element.id()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.template(element)?),
            };
            let numbers = template.node.meshes.iter().map(|it| it.materials.len() + it.morph_weights.len());
            self.file.spend(element, numbers.sum())?;
            if let Some((stretcher, animatable)) = &template.stretcher {
                self.animatables.used_by(&[*animatable], self.scene.nodes.len());
                placed.copies.push(parent.and_then(|parent: usize| placed.copies[parent]));
                self.scene.nodes.push(Node { parent, ..stretcher.clone() });
                parent = Some(self.scene.nodes.len() - 1);
            }
            let index = self.scene.nodes.len();
            self.scene.nodes.push(Node { parent, ..template.node.clone() });
            self.animatables.used_by(&template.animatables, index);
            skinned.extend(template.skins.iter().map(|skin| (index, skin.clone())));
            for key in ["sid", "id", "name"] {
                if let Some(value) = element.attribute(key) {
                    placed.by_key.entry((key, value)).or_default().push(index);
                }
            }
            placed.copies.push(if is_copy {
                Some(index)
            } else {
                parent.and_then(|parent: usize| placed.copies[parent])
            });
            pending.extend(children(self.file, element).rev().map(|child| (child, Some(index))));
        }
        placed.subtree_ends = (1..=self.scene.nodes.len()).collect();
        for (index, node) in self.scene.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                placed.subtree_ends[parent] = placed.subtree_ends[parent].max(placed.subtree_ends[index]);
            }
        }

        let mut skins = HashMap::new();
        for (node, (mesh, instance, bindings)) in skinned {
            let joints = self.joints(node, instance, &bindings, &placed)?;
            let skin = *skins.entry((bindings.element.id(), joints)).or_insert_with_key(|(_, joints)| {
                let joints = joints.iter().copied().zip(bindings.inverse_binds.iter().copied()).collect();
                self.scene.skins.push(Skin { joints });
                self.scene.skins.len() - 1
            });
            self.scene.nodes[node].meshes[mesh].skin = Some(skin);
        }
        Ok(())
    }

    /// A file with no scene shows each of its geometries where it is.
    fn place_libraries(&mut self, root: Element<'a>) -> Result<()> {
        for geometry in root.grandchildren("library_geometries", "geometry") {
            let content = self.content(geometry)?;
            let materials = self.bind(geometry, &content.surfaces)?;
            let meshes = vec![Instance { mesh: content.mesh, materials, ..Instance::default() }];
            self.scene.nodes.push(Node { name: geometry.title().into(), meshes, ..Node::default() });
        }
        Ok(())
    }

    fn template(&mut self, element: Element<'a>) -> Result<Template<'a>> {
        let (file, mut stack) = (self.file, transform::stack(self.file, element)?);
        let is_bone = element.attribute("type") == Some("JOINT");
        let stretcher = transform::stretching_steps(&stack).map(|count| {
            let steps: Vec<_> = stack.drain(..count).collect();
            let (name, placement) = (format!("{} shear", element.title()), transform::placement(&steps));
            (
                Node { name, placement, is_bone, ..Node::default() },
                self.animatables.add(steps, transform::outputs()),
            )
        });
        let (custom, mut animatables) = self.custom(element)?;
        let mut node = Node {
            name: element.title().into(),
            placement: transform::placement(&stack),
            is_bone,
            custom,
            ..Node::default()
        };
        if stack.iter().any(|step| step.element.has_attribute("sid")) {
            animatables.push(self.animatables.add(stack, transform::outputs()));
        }
        self.warn_of_own_space(element)?;

        if node.custom.get("visibility").and_then(Value::as_number) == Some(0.0) {
            file.unsupported(
                element,
                format!("hiding the node {:?}", node.name),
                "leave it out of the export",
            );
        }

        let mut skins = Vec::new();
        for instance in element.elements() {
            let kind = instance.tag().strip_prefix("instance_").filter(|kind| *kind != "node");
            let Some((kind, used)) =
                kind.and_then(|kind| Some((kind, file.follow(instance, "url", &[kind])?)))
            else {
                continue;
            };
            match kind {
                "geometry" | "controller" => {
                    let content = self.content(used)?;
                    file.spend(instance, content.surfaces.len() + content.morph_weights.len())?;
                    skins.extend(content.skin.map(|skin| (node.meshes.len(), instance, skin)));
                    animatables.extend(content.animatables);
                    let materials = self.bind(instance, &content.surfaces)?;
                    node.meshes.push(Instance {
                        mesh: content.mesh,
                        materials,
                        skin: None,
                        morph_weights: content.morph_weights,
                    });
                }
                "camera" if node.camera.is_none() => {
                    let (camera, animatable) = self.camera(used)?.unzip();
                    node.camera = camera;
                    animatables.extend(animatable);
                }
                "light" if node.light.is_none() => {
                    let (light, animatable) = self.light(used)?.unzip();
                    node.light = light;
                    animatables.extend(animatable);
                }
                _ => file.unsupported(
                    instance,
                    format!("a further {kind} on {:?}", node.name),
                    "give it a node of its own",
                ),
            }
        }
        Ok(Template { node, animatables, stretcher, skins })
    }

    /// Looks for each joint under the instance's `<skeleton>`s, then in the node's own copy, then anywhere.
    fn joints(
        &mut self,
        node: usize,
        instance: Element<'a>,
        skin: &Bindings<'a>,
        placed: &Placed,
    ) -> Result<Vec<usize>> {
        let subtree = |top: usize| top..placed.subtree_ends[top];
        let find = |key, value: &str, scope: &Range<usize>| {
            let all = placed.by_key.get(&(key, value))?;
            all.get(all.partition_point(|index| *index < scope.start))
                .copied()
                .filter(|index| scope.contains(index))
        };
        let wider: Vec<_> = placed.copies[node]
            .map(subtree)
            .into_iter()
            .chain(std::iter::once(0..placed.copies.len()))
            .collect();
        let tops = instance.all("skeleton").filter_map(|url| {
            let id = self.file.find(url, &url.words(), &["node"])?.attribute("id")?;
            wider.iter().find_map(|scope| find("id", id, scope))
        });
        let scopes: Vec<_> = tops.map(subtree).chain(wider.iter().cloned()).collect();
        self.file.spend(instance, skin.inverse_binds.len().saturating_mul(scopes.len() + 16))?;

        let keys = if skin.by_id { ["id", "sid", "name"] } else { ["sid", "id", "name"] };
        let mut joints = Vec::new();
        for (at, inverse_bind) in skin.inverse_binds.iter().enumerate() {
            let name = skin.names.get(at);
            let found = name.and_then(|name| {
                keys.iter().find_map(|key| scopes.iter().find_map(|scope| find(key, name, scope)))
            });
            joints.push(found.unwrap_or(self.scene.nodes.len()));
            if found.is_some() {
                continue;
            }
            // A node that never moves, where the joint was when the skin was bound.
            let mut still = Node {
                name: name.map_or("bind shape", String::as_str).into(),
                is_bone: true,
                ..Node::default()
            };
            if name.is_some() {
                let cause =
                    format!("the joint {:?} is not in the scene, and stays in its bind pose", still.name);
                self.file.warn(
                    skin.element,
                    ProblemKind::NotFound,
                    cause,
                    "export the skeleton with the mesh",
                );
                let bound = Affine3A::from_mat4(skin.shape * inverse_bind.inverse());
                still.placement =
                    Placement::Matrix(if bound.is_finite() { bound } else { Affine3A::IDENTITY });
            }
            self.file.spend(instance, size_of::<Node>())?;
            self.scene.nodes.push(still);
        }
        Ok(joints)
    }
}

/// The nodes under an element, each with whether it is there as a copy.
fn children<'a>(
    file: &'a File<'a>,
    parent: Element<'a>,
) -> impl DoubleEndedIterator<Item = (Element<'a>, bool)> {
    parent.elements().filter_map(|child| match child.tag() {
        "node" => Some((child, false)),
        "instance_node" => Some((file.follow(child, "url", &["node"])?, true)),
        _ => None,
    })
}

/// The nodes under `top` with all copies made, and the bytes of XML that they stand for.
fn weigh<'a>(file: &'a File<'a>, top: Element<'a>) -> Result<(usize, usize)> {
    // `None` while a node's own descendants are being weighed.
    let mut weights: HashMap<NodeId, Option<(usize, usize)>> = HashMap::new();
    let mut pending = vec![(top, false)];
    while let Some((element, is_back)) = pending.pop() {
        if is_back {
            let own_bytes =
                element.range().len() - element.all("node").map(|child| child.range().len()).sum::<usize>();
            let below = children(file, element).filter_map(|(child, _)| weights[&child.id()]);
            let add =
                |a: (usize, usize), b: (usize, usize)| (a.0.saturating_add(b.0), a.1.saturating_add(b.1));
            let weight = below.fold((usize::from(element != top), own_bytes), add);
            weights.insert(element.id(), Some(weight));
        } else if let Some(weight) = weights.get(&element.id()) {
            let cause = || format!("the node {:?} holds a copy of itself", element.title());
            let fix = "remove the <instance_node> that closes the loop";
            weight.ok_or_else(|| file.locate(element, Problem::new(ProblemKind::Cycle, cause(), fix)))?;
        } else {
            weights.insert(element.id(), None);
            pending.push((element, true));
            pending.extend(children(file, element).map(|(child, _)| (child, false)));
        }
    }
    Ok(weights[&top.id()].unwrap_or_default())
}
