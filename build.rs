//! Links the program at a fixed address on Linux.
//!
//! Otherwise the loader must patch 16,000 pointers in the libraries' tables at every start, which
//! takes longer than a contest's whole script. The heap, the stack and the C library still move.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");

    if env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
