//! Reads a script in the form of the contest's samples, which is one list of commands.

use super::source::ListedLine;
use super::stream::LineStream;
use crate::base::{Error, Notes, Result, string_list};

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
        return Err(Error::new("past the limit of 64 MiB for a list of commands").within(file));
    }
    stream.check().map_err(|error| error.within(file))?;

    parse(stream.rest(), file)
}

fn parse(text: &str, file: &str) -> Result<Vec<ListedLine>> {
    let list =
        string_list::read(text).map_err(|fault| invalid(fault.cause).on_line(file, fault.line))?;
    if !list.rest.is_empty() {
        return Err(invalid("more text follows the closing bracket").within(file));
    }

    let mut commands = Vec::new();
    for item in list.items {
        if item.text.contains(['\n', '\r']) {
            return Err(invalid("an item is not a string of one line").on_line(file, item.line));
        }
        commands.push(ListedLine {
            number: item.line,
            text: item.text,
        });
    }
    Ok(commands)
}

fn invalid(cause: &str) -> Error {
    Error::new(format!("not a list of commands: {cause}"))
}
