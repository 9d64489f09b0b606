use super::*;
use crate::{
    AssetName, Cooked, Kind, Problem, ProblemKind, Result, Scalar, Shader, ShaderForm, builtin, limits,
};

const STREAMS: &str = "struct Streams { position: vec3f, normal: vec3f, uv: vec2f, heat: f32 }\n";
const SURFACE: &str = "fn surface(in: Streams) -> Surface { return default_surface(); }\n";

/// Compiles the first of `files`, which may import the others.
fn compile_files(files: &[(&str, &str)]) -> Result<Option<Shader>> {
    compile_file(&files[0].0.into(), files[0].1, &mut |name| {
        let found = files.iter().find(|file| AssetName::new(file.0) == *name);
        found
            .map(|file| file.1.into())
            .ok_or_else(|| Problem::new(ProblemKind::NotFound, "no such file", "add it"))
    })
}

fn shader(source: &str) -> Shader {
    compile_files(&[("a.wgsl", source)]).unwrap().expect("not a library")
}

fn read_streams(shader: &Shader) -> Vec<&str> {
    shader.streams.iter().filter(|stream| stream.interpolated).map(|stream| &*stream.name).collect()
}

#[test]
fn the_built_in_shaders_compile() {
    let all: Vec<Shader> = (builtin::names(Kind::Shader).into_iter())
        .map(|name| shader(builtin::shader_source(&name.into()).unwrap()))
        .collect();
    all.iter().for_each(|shader| shader.validate().unwrap());
    let default = |name: &str| &all[0].params.iter().find(|param| param.name == name).unwrap().default;
    assert_eq!(*default("base_color"), [1.0; 4]);
    assert_eq!(*default("roughness"), [0.8]);
    assert_eq!(*default("emissive"), [0.0; 3]);
    assert_eq!(*default("normal_matrix"), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(read_streams(&all[0]), ["normal", "tangent", "uv", "uv1", "color"]);
    assert_eq!(all[0].textures.len(), 5);
}

#[test]
fn defaults_take_their_parameters_types() {
    let found = shader(&format!(
        "{STREAMS}{SURFACE}alias Tint = vec3<f32>;
        struct Params {{ a: f32, b: vec2<i32>, c: u32, d: bool, e: mat4x4<f32>, f: Tint, g: vec4f, h: vec2<bool> }}
        const default_a = 3; const default_b = vec2(-1, 2) * 2; const default_c = 7; const default_d = true;
        const default_e = mat4x4f(vec4f(1), vec4f(), vec4f(vec2f(2), 3, 4), vec4f(5)); const default_f = vec3(0.5);"
    ));
    let params: Vec<_> = found.params.iter().map(|param| (param.scalar, &param.default[..])).collect();
    let matrix = [1., 1., 1., 1., 0., 0., 0., 0., 2., 2., 3., 4., 5., 5., 5., 5.];
    let expected: [(Scalar, &[f32]); 8] = [
        (Scalar::F32, &[3.0]),
        (Scalar::I32, &[-2.0, 4.0]),
        (Scalar::U32, &[7.0]),
        (Scalar::Bool, &[1.0]),
        (Scalar::F32, &matrix),
        (Scalar::F32, &[0.5; 3]),
        (Scalar::F32, &[0.0; 4]),
        (Scalar::Bool, &[0.0; 2]),
    ];
    assert_eq!(params, expected);
}

#[test]
fn only_what_surface_reads_is_interpolated() {
    let helpers = "var<private> kept: Streams;
        fn vertex(in: Streams) -> Streams { var out = in; out.position += in.normal * in.heat; return out; }
        fn through(s: ptr<function, Streams>) -> f32 { return (*s).heat; }
        fn recall() -> vec2f { if kept.uv.x > 1.0 { discard; } return kept.uv; }";
    for (body, read, discards) in [
        ("", &[][..], false),
        ("var copy = in; copy.heat = 1.0; out.normal = copy.normal;", &["normal"], false),
        ("var copy = in; copy.heat += 1.0;", &["heat"], false),
        ("var copy = in; out.metallic = through(&copy);", &["heat"], false),
        ("kept = in; loop { out.metallic = recall().x; break; }", &["uv"], true),
        ("out.emissive = array(in, in)[1].position;", &["position"], false),
    ] {
        let surface = format!(
            "fn surface(in: Streams) -> Surface {{ var out = default_surface(); {body} return out; }}"
        );
        let found = shader(&format!("{STREAMS}{helpers}{surface}"));
        assert_eq!(
            (&read_streams(&found)[..], found.discards, found.has_vertex),
            (read, discards, true),
            "{body}"
        );
    }
}

#[test]
fn params_may_be_left_out_of_any_function() {
    let found = shader(&format!(
        "{STREAMS}struct Params {{ k: f32 }} struct Varyings {{ height: f32, flow: vec2f }}
        fn varyings(in: Streams, p: Params,) -> Varyings {{ return Varyings(in.heat * p.k, in.uv); }}
        fn surface(in: Streams, v: Varyings) -> Surface {{ var s = default_surface(); s.metallic = v.height; return s; }}"
    ));
    assert_eq!(found.takes_params, ["varyings"]);
    assert_eq!(found.varyings.iter().map(|field| field.width).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_post_shader_reads_the_scene() {
    let found = shader(
        "struct Params { k: f32 } fn post(uv: vec2<f32>, params: Params) -> vec4f {
            return maq_scene_color(uv) * maq_scene_depth(uv) + vec4f(maq_scene_normal(uv) + maq_scene_position(uv), params.k);
        }",
    );
    assert_eq!((found.form, found.streams.len(), &*found.takes_params[0]), (ShaderForm::Post, 0, "post"));
}

#[test]
fn imports_are_found_from_assets_or_beside_the_file_and_taken_once() {
    let main = format!(
        "\u{feff}#import \"lib/a.wgsl\" // noise\r\nimport near.wgsl;\n/*\n#import \"gone.wgsl\"\n*/{STREAMS}{SURFACE}const sum = a + b + near;"
    );
    let found = compile_files(&[
        ("fx/main.wgsl", &main),
        ("fx/near.wgsl", "import \"../lib/B.wgsl\";\nconst near = 1;"),
        ("lib/a.wgsl", "#import b.wgsl\nconst a = 1; // no new line"),
        ("lib/b.wgsl", "#import \"./a.wgsl\"\n#import \"fx/main.wgsl\"\nconst b = 1;"),
    ]);
    let source = found.unwrap().unwrap().source;
    naga::front::wgsl::parse_str(&format!("{source}{PRELUDE}")).unwrap();
}

#[test]
fn a_library_may_lean_on_its_importer_but_must_parse() {
    assert_eq!(compile_files(&[("a.wgsl", "fn warm(in: Streams) -> f32 { return in.heat; }")]), Ok(None));
    assert_eq!(compile_files(&[("a.wgsl", "")]), Ok(None));
    let broken = compile_files(&[("a.wgsl", "fn warm(in: Streams) -> f32 {\n  return 1 +; }")]);
    assert_eq!(broken.unwrap_err().position(), Some((2, 13)));
}

/// Each has `§` where the error must be, and words that it must hold. `SURFACE` and `STREAMS` are added if missing.
const MISTAKES: &[(&str, &str)] = &[
    ("fn f() -> f32 { return §maq_tim(); }", "did you mean `maq_time`"),
    ("fn f(in: Streams) -> f32 { return in.§haet; }", "did you mean `heat`"),
    ("fn f() -> vec4f { return §maq_scene_color(vec2f()); }", "post-process"),
    ("fn f() { let é = 1 §let b = 2; }", "expected"),
    ("fn f() { var s = default_surface(); s.§color = vec4f(); }", "base_color"),
    ("fn f() { let §target = 1; }", "`target_`"),
    ("fn f(a: bool) -> f32 { return a §? 1.0 : 0.0; }", "select"),
    ("var t: texture_2d<f32>; fn f() { _ = §textureSample(t, t_sampler, vec3f()); }", "vec2f"),
    ("fn f() §{ if true { }", "never closed"),
    ("fn f() { let a = §(1; }", "never closed"),
    ("fn f() { } §}", "closes nothing"),
    ("§/* a /* b */", "never ends"),
    ("const a = §1", "middle of a declaration"),
    ("§#define A 1", "no other directives"),
    ("§#import \"gone.wgsl\"", "cannot import \"gone.wgsl\""),
    ("fn f(a: vec3f, b: vec2f) -> vec3f {\n return §a + b; }", "operator"),
    ("fn f(a: vec3f) -> vec4f { §return a; }", "type"),
    ("fn f(a: vec3f) { var s = default_surface();\n §s.base_color = a; }", "type"),
    ("fn g(a: f32) {} fn f(a: vec3f) {\n §g(a); }", "argument 1"),
    ("fn f(a: f32) {\n §if a {} }", "bool"),
    ("fn f(in: Streams) {\n §in.heat = 1.0; }", "assign"),
    ("§fn f(a: f32) -> f32 { if a > 0.0 { return a; } }", "return"),
    ("fn §surface(in: Streams) -> vec4f { return vec4f(); }", "-> Surface"),
    ("fn §surface() -> Surface { return default_surface(); }", "in: Streams"),
    ("fn §vertex(in: Streams) -> vec3f { return in.position; }", "-> Streams"),
    ("fn vertex(in: Streams, params: §Params) -> Streams { return in; }", "struct Params"),
    (
        "struct Varyings { a: f32 } fn §surface(in: Streams, v: Varyings) -> Surface { return default_surface(); }",
        "fn varyings",
    ),
    (
        "fn post(uv: vec2f) -> vec4f { return vec4f(); } fn §surface(in: Streams) -> Surface { return default_surface(); }",
        "separate",
    ),
    ("struct Streams { §position: vec4f }", "a vec3f"),
    ("struct Streams { position: vec3f, §tangent: vec3f }", "a vec4f"),
    ("struct Streams { position: vec3f, §id: u32 }", "an f32"),
    ("struct Params { a: f32, §b: array<f32, 4> }", "mat4x4f"),
    ("struct Params { §a: mat3x3f }", "mat4x4f"),
    ("struct Params { a: vec3f } const §default_a = 1.0;", "vec3f(…)"),
    ("struct Params { a: §vec3g } const default_a = 1.0;", "vec3"),
    ("struct Params { §a: f32 } var a: texture_2d<f32>;", "both"),
    ("§@fragment fn main() {}", "entry points"),
    ("§@group(0) @binding(0) var t: texture_2d<f32>;", "bindings"),
    ("var<uniform> §u: f32;", "struct Params"),
    ("var<storage, read> §u: array<f32>;", "struct Params"),
    ("override §u: f32;", "struct Params"),
    ("var §u: f32;", "struct Params"),
    ("var §t: texture_cube<f32>;", "texture_2d<f32>"),
    ("var §s: sampler;", "comes with"),
    ("var t: texture_2d<f32>; var §t_sampler: sampler;", "comes with"),
    ("fn §maq_mine() {}", "maq_"),
    ("fn §normalize(v: vec3f) -> vec3f { return v; }", "hide"),
    ("struct §Surface { a: f32 }", "engine declares"),
    ("fn f() -> Surface { return §Surface(); }", "default_surface()"),
    ("fn f() -> Surface { var s: §Surface; return s; }", "default_surface()"),
    ("fn vertex(in: Streams) -> Streams { §discard; return in; }", "`vertex`"),
    (
        "fn g(x: f32) -> f32 { return §dpdx(x); } fn vertex(in: Streams) -> Streams { _ = g(in.heat); return in; }",
        "derivative",
    ),
    (
        "var t: texture_2d<f32>; fn vertex(in: Streams) -> Streams { _ = §textureSample(t, t_sampler, in.uv); return in; }",
        "textureSampleLevel",
    ),
];

#[test]
fn each_mistake_is_shown_where_it_is_in_a_shader_or_in_its_import() {
    for (marked, words) in MISTAKES {
        let before = &marked[..marked.find('§').unwrap()];
        let (line, column) =
            (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        let unless = |word: &str, text| if marked.contains(word) { "" } else { text };
        let rest = format!(
            "{}{}",
            unless("struct Streams", STREAMS),
            unless("surface(in", unless("§surface", SURFACE))
        );
        let (mistake, above) = (marked.replace('§', ""), rest.lines().count());
        let alone = compile_files(&[("a.wgsl", &format!("{rest}{mistake}"))]);
        let imported = compile_files(&[("a.wgsl", &format!("#import b.wgsl\n{rest}")), ("b.wgsl", &mistake)]);
        for (result, file, line) in [(alone, "a.wgsl", line + above), (imported, "b.wgsl", line)] {
            let problem = result.expect_err(marked);
            assert_eq!(
                (problem.file(), problem.position()),
                (Some(file), Some((line as u32, column as u32))),
                "{marked}\n{problem}"
            );
            assert!(problem.to_string().contains(words), "{marked}\n{problem}");
        }
    }
}

#[test]
fn each_limit_admits_its_own_size_and_refuses_one_more() {
    fn each(count: usize, text: impl Fn(usize) -> String) -> String {
        (0..count).map(text).collect()
    }
    type Source = fn(usize) -> String;
    let cases: [(usize, Source); 5] = [
        (limits::SHADER_STREAMS, |n| {
            format!("struct Streams {{ {} }}{SURFACE}", each(n, |i| format!("s{i}: f32,")))
        }),
        (limits::SHADER_TEXTURES, |n| {
            format!("{STREAMS}{SURFACE}{}", each(n, |i| format!("var t{i}: texture_2d<f32>;")))
        }),
        (limits::SHADER_PARAM_FLOATS / 16, |n| {
            format!("{STREAMS}{SURFACE}struct Params {{ {} }}", each(n, |i| format!("m{i}: mat4x4f,")))
        }),
        (limits::SHADER_INTERPOLANTS, |n| {
            let (fields, reads) =
                (each(n, |i| format!("s{i}: f32,")), each(n, |i| format!("s.metallic += in.s{i};")));
            format!(
                "struct Streams {{ {fields} }} fn surface(in: Streams) -> Surface {{ var s = default_surface(); {reads} return s; }}"
            )
        }),
        (limits::SHADER_DECLARATIONS - 3, |n| {
            format!(
                "{STREAMS}{SURFACE}{}fn g{n}() {{}}",
                each(n, |i| format!("fn g{i}() {{ g{}(); }}", i + 1))
            )
        }),
    ];
    for (limit, source) in cases {
        shader(&source(limit)).validate().unwrap();
        assert_eq!(compile_files(&[("a.wgsl", &source(limit + 1))]).unwrap_err().kind(), ProblemKind::Limit);
    }
    let mut endless = |name: &AssetName| Ok(format!("#import x{name}"));
    assert_eq!(compile(&"a".into(), "#import b", &mut endless).unwrap_err().kind(), ProblemKind::Limit);
}

#[test]
fn no_depth_of_code_overflows_a_small_stack() {
    let shapes = [
        ("(", "x", ")"),
        ("-(", "x", ")"),
        ("x + ", "x", ""),
        ("sin(", "x", ")"),
        ("- ", "x", ""),
        ("", "vec2(x)", ".yx"),
    ];
    let check = move || {
        for count in [10, 30, 60, 120, 250, 20_000] {
            let expressions = shapes.map(|(before, core, after)| {
                format!("_ = {}{core}{};", before.repeat(count), after.repeat(count))
            });
            let blocks = [
                format!("{}{{}}", "if x > 0.0 {} else ".repeat(count)),
                "{".repeat(count) + &"}".repeat(count),
            ];
            for body in expressions.iter().chain(&blocks) {
                match compile_files(&[("a.wgsl", &format!("{STREAMS}{SURFACE}fn f(x: f32) {{ {body} }}"))]) {
                    Ok(_) => assert!(count < 20_000),
                    Err(problem) => {
                        assert!(count > 30 && problem.kind() == ProblemKind::Limit, "{count}: {problem}")
                    }
                }
            }
        }
    };
    // A main thread on Windows has this much.
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn damaged_text_never_panics_and_is_blamed_inside_the_file() {
    let mut random = fastrand::Rng::with_seed(3);
    let whole: Vec<char> = builtin::shader_source(&builtin::UNLIT.into()).unwrap().chars().collect();
    let marks: Vec<char> = "<>(){};:,@#é/*\n =.".chars().collect();
    for _ in 0..1500 {
        let mut text = whole.clone();
        let at = random.usize(..text.len() - 8);
        text.splice(
            at..at + random.usize(..8),
            (0..random.usize(..3)).map(|_| marks[random.usize(..marks.len())]),
        );
        let text = String::from_iter(text);
        match compile_files(&[("a.wgsl", &text)]) {
            Ok(found) => found.iter().for_each(|shader| shader.validate().unwrap()),
            Err(problem) => {
                assert!(problem.position().unwrap().0 as usize <= text.lines().count(), "{text}\n{problem}")
            }
        }
    }
}

/// Released shaders and models depend on both lists. If a new naga changes one, keep a copy of the old in this crate.
#[test]
fn the_names_that_shaders_cannot_take_are_those_of_the_first_release() {
    use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};
    let digest = |words: &[&str]| {
        let sorted = Vec::from_iter(std::collections::BTreeSet::from_iter(words.iter().copied()));
        blake3::hash(sorted.join(" ").as_bytes()).to_hex()[..16].to_owned()
    };
    assert_eq!([digest(BUILTIN_IDENTIFIERS), digest(RESERVED)], ["bbcf9780d4a63724", "4aa44eacda0dccb8"]);
}
