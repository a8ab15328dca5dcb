//! The `cellsh` program.

// This allocator takes memory in huge pages. With the default allocator, page faults take half the
// time on large grids and graphs.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cellsh::main()
}
