//! Opening the device, and hearing of its errors.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, Mutex, PoisonError},
};

use maquette_format::{Problem, ProblemKind, Result};

/// Which graphics API to draw with.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Backend {
    /// Vulkan, Metal or Direct3D 12, whichever the system has.
    #[default]
    Auto,
    Vulkan,
    /// Does all of the engine's work for a frame and draws nothing. It is for measuring that work.
    Noop,
}

#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    first_error: Arc<Mutex<Option<Problem>>>,
}

fn no_driver(cause: impl std::fmt::Display) -> Problem {
    let fix = "install or update a Vulkan, Metal or Direct3D 12 driver; without a GPU, Mesa's software one \
               will do (on Debian or Ubuntu: apt install mesa-vulkan-drivers)";
    Problem::new(ProblemKind::Device, format!("no usable GPU driver was found ({cause})"), fix)
}

impl Gpu {
    /// `WGPU_BACKEND` narrows [`Backend::Auto`], and `WGPU_VALIDATION=1` turns the driver's validation on.
    pub fn instance(backend: Backend) -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty().with_env();
        descriptor.backend_options.noop.enable = backend == Backend::Noop;
        descriptor.backends = match backend {
            Backend::Auto => wgpu::Backends::PRIMARY.with_env(),
            Backend::Vulkan => wgpu::Backends::VULKAN,
            Backend::Noop => wgpu::Backends::NOOP,
        };
        wgpu::Instance::new(descriptor)
    }

    pub fn open(instance: wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(no_driver)?;

        // The engine needs only WebGPU's default limits. What is raised is for users' large assets and shaders.
        let offered = adapter.limits();
        let required_limits = wgpu::Limits {
            max_buffer_size: offered.max_buffer_size.min(2 << 30),
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size.min(1 << 30),
            max_texture_dimension_2d: offered
                .max_texture_dimension_2d
                .min(maquette_format::limits::IMAGE_SIDE),
            // Blended voxels read their atlas besides all that a mesh may.
            max_sampled_textures_per_shader_stage: offered.max_sampled_textures_per_shader_stage.min(17),
            max_inter_stage_shader_variables: offered.max_inter_stage_shader_variables.min(20),
            ..Default::default()
        };
        let optional = wgpu::Features::TEXTURE_COMPRESSION_BC | wgpu::Features::TIMESTAMP_QUERY;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & optional,
            required_limits,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(no_driver)?;

        let gpu = Self { instance, adapter, device, queue, first_error: Arc::default() };
        let note = |first_error: &Mutex<Option<Problem>>, cause: String, fix: &str| {
            let mut first = first_error.lock().unwrap_or_else(PoisonError::into_inner);
            first.get_or_insert_with(|| Problem::new(ProblemKind::Device, cause, fix));
        };
        let (errors, losses) = (gpu.first_error.clone(), gpu.first_error.clone());
        gpu.device.on_uncaptured_error(Arc::new(move |error| match error {
            wgpu::Error::OutOfMemory { .. } => {
                note(
                    &errors,
                    "the GPU is out of memory".into(),
                    "use a smaller picture, smaller images or a lower `quality`",
                );
            }
            _ => note(
                &errors,
                format!("the GPU refused a command: {error}"),
                "this is a fault in Maquette; please report it",
            ),
        }));
        gpu.device.set_device_lost_callback(move |_, message| {
            let (cause, fix) = (
                format!("the GPU stopped responding. {message}"),
                "start again; if it recurs, update the driver",
            );
            // In place of any refusal that the loss has caused already.
            *losses.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(Problem::new(ProblemKind::Device, cause.trim_end_matches(['.', ' ']), fix));
        });
        Ok(gpu)
    }

    /// Fails from the first error that the device reported on.
    pub fn check(&self) -> Result<()> {
        let first = || self.first_error.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if first().is_some() {
            // A device that is gone may refuse commands before a poll tells of its loss.
            _ = catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely())));
        }
        first().map_or(Ok(()), Err)
    }

    /// Blocks until everything submitted has been carried out.
    pub fn wait(&self) -> Result<()> {
        self.check()?;
        // wgpu panics if the device is lost meanwhile.
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely())));
        self.check()?;
        let waited = waited.unwrap_or_else(|panic| resume_unwind(panic));
        waited.map(drop).map_err(|error| {
            Problem::new(ProblemKind::Device, format!("the GPU did not finish: {error}"), "start again")
        })
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Whether the "GPU" is a program on the CPU.
    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn max_texture_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A two-dimensional texture with `size.z` layers.
    pub(crate) fn texture(
        &self,
        label: &str,
        size: glam::UVec3,
        mips: usize,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: mips as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        })
    }

    /// Binds the resources at 0, 1, 2 and so on.
    pub(crate) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}
