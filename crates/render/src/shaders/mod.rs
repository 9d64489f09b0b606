//! The WGSL that passes share, and a short way to describe a pipeline.

use crate::Gpu;

pub const VIEW: &str = include_str!("view.wgsl");
pub const SAMPLE: &str = include_str!("sample.wgsl");
pub const SCREEN: &str = include_str!("screen.wgsl");
pub const LIGHTS: &str = concat!(
    include_str!("lights.wgsl"),
    include_str!("shadows.wgsl"),
    include_str!("sky.wgsl"),
    include_str!("fog.wgsl")
);

/// By default, one triangle that covers the screen.
#[derive(Clone)]
pub struct Recipe<'a> {
    pub vertex: &'a str,
    pub fragment: Option<&'a str>,
    /// Those of the one vertex buffer, packed.
    pub attributes: Option<(wgpu::VertexStepMode, &'a [wgpu::VertexAttribute])>,
    pub primitive: wgpu::PrimitiveState,
    pub color: Option<wgpu::ColorTargetState>,
    pub depth: Option<wgpu::DepthStencilState>,
}

impl Default for Recipe<'_> {
    fn default() -> Self {
        Self {
            vertex: "maq_cover_screen",
            fragment: None,
            attributes: None,
            primitive: Default::default(),
            color: None,
            depth: None,
        }
    }
}

impl Recipe<'_> {
    pub fn build(
        self,
        gpu: &Gpu,
        label: &str,
        module: &wgpu::ShaderModule,
        groups: &[Option<&wgpu::BindGroupLayout>],
    ) -> wgpu::RenderPipeline {
        let layout = wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: groups,
            immediate_size: 0,
        };
        let buffer = self.attributes.map(|(step_mode, attributes)| {
            let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
            Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
        });
        let targets = self.color.map(Some);
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: buffer.as_slice(),
            },
            fragment: self.fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: targets.as_slice(),
            }),
            primitive: self.primitive,
            depth_stencil: self.depth,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub fn depth_state(
    format: wgpu::TextureFormat,
    compare: wgpu::CompareFunction,
    write: bool,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
