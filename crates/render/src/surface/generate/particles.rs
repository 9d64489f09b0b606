//! The vertex stage of particles, whose streams are worked out from their births, in world space.

use std::fmt::Write;

use super::{MeshCode, neutral};

/// A stream as a `vec4f`, if particles have it.
fn stream_of_particle(name: &str) -> Option<String> {
    Some(match name {
        "position" => "vec4f(maq_unmoved, 1.0)".into(),
        "normal" => "vec4f(cross(maq_corner.right, maq_corner.up), 1.0)".into(),
        "tangent" => "vec4f(maq_corner.right, 1.0)".into(),
        "color" => "maq_corner.color".into(),
        "center" | "velocity" => format!("vec4f(maq_corner.{name}, 1.0)"),
        "uv" | "uv1" => format!("vec4f(maq_corner.{name}, 0.0, 1.0)"),
        "age" | "lifetime" | "random" | "size" => format!("vec4f(maq_corner.{name}, 0.0, 0.0, 1.0)"),
        _ => return None,
    })
}

impl MeshCode<'_> {
    pub(super) fn write_vertex_of_particles(&mut self) {
        line!(
            self.text,
            "@vertex fn maq_vertex(@builtin(vertex_index) maq_index: u32, @location(0) maq_instance: u32) -> MaqCrossing {{
            maq_enter_view(vec2f(0.0), true);
            maq_enter_instance(maq_instance);
            let maq_links = maq_instance_links(maq_instance);
            let maq_row = maq_links.params;
            let maq_corner = maq_particle(maq_index, maq_instance, maq_links);
            var maq_relative = maq_corner.relative;
            let maq_unmoved = maq_relative + maq_view.position;
            var maq_out: MaqCrossing;"
        );
        for (index, &(name, width)) in self.streams.iter().enumerate() {
            let own =
                stream_of_particle(name).map(|vector| format!("{vector}.{}", &"xyzw"[..width as usize]));
            line!(self.text, "var maq_stream_{index} = {};", own.unwrap_or_else(|| neutral(name, width)));
        }
        let gathered = self.write_users_vertex();
        if self.shader.has_vertex {
            let position = self.index_of("position");
            line!(self.text, "maq_relative += maq_stream_{position} - maq_unmoved;");
        }
        // The corners of one that is dead, or not yet born, meet in a point outside the picture.
        line!(
            self.text,
            "maq_out.clip = select(vec4f(2.0, 2.0, 0.5, 1.0), maq_view.clip_from_relative * vec4f(maq_relative, 1.0), maq_corner.is_alive);"
        );
        if self.has_fragment {
            line!(
                self.text,
                "let maq_place = mat3x4f(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), vec4f(0.0, 0.0, 1.0, 0.0));
                maq_out.instance_and_row = vec2u(maq_instance, maq_row);"
            );
            self.write_crossing(&gathered, self.index_of("normal"));
        }
        line!(self.text, "return maq_out;\n}}");
    }
}
