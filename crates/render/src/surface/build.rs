//! Turns a user's shader into a pipeline for one use.

use maquette_format::{Cull, Shader, Topology, shader_form};
use wgpu::naga;

use super::{
    Pass, generate,
    request::{Bound, Use},
};
use crate::{
    Gpu,
    layouts::{DEPTH, GBUFFER, HDR, Layouts},
    passes::{forward, post},
    shaders,
    uniforms::Features,
};

/// Texels of depth slope by which casters are pushed from the light: most of the filter's reach of two.
const SHADOW_SLOPE_BIAS: f32 = 1.75;

/// Water that touches a stair lies in the stair's own face, and must lose to it in every pixel.
const BLENDED_QUADS_BIAS: wgpu::DepthBiasState =
    wgpu::DepthBiasState { constant: -64, slope_scale: -0.25, clamp: 0.0 };
const GEOMETRY: &str = "@group(1) @binding(0) var<storage, read> maq_geometry: array<f32>;";
const PARTICLES: &str = include_str!("particles.wgsl");
const QUADS: &str = include_str!("quads.wgsl");

/// The pipeline, or why the GPU cannot run it.
pub type Built = Result<wgpu::RenderPipeline, String>;

pub fn checked(gpu: &Gpu, layouts: &Layouts, shader: &Shader, (used_for, bound): &(Use, Bound)) -> Built {
    // A scope hears only of its own thread's errors.
    let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
        .map(|filter| gpu.device.push_error_scope(filter));
    let pipeline = build(gpu, layouts, shader, used_for, *bound);
    let errors: Vec<_> =
        scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(pipeline, |error| Err(error.to_string()))
}

fn compile(
    gpu: &Gpu,
    shader: &Shader,
    bound: Bound,
    engine_code: &[&str],
) -> Result<wgpu::ShaderModule, String> {
    let textures =
        shader.textures.iter().enumerate().map(|(index, name)| (name.as_str(), bound.mask >> index & 1 != 0));
    let (companions, features) = (shader_form::texture_companions(textures), Features::ANY.wgsl());
    let shared = [
        &shader.source,
        shader_form::PRELUDE,
        &companions,
        &features,
        shaders::VIEW,
        shaders::SAMPLE,
        include_str!("enter.wgsl"),
    ];
    let source = [&shared, engine_code].concat().join("\n");
    let mut module = naga::front::wgsl::parse_str(&source).map_err(|error| error.to_string())?;

    for (_, global) in
        module.global_variables.iter_mut().filter(|(_, global)| global.space == naga::AddressSpace::Handle)
    {
        let position = |name: &str| shader.textures.iter().position(|texture| texture == name);
        let name = global.name.as_deref().unwrap_or_default();
        let binding = position(name)
            .map(|index| 2 * index)
            .or_else(|| Some(2 * position(name.strip_suffix("_sampler")?)? + 1));
        global.binding = binding
            .map(|binding| naga::ResourceBinding { group: 2, binding: binding as u32 })
            .or(global.binding);
    }
    let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
    Ok(gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("material"), source }))
}

fn build(gpu: &Gpu, layouts: &Layouts, shader: &Shader, used_for: &Use, bound: Bound) -> Built {
    let textures = Some(&layouts.textures[bound.count]);
    let variant = match used_for {
        Use::Mesh(variant) => variant,
        Use::Post(format) => {
            let module =
                compile(gpu, shader, bound, &[shaders::SCREEN, post::SOURCE, &generate::post_entry(shader)])?;
            let recipe = shaders::Recipe {
                fragment: Some("maq_fragment"),
                color: Some((*format).into()),
                ..Default::default()
            };
            return Ok(recipe.build(
                gpu,
                "post",
                &module,
                &[Some(&layouts.view), Some(&layouts.inputs), textures],
            ));
        }
    };
    let ((entries, has_fragment), state) = (generate::mesh_entries(shader, variant), variant.state);
    let is_forward = variant.pass == Pass::Forward;
    let lighting: &[&str] = if is_forward { &[shaders::LIGHTS, forward::SOURCE] } else { &[] };
    let (pulling, geometry, attributes): (&[&str], _, &[_]) = match variant.quads {
        true => (
            &[QUADS, maquette_voxel::QUAD_WGSL],
            &layouts.quads,
            &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32],
        ),
        false if variant.particles => {
            (&[PARTICLES], &layouts.geometry, &wgpu::vertex_attr_array![0 => Uint32])
        }
        false => (&[GEOMETRY], &layouts.geometry, &wgpu::vertex_attr_array![0 => Uint32]),
    };
    let module =
        compile(gpu, shader, bound, &[pulling, &[include_str!("mesh.wgsl"), &entries], lighting].concat())?;

    let blended =
        wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..HDR.into() };
    let (color, slope_scale) = match variant.pass {
        Pass::GBuffer => (Some(GBUFFER.into()), 0.0),
        Pass::Forward => (Some(blended), 0.0),
        Pass::Shadow { .. } => (None, -SHADOW_SLOPE_BIAS),
    };
    let compare = match (state.depth_test, is_forward) {
        (false, _) => wgpu::CompareFunction::Always,
        // Equal too, so that a blended decal can lie on the surface below it.
        (true, true) => wgpu::CompareFunction::GreaterEqual,
        (true, false) => wgpu::CompareFunction::Greater,
    };
    let mut depth = shaders::depth_state(DEPTH, compare, state.depth_write);
    depth.bias.slope_scale = slope_scale;
    if variant.quads && is_forward {
        depth.bias = BLENDED_QUADS_BIAS;
    }
    let recipe = shaders::Recipe {
        vertex: "maq_vertex",
        fragment: has_fragment.then_some("maq_fragment"),
        attributes: Some((wgpu::VertexStepMode::Instance, attributes)),
        primitive: wgpu::PrimitiveState {
            topology: match variant.topology {
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                _ => wgpu::PrimitiveTopology::TriangleList,
            },
            cull_mode: match state.cull {
                Cull::Back => Some(wgpu::Face::Back),
                Cull::Front => Some(wgpu::Face::Front),
                _ => None,
            },
            ..Default::default()
        },
        color,
        depth: Some(depth),
    };
    let groups = [Some(&layouts.view), Some(geometry), textures, Some(&layouts.lights)];
    Ok(recipe.build(gpu, "mesh", &module, &groups[..if is_forward { 4 } else { 3 }]))
}
