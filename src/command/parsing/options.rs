//! Separates a command's options from its other arguments.

use itertools::Itertools;

use super::args::misuse;
use crate::base::{Error, Result, Span};
use crate::command::{Command, Opt, Word};

/// An option and its values, as they were typed.
pub(crate) struct GivenOption<'a> {
    pub(crate) option: &'static Opt,
    pub(crate) name_span: Span,
    pub(crate) values: Vec<Word<'a>>,
}

/// Returns the words that belong to no option, and the options.
pub(crate) fn separate<'a>(
    command: &'static Command,
    words: &[Word<'a>],
) -> Result<(Vec<Word<'a>>, Vec<GivenOption<'a>>)> {
    let mut arguments = Vec::new();
    let mut options: Vec<GivenOption> = Vec::new();

    let mut words = words.iter().cloned();
    while let Some(word) = words.next() {
        if word.is_quoted() || !word.text.starts_with("--") {
            arguments.push(word);
        } else if word.text == "--" {
            arguments.extend(words.by_ref());
        } else {
            let given = read_option(command, &word, &mut words)?;
            if options
                .iter()
                .any(|earlier| earlier.option.name == given.option.name)
            {
                let error = Error::new(format!("{} is given twice", given.option.name));
                return Err(error.at(given.name_span));
            }
            options.push(given);
        }
    }
    Ok((arguments, options))
}

/// Reads `--name`, `--name value` or `--name=value`.
fn read_option<'a>(
    command: &'static Command,
    word: &Word<'a>,
    mut following: impl Iterator<Item = Word<'a>>,
) -> Result<GivenOption<'a>> {
    let (name, mut values) = match word.split_once('=') {
        Some((name, value)) => (name, vec![value]),
        None => (word.clone(), Vec::new()),
    };
    let option = find_option(command, &name)?;

    while values.len() < option.words_needed(values.iter().map(|value| value.text.as_ref()))
        && let Some(value) = following.next()
    {
        values.push(value);
    }

    if values.len() != option.words_needed(values.iter().map(|value| value.text.as_ref())) {
        let takes = match option.values {
            [] => "no value".to_owned(),
            parameters => parameters.iter().join(" "),
        };
        return Err(word.error(format!("{} takes {takes}", option.name)));
    }

    Ok(GivenOption {
        option,
        name_span: name.span(),
        values,
    })
}

fn find_option(command: &'static Command, name: &Word) -> Result<&'static Opt> {
    let known = command.options;
    if let Some(option) = known
        .iter()
        .chain([&Opt::HELP, &Opt::PLAIN])
        .find(|option| option.name.eq_ignore_ascii_case(&name.text))
    {
        return Ok(option);
    }

    let error = misuse(
        command,
        format!("{} has no option {}", command.name, name.text),
    );
    Err(error
        .at(name.span())
        .suggesting(&name.text, known.iter().map(|option| option.name)))
}
