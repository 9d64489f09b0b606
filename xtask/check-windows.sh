#!/bin/sh
# Type-checks the whole workspace for Windows, tests too, on Linux or macOS.
#
#     xtask/check-windows.sh [FLAGS OF CARGO CHECK]
#
# It needs Rust's library for that target: `rustup target add x86_64-pc-windows-msvc`, or a folder with
# lib/rustlib/x86_64-pc-windows-msvc in WINDOWS_SYSROOT. Nothing is linked, so no Windows C compiler is needed: build
# scripts get this file in its place, which writes empty outputs. The C and C++ code is therefore not checked.
set -eu

if [ -n "${STANDS_IN_FOR_COMPILER:-}" ]; then
    previous=
    for word in "$@"; do
        case "$previous $word" in
            "-o "* | "cq "*) : > "$word" ;;
            *" -out:"*) : > "${word#-out:}" ;;
            *" -Fo"*) : > "${word#-Fo}" ;;
        esac
        previous=$word
    done
    exit
fi

own=$(cd "$(dirname "$0")" && pwd)/$(basename "$0")
cd "$(dirname "$own")/.."
export STANDS_IN_FOR_COMPILER=1
export CC_x86_64_pc_windows_msvc="$own" CXX_x86_64_pc_windows_msvc="$own" AR_x86_64_pc_windows_msvc="$own"
[ -z "${WINDOWS_SYSROOT:-}" ] || export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot=$WINDOWS_SYSROOT"
# Its own folder, so that no real build for Windows ever finds the empty libraries.
exec cargo check --workspace --all-targets --target x86_64-pc-windows-msvc --target-dir "${WINDOWS_TARGET_DIR:-target/check-windows}" \
    --config 'profile.dev.package."*".opt-level=0' "$@"
