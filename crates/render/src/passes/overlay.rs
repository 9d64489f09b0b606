//! A table of each pass's CPU and GPU time in the picture's corner, in a tiny font of its own.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use maquette_format::Result;

use crate::{
    Gpu,
    recorder::{Depth, Inputs, Program, Recorder},
    resources::{GrowingBuffer, Target},
    uniforms::Features,
};

const COLUMNS: usize = 29;

/// Three pixels by five: one octal digit for each row, from the top.
const LETTERS: [u32; 26] = [
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655,
    0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25573, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552,
    0o55775, 0o55255, 0o55222, 0o71247,
];
const DIGITS: [u32; 10] =
    [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];

const PROGRAM: Program = Program {
    adjust: |recipe| {
        const ATTRIBUTES: &[wgpu::VertexAttribute] =
            &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Uint32];
        (recipe.vertex, recipe.attributes) =
            ("place_letter", Some((wgpu::VertexStepMode::Instance, ATTRIBUTES)));
        recipe.primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
        recipe
            .color
            .iter_mut()
            .for_each(|color| color.blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING));
    },
    ..Program::new("draw_letter", &[include_str!("overlay.wgsl")])
};

/// Its corner and size are fractions of the picture.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Cell {
    corner: Vec2,
    size: Vec2,
    glyph: u32,
}

fn glyph(letter: u8) -> u32 {
    match letter {
        b'a'..=b'z' => LETTERS[usize::from(letter - b'a')],
        b'0'..=b'9' => DIGITS[usize::from(letter - b'0')],
        b'.' => 0o00002,
        b'-' => 0o00700,
        _ => 0,
    }
}

pub struct Overlay(GrowingBuffer);

impl Overlay {
    pub fn new(gpu: &Gpu) -> Self {
        Self(GrowingBuffer::new(gpu, "overlay", wgpu::BufferUsages::VERTEX))
    }

    pub fn record(&mut self, frame: &mut Recorder, target: &Target) -> Result<()> {
        let (times, stats) = (&frame.caches.timer.times, frame.stats);
        let mut rows = vec![format!("{:13}{:>7}{:>7}", "ms", "cpu", "gpu")];
        rows.extend(times.iter().map(|time| {
            format!(
                "{:13}{:7.2}{:>7}",
                time.name,
                time.cpu_ms,
                time.gpu_ms.map_or("-".into(), |ms| format!("{ms:.2}"))
            )
        }));
        let counts =
            [("visible", stats.visible), ("draw calls", stats.draw_calls), ("triangles", stats.triangles)];
        rows.extend(counts.map(|(name, count)| format!("{name:13}{count:14}")));

        let size = Vec2::new(4.0, 7.0) * (target.size.y / 360).max(1) as f32 / target.size.as_vec2();
        let cells = rows.iter().enumerate().flat_map(|(row, text)| {
            let letters = [b' '].into_iter().chain(text.bytes()).chain(std::iter::repeat(b' ')).take(COLUMNS);
            letters.enumerate().map(move |(column, letter)| Cell {
                corner: Vec2::new(column as f32, row as f32) * size,
                size,
                glyph: glyph(letter),
            })
        });
        let cells: Vec<_> = cells.collect();
        frame.fill(&mut self.0, &cells)?;
        let (pipeline, inputs) =
            (frame.pipeline(&PROGRAM, Features::default(), target.format), frame.inputs(Inputs::default()));
        frame.pass("overlay", Some((target, None)), Depth::None, |pass, stats| {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(1, &inputs, &[]);
            pass.set_vertex_buffer(0, self.0.buffer.slice(..));
            pass.draw(0..4, 0..cells.len() as u32);
            stats.draw_calls += 1;
            stats.triangles += 2 * cells.len() as u64;
        });
        Ok(())
    }
}
