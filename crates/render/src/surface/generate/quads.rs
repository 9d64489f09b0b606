//! The parts of the entry points that differ for voxels, whose streams are made from packed quads.

use std::fmt::Write;

use super::{MeshCode, Pass, neutral};

/// The first `width` components of a `vec4f`.
fn cut(vector: &str, width: u32) -> String {
    format!("{vector}.{}", &"xyzw"[..width as usize])
}

/// A stream that both stages can work out from `maq_uv` and `maq_look`.
fn of_look(name: &str, width: u32) -> Option<String> {
    let vector = match name {
        "uv" => "vec4f(maq_uv, 0.0, 1.0)",
        "glow" => "vec4f(maq_look.glow, 0.0, 0.0, 1.0)",
        "roughness" => "vec4f(maq_look.roughness, 0.0, 0.0, 1.0)",
        _ => return None,
    };
    Some(cut(vector, width))
}

impl MeshCode<'_> {
    /// Whether quads overlap and then share out their pixels. That cannot follow vertices that a shader moves.
    fn shares_out_pixels(&self) -> bool {
        self.variant.pass == Pass::Forward && !self.shader.has_vertex
    }

    /// What crosses besides the streams: each field's attribute, name and type.
    pub(super) fn crossing_of_quads(&self) -> Vec<String> {
        let own = ["@interpolate(flat) look: vec4u", "tile_uv: vec2f"];
        let corners = ["@interpolate(flat) low: vec3f", "@interpolate(flat) high: vec3f"];
        own.into_iter()
            .chain(corners.into_iter().filter(|_| self.shares_out_pixels()))
            .map(String::from)
            .collect()
    }

    pub(super) fn write_vertex_of_quads(&mut self) {
        line!(
            self.text,
            "@vertex fn maq_vertex(@builtin(vertex_index) maq_index: u32, @location(0) maq_chunk: vec3f, @location(1) maq_run: u32) -> MaqCrossing {{
            maq_enter_view(vec2f(0.0), true);
            maq_enter_world();
            let maq_row = maq_world.params;
            let maq_corner = maq_pull_corner(maq_index, maq_run);
            let maq_look = maq_voxel_look(maq_corner.look);
            let maq_uv = maq_corner.uv;
            var maq_anchored = maq_chunk + maq_corner.position;
            let maq_unmoved = maq_world.anchor + maq_anchored;
            var maq_out: MaqCrossing;"
        );
        for (index, &(name, width)) in self.streams.iter().enumerate() {
            let value = match name {
                "position" => cut("vec4f(maq_unmoved, 1.0)", width),
                "normal" => cut("vec4f(maq_corner.normal, 1.0)", width),
                "tangent" => cut("maq_corner.tangent", width),
                _ => of_look(name, width).unwrap_or_else(|| neutral(name, width)),
            };
            line!(self.text, "var maq_stream_{index} = {value};");
        }
        let gathered = self.write_users_vertex();
        if self.shader.has_vertex {
            let position = self.index_of("position");
            line!(self.text, "maq_anchored += maq_stream_{position} - maq_unmoved;");
        }
        line!(self.text, "let maq_place = maq_world.relative_from_anchored;");
        line!(self.text, "let maq_relative = vec4f(maq_anchored, 1.0) * maq_place;");
        if self.variant.pass != Pass::Forward || self.shares_out_pixels() {
            line!(self.text, "maq_out.clip = maq_sealed(maq_relative, maq_corner);");
        } else {
            line!(self.text, "maq_out.clip = maq_view.clip_from_relative * vec4f(maq_relative, 1.0);");
        }
        if self.has_fragment {
            line!(self.text, "maq_out.look = maq_corner.look;\nmaq_out.tile_uv = maq_uv;");
            self.write_crossing(&gathered, self.index_of("normal"));
        }
        if self.shares_out_pixels() {
            line!(
                self.text,
                "maq_out.low = maq_chunk + maq_corner.low;\nmaq_out.high = maq_chunk + maq_corner.high;"
            );
        }
        line!(self.text, "return maq_out;\n}}");
    }

    pub(super) fn write_fragment_start_of_quads(&mut self) {
        line!(
            self.text,
            "maq_enter_world();
            let maq_instance = maq_world.instance;
            let maq_row = maq_world.params;
            let maq_look = maq_voxel_look(maq_in.look);
            let maq_uv = maq_in.tile_uv;
            let maq_paint = maq_voxel_paint(maq_look, maq_uv, maq_block_atlas, maq_block_sampler, maq_world.tile_size);"
        );
    }

    /// What `surface` gets for a stream, where a mesh would give it `usual`.
    pub(super) fn stream_of_quads(&self, index: usize, usual: String) -> String {
        let (name, width) = self.streams[index];
        match name {
            "color" => format!("{usual} * {}", cut("vec4f(maq_paint.rgb, 1.0)", width)),
            _ => of_look(name, width).filter(|_| !self.carried.contains(&index)).unwrap_or(usual),
        }
    }

    /// Leaves keep their holes and water its clearness, whatever the shader reads.
    pub(super) fn write_fragment_end_of_quads(&mut self) {
        line!(self.text, "maq_surface.base_color.a *= maq_paint.a;");
        if self.shares_out_pixels() {
            line!(self.text, "if !maq_owns_pixel(maq_in.clip.xy, maq_in.low, maq_in.high) {{ discard; }}");
        }
    }
}
