//! What programs that use the library may rely on, beyond its documented examples.

use std::panic::{RefUnwindSafe, UnwindSafe};

use cellsh::{Error, Shell, Table};

/// A call compiles only for a type that can cross threads and `catch_unwind`.
fn shareable<T: Send + Sync + UnwindSafe + RefUnwindSafe>(value: T) -> T {
    value
}

#[test]
fn the_public_types_can_go_to_another_thread() {
    let mut shell = shareable(Shell::new());
    let table = shareable(Table::new(2, 2).unwrap());

    let thread = std::thread::spawn(move || -> Result<String, Error> {
        table.value((2, 2))?;
        shell.run("PRINT A1")
    });

    assert_eq!(shareable(thread.join().unwrap()).unwrap(), "EMPTY\n");
}
