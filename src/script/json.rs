//! Reads a script in the form of the contest's samples, which is one JSON array of commands.

use serde_json::value::RawValue;

use super::source::ListedLine;
use super::stream::LineStream;
use crate::base::{Error, Notes, Result, lines};

const MOST_BYTES: usize = 64 << 20;

pub(super) fn read(
    mut stream: LineStream,
    file: &str,
    notes: &mut Notes,
) -> Result<Vec<ListedLine>> {
    while stream.is_open() && stream.rest().len() <= MOST_BYTES {
        stream.read_more(notes);
    }
    if stream.rest().len() > MOST_BYTES {
        return Err(Error::new("past the limit of 64 MiB for a JSON script").within(file));
    }
    stream.check().map_err(|error| error.within(file))?;

    parse(stream.rest(), file)
}

fn parse(text: &str, file: &str) -> Result<Vec<ListedLine>> {
    let items: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line").next().unwrap_or_default();
        invalid(cause).on_line(file, error.line())
    })?;

    let mut commands = Vec::new();
    let mut number = 1;
    let mut counted_up_to = 0;
    for item in items {
        // Each item is a slice of the text, so its memory address gives its line number.
        let offset = item.get().as_ptr().addr() - text.as_ptr().addr();
        number += lines::count_endings(&text[counted_up_to..offset]);
        counted_up_to = offset;

        match serde_json::from_str::<String>(item.get()) {
            Ok(text) if !text.contains(['\n', '\r']) => commands.push(ListedLine { number, text }),
            _ => return Err(invalid("an item is not a string of one line").on_line(file, number)),
        }
    }
    Ok(commands)
}

fn invalid(cause: &str) -> Error {
    Error::new(format!("not a JSON array of commands: {cause}"))
}
