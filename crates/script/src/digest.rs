//! A digest of what scripts keep in their tables.
//!
//! Luau orders a table's entries by the addresses of keys that are objects. So each table that can be reached gives
//! a sum over its entries, in which an object stands for no more than its type, and those sums are added.

use foldhash::HashSet;
use mlua::{Table, Value};

use crate::{
    api::maths::{Color, Rotation},
    host::{Host, Life},
};

/// Values that one tick may look at, on average. The scripts take turns.
const VALUES_A_TICK: usize = 512;
/// A script with more than this is left to the digest of the whole, so that it causes no hitch.
const VALUES_A_TURN: usize = 16 * VALUES_A_TICK;

/// Whose turn it is, and how far the last turns went over their share.
#[derive(Default)]
pub struct Rota {
    next: usize,
    debt: usize,
    /// Kept for its memory.
    walk: Walk,
}

fn mix(sum: u64, more: u64) -> u64 {
    let product = u128::from(sum ^ 0x9e37_79b9_7f4a_7c15) * u128::from(more ^ 0xd1b5_4a32_d192_ed03);
    (product as u64 ^ (product >> 64) as u64).wrapping_add(sum.rotate_left(23))
}

fn of_floats(floats: &[f32]) -> u64 {
    floats.iter().fold(1, |sum, float| mix(sum, float.to_bits().into()))
}

fn of_bytes(bytes: &[u8]) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    bytes.chunks(8).fold(bytes.len() as u64, |sum, chunk| mix(sum, word(chunk)))
}

#[derive(Default)]
struct Walk {
    seen: HashSet<usize>,
    waiting: Vec<Table>,
    values: usize,
    most_values: usize,
}

impl Walk {
    fn new(most_values: usize) -> Self {
        Self { most_values, ..Self::default() }
    }

    fn restart(&mut self, most_values: usize) {
        self.seen.clear();
        (self.values, self.most_values) = (0, most_values);
    }

    fn shallow(&mut self, value: &Value) -> u64 {
        self.values += 1;
        match value {
            Value::Boolean(truth) => 1 + u64::from(*truth),
            Value::Integer(whole) => (*whole as f64).to_bits(),
            Value::Number(number) => number.to_bits(),
            Value::Vector(vector) => of_floats(&[vector.x(), vector.y(), vector.z()]),
            Value::LightUserData(node) => mix(3, node.0.addr() as u64),
            Value::String(text) => {
                let bytes = text.as_bytes();
                self.values += bytes.len() / 256;
                if self.values > self.most_values { 0 } else { of_bytes(&bytes) }
            }
            Value::Buffer(buffer) => {
                self.values += buffer.len() / 256;
                if self.values > self.most_values { 0 } else { of_bytes(&buffer.to_vec()) }
            }
            Value::UserData(data) => (data.borrow::<Rotation>().map(|it| of_floats(&it.0.to_array())))
                .or_else(|_| data.borrow::<Color>().map(|it| of_floats(&it.0.to_array())))
                .unwrap_or(4),
            Value::Table(table) => {
                // What a weak table holds depends on when garbage was collected.
                let is_weak =
                    || table.metatable().is_some_and(|meta| meta.raw_get::<bool>("__mode").unwrap_or(false));
                if self.seen.insert(table.to_pointer().addr()) && !is_weak() {
                    self.waiting.push(table.clone());
                }
                5
            }
            _ => 0,
        }
    }

    /// Of the value and all that it leads to and that was not seen before; 0 if that is too much.
    fn deep(&mut self, root: &Value) -> u64 {
        let mut total = self.shallow(root);
        while let Some(table) = self.waiting.pop() {
            let mut sum = 0u64;
            let walked = table.for_each(|key: Value, field: Value| {
                sum = sum.wrapping_add(mix(self.shallow(&key), self.shallow(&field)));
                if self.values > self.most_values { Err(mlua::Error::StackError) } else { Ok(()) }
            });
            if walked.is_err() {
                self.values = self.most_values;
                self.waiting.clear();
                return 0;
            }
            total = total.wrapping_add(mix(sum, 6));
        }
        total
    }
}

pub fn digest_of(value: &Value) -> u64 {
    Walk::new(usize::MAX).deep(value)
}

impl Host {
    /// Of every script's fields and every file's globals if `whole`, and else of those whose turn it is.
    pub fn digest(&self, whole: bool) -> u64 {
        let (instances, modules) = (self.instances.borrow(), self.modules.borrow());
        let loaded = || modules.all.values().filter_map(|module| module.loaded.as_ref());
        let count = instances.all.len() + loaded().count() * 2;
        let root = |index: usize| match index.checked_sub(instances.all.len()) {
            None if instances.all[index].owner.life.get() == Life::Gone => Value::Nil,
            None => Value::Table(instances.all[index].table.clone()),
            Some(index) => loaded().nth(index / 2).map_or(Value::Nil, |module| match index % 2 {
                0 => module.value.clone(),
                _ => Value::Table(module.globals.clone()),
            }),
        };
        let mut sum = self.tasks.borrow().count();
        if whole {
            let mut walk = Walk::new(usize::MAX);
            return (0..count).fold(sum, |sum, index| mix(sum, walk.deep(&root(index))));
        }
        let Rota { next, debt, walk } = &mut *self.rota.borrow_mut();
        *debt = debt.saturating_sub(VALUES_A_TICK);
        for _ in 0..count {
            if *debt >= VALUES_A_TICK {
                break;
            }
            walk.restart(VALUES_A_TURN);
            sum = mix(sum, walk.deep(&root(*next % count)));
            (*next, *debt) = (*next % count + 1, *debt + walk.values);
        }
        sum
    }
}
