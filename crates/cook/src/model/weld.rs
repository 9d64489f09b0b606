//! Finds equal vertices, and merges, splits and reorders them across all of a mesh's streams at once.

use std::hash::{BuildHasher, Hasher};

use maquette_format::{Mesh, Stream};

/// Gives equal items one number. Returns each item's number, and for each number the first item that has it.
/// `row` lists the bits that tell an item from the others.
pub fn distinct(count: usize, row: impl Fn(usize, &mut Vec<u32>)) -> (Vec<u32>, Vec<u32>) {
    const EMPTY: u32 = u32::MAX;
    let mut table = vec![(EMPTY, 0); (count + count / 2 + 1).next_power_of_two()];
    let (mut numbers, mut firsts) = (Vec::with_capacity(count), Vec::new());
    let (mut own, mut other) = (Vec::new(), Vec::new());
    let (hashing, mask) = (foldhash::fast::RandomState::default(), table.len() - 1);
    for item in 0..count {
        own.clear();
        row(item, &mut own);
        let mut hasher = hashing.build_hasher();
        hasher.write(bytemuck::cast_slice(&own));
        let hash = hasher.finish();
        let (mut at, tag) = (hash as usize & mask, (hash >> 32) as u32);
        numbers.push(loop {
            let (number, found_tag) = table[at];
            if number == EMPTY {
                table[at] = (firsts.len() as u32, tag);
                firsts.push(item as u32);
                break table[at].0;
            }
            if found_tag == tag {
                other.clear();
                row(firsts[number as usize] as usize, &mut other);
                if own == other {
                    break number;
                }
            }
            at = (at + 1) & mask;
        });
    }
    (numbers, firsts)
}

/// Adds floats to a row of [`distinct`], with −0 as 0.
pub fn push_bits(row: &mut Vec<u32>, values: &[f32]) {
    row.extend(values.iter().map(|value| (value + 0.0).to_bits()));
}

pub fn indices(mesh: &Mesh) -> &[u32] {
    mesh.indices.as_ref().map_or(&[], |indices| indices)
}

fn value(stream: &Stream, vertex: usize) -> &[f32] {
    &stream.data[vertex * stream.width as usize..][..stream.width as usize]
}

/// Makes the mesh's vertices copies of the old vertices `sources`, joined by `indices`.
fn rebuild(mesh: &mut Mesh, sources: &[u32], indices: Vec<u32>) {
    for stream in mesh.streams.iter_mut().chain(mesh.morphs.iter_mut().flat_map(|target| &mut target.streams))
    {
        let mut data = Vec::with_capacity(sources.len() * stream.width as usize);
        sources.iter().for_each(|&source| data.extend_from_slice(value(stream, source as usize)));
        stream.data = data.into();
    }
    mesh.indices = Some(indices.into());
}

pub fn merge_equal_vertices(mesh: &mut Mesh) {
    let streams: Vec<_> =
        mesh.streams.iter().chain(mesh.morphs.iter().flat_map(|target| &target.streams)).collect();
    let (numbers, firsts) = distinct(mesh.vertex_count(), |vertex, row| {
        streams.iter().for_each(|stream| push_bits(row, value(stream, vertex)));
    });
    if firsts.len() < numbers.len() {
        rebuild(mesh, &firsts, indices(mesh).iter().map(|&vertex| numbers[vertex as usize]).collect());
    }
}

/// Adds a stream from one value for each index, splitting vertices whose corners disagree.
pub fn add_by_corner<const N: usize>(mesh: &mut Mesh, name: &str, values: &[[f32; N]]) {
    let old = indices(mesh);
    let (numbers, firsts) = distinct(old.len(), |corner, row| {
        row.push(old[corner]);
        push_bits(row, &values[corner]);
    });
    let sources: Vec<u32> = firsts.iter().map(|&corner| old[corner as usize]).collect();
    rebuild(mesh, &sources, numbers);
    mesh.streams.push(Stream::new(
        name,
        N as u32,
        firsts.iter().flat_map(|&corner| values[corner as usize]).collect(),
    ));
}

/// Numbers the vertices in the order in which `indices` first uses them, so that the GPU reads memory in order.
pub fn order_by_first_use(mesh: &mut Mesh, mut indices: Vec<u32>) {
    let (mut numbers, mut sources) =
        (vec![None; mesh.vertex_count()], Vec::with_capacity(mesh.vertex_count()));
    for index in &mut indices {
        *index = *numbers[*index as usize].get_or_insert_with(|| {
            sources.push(*index);
            sources.len() as u32 - 1
        });
    }
    rebuild(mesh, &sources, indices);
}
