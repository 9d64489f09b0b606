//! Lists the files under `templates/`, so that they are compiled into `maquette`.

use std::{env, fs, path::Path};

/// Hidden files are left out: they are caches and litter, and `maquette new` writes its own.
fn list(folder: &Path, name: &str, rows: &mut Vec<String>) {
    for entry in fs::read_dir(folder).expect("templates/ is in the checkout").flatten() {
        let (path, own) = (entry.path(), entry.file_name().into_string().expect("names are Unicode"));
        if own.starts_with('.') {
            continue;
        } else if path.is_dir() {
            list(&path, &format!("{name}{own}/"), rows);
        } else {
            let inside = format!("{name}{own}");
            rows.push(format!(
                "({inside:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/../../templates/\", {inside:?}))),"
            ));
        }
    }
}

fn main() {
    println!("cargo::rerun-if-changed=../../templates");
    let mut rows = Vec::new();
    list(Path::new("../../templates"), "", &mut rows);
    rows.sort();
    let out = Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("templates.rs");
    fs::write(out, format!("&[{}]", rows.join("\n"))).expect("OUT_DIR can be written");

    // Windows gives the main thread 1 MiB of stack, and the limits on nesting are made for the 8 MiB of the others.
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|system| system == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}
