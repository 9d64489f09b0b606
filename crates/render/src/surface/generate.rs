//! Writes the entry points around a user's functions.
//!
//! Every name here starts with `maq_` or `Maq`, locals too, so none can hide one of the user's. The only text
//! taken from an asset is the names that its validation has shown to be identifiers.

use std::fmt::Write;

use maquette_format::{Blend, Scalar, Shader, ShaderParam, Stream};

use super::{MeshVariant, Pass};

macro_rules! line {
    ($text:expr, $($format:tt)*) => {{
        let _ = writeln!($text, $($format)*);
    }};
}

mod particles;
mod quads;

fn float_type(width: u32) -> &'static str {
    ["f32", "vec2f", "vec3f", "vec4f"][width as usize - 1]
}

/// A value of `width` floats, from an expression for each.
fn floats(width: u32, component: impl Fn(u32) -> String) -> String {
    format!("{}({})", float_type(width), (0..width).map(component).collect::<Vec<_>>().join(", "))
}

fn neutral(name: &str, width: u32) -> String {
    let value = Stream::neutral(name).unwrap_or([0.0; 4]);
    floats(width, |component| format!("{:?}", value[component as usize]))
}

fn load_param(start: usize, param: &ShaderParam) -> String {
    let numbers = (start..start + param.default.len()).map(|at| {
        let number = format!("maq_four_params(maq_row + {}u)[{}]", at / 4, at % 4);
        match param.scalar {
            Scalar::F32 => number,
            Scalar::Bool => format!("({number} != 0.0)"),
            scalar => format!("{}(round({number}))", scalar.as_str()),
        }
    });
    let constructor = match param.default.len() {
        1 => String::new(),
        16 => "mat4x4f".into(),
        count => format!("vec{count}"),
    };
    format!("{constructor}({})", numbers.collect::<Vec<_>>().join(", "))
}

/// A call of one of the user's functions. The compiler drops the loads of parameters that it does not read.
fn call(shader: &Shader, function: &str, first: &str, last: Option<String>) -> String {
    let params = shader.takes_params.iter().any(|name| name == function).then(|| {
        let fields: Vec<_> = shader.param_offsets().map(|(start, param)| load_param(start, param)).collect();
        format!("Params({})", fields.join(", "))
    });
    let arguments: Vec<_> = [first.to_owned()].into_iter().chain(params).chain(last).collect();
    format!("{function}({})", arguments.join(", "))
}

pub fn post_entry(shader: &Shader) -> String {
    let call = call(shader, "post", "maq_in.uv", None);
    format!(
        "@fragment fn maq_fragment(maq_in: MaqScreen) -> @location(0) vec4f {{
            maq_enter_view(maq_in.pixel.xy, true);
            let maq_row = maq_in.instance;
            return vec4f(maq_finite({call}.rgb), 1.0);
        }}"
    )
}

struct MeshCode<'a> {
    shader: &'a Shader,
    variant: &'a MeshVariant,
    /// The shader's streams, then the position and normal if it does not ask for them: name and width.
    streams: Vec<(&'a str, u32)>,
    /// Indices into `streams` of those that cross to the fragment stage as they are.
    carried: Vec<usize>,
    has_fragment: bool,
    text: String,
}

/// The entry points `maq_vertex` and, if the second result says so, `maq_fragment`.
pub fn mesh_entries(shader: &Shader, variant: &MeshVariant) -> (String, bool) {
    let mut streams: Vec<_> =
        shader.streams.iter().map(|stream| (stream.name.as_str(), stream.width)).collect();
    for name in ["position", "normal"] {
        if !streams.iter().any(|stream| stream.0 == name) {
            streams.push((name, 3));
        }
    }
    // A stream that the mesh lacks and no `vertex` writes is a constant, which need not be interpolated.
    let carried = (0..shader.streams.len()).filter(|&index| {
        let stream = &shader.streams[index];
        let varies = shader.has_vertex
            || variant.particles
            || variant.layout.stream(&stream.name).is_some()
            || (variant.quads && stream.name == "tangent");
        stream.interpolated && varies && !matches!(stream.name.as_str(), "position" | "normal")
    });
    let has_fragment =
        !matches!(variant.pass, Pass::Shadow { .. }) || shader.discards || variant.state.blend == Blend::Mask;
    let mut code =
        MeshCode { shader, variant, streams, carried: carried.collect(), has_fragment, text: String::new() };
    code.write_interface();
    if variant.quads {
        code.write_vertex_of_quads();
    } else if variant.particles {
        code.write_vertex_of_particles();
    } else {
        code.write_vertex();
    }
    if has_fragment {
        code.write_fragment();
    }
    (code.text, has_fragment)
}

impl MeshCode<'_> {
    fn index_of(&self, name: &str) -> usize {
        self.streams
            .iter()
            .position(|stream| stream.0 == name)
            .expect("position and normal are always listed")
    }

    fn needs_position(&self) -> bool {
        self.variant.pass == Pass::Forward
            || self.shader.streams.iter().any(|stream| stream.name == "position" && stream.interpolated)
    }

    fn write_interface(&mut self) {
        // Without this, a GPU may give a decal another depth than the surface that it shares its corners with.
        let invariant = if matches!(self.variant.pass, Pass::Shadow { .. }) { "" } else { "@invariant " };
        line!(self.text, "struct MaqCrossing {{\n@builtin(position) {invariant}clip: vec4f,");
        if self.has_fragment {
            let mut fields = match self.variant.quads {
                true => self.crossing_of_quads(),
                false => vec!["@interpolate(flat) instance_and_row: vec2u".into()],
            };
            fields.push("normal: vec3f".into());
            let position = self.needs_position().then(|| ("relative".to_owned(), 3));
            let streams =
                self.carried.iter().map(|&index| (format!("stream_{index}"), self.streams[index].1));
            let varyings = self
                .shader
                .varyings
                .iter()
                .enumerate()
                .map(|(index, field)| (format!("varying_{index}"), field.width));
            let floats = position.into_iter().chain(streams).chain(varyings);
            fields.extend(floats.map(|(name, width)| format!("{name}: {}", float_type(width))));
            for (location, field) in fields.iter().enumerate() {
                line!(self.text, "@location({location}) {field},");
            }
        }
        line!(self.text, "}}");
    }

    /// Components that the mesh's stream lacks come from (0, 0, 0, 1).
    fn pull(&self, name: &str, width: u32) -> String {
        let Some(field) = self.variant.layout.stream(name) else { return neutral(name, width) };
        floats(width, |component| match component {
            _ if component < field.width => {
                format!("maq_geometry[maq_record + {}u]", field.offset + component)
            }
            3 => "1.0".into(),
            _ => "0.0".into(),
        })
    }

    fn write_morphs(&mut self) {
        let layout = &self.variant.layout;
        if layout.morphs.is_empty() {
            return;
        }
        line!(self.text, "for (var maq_k = 0u; maq_k < maq_links.morph_count; maq_k++) {{");
        line!(self.text, "let maq_morph = maq_pose_row(maq_links.morphs + maq_k);");
        line!(self.text, "let maq_target = maq_record + u32(maq_morph.x) * {}u;", layout.morph_stride);
        for (index, &(name, width)) in self.streams.iter().enumerate() {
            let Some(field) = layout.morph(name) else { continue };
            let offset = floats(width, |component| match component < field.width {
                true => format!("maq_geometry[maq_target + {}u]", field.offset + component),
                false => "0.0".into(),
            });
            line!(self.text, "maq_stream_{index} += {offset} * maq_morph.y;");
        }
        line!(self.text, "}}");
    }

    /// Calls `vertex`, if there is one. Returns the expression for all the streams.
    fn write_users_vertex(&mut self) -> String {
        let own: Vec<_> = (0..self.shader.streams.len()).map(|index| format!("maq_stream_{index}")).collect();
        let gathered = format!("Streams({})", own.join(", "));
        if self.shader.has_vertex {
            line!(self.text, "let maq_moved = {};", call(self.shader, "vertex", &gathered, None));
            for (local, stream) in own.iter().zip(&self.shader.streams) {
                line!(self.text, "{local} = maq_moved.{};", stream.name);
            }
        }
        gathered
    }

    fn write_vertex(&mut self) {
        line!(
            self.text,
            "@vertex fn maq_vertex(@builtin(vertex_index) maq_index: u32, @location(0) maq_instance: u32) -> MaqCrossing {{"
        );
        line!(self.text, "maq_enter_view(vec2f(0.0), true);\nmaq_enter_instance(maq_instance);");
        line!(
            self.text,
            "let maq_links = maq_instance_links(maq_instance);\nlet maq_row = maq_links.params;"
        );
        line!(
            self.text,
            "let maq_record = maq_index * {}u;\nvar maq_out: MaqCrossing;",
            self.variant.layout.stride
        );
        for (index, &(name, width)) in self.streams.iter().enumerate() {
            let value = self.pull(name, width);
            line!(self.text, "var maq_stream_{index} = {value};");
        }
        self.write_morphs();

        let gathered = self.write_users_vertex();

        let (position, normal) = (self.index_of("position"), self.index_of("normal"));
        line!(self.text, "var maq_place = maq_relative_rows(maq_instance);");
        if self.variant.skinned {
            line!(self.text, "var maq_skin = mat3x4f();");
            for (joints, weights) in Stream::INFLUENCES {
                if [joints, weights]
                    .iter()
                    .any(|name| self.variant.layout.stream(name).is_none_or(|field| field.width != 4))
                {
                    break;
                }
                let (joints, weights) = (self.pull(joints, 4), self.pull(weights, 4));
                line!(self.text, "maq_skin += maq_blend_joints(maq_links.palette, {joints}, {weights});");
            }
            line!(self.text, "maq_place = maq_compose(maq_place, maq_skin);");
        }
        line!(self.text, "let maq_relative = vec4f(maq_stream_{position}, 1.0) * maq_place;");
        line!(self.text, "maq_out.clip = maq_view.clip_from_relative * vec4f(maq_relative, 1.0);");
        if self.has_fragment {
            line!(self.text, "maq_out.instance_and_row = vec2u(maq_instance, maq_row);");
            self.write_crossing(&gathered, normal);
        }
        line!(self.text, "return maq_out;\n}}");
    }

    fn write_crossing(&mut self, gathered: &str, normal: usize) {
        line!(self.text, "maq_out.normal = maq_place_normal(maq_place, maq_stream_{normal});");
        if self.needs_position() {
            line!(self.text, "maq_out.relative = maq_relative;");
        }
        for &index in &self.carried {
            match self.streams[index].0 {
                "tangent" => line!(
                    self.text,
                    "maq_out.stream_{index} = maq_place_tangent(maq_place, maq_stream_{index});"
                ),
                _ => line!(self.text, "maq_out.stream_{index} = maq_stream_{index};"),
            }
        }
        if !self.shader.varyings.is_empty() {
            line!(self.text, "let maq_varyings = {};", call(self.shader, "varyings", gathered, None));
            for (index, field) in self.shader.varyings.iter().enumerate() {
                line!(self.text, "maq_out.varying_{index} = maq_varyings.{};", field.name);
            }
        }
    }

    fn write_fragment(&mut self) {
        let output = match self.variant.pass {
            Pass::GBuffer => "-> @location(0) vec4u",
            Pass::Forward => "-> @location(0) vec4f",
            Pass::Shadow { .. } => "",
        };
        line!(
            self.text,
            "@fragment fn maq_fragment(maq_in: MaqCrossing, @builtin(front_facing) maq_front: bool) {output} {{"
        );
        line!(
            self.text,
            "maq_enter_view(maq_in.clip.xy, maq_front);\nlet maq_side = select(-1.0, 1.0, maq_front);"
        );
        if self.variant.quads {
            self.write_fragment_start_of_quads();
        } else {
            line!(
                self.text,
                "let maq_instance = maq_in.instance_and_row.x;\nlet maq_row = maq_in.instance_and_row.y;"
            );
            line!(self.text, "maq_enter_instance(maq_instance);");
        }
        line!(self.text, "maq_inputs.normal = maq_unit(maq_in.normal) * maq_side;");

        let fields =
            self.shader.streams.iter().enumerate().map(|(index, stream)| match stream.name.as_str() {
                "position" if self.needs_position() => "maq_in.relative + maq_view.position".into(),
                "normal" => "maq_inputs.normal".into(),
                "tangent" if self.carried.contains(&index) => {
                    format!("maq_square_tangent(maq_in.stream_{index}) * maq_side")
                }
                _ if self.carried.contains(&index) => format!("maq_in.stream_{index}"),
                name => neutral(name, stream.width),
            });
        let fields = fields.enumerate().map(|(index, usual)| {
            if self.variant.quads { self.stream_of_quads(index, usual) } else { usual }
        });
        let streams = format!("Streams({})", fields.collect::<Vec<_>>().join(", "));
        let varyings: Vec<_> =
            (0..self.shader.varyings.len()).map(|index| format!("maq_in.varying_{index}")).collect();
        let varyings = (!varyings.is_empty()).then(|| format!("Varyings({})", varyings.join(", ")));
        line!(self.text, "var maq_surface = {};", call(self.shader, "surface", &streams, varyings));
        if self.variant.quads {
            self.write_fragment_end_of_quads();
        }

        let blend = self.variant.state.blend;
        if blend == Blend::Mask {
            line!(self.text, "if maq_surface.base_color.a < maq_surface.alpha_cutoff {{ discard; }}");
        }
        let alpha =
            if matches!(blend, Blend::Alpha | Blend::Additive) { "maq_surface.base_color.a" } else { "1.0" };
        match self.variant.pass {
            Pass::GBuffer => {
                line!(self.text, "return maq_pack(maq_sample_of(maq_surface), maq_instance);")
            }
            Pass::Forward => {
                let covers = blend != Blend::Additive;
                if self.variant.particles {
                    // They overlap many times over, and most need no light.
                    line!(
                        self.text,
                        "if maq_surface.unlit {{ return maq_through_fog(maq_sample_of(maq_surface).emissive, maq_in.relative, {alpha}, {covers}); }}"
                    );
                }
                line!(
                    self.text,
                    "return maq_forward(maq_sample_of(maq_surface), maq_in.relative, maq_in.clip.xy, {alpha}, {covers});"
                );
            }
            Pass::Shadow { .. } => {}
        }
        line!(self.text, "}}");
    }
}
