//! A look is a finish under the parameters of one scope: a row of the parameter table, and a set of textures.
//!
//! A node's scope is the nearest node at or above it that sets any parameter. All meshes with the same finish
//! and scope share one row, however many they are.

use std::sync::Arc;

use maquette_assets::Assets;
use maquette_core::Pool;
use maquette_format::ShaderForm;
use maquette_frame::{FrameData, Textures};

use super::{
    finish::{Bindings, Finish, MaterialStack},
    interner::Interner,
};
use crate::{
    Node,
    tree::{Tree, some},
};

/// What looks are made from, and where they go.
pub struct Context<'a> {
    pub nodes: &'a Pool<Node>,
    pub tree: &'a Tree,
    pub assets: &'a mut Assets,
    pub frame: &'a mut FrameData,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct FinishKey {
    materials: [u64; 3],
    slot: Option<Arc<str>>,
    form: ShaderForm,
    edition: u64,
}

pub struct Look {
    pub row: u32,
    pub textures: Textures,
    written_in: u64,
}

#[derive(Default)]
pub struct Looks {
    finishes: Interner<FinishKey, Finish>,
    /// By finish and scope. Each look is one user of its finish.
    looks: Interner<(u32, u32), Look>,
    /// Rises when an asset is replaced, so that no finish made before is found again.
    edition: u64,
    round: u64,
    scopes: Vec<u32>,
}

impl Looks {
    pub fn forget_finishes(&mut self) {
        self.edition += 1;
    }

    /// From now on, each look is written anew the first time that it is acquired.
    pub fn begin_round(&mut self) {
        self.round += 1;
    }

    pub fn get(&self, look: u32) -> (&Look, &Finish) {
        (&self.looks[look], &self.finishes[self.looks.key(look).0])
    }

    /// The parameters and textures of the shaders in use, many of them more than once.
    pub fn asked_for(&self) -> impl Iterator<Item = &str> {
        self.finishes.values().flat_map(|Finish { shader, .. }| {
            shader.params.iter().map(|param| &*param.name).chain(shader.textures.iter().map(|name| &**name))
        })
    }

    pub fn acquire(&mut self, stack: &MaterialStack, form: ShaderForm, scope: u32, cx: &mut Context) -> u32 {
        let key = FinishKey { materials: stack.ids(), slot: stack.slot.clone(), form, edition: self.edition };
        let finish =
            self.finishes.acquire(key, || Finish::new(stack, form, cx.assets, &mut cx.frame.problems));
        let mut is_new = false;
        let look = self.looks.acquire((finish, scope), || {
            is_new = true;
            let finish = &self.finishes[finish];
            Look {
                row: cx.frame.params.allocate(finish.row.len().div_ceil(4)),
                textures: finish.textures.clone(),
                written_in: 0,
            }
        });
        if !is_new {
            self.finishes.release(finish);
        }
        if std::mem::replace(&mut self.looks[look].written_in, self.round) != self.round {
            self.write(look, cx);
        }
        look
    }

    pub fn release(&mut self, look: u32, frame: &mut FrameData) {
        let (finish, _) = *self.looks.key(look);
        if let Some(look) = self.looks.release(look) {
            frame.params.free(look.row, self.finishes[finish].row.len().div_ceil(4));
            self.finishes.release(finish);
        }
    }

    fn write(&mut self, look: u32, cx: &mut Context) {
        let (finish, scope) = *self.looks.key(look);
        let (look, finish) = (&mut self.looks[look], &self.finishes[finish]);
        let rows = cx.frame.params.rows_mut(look.row, finish.row.len().div_ceil(4));
        let row = &mut bytemuck::cast_slice_mut(rows)[..finish.row.len()];
        row.copy_from_slice(&finish.row);
        look.textures = finish.textures.clone();

        self.scopes.clear();
        let next_above = |&scope: &u32| some(cx.nodes[cx.tree.parent(scope)?].inherited.scope);
        self.scopes.extend(std::iter::successors(some(scope), next_above));
        let mut bindings = Bindings {
            row,
            textures: &mut look.textures,
            assets: cx.assets,
            problems: &mut cx.frame.problems,
        };
        // From the root down, so that the nearest node has the last word.
        for node in self.scopes.iter().rev().map(|&scope| &cx.nodes[scope]) {
            // An artist's custom property may share a parameter's name by chance, which is no error.
            let owner = || node.part_of.is_none().then(|| node.label());
            finish.bind(&node.desc.params, &node.desc.textures, &mut bindings, &owner);
        }
    }
}
