//! Levels, constructs, input maps and shaders.

use maquette_format::limits::*;

use super::{Case, Folder, LEVEL, each, edge, growth};

const SURFACE: &str = "fn surface(in: Streams) -> Surface { return default_surface(); }";

fn shader(assets: &Folder, declarations: &str) {
    assets.write("a.wgsl", format!("{declarations}\nstruct Streams {{ position: vec3f }}\n{SURFACE}"));
}

fn level(assets: &Folder, count: usize, node: impl Fn(usize) -> String) {
    assets.write(LEVEL, format!("[nodes]\n{}", each(count, |n| format!("n{n} = {{ {} }}\n", node(n)))));
}

fn place(n: usize) -> String {
    format!("position = [{}, 0, {}]", n % 300 * 2, n / 300 * 2)
}

pub const CASES: &[Case] = &[
    edge("bytes of a level", maquette_cook::MAX_TOML_BYTES, |assets, count| {
        _ = assets.write(LEVEL, "#".repeat(count))
    }),
    edge("nodes of a level", NODES, |assets, count| level(assets, count, |_| String::new())).usually(20_000),
    edge("depth of a level", NODE_DEPTH, |assets, count| {
        level(assets, count, |n| if n > 0 { format!("parent = 'n{}'", n - 1) } else { String::new() });
    })
    .usually(400),
    growth("meshes with colours of their own", 10_000, |assets, count| {
        level(assets, count, |n| {
            format!("mesh = 'builtin:cube', {}, params.base_color = [{n}, 0, 0, 1]", place(n))
        });
    }),
    growth("bodies", 1000, |assets, count| {
        level(assets, count, |n| format!("collider.shape = 'box', body.kind = 'dynamic', {}", place(n)));
    }),
    growth("constructs placed, with overrides", 3000, |assets, count| {
        assets.write(
            "a.construct.toml",
            "[nodes]\na.mesh = 'builtin:cube'\nb = { parent = 'a', mesh = 'builtin:cube' }",
        );
        level(assets, count, |n| format!("construct = 'a.construct.toml', overrides.b.scale = {}", n + 1));
    }),
    growth("materials", 300, |assets, count| {
        (0..count).for_each(|n| {
            _ = assets.write(&format!("{n}.material.toml"), format!("params.roughness = 0.{n}"))
        });
        level(assets, count, |n| format!("mesh = 'builtin:cube', material = '{n}.material.toml'"));
    }),
    growth("texts", 1000, |assets, count| level(assets, count, |n| format!("text.value = '{n}'"))),
    edge("depth of constructs", CONSTRUCT_DEPTH, |assets, count| {
        for n in 0..count {
            let inner = if n > 0 { format!("construct = '{}.construct.toml'", n - 1) } else { String::new() };
            assets.write(&format!("{n}.construct.toml"), format!("[nodes.a]\n{inner}"));
        }
        assets.node(&format!("construct = '{}.construct.toml'", count - 1));
    }),
    edge("nodes that constructs unfold to", NODES, |assets, count| {
        assets.write("a.construct.toml", format!("[nodes]\n{}", each(999, |n| format!("n{n} = {{}}\n"))));
        level(assets, count.div_ceil(1000), |_| "construct = 'a.construct.toml'".into());
    }),
    edge("depth of a value", VALUE_DEPTH, |assets, count| {
        assets.node(&format!("custom.a = {}1{}", "[".repeat(count), "]".repeat(count)));
    }),
    edge("entries of a table", TABLE_ENTRIES, |assets, count| {
        assets.node(&each(count, |n| format!("custom.a{n} = 1\n")));
    }),
    edge("keys of a ramp", RAMP_KEYS, |assets, count| {
        assets.node(&format!("particles.size = [{}]", "1, ".repeat(count)));
    }),
    edge("particles of an emitter", EMITTER_PARTICLES, |assets, count| {
        assets.node(&format!("particles = {{ rate = 0, burst = {count} }}"));
    }),
    edge("particles of a scene", PARTICLES, |assets, count| {
        level(assets, count.div_ceil(1 << 18), |_| {
            format!("particles = {{ rate = 0, burst = {} }}", 1 << 18)
        });
    }),
    edge("bytes of a text", TEXT_BYTES, |assets, count| {
        _ = assets.node(&format!("text.value = '{}'", "a".repeat(count)))
    }),
    edge("fonts of a text", TEXT_FONTS, |assets, count| {
        assets.node(&format!("text = {{ value = 'a', font = [{}] }}", "'builtin:bold', ".repeat(count)));
    }),
    edge("layers of colliders", 32, |assets, count| {
        level(assets, count, |n| format!("collider = {{ shape = 'box', layer = 'l{n}' }}"));
    }),
    edge("bindings of an action", 64, |assets, count| {
        assets.write("a.input.toml", format!("actions.a = [{}]", "'key:a', ".repeat(count)));
    }),
    edge("bytes of a shader", SHADER_BYTES, |assets, count| shader(assets, &" ".repeat(count))),
    edge("declarations of a shader", SHADER_DECLARATIONS, |assets, count| {
        shader(assets, &each(count - 2, |n| format!("fn own{n}() {{}}\n")));
    })
    .usually(200),
    edge("operators of a shader's chain", SHADER_NESTING, |assets, count| {
        shader(assets, &format!("const a = 1{};", " + 1".repeat(count)));
    }),
    edge("textures of a shader", SHADER_TEXTURES, |assets, count| {
        shader(assets, &each(count, |n| format!("var t{n}: texture_2d<f32>;\n")));
    }),
    edge("parameters of a shader", SHADER_PARAM_FLOATS, |assets, count| {
        shader(assets, &format!("struct Params {{ {} }}", each(count, |n| format!("p{n}: f32,\n"))));
    }),
    edge("streams of a shader", SHADER_STREAMS, |assets, count| {
        assets.write(
            "a.wgsl",
            format!("struct Streams {{ {} }}\n{SURFACE}", each(count, |n| format!("s{n}: f32,\n"))),
        );
    }),
    edge("varyings of a shader", SHADER_INTERPOLANTS, |assets, count| {
        let functions = "fn varyings(in: Streams) -> Varyings { return Varyings(); }
            fn surface(in: Streams, more: Varyings) -> Surface { return default_surface(); }";
        let fields = each(count, |n| format!("v{n}: f32,\n"));
        assets.write(
            "a.wgsl",
            format!("struct Streams {{ uv: vec2f }} struct Varyings {{ {fields} }}\n{functions}"),
        );
    }),
    edge("imports of a shader", SHADER_IMPORTS, |assets, count| {
        (0..count).for_each(|n| _ = assets.write(&format!("{n}.wgsl"), format!("const c{n} = 1;")));
        shader(assets, &each(count, |n| format!("#import \"{n}.wgsl\"\n")));
    }),
    edge("depth of a shader's imports", SHADER_IMPORT_DEPTH, |assets, count| {
        (1..count)
            .for_each(|n| _ = assets.write(&format!("{n}.wgsl"), format!("#import \"{}.wgsl\"", n + 1)));
        shader(assets.write(&format!("{count}.wgsl"), ""), "#import \"1.wgsl\"");
    }),
];
