//! The functions that the engine calls: checks what they take and return, and writes entry points that call them.

use super::{
    outline::{Declaration, Outline},
    sources::Sources,
};
use crate::{Result, ShaderForm};

/// A function's name, its first argument's name and type, and its result.
const FUNCTIONS: [(&str, &str, &str, &str); 4] = [
    ("vertex", "in", "Streams", "Streams"),
    ("varyings", "in", "Streams", "Varyings"),
    ("surface", "in", "Streams", "Surface"),
    ("post", "uv", "vec2f", "vec4f"),
];

pub(super) struct Signatures {
    /// Nothing for a library.
    pub form: Option<ShaderForm>,
    pub takes_params: Vec<String>,
    /// Calls each function in the stage in which the renderer will.
    pub entry_points: String,
}

pub(super) fn check(outline: &Outline, sources: &Sources) -> Result<Signatures> {
    let has = |name| outline.find("fn", name).is_some();
    let form = has("post").then_some(ShaderForm::Post).or(has("surface").then_some(ShaderForm::Surface));
    let mut found = Signatures { form, takes_params: Vec::new(), entry_points: String::new() };
    if form.is_none() {
        return Ok(found);
    }
    let (mut vertex_calls, mut fragment_calls) = (String::new(), String::new());
    for (name, first_name, first, result) in FUNCTIONS {
        let Some(function) = outline.find("fn", name) else { continue };
        if form == Some(ShaderForm::Post) && name != "post" {
            let cause = format!("a shader that has `fn post` cannot have `fn {name}` too");
            return Err(sources.refuse(function.name.at, cause, "put them in separate files"));
        }
        let takes_params = takes(function, "Params");
        let takes_varyings = name == "surface" && has("varyings");
        if name == "surface" && takes(function, "Varyings") && !takes_varyings {
            let fix = "add `fn varyings(in: Streams) -> Varyings`";
            return Err(sources.refuse(
                function.name.at,
                "`surface` takes `Varyings`, which nothing makes",
                fix,
            ));
        }
        let arguments = |params: bool| {
            [
                (first_name, first, true),
                ("params", "Params", params),
                ("varyings", "Varyings", takes_varyings),
            ]
            .into_iter()
            .filter_map(|(name, kind, taken)| taken.then_some((name, kind)))
        };
        let written = function.members.iter().map(|argument| argument.written_type.as_str());
        if !written.eq(arguments(takes_params).map(|argument| argument.1)) || function.result != result {
            let wanted: Vec<String> = arguments(true).map(|(name, kind)| format!("{name}: {kind}")).collect();
            let fix =
                format!("write `fn {name}({}) -> {result}`; `params` may be left out", wanted.join(", "));
            return Err(sources.refuse(function.name.at, format!("`{name}` has the wrong signature"), fix));
        }
        if takes_params {
            found.takes_params.push(name.into());
        }
        let zeros: Vec<String> = arguments(takes_params).map(|(_, kind)| format!("{kind}()")).collect();
        let calls = if matches!(name, "surface" | "post") { &mut fragment_calls } else { &mut vertex_calls };
        *calls += &format!("_ = {name}({}); ", zeros.join(", "));
    }
    found.entry_points = format!(
        "@vertex fn maq_vertex() -> @builtin(position) vec4f {{ {vertex_calls}return vec4f(); }}\n\
         @fragment fn maq_fragment() {{ {fragment_calls}}}\n"
    );
    Ok(found)
}

fn takes(function: &Declaration, kind: &str) -> bool {
    function.members.iter().any(|argument| argument.written_type == kind)
}
