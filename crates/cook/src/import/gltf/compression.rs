//! The two ways in which glTF compresses geometry: meshopt on buffer views, and Draco on primitives.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use maquette_format::{Result, limits};
use meshopt::ffi;

use super::{data::Data, json};
use crate::model::damaged;

/// The caller has allowed for `count × byte_stride` bytes.
#[allow(unsafe_code, reason = "meshopt's safe functions need the stride at compile time")]
pub fn decode_meshopt(view: &json::Meshopt, bytes: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count, view.byte_stride);
    let wrong = || {
        damaged(format!(
            "meshopt has no mode {:?} with filter {:?} and stride {stride}",
            view.mode, view.filter
        ))
    };
    let is_vertex = matches!(stride, 4..=256) && stride.is_multiple_of(4);
    let decode = match view.mode.as_str() {
        "ATTRIBUTES" if is_vertex => ffi::meshopt_decodeVertexBuffer,
        "TRIANGLES" if matches!(stride, 2 | 4) && count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
        "INDICES" if matches!(stride, 2 | 4) => ffi::meshopt_decodeIndexSequence,
        _ => return Err(wrong()),
    };
    let filter: Option<unsafe extern "C" fn(_, _, _)> = match view.filter.as_str() {
        "" | "NONE" => None,
        "OCTAHEDRAL" if matches!(stride, 4 | 8) => Some(ffi::meshopt_decodeFilterOct),
        "QUATERNION" if stride == 8 => Some(ffi::meshopt_decodeFilterQuat),
        "EXPONENTIAL" if is_vertex => Some(ffi::meshopt_decodeFilterExp),
        "COLOR" if matches!(stride, 4 | 8) => Some(ffi::meshopt_decodeFilterColor),
        _ => return Err(wrong()),
    };
    let mut words = vec![0u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` is aligned and holds `count × stride` bytes, the count and stride are ones that the decoder
    // takes, and it checks its own reads against the length of `bytes`.
    if unsafe { decode(words.as_mut_ptr().cast(), count, stride, bytes.as_ptr(), bytes.len()) } != 0 {
        return Err(damaged("its meshopt data is damaged"));
    }
    if let Some(filter) = filter {
        // SAFETY: the same `count × stride` bytes, with a stride that this filter takes.
        unsafe { filter(words.as_mut_ptr().cast(), count, stride) };
    }
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
}

pub struct DracoMesh<'a> {
    mesh: draco_core::Mesh,
    extension: &'a json::Draco,
}

impl<'a> DracoMesh<'a> {
    pub fn decode(extension: &'a json::Draco, data: &Data) -> Result<Self> {
        let (bytes, allowance) = (data.view(extension.buffer_view)?, data.allowance());
        let most = DecodeLimits::default()
            .with_max_points(limits::MESH_VERTICES.min(allowance / 3) as u64)
            .with_max_faces((limits::MESH_INDICES.min(allowance) / 3) as u64)
            .with_max_decoded_bytes(allowance as u64 * 4);
        let mut mesh = draco_core::Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(most), &mut mesh);
        decoded.map_err(|error| damaged(format!("its Draco data cannot be read ({error})")))?;
        data.spend(mesh.num_faces() * 3)?;
        Ok(Self { mesh, extension })
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// The attribute `name`, which `accessor` describes, if it is among those compressed.
    pub fn attribute(&self, name: &str, accessor: &json::Accessor, data: &Data) -> Result<Option<Vec<f32>>> {
        let Some(&id) = self.extension.attributes.get(name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id);
        let attribute =
            attribute.ok_or_else(|| damaged(format!("its Draco data lacks the attribute {name}")))?;
        data.spend(self.mesh.num_points() * accessor.width()?)?;
        let mut values = attribute.read_f32s(self.mesh.num_points(), accessor.width()?);
        accessor.normalise(&mut values);
        Ok(Some(values))
    }
}
