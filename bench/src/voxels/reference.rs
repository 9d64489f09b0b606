//! The way of drawing voxels that merged quads are measured against: every exposed cube is an instance, and those
//! with the same open faces share a draw.
//!
//! It fills the engine's own G-buffer. Lighting, water and other shapes are the engine's in both scenes.

use std::{collections::HashMap, ops::Range};

use bytemuck::cast_slice;
use maquette::{Engine, Handle, Node, Problem, Result, glam::IVec3};
use maquette_render::{DEPTH, GBUFFER, Gpu, StandIn};
use maquette_voxel::{
    BlockBox, CHUNK_CELLS, CHUNK_SIDE, Opacity, QUAD_INDICES, QUAD_WGSL, World, cell_index, cell_position,
};
use wgpu::util::DeviceExt;

/// Its place, and which six looks it has.
type Instance = [i16; 4];

#[derive(Default)]
struct Cubes {
    /// By their mask of open faces.
    by_mask: Vec<Vec<Instance>>,
    /// Each set of looks takes six entries.
    looks: Vec<[u32; 4]>,
}

/// Takes the engine's quads apart again, so that both draw the very same faces.
fn exposed_cubes(blocks: &World, origin: IVec3) -> Result<Cubes> {
    let (mut cubes, mut sets) = (Cubes { by_mask: vec![Vec::new(); 64], looks: Vec::new() }, HashMap::new());
    let mut chunks: Vec<IVec3> = blocks.bricks().map(|(chunk, _)| chunk).collect();
    chunks.sort_unstable_by_key(IVec3::to_array);
    for (chunk, mesh) in chunks.iter().zip(blocks.mesh_chunks(&chunks)) {
        let mut cells = vec![(0, [0; 6]); CHUNK_CELLS];
        for quad in &mesh.quads[..mesh.range(Opacity::Cutout).end as usize] {
            let Some(face) = quad.face() else { continue };
            let look = quad.corners(blocks.looks(), blocks.pieces())[0].look;
            for at in (BlockBox { min: quad.cell(), max: quad.cell() + quad.size() - 1 }).iter() {
                let (mask, looks) = &mut cells[cell_index(at)];
                (*mask, looks[face as usize]) = (*mask | 1 << face as usize, look);
            }
        }
        for (cell, (mask, looks)) in cells.into_iter().enumerate().filter(|(_, (mask, _))| *mask != 0) {
            let set = *sets.entry(looks).or_insert_with(|| {
                cubes.looks.extend(looks.map(|look| blocks.looks()[look as usize].packed()));
                cubes.looks.len() as i32 / 6 - 1
            });
            let instance = (chunk * CHUNK_SIDE + cell_position(cell) - origin).extend(set);
            if instance.abs().max_element() > i16::MAX.into() {
                return Err(Problem::invalid(
                    "the reference keeps blocks in 16 bits a number",
                    "use a smaller world",
                ));
            }
            cubes.by_mask[mask].push(instance.as_i16vec4().to_array());
        }
    }
    Ok(cubes)
}

pub fn install(engine: &mut Engine, world: Handle<Node>) -> Result<()> {
    let shared = engine.scene().shared_world(world).expect("the node has a world");
    let (cubes, table) = (exposed_cubes(&shared.blocks, shared.origin)?, shared.blocks.table().clone());
    engine.renderer()?.stand_in_for_cubes(|gpu, view_layout, shared_wgsl| {
        let tile_size =
            [table.atlas.width, table.atlas.height].map(|side| table.tile_size as f32 / side as f32);
        let constant = format!("const TILE_SIZE = vec2f({:?}, {:?});", tile_size[0], tile_size[1]);
        let source = [shared_wgsl, QUAD_WGSL, &constant, include_str!("reference.wgsl")].concat();
        let atlas: Vec<u8> = table.atlas.mips.iter().flat_map(|mip| mip.iter().copied()).collect();
        let atlas = texture(
            gpu,
            [table.atlas.width, table.atlas.height],
            table.atlas.mips.len(),
            wgpu::TextureFormat::Rgba8UnormSrgb,
            &atlas,
        );
        draws(gpu, view_layout, &source, &atlas, cubes)
    });
    Ok(())
}

fn texture(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    mips: usize,
    format: wgpu::TextureFormat,
    bytes: &[u8],
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: mips as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), bytes)
        .create_view(&Default::default())
}

fn pipeline(
    device: &wgpu::Device,
    layouts: [&wgpu::BindGroupLayout; 2],
    source: &str,
) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let layout = wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &layouts.map(Some),
        immediate_size: 0,
    };
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Sint16x4],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("reference"),
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(instances)],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(GBUFFER.into())],
        }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn draws(
    gpu: &Gpu,
    view_layout: &wgpu::BindGroupLayout,
    source: &str,
    atlas: &wgpu::TextureView,
    mut cubes: Cubes,
) -> StandIn {
    let device = &gpu.device;
    // Rows of 4,096, as in the engine's own tables.
    let rows = cubes.looks.len() / 4096 + 1;
    cubes.looks.resize(rows * 4096, [0; 4]);
    let looks =
        texture(gpu, [4096, rows as u32], 1, wgpu::TextureFormat::Rgba32Uint, cast_slice(&cubes.looks));
    let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });

    let flat = |sample_type| wgpu::BindingType::Texture {
        sample_type,
        view_dimension: Default::default(),
        multisampled: false,
    };
    let bound = [
        (flat(wgpu::TextureSampleType::Uint), wgpu::BindingResource::TextureView(&looks)),
        (flat(Default::default()), wgpu::BindingResource::TextureView(atlas)),
        (
            wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            wgpu::BindingResource::Sampler(&sampler),
        ),
    ];
    let (kinds, entries): (Vec<_>, Vec<_>) =
        Iterator::unzip((0..).zip(bound).map(|(binding, (ty, resource))| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            (
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None },
                wgpu::BindGroupEntry { binding, resource },
            )
        }));
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &kinds });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });
    let pipeline = pipeline(device, [view_layout, &layout], source);

    // The first instance is a spare, so that the buffer is never empty.
    let (mut indices, mut instances, mut calls) =
        (Vec::<u16>::new(), vec![Instance::default()], Vec::<[Range<u32>; 2]>::new());
    for (mask, own) in cubes.by_mask.iter().enumerate().skip(1) {
        let starts = [indices.len(), instances.len()];
        let faces = (0..6).filter(|face| mask >> face & 1 == 1);
        indices.extend(faces.flat_map(|face| QUAD_INDICES.map(|corner| (4 * face + corner) as u16)));
        instances.extend(own);
        calls.push([starts[0] as u32..indices.len() as u32, starts[1] as u32..instances.len() as u32]);
    }
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    };
    let indices = buffer(cast_slice(&indices), wgpu::BufferUsages::INDEX);
    let instances = buffer(cast_slice(&instances), wgpu::BufferUsages::VERTEX);
    Box::new(move |pass, stats| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(1, &group, &[]);
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_vertex_buffer(0, instances.slice(..));
        for [corners, cubes] in &calls {
            pass.draw_indexed(corners.clone(), 0, cubes.clone());
            stats.draw_calls += 1;
            stats.triangles += (corners.len() / 3 * cubes.len()) as u64;
        }
    })
}
