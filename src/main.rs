//! The `cellsh` program.

// It takes memory in huge pages. On large grids and graphs, page faults would otherwise be half
// the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cellsh::main()
}
