//! Finds which system packages are missing by looking for what they provide. With apt it installs them;
//! elsewhere it lists them.

use std::{env, fs, path::Path, process::Command};

use crate::{Result, output, run};

/// Each needs all that those before it need.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Purpose {
    Draw,
    Window,
    Test,
}

enum Sign {
    Program(&'static str),
    Library(&'static str),
    PythonModule(&'static str),
    VulkanDriver,
}

/// Debian's name for a package, when it is needed, and what shows that it is there.
const PACKAGES: &[(&str, Purpose, Sign)] = &[
    ("build-essential", Purpose::Draw, Sign::Program("c++")),
    ("pkg-config", Purpose::Draw, Sign::Program("pkg-config")),
    ("libasound2-dev", Purpose::Draw, Sign::Library("libasound.so")),
    ("libudev-dev", Purpose::Draw, Sign::Library("libudev.so")),
    ("libvulkan1", Purpose::Draw, Sign::Library("libvulkan.so.1")),
    ("mesa-vulkan-drivers", Purpose::Draw, Sign::VulkanDriver),
    ("libx11-6", Purpose::Window, Sign::Library("libX11.so.6")),
    ("libx11-xcb1", Purpose::Window, Sign::Library("libX11-xcb.so.1")),
    ("libxcursor1", Purpose::Window, Sign::Library("libXcursor.so.1")),
    ("libxi6", Purpose::Window, Sign::Library("libXi.so.6")),
    ("libxkbcommon0", Purpose::Window, Sign::Library("libxkbcommon.so.0")),
    ("libxkbcommon-x11-0", Purpose::Window, Sign::Library("libxkbcommon-x11.so.0")),
    ("libwayland-client0", Purpose::Window, Sign::Library("libwayland-client.so.0")),
    ("git", Purpose::Test, Sign::Program("git")),
    ("python3-venv", Purpose::Test, Sign::PythonModule("ensurepip")),
    ("xvfb", Purpose::Test, Sign::Program("Xvfb")),
    ("xauth", Purpose::Test, Sign::Program("xauth")),
    ("xdotool", Purpose::Test, Sign::Program("xdotool")),
    ("libx11-dev", Purpose::Test, Sign::Library("libX11.so")),
    ("libxcb1-dev", Purpose::Test, Sign::Library("libxcb.so")),
    ("luajit", Purpose::Test, Sign::Program("luajit")),
    ("valgrind", Purpose::Test, Sign::Program("valgrind")),
];

impl Sign {
    /// `libraries` is the dynamic linker's list.
    fn is_present(&self, libraries: &str) -> bool {
        match self {
            Self::Program(name) => has_program(name),
            Self::Library(name) => libraries.split_whitespace().any(|word| word == *name),
            Self::PythonModule(name) => {
                output(Command::new("python3").arg("-c").arg(format!("import {name}"))).is_ok()
            }
            Self::VulkanDriver => ["/usr/share", "/usr/local/share", "/etc"].iter().any(|base| {
                fs::read_dir(Path::new(base).join("vulkan/icd.d"))
                    .is_ok_and(|mut drivers| drivers.next().is_some())
            }),
        }
    }

    fn describe(&self) -> &'static str {
        match self {
            Self::Program(name) | Self::Library(name) | Self::PythonModule(name) => name,
            Self::VulkanDriver => "a Vulkan driver; Mesa's also draws without a GPU",
        }
    }
}

fn has_program(name: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(name).is_file())
}

/// Never fails: a package may be there in a way that this cannot see, and what needs it will say so otherwise.
pub fn install_missing(purpose: Purpose) {
    if !cfg!(target_os = "linux") {
        return eprintln!(
            "Maquette needs a C++ compiler, and a GPU driver with Vulkan, Metal or Direct3D 12."
        );
    }
    let listed = ["/sbin/ldconfig", "ldconfig"]
        .iter()
        .find_map(|program| output(Command::new(program).arg("-p")).ok());
    let libraries = listed.unwrap_or_default();
    let missing: Vec<_> =
        PACKAGES.iter().filter(|(_, from, sign)| *from <= purpose && !sign.is_present(&libraries)).collect();
    if missing.is_empty() {
        return;
    }
    let has_apt = has_program("apt-get") && Path::new("/etc/debian_version").exists();
    eprintln!(
        "This system lacks these packages{}:",
        if has_apt { ", which will now be installed" } else { "" }
    );
    for (name, _, sign) in &missing {
        eprintln!("  {name:<20} ({})", sign.describe());
    }
    let names: Vec<&str> = missing.iter().map(|package| package.0).collect();
    if !has_apt {
        eprintln!("Those are Debian's names. Install their equivalents if what follows fails.");
    } else if let Err(message) = install(&names) {
        eprintln!(
            "warning: {message}\n  fix: as root, run `apt-get update && apt-get install {}`",
            names.join(" ")
        );
    }
}

fn install(names: &[&str]) -> Result {
    let is_root = output(Command::new("id").arg("-u")).is_ok_and(|user| user.trim() == "0");
    let apt = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args((!is_root).then_some("env")).args([
            "DEBIAN_FRONTEND=noninteractive",
            "apt-get",
            "--quiet",
        ]);
        command
    };
    let attempt = || run(apt().args(["install", "--yes", "--no-install-recommends"]).args(names));
    // A fresh system has no package lists, and an old one's name files that are gone. One bad source fails the
    // update without keeping the others from working.
    attempt().or_else(|_| {
        let updated = run(apt().arg("update"));
        attempt().map_err(|failure| updated.err().unwrap_or(failure))
    })
}
