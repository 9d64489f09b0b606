//! Reads what lies under pixels from the G-buffer. Answers come back a frame or two later, so nothing stalls.

use std::collections::VecDeque;

use glam::{UVec2, Vec2, Vec3};
use maquette_frame::View;

use super::gbuffer::GBuffer;
use crate::{
    Gpu,
    layouts::GBUFFER,
    readback::Readback,
    recorder::{Depth, Program, Recorder},
    resources::Target,
    uniforms::Features,
};

pub const PROGRAM: Program = Program::new("pick", &[include_str!("pick.wgsl")]);
/// Picks in one pass; a power of two, so that the row of answers has few sizes.
const ROW: usize = 256;

/// What a pixel shows.
#[derive(Clone, Copy, Debug)]
pub struct Picked {
    pub instance: u32,
    pub position: Vec3,
    pub normal: Vec3,
    /// Metres from the camera.
    pub distance: f32,
}

pub struct PickAnswer {
    pub pixel: UVec2,
    /// The stamp of the frame that it was read from.
    pub stamp: u64,
    pub picked: Option<Picked>,
}

struct InFlight {
    /// Each pixel, with the view-space line under it: a point at depth 0 and the step for each metre.
    requests: Vec<(UVec2, Option<[Vec3; 2]>)>,
    view: View,
    stamp: u64,
    readback: Readback,
}

#[derive(Default)]
pub struct Picker {
    in_flight: VecDeque<InFlight>,
}

impl Picker {
    pub fn record(
        &mut self,
        frame: &mut Recorder,
        view: &View,
        (pixels, stamp): (&[UVec2], u64),
        gbuffer: &GBuffer,
        output: &Target,
    ) {
        let (size, aspect) = (gbuffer.depth.size, output.size.x as f32 / output.size.y as f32);
        let drawn_pixel = |pixel: UVec2| {
            ((pixel.as_vec2() + 0.5) * size.as_vec2() / output.size.as_vec2()).as_uvec2().min(size - 1)
        };
        for requests in pixels.chunks(ROW) {
            let answers = frame.target("picks", UVec2::new(ROW as u32, 1), GBUFFER);
            let (pipeline, inputs) =
                (frame.pipeline(&PROGRAM, Features::default(), GBUFFER), frame.inputs(gbuffer.inputs()));
            frame.pass("pick", Some((&answers, None)), Depth::None, |pass, _| {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(1, &inputs, &[]);
                for (column, pixel) in (0..).zip(requests.iter().map(|&pixel| drawn_pixel(pixel))) {
                    pass.set_scissor_rect(column, 0, 1, 1);
                    let packed = pixel.y << 16 | pixel.x;
                    pass.draw(0..3, packed..packed + 1);
                }
            });
            let line_under = |pixel: UVec2| {
                let ndc = ((drawn_pixel(pixel).as_vec2() + 0.5) / size.as_vec2() * 2.0 - 1.0)
                    * Vec2::new(1.0, -1.0);
                let start = view.lens.view_point(aspect, ndc, 0.0);
                pixel
                    .cmplt(output.size)
                    .all()
                    .then(|| [start, view.lens.view_point(aspect, ndc, 1.0) - start])
            };
            self.in_flight.push_back(InFlight {
                requests: requests.iter().map(|&pixel| (pixel, line_under(pixel))).collect(),
                view: View { post: Vec::new(), ..*view },
                stamp,
                readback: Readback::of_texture(frame.gpu, &mut frame.encoder, answers.view.texture()),
            });
        }
    }

    /// The answers that have arrived, in the order in which they were asked for.
    pub fn take_answers(&mut self, gpu: &Gpu) -> Vec<PickAnswer> {
        if !self.in_flight.is_empty() {
            // Otherwise they would arrive only with the next frame, and a paused game draws none. A poll would
            // panic on a lost device.
            gpu.queue.submit([]);
        }
        let mut answers = Vec::new();
        while let Some(bytes) = self.in_flight.front().and_then(|front| front.readback.bytes()) {
            let InFlight { requests, view, stamp, .. } =
                self.in_flight.pop_front().expect("there is a front");
            let texels: Vec<[u32; 4]> = bytemuck::pod_collect_to_vec(&bytes);
            answers.extend(requests.into_iter().enumerate().map(|(column, (pixel, line))| {
                let texel = texels.get(column).filter(|texel| texel[1] != 0);
                let picked = texel.zip(line).map(|(&[instance, depth, xy, z], [start, step])| {
                    let point = start + step * f32::from_bits(depth);
                    let normal = [xy, xy >> 16, z].map(|snorm| f32::from(snorm as i16));
                    let position = view.world_from_view.transform_point3(point);
                    Picked {
                        instance,
                        position,
                        normal: Vec3::from(normal).normalize_or_zero(),
                        distance: point.distance(start),
                    }
                });
                PickAnswer { pixel, stamp, picked }
            }));
        }
        answers
    }
}
