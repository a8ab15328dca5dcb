//! Commands that control the shell itself.

use crate::base::{Result, Size};
use crate::book::Document;
use crate::check::{ScriptJudge, answers_in};
use crate::command::{Args, Command, Context, Opt, Outcome, Parameter, Reply, files::open};
use crate::formats::Input;
use crate::session::{Replay, Revision};

const CHECK: Opt = Opt::new(
    "--check",
    &[Parameter::FILE],
    "check your program's answers, given as lines or as a list",
);

pub(crate) const RUN: Command = Command {
    name: ":run",
    forms: &[&[Parameter::FILE]],
    options: &[CHECK, Opt::ENCODING],
    summary: "replay a script in this shell",
    details: "Each line is a separate command. If a line fails, the changes of the earlier lines \
              are kept. With --check, the script starts from an empty table.",
    example: ":run edits.txt",
    run,
};

fn run(context: &mut Context, args: &mut Args) -> Result<Reply> {
    let file = args.word("a script")?;
    args.end()?;

    let input = context.input(file, args)?;
    let mut judge = None;
    if let Some(file) = args.option(&CHECK) {
        let answers = context.read_text(file, args)?;
        judge = Some(Box::new(ScriptJudge::new(&answers.name, &answers.text)));
    }
    Ok(Reply::Request(Outcome::Run(Box::new(input), judge)))
}

pub(crate) const STEP: Command = Command {
    name: ":step",
    forms: &[&[Parameter::FILE.called("SCRIPT").optional()]],
    options: &[Opt::ENCODING],
    summary: "step through a script, forward and back",
    details: ":step shows the script beside the table on the full screen, where ? lists the keys. \
              The script starts from an empty table, and :undo brings yours back. \
              When you leave, the table stays as it was last shown. After cellsh --stress table \
              -i, :step without a SCRIPT replays the failing case.",
    example: ":step edits.txt",
    run: step,
};

fn step(context: &mut Context, args: &mut Args) -> Result<Reply> {
    if args.remaining().is_empty()
        && let Some(case) = &context.failing_case
    {
        let script = Input::of_text("the failing case", &case.script);
        let answers = answers_in(&case.printed);
        return Ok(Reply::Request(Outcome::Step(
            Box::new(script),
            Some(answers),
        )));
    }

    let file = args.word("a script")?;
    args.end()?;

    let input = context.input(file, args)?;
    Ok(Reply::Request(Outcome::Step(Box::new(input), None)))
}

impl Context {
    /// Replaces the sheets with an empty table, as an undo step with this line. Returns the revision
    /// that had the user's sheets, or `None` if the table was empty anyway.
    pub(crate) fn start_from_empty_table(&mut self, line: &str) -> Result<Option<Revision>> {
        let book = self.session.book();
        let has_file = book.file_name.is_some();
        let is_blank = book.tabs().len() == 1
            && self
                .session
                .current_sheet()
                .occupied_cells()
                .next()
                .is_none();
        if is_blank && !has_file {
            return Ok(None);
        }

        let revision = self.session.revision();
        let mut size = self.session.current_sheet().size();
        if has_file {
            size = Size::DEFAULT;
            self.set_work_aside();
        }

        self.session.begin();
        self.session.mark_replay(Replay::AsNewStart);
        open::replace_book(self, Document::blank(size).book);
        self.session.commit(line)?;
        Ok(Some(revision))
    }

    /// Tells how to get back the sheets that [`Self::start_from_empty_table`] has replaced.
    pub(crate) fn note_way_back(&mut self, revision: Revision) {
        if let Some(count) = self.session.steps_since(revision) {
            self.notes.push(format!(
                "the script started from an empty table; :undo {count} brings back the table that \
                 was here"
            ));
        }
    }
}

pub(crate) const QUIT: Command = Command {
    name: ":quit",
    forms: &[&[]],
    options: &[],
    summary: "leave (also exit, quit or Ctrl-D)",
    details: "cellsh does not ask before leaving, because :recover can bring back unsaved work.",
    example: ":quit",
    run: quit,
};

fn quit(_: &mut Context, args: &mut Args) -> Result<Reply> {
    args.end()?;
    Ok(Reply::Request(Outcome::Quit))
}
