//! Compares a learner's answers with a script's answers while the script runs.

use super::{contrast, contrast_counts, tally};
use crate::base::phrase::excerpt;
use crate::base::string_list::{self, Item as Claim, StringList};
use crate::base::{Cell, Error, Result, lines, text};

pub(crate) struct ScriptJudge {
    file: String,
    claims: Vec<Claim>,
    commands_run: usize,
    /// The latest command of the script.
    command: String,
    answers_given: usize,
    wrong_count: usize,
    first_mistake: Option<Error>,
}

impl ScriptJudge {
    /// `text` has an answer on each line, or is a list of strings.
    pub(crate) fn new(file: &str, text: &str) -> Self {
        Self {
            file: file.to_owned(),
            claims: claims(text),
            commands_run: 0,
            command: String::new(),
            answers_given: 0,
            wrong_count: 0,
            first_mistake: None,
        }
    }

    pub(crate) fn start_command(&mut self, line: &str) {
        self.commands_run += 1;
        line.trim().clone_into(&mut self.command);
    }

    /// Compares the right answer to the current command with the learner's next answer.
    pub(crate) fn answer(&mut self, right: &str) {
        let claim = self.claims.get(self.answers_given);
        self.answers_given += 1;
        if claim.is_some_and(|claim| claim.text.trim() == right.trim()) {
            return;
        }

        self.wrong_count += 1;
        if self.first_mistake.is_none() {
            let place = Cell::new(self.answers_given as u32, 1);
            self.first_mistake = Some(self.describe(claim, right).in_answer_at(place));
        }
    }

    pub(crate) fn verdict(self) -> Result<()> {
        if let Some(mistake) = self.first_mistake {
            let tally = tally(self.wrong_count, self.answers_given, "answer");
            return Err(mistake.followed_by(tally));
        }

        let Some(extra) = self.claims.get(self.answers_given) else {
            return Ok(());
        };
        let message = format!(
            "{}; the first extra answer is {}",
            contrast_counts(self.claims.len(), self.answers_given, "answer"),
            excerpt(&extra.text)
        );
        Err(Error::new(message).on_line(&self.file, extra.line))
    }

    fn describe(&self, claim: Option<&Claim>, right: &str) -> Error {
        let place = format!(
            "command {}, {}",
            self.commands_run,
            text::cut(&self.command, 40)
        );
        let Some(claim) = claim else {
            return Error::new(contrast("nothing", excerpt(right)))
                .within(place)
                .within(&self.file);
        };

        Error::new(contrast(excerpt(&claim.text), excerpt(right)))
            .within(place)
            .on_line(&self.file, claim.line)
            .with_hint(
                ":step shows the script line by line, and :why CELL shows how a cell got its value",
            )
    }
}

/// Returns the answers in a program's output.
pub(crate) fn answers_in(printed: &str) -> Vec<String> {
    let claims = claims(printed).into_iter();
    claims.map(|claim| claim.text.trim().to_owned()).collect()
}

fn claims(text: &str) -> Vec<Claim> {
    if let Ok(StringList { items, rest: "" }) = string_list::read(text) {
        return items;
    }

    // An answer is never empty, so blank lines are skipped.
    let filled = lines::numbered(text).filter(|line| !line.text.trim().is_empty());
    filled
        .map(|line| Claim {
            line: line.number,
            text: line.text.to_owned(),
        })
        .collect()
}
