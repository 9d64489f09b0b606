//! Reads the public API from its rendered docs, and proves that each item has help and names no type that the
//! engine could not replace.

use std::fs;

use crate::{Result, cargo, failed, files_under, run, target_folder};

/// The crates whose types a signature may name.
const CRATES: &[&str] = &["maquette", "glam", "core", "alloc", "std"];
/// Its pages are not made, so its types are known only by name.
const GLAM: &[&str] = &["Affine3A", "IVec3", "Mat4", "Quat", "UVec2", "Vec2", "Vec3", "Vec3A", "Vec4"];

pub fn check() -> Result {
    let folder = target_folder().join("doc/maquette");
    // Pages of items that are gone would stay.
    _ = fs::remove_dir_all(&folder);
    // Naming the package alone would check its dependencies again, with other features.
    run(&mut cargo("doc --locked --workspace --lib --no-deps"))?;
    let mut faults = Vec::new();
    for path in files_under(&folder, &[])? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if name.ends_with(".html") && name.matches('.').count() == 2 {
            let page = fs::read_to_string(&path).map_err(failed(&path))?;
            faults.extend(faults_of(&page).into_iter().map(|fault| format!("{name}: {fault}")));
        }
    }
    if !faults.is_empty() {
        return Err(format!("the public API has faults:\n{}", faults.join("\n")));
    }
    eprintln!("Every public item has help, and names only our types, glam's and the standard library's.");
    Ok(())
}

fn faults_of(page: &str) -> Vec<String> {
    let own = page.split("implementations\" class=\"section-header\"").enumerate();
    // After the item come its own methods, if it has any, and then those of traits.
    let parts = if page.contains("id=\"implementations\"") { 2 } else { 1 };
    let own: String = own.take_while(|(at, _)| *at < parts).map(|(_, part)| part).collect();
    let mut faults = Vec::new();
    if !own.contains("class=\"toggle top-doc\"") {
        faults.push("it has no help".into());
    }
    for method in own.split("<section id=\"method.").skip(1) {
        if method.split_once("</section>").is_some_and(|(_, after)| !after.starts_with("</summary>")) {
            faults.push(format!("`{}` has no help", method.split('"').next().unwrap_or_default()));
        }
    }
    for (start, end) in
        [("<h4 class=\"code-header\">", "</h4>"), ("class=\"structfield section-header\">", "</code>")]
    {
        let signatures = own.split(start).skip(1).filter_map(|rest| rest.split(end).next());
        faults.extend(signatures.flat_map(foreign_types).map(|name| format!("it names {name}")));
    }
    faults
}

/// A type is a link with a title such as `struct alloc::string::String`, or bare if rustdoc has no page for it.
fn foreign_types(signature: &str) -> Vec<&str> {
    let mut foreign = Vec::new();
    for (tag, text) in pieces(signature) {
        if let Some((_, title)) = tag.split_once("title=\"") {
            let path = title.trim_end_matches('"').rsplit(' ').next().unwrap_or_default();
            foreign
                .extend(path.split_once("::").filter(|(origin, _)| !CRATES.contains(origin)).map(|_| path));
        } else if !tag.starts_with("a ") {
            let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            // Constants and the parameters of generics are all capitals.
            let is_type = |word: &&str| {
                word.starts_with(char::is_uppercase)
                    && word.contains(char::is_lowercase)
                    && !["Self", "Item"].contains(word)
            };
            foreign.extend(words.filter(is_type).filter(|word| !GLAM.contains(word)));
        }
    }
    foreign
}

/// Each tag, with the text that follows it.
fn pieces(html: &str) -> impl Iterator<Item = (&str, &str)> {
    html.split('<').map(|piece| piece.split_once('>').unwrap_or(("", piece)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn foreign_types_and_missing_help_are_found() {
        let method = |name: &str, result: &str, after: &str| {
            format!(
                "<section id=\"method.{name}\"><h4 class=\"code-header\">fn() -&gt; {result}</h4></section>{after}"
            )
        };
        let page = [
            "class=\"toggle top-doc\"<h2 id=\"implementations\" class=\"section-header\">".into(),
            method("good", "<a title=\"enum core::option::Option\">Option</a>&lt;Vec3&gt;", "</summary>"),
            method("bare", "(T, Device)", "</summary>"),
            method("linked", "<a title=\"struct serde::Thing\">Thing</a>", "</div>"),
            "<h2 id=\"trait-implementations\" class=\"section-header\">".into(),
            method("serialize", "Serializer", ""),
        ];
        assert_eq!(
            faults_of(&page.concat()),
            ["`linked` has no help", "it names Device", "it names serde::Thing"]
        );
        assert_eq!(faults_of(""), ["it has no help"]);
    }
}
