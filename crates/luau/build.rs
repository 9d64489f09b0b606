//! Builds Luau as mlua would, but with `NDEBUG`, without which its assertions are on in a release too.
//!
//! A setting in `.cargo/config.toml` would reach neither `cargo install --git` nor a game that depends on `maquette`.
//! A dev build still has the assertions, since `luau0-src` then asks for them by another name.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let flags = format!("-DNDEBUG {}", env::var("LUAU_CXXFLAGS").unwrap_or_default());
    // SAFETY: no other thread exists that could be reading the environment.
    #[expect(unsafe_code)]
    unsafe {
        env::set_var("LUAU_CXXFLAGS", flags);
    }
    let built = luau0_src::Build::new().build();
    // Whole, because mlua-sys comes after this crate on the linker's command line, and some linkers never look back.
    println!("cargo::rustc-link-search=native={}", built.lib_dir().display());
    built.libs().iter().for_each(|name| println!("cargo::rustc-link-lib=static:+whole-archive={name}"));
    let system = |name: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if system("ENV") != "msvc" {
        let has_llvm_library = ["macos", "freebsd", "openbsd"].contains(&system("OS").as_str());
        println!("cargo::rustc-link-lib={}", if has_llvm_library { "c++" } else { "stdc++" });
    }
}
