//! Tells from its name whether a texture holds data, by the words that artists and texture libraries use.

const COLOR: &[&str] =
    &["albedo", "basecolor", "col", "color", "colour", "diff", "diffuse", "emission", "emissive"];
#[rustfmt::skip]
const DATA: &[&str] = &[
    "ao", "bumpmap", "data", "displacement", "glossiness", "heightmap", "metallic", "metalness", "normal",
    "normaldx", "normalgl", "normalmap", "normals", "nrm", "nrml", "occlusion", "orm", "rma", "roughness",
    "smoothness",
];
/// These also describe things, as in `rough_planks`, so they count only at the end.
const DATA_AT_THE_END: &[&str] = &["bump", "disp", "gloss", "height", "nor", "norm", "rough"];
/// These also name things, as in `robot_arm`, so they count only before a size: `crate_arm_2k`.
const DATA_BEFORE_A_SIZE: &[&str] = &["arm", "metal"];
/// What may follow the word that says what a map is.
#[rustfmt::skip]
const TRAILERS: &[&str] = &[
    "bmp", "directx", "dx", "gl", "hdr", "jpeg", "jpg", "k", "map", "ogl", "opengl", "png", "tex", "texture", "tga",
    "webp",
];

/// The runs of letters in lower case, cut at each capital that follows a small letter.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The last word that says either way decides, so `metallic_armor_albedo` holds colours.
pub(super) fn means_data(name: &str) -> bool {
    let words = words(name);
    let verdict = |(at, word): (usize, &String)| {
        let (word, after) = (word.as_str(), &words[at + 1..]);
        let is_last = after.iter().all(|later| TRAILERS.contains(&later.as_str()));
        let has_size = after.first().is_some_and(|next| next == "k");
        let is_data = DATA.contains(&word)
            || is_last && (DATA_AT_THE_END.contains(&word) || has_size && DATA_BEFORE_A_SIZE.contains(&word));
        (is_data || COLOR.contains(&word)).then_some(is_data)
    };
    words.iter().enumerate().rev().find_map(verdict).unwrap_or(false)
}
