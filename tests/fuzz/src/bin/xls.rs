//! Fuzzes the stream of records inside an xls file.

#![no_main]

use std::io::{Cursor, Write};

use cellsh_fuzz::open_edit_and_save;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut container = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    let mut stream = container.create_stream("/Workbook").unwrap();
    stream.write_all(input).unwrap();
    drop(stream);

    open_edit_and_save("in.xls", &container.into_inner().into_inner(), "out.cells");
});
