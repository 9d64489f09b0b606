//! `include/maquette.h` is written from `src/api/`: each file is a section, and its `//!` text the section's opening.

use std::{env, fs, path::PathBuf};

use maquette_testing::workspace;

const REWRITE: &str = "MAQUETTE_REWRITE_DOCS";
const SECTIONS: [&str; 9] =
    ["basics", "windows", "assets", "nodes", "properties", "rays", "motion", "input", "frames"];
const TYPES: &[&str] = &["maq_handle", "maq_engine", "maq_node", "maq_asset", "maq_event_kind"];
const WIDTH: usize = 120;

fn source(name: &str) -> PathBuf {
    workspace().join("crates/capi/src/api").join(name).with_extension("rs")
}

fn opening(name: &str) -> Vec<String> {
    let text = fs::read_to_string(source(name)).unwrap();
    text.lines().map_while(|line| line.strip_prefix("//!")).map(|line| format!("//{line}\n")).collect()
}

/// Puts the comment of a field or a value beside it, and wraps a long list of arguments.
fn tidy(generated: &str) -> String {
    let (mut text, mut comment) = (String::new(), None);
    let mut is_in_enum = false;
    for line in generated.trim().lines() {
        is_in_enum |= line.starts_with("typedef enum");
        if let Some(name) = line.strip_prefix("} ").filter(|_| std::mem::take(&mut is_in_enum)) {
            // Without it, C++ may assume that no later version returns a larger value.
            let widest = format!("    {}_MAX_ENUM = 0x7FFFFFFF,", name.trim_end_matches(';').to_uppercase());
            text += &format!("{widest:<33} // Never used. It leaves room for later values.\n");
        }
        if let Some(words) = line.strip_prefix("    // ") {
            assert!(comment.replace(words).is_none(), "a field's comment must fit on one line: {words}");
        } else if let Some(words) = comment.take() {
            text += &format!("{line:<33} // {words}\n");
        } else {
            let mut line = line.to_owned();
            let indent = line.find('(').unwrap_or(0);
            while line.len() > WIDTH && line.ends_with(");") {
                let (first, rest) = line.split_at(line[..WIDTH].rfind(", ").unwrap() + 1);
                text += &format!("{first}\n");
                line = format!("{:indent$}{rest}", "");
            }
            text += &format!("{line}\n");
        }
    }
    text.replace(";\n\ntypedef maq_handle", ";\ntypedef maq_handle")
}

fn section(name: &str) -> String {
    let mut config = cbindgen::Config::default();
    (config.language, config.style) = (cbindgen::Language::C, cbindgen::Style::Type);
    (config.no_includes, config.usize_is_size_t, config.tab_width) = (true, true, 4);
    config.documentation_style = cbindgen::DocumentationStyle::C99;
    config.function.args = cbindgen::Layout::Horizontal;
    config.export.include = TYPES.iter().map(|&name| name.into()).collect();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(source(name))
        .generate()
        .unwrap()
        .write(&mut generated);

    let opening = opening(name);
    let title = format!("// ---- {} ", opening[0][3..].trim_end());
    let body = tidy(&String::from_utf8(generated).unwrap());
    format!("{title:-<WIDTH$}\n{}\n{body}\n", opening[1..].concat())
}

fn generate() -> String {
    format!(
        "{}//\n// Generated from crates/capi/src/api by `{REWRITE}=1 cargo test --workspace --test capi header`.\n\n\
         #ifndef MAQUETTE_H\n#define MAQUETTE_H\n\n\
         #include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n\
         {}\
         #ifdef __cplusplus\n}}\n#endif\n\n#endif\n",
        opening("mod").concat(),
        SECTIONS.map(section).concat(),
    )
}

pub fn header() -> String {
    fs::read_to_string(workspace().join("include/maquette.h")).unwrap_or_default().replace("\r\n", "\n")
}

/// Each function's name, with the line above it.
fn declared(header: &str) -> Vec<(String, &str)> {
    let lines = header.lines().zip(header.lines().skip(1));
    let functions = lines.filter(|(_, line)| line.starts_with(char::is_alphabetic));
    let name = |line: &str| Some(line.split_once('(')?.0.rsplit([' ', '*']).next()?.into());
    functions.filter_map(|(above, line)| Some((name(line)?, above))).collect()
}

pub fn function_names() -> Vec<String> {
    let mut names = Vec::from_iter(declared(&header()).into_iter().map(|function| function.0));
    names.sort();
    names
}

#[test]
fn the_header_is_current() {
    let text = generate();
    if env::var_os(REWRITE).is_some() {
        fs::write(workspace().join("include/maquette.h"), &text).unwrap();
    }
    assert!(header() == text, "include/maquette.h is stale; run this test with {REWRITE}=1");
    assert_eq!(fs::read_dir(source("mod").parent().unwrap()).unwrap().count(), SECTIONS.len() + 1);
}

#[test]
fn there_are_at_most_fifty_functions_and_each_has_a_comment() {
    let header = generate();
    let functions = declared(&header);
    assert!((1..=50).contains(&functions.len()), "{}", functions.len());
    for (name, above) in functions {
        assert!(name.starts_with("maq_") && above.starts_with("// "), "{name}");
    }
    assert!(header.is_ascii() && header.lines().all(|line| line.len() <= WIDTH));
}
