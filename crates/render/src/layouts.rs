//! The four bind groups that all pipelines share, and the formats of the targets.
//!
//! | group | meshes | full-screen passes |
//! | --- | --- | --- |
//! | 0 | the view and the tables | the same |
//! | 1 | a page of geometry, or a world's quads | earlier passes' pictures |
//! | 2 | the material's textures | the same, for post-process materials |
//! | 3 | lights, in the forward pass | lights |

use maquette_format::limits;
use wgpu::{BindingType, TextureFormat, TextureSampleType, TextureViewDimension};

use crate::Gpu;

pub const GBUFFER: TextureFormat = TextureFormat::Rgba32Uint;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DISPLAY: TextureFormat = TextureFormat::Rgba8UnormSrgb;

pub struct Layouts {
    pub view: wgpu::BindGroupLayout,
    pub geometry: wgpu::BindGroupLayout,
    pub quads: wgpu::BindGroupLayout,
    pub inputs: wgpu::BindGroupLayout,
    /// By the number of textures.
    pub textures: Vec<wgpu::BindGroupLayout>,
    pub lights: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let entry =
            |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let make = |label: &str, entries: &[wgpu::BindGroupLayoutEntry]| {
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries })
        };
        let layout = |label: &str, visibility, types: &[BindingType]| {
            make(
                label,
                &Vec::from_iter((0..).zip(types).map(|(binding, &ty)| entry(binding, visibility, ty))),
            )
        };
        let buffer =
            |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
        let uniform = |dynamic| buffer(wgpu::BufferBindingType::Uniform, dynamic);
        let storage = buffer(wgpu::BufferBindingType::Storage { read_only: true }, false);
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let filterable = TextureSampleType::Float { filterable: true };
        let (flat, color) = (TextureViewDimension::D2, texture(filterable, TextureViewDimension::D2));
        let (depth, sampler) = (
            texture(TextureSampleType::Depth, flat),
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        );
        let (both, fragment) = (wgpu::ShaderStages::VERTEX_FRAGMENT, wgpu::ShaderStages::FRAGMENT);

        let table = texture(TextureSampleType::Uint, flat);
        // With all of a shader's own textures, the forward pass reads the sixteen that a stage may, so it gets no poses.
        let view = [
            entry(0, both, uniform(true)),
            entry(1, both, uniform(false)),
            entry(2, both, table),
            entry(3, both, table),
            entry(4, wgpu::ShaderStages::VERTEX, table),
        ];
        let lights = [
            table,
            texture(TextureSampleType::Depth, TextureViewDimension::D2Array),
            depth,
            BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            texture(filterable, TextureViewDimension::Cube),
            sampler,
        ];
        let quads = [
            entry(0, wgpu::ShaderStages::VERTEX, storage),
            entry(1, both, uniform(true)),
            entry(2, wgpu::ShaderStages::VERTEX, table),
            entry(3, fragment, color),
            entry(4, fragment, sampler),
        ];
        Self {
            quads: make("quads", &quads),
            view: make("view", &view),
            geometry: layout("geometry", wgpu::ShaderStages::VERTEX, &[storage]),
            inputs: layout("inputs", fragment, &[color, color, table, depth, sampler]),
            textures: (0..=limits::SHADER_TEXTURES)
                .map(|count| layout("textures", both, &[color, sampler].repeat(count)))
                .collect(),
            lights: layout("lights", fragment, &lights),
        }
    }
}
