//! Fuzzes parsing, calculating and moving a formula.

#![no_main]

use cellsh::Shell;

libfuzzer_sys::fuzz_target!(|input: &str| {
    // A second line would be a command of its own, and might write a file.
    let formula = input.replace(['\n', '\r'], " ");
    let lines =
        format!(":enter A1:B2 2\nSET A3 tea\n:enter D4 ={formula}\n:insert row 2\n:copy D5 C1");

    let _ = Shell::new().run(&lines);
});
