//! Shortens the program's start on Linux, which otherwise takes longer than a contest's script.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");

    if env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        // At a fixed address, the loader need not patch 16,000 pointers in the libraries' tables.
        // The heap, the stack and the C library still move.
        link_with("-no-pie");

        // With GCC's unwinder linked in, there is one shared library less to load.
        link_with("-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive");
    }
}

fn link_with(argument: &str) {
    println!("cargo::rustc-link-arg-bins={argument}");
}
