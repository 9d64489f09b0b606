//! Runs xtask on a system that has nothing but stand-ins for cargo and apt, which record how they are called.
#![cfg(target_os = "linux")]

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
    process::Command,
};

const STAND_IN: &str = r#"#!/bin/sh
name=${0##*/}
case "$name $*" in
    "id -u") echo 1000; exit ;;
    sudo*) echo "sudo" >> "$PATH/calls"; exec "$@" ;;
esac
echo "$name $*" >> "$PATH/calls"
case "$name $*" in
    apt-get*update) : > "$PATH/updated" ;;
    apt-get*) test -e "$PATH/updated" ;;
    "cargo $FAILING"*) exit 1 ;;
    "cargo doc"*) /bin/mkdir -p "$PATH/target/doc/maquette" ;;
    "cargo tree"*) echo "$LINKED v1.0.0" ;;
esac
"#;

/// One test, because a script cannot be run while another thread's child still holds it open for writing.
#[test]
fn each_task_sets_up_then_runs_its_steps_and_stops_at_a_failure() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("xtask system");
    let _ = fs::remove_dir_all(&root);
    fs::create_dir_all(&root).unwrap();
    fs::write(root.join("Cargo.lock"), "").unwrap();
    symlink("/usr/bin/env", root.join("env")).unwrap();
    for name in ["cargo", "apt-get", "sudo", "id", "pkg-config"] {
        fs::write(root.join(name), STAND_IN).unwrap();
        fs::set_permissions(root.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let xtask = |task: &str, variables: &[(&str, &str)]| {
        fs::write(root.join("calls"), "").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.arg(task).env_clear().env("PATH", &root).env("CARGO_MANIFEST_DIR", root.join("xtask"));
        let output = command.env("FAILING", "nothing").envs(variables.iter().copied()).output().unwrap();
        let calls = fs::read_to_string(root.join("calls")).unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap(), calls)
    };

    let (code, said, calls) = xtask("demo", &[]);
    assert!(code == 0 && said.contains("build-essential") && said.contains("target/demo.png"), "{said}");
    assert!(!said.contains("pkg-config") && !said.contains("xvfb"), "{said}");
    assert!(calls.contains("run examples/demo --headless"), "{calls}");
    let programs: Vec<&str> = calls.lines().filter_map(|line| line.split(' ').next()).collect();
    if Path::new("/etc/debian_version").exists() {
        assert_eq!(programs, ["sudo", "apt-get", "sudo", "apt-get", "sudo", "apt-get", "cargo"]);
    } else {
        assert_eq!(programs, ["cargo"]);
    }
    assert!(xtask("demo", &[("DISPLAY", ":1")]).2.ends_with("run examples/demo\n"));

    let (code, said, calls) = xtask("test", &[]);
    assert!(code == 0 && said.contains("xvfb") && calls.contains("cargo test"), "{said}");
    for fault in [("FAILING", "fmt --all"), ("FAILING", "clippy --locked"), ("LINKED", "ufbx")] {
        let (code, _, calls) = xtask("test", &[fault]);
        assert!(code == 1 && !calls.contains("cargo test"), "{fault:?}");
    }
    assert_eq!(xtask("test", &[("FAILING", "test")]).0, 1);
    assert_eq!(xtask("tset", &[]).0, 2);
}
