//! The CPU and GPU time of each pass, for the overlay. It does nothing while that is off.

use std::{collections::VecDeque, time::Instant};

use crate::{Gpu, readback::Readback};

/// Passes in one frame that are timed on the GPU.
const MOST_PASSES: usize = 256;

/// The milliseconds that passes of one name take in a frame, smoothed over the last few.
#[derive(Clone, Debug)]
pub struct PassTime {
    pub name: &'static str,
    pub cpu_ms: f32,
    /// Nothing where the device has no clock, or for work that is not on the GPU.
    pub gpu_ms: Option<f32>,
}

#[derive(Default)]
pub struct Timer {
    on: bool,
    pub times: Vec<PassTime>,
    queries: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    cpu_spans: Vec<(&'static str, f32)>,
    gpu_passes: Vec<&'static str>,
    in_flight: VecDeque<(Vec<&'static str>, Readback)>,
}

fn total(spans: &[(&'static str, f32)], name: &str) -> Option<f32> {
    spans.iter().filter(|span| span.0 == name).map(|span| span.1).reduce(|a, b| a + b)
}

fn smooth(old: Option<f32>, new: f32) -> f32 {
    old.map_or(new, |old| old + (new - old) * 0.2)
}

impl Timer {
    pub fn begin_frame(&mut self, gpu: &Gpu, on: bool) {
        if !on {
            *self = Self::default();
            return;
        }
        self.on = true;
        if self.queries.is_none() && gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            let count = 2 * MOST_PASSES as u32;
            let set = gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count,
            });
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            self.queries = Some((set, gpu.buffer("timestamps", u64::from(count) * 8, usage)));
        }

        let (old, spans) = (std::mem::take(&mut self.times), std::mem::take(&mut self.cpu_spans));
        for &(name, _) in &spans {
            if !self.times.iter().any(|time| time.name == name) {
                let old = old.iter().find(|time| time.name == name);
                let cpu_ms = smooth(old.map(|old| old.cpu_ms), total(&spans, name).unwrap_or(0.0));
                self.times.push(PassTime { name, cpu_ms, gpu_ms: old.and_then(|old| old.gpu_ms) });
            }
        }
        while let Some(bytes) = self.in_flight.front().and_then(|(_, readback)| readback.bytes()) {
            let (names, _) = self.in_flight.pop_front().expect("there is a front");
            let ticks: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&bytes);
            let milliseconds = |[start, end]: [u64; 2]| {
                end.saturating_sub(start) as f32 * gpu.queue.get_timestamp_period() * 1e-6
            };
            let spans: Vec<_> = names.into_iter().zip(ticks.into_iter().map(milliseconds)).collect();
            self.times
                .iter_mut()
                .for_each(|time| time.gpu_ms = total(&spans, time.name).map(|new| smooth(time.gpu_ms, new)));
        }
    }

    pub fn start(&self) -> Option<Instant> {
        self.on.then(Instant::now)
    }

    pub fn spent(&mut self, name: &'static str, started: Option<Instant>) {
        self.cpu_spans.extend(started.map(|started| (name, started.elapsed().as_secs_f32() * 1e3)));
    }

    pub fn time_on_gpu(&mut self, name: &'static str) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let (query_set, _) = self.queries.as_ref().filter(|_| self.gpu_passes.len() < MOST_PASSES)?;
        let first = 2 * self.gpu_passes.len() as u32;
        self.gpu_passes.push(name);
        Some(wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    pub fn end_frame(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if let Some((set, resolved)) = self.queries.as_ref().filter(|_| !self.gpu_passes.is_empty()) {
            let names = std::mem::take(&mut self.gpu_passes);
            encoder.resolve_query_set(set, 0..2 * names.len() as u32, resolved, 0);
            let readback = Readback::of_buffer(gpu, encoder, resolved, 16 * names.len());
            self.in_flight.push_back((names, readback));
        }
    }
}
