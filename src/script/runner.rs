//! Runs scripts. `:run` pushes a script onto a stack, and the runner takes its next line from the
//! script on top.

use super::printer::Printer;
use super::{Output, Place, Script, View, report, shortcut};
use crate::base::{Cell, Error, ErrorKind, Result, Size, bail};
use crate::book::Document;
use crate::check::ScriptJudge;
use crate::command::{self, Context, Feedback, Outcome, Presenter, Reply, words};
use crate::formats::Input;
use crate::session::Revision;

const DEEPEST_RUN: usize = 32;

/// The reason why no more lines are run. Any message about it has already been shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Quit,
    Failed,
    Interrupted,
    /// The reader of the output has gone, but no command and no verdict is lost.
    ClosedPipe,
    /// The reader of the output has gone, so commands were not run or a verdict was not given.
    CutShort,
    NeedsPaste,
}

impl Stop {
    /// Returns what this stop means if more work was waiting.
    pub(crate) fn with_work_left(self) -> Self {
        match self {
            Self::ClosedPipe => Self::CutShort,
            other => other,
        }
    }
}

pub(crate) type Flow = Result<(), Stop>;

pub(crate) struct Runner {
    pub(crate) context: Context,
    pub(crate) printer: Printer,
    /// The running scripts. Each one is stopped at the `:run` line that started the next one.
    stack: Vec<Frame>,
    /// Present while a script runs with `--check`.
    check: Option<Check>,
    keeps_going: bool,
    /// The latest error that was reported.
    failure: Option<Error>,
}

struct Frame {
    script: Script,
    revision_at_start: Revision,
}

struct Check {
    judge: Box<ScriptJudge>,
    /// The number of scripts on the stack below the checked script.
    depth: usize,
    /// The revision with the sheets that the check has replaced.
    replaced: Option<Revision>,
}

impl Runner {
    pub(crate) fn new(size: Size, output: Output) -> Self {
        Self {
            context: Context::new(Document::blank(size)),
            printer: Printer::new(output),
            stack: Vec::new(),
            check: None,
            keeps_going: false,
            failure: None,
        }
    }

    /// Sets whether a script continues after an error.
    pub(crate) fn set_keep_going(&mut self, keeps_going: bool) {
        self.keeps_going = keeps_going;
    }

    pub(crate) fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// Runs a script to its end, including all the scripts that it starts.
    pub(crate) fn run(&mut self, script: Script) -> Flow {
        self.push(script);

        while !self.stack.is_empty() {
            if let Err(mut stop) = self.step() {
                if stop == Stop::ClosedPipe && self.has_work_left() {
                    stop = Stop::CutShort;
                }
                self.stack.clear();
                self.check = None;
                return Err(stop);
            }
        }
        Ok(())
    }

    /// Returns whether a verdict or a command is still to come. This reads on in the scripts.
    fn has_work_left(&mut self) -> bool {
        // A trace writes each line before it runs, so the current line may not have run.
        let has_verdict = self.check.is_some() || self.context.has_undelivered_failure();
        if has_verdict || self.printer.traces() {
            return true;
        }

        self.stack.iter_mut().any(|frame| {
            loop {
                match frame.script.advance(&mut Vec::new(), || Ok(())) {
                    Ok(true) if !words::is_command(frame.script.line()) => {}
                    Ok(has_line) => return has_line,
                    Err(_) => return true,
                }
            }
        })
    }

    pub(crate) fn run_file(&mut self, input: Input) -> Flow {
        let opened = Script::open(input, &mut self.context.notes);

        match opened {
            Ok(script) => self.run(script),
            Err(error) => self.report(error),
        }
    }

    /// Writes the buffered output.
    pub(crate) fn flush(&mut self) -> Flow {
        self.printer.show_notes(&mut self.context.notes);

        match self.printer.output.flush() {
            Ok(()) => Ok(()),
            Err(error) => self.report(error),
        }
    }

    /// Runs the next line, and then does what the line's outcome asks for.
    fn step(&mut self) -> Flow {
        let result = match self.run_next_line() {
            Ok(Outcome::Done) => Ok(()),
            Ok(Outcome::Run(input, judge)) => self.start(*input, judge),
            Ok(Outcome::Step(input, answers)) => self.step_through(*input, answers),
            Ok(Outcome::View(target)) => self.view(View::Of(target)),
            Ok(Outcome::Quit) => return Err(Stop::Quit),
            Err(error) => Err(error),
        };

        result.or_else(|error| self.report(error))
    }

    fn run_next_line(&mut self) -> Result<Outcome> {
        let Some(Frame { script, .. }) = self.stack.last_mut() else {
            return Ok(Outcome::Done);
        };

        if self.check.is_none() && self.printer.is_plain() && self.context.notes.is_empty() {
            shortcut::run_plain_lines(script, &mut self.context.session, &mut self.printer.output)?;
        }

        // A program at the other end of a pipe may be waiting for the answers so far.
        let advanced = script.advance(&mut self.context.notes, || self.printer.output.flush());
        match advanced {
            Ok(true) => {
                let Some(Check { judge, .. }) = &mut self.check else {
                    self.printer.start_line(script, &mut self.context.notes)?;
                    return command::execute(script.line(), &mut self.context, &mut self.printer);
                };

                if words::is_command(script.line()) {
                    judge.start_command(script.line());
                }
                command::execute(script.line(), &mut self.context, judge.as_mut())
            }
            Ok(false) => {
                self.finish_script()?;
                Ok(Outcome::Done)
            }
            Err(error) => {
                // If a script cannot be read, the error is reported on the line that started the
                // script.
                self.stack.pop();
                self.take_finished_check();
                Err(error)
            }
        }
    }

    fn start(&mut self, input: Input, judge: Option<Box<ScriptJudge>>) -> Result<()> {
        if self.is_at_deepest_run() {
            bail!("past the limit of {DEEPEST_RUN} for :run within :run");
        }

        if judge.is_some() && self.check.is_some() {
            bail!("a script that is being checked cannot check another");
        }

        let script = Script::open(input, &mut self.context.notes)?;
        if let Some(judge) = judge {
            let depth = self.stack.len();
            let replaced = self.start_from_empty_table()?;
            self.check = Some(Check {
                judge,
                depth,
                replaced,
            });
        }
        self.push(script);
        Ok(())
    }

    /// Returns the check of the script that was just taken off the stack, if that script had one.
    fn take_finished_check(&mut self) -> Option<Check> {
        self.check.take_if(|check| check.depth == self.stack.len())
    }

    fn push(&mut self, script: Script) {
        self.stack.push(Frame {
            script,
            revision_at_start: self.context.session.revision(),
        });
    }

    /// Returns whether `:run` is nested as deeply as allowed. The script at the bottom does not
    /// count, because no `:run` started it.
    fn is_at_deepest_run(&self) -> bool {
        self.stack.len() > DEEPEST_RUN
    }

    fn finish_script(&mut self) -> Result<()> {
        let Some(finished) = self.stack.pop() else {
            return Ok(());
        };
        let name = finished.script.place().name();

        if finished.script.may_be_maze() {
            let note = format!("{name} has only comments; if it is a maze, load it with :walls");
            self.context.notes.push(note);
        }
        self.printer.show_notes(&mut self.context.notes);

        let check = self.take_finished_check();
        self.give_feedback_on_run(name, finished.revision_at_start)?;

        if let Some(check) = check {
            self.note_way_back(check.replaced);
            check.judge.verdict()?;
            self.printer.present(Reply::ok(), &mut self.context)?;
        }
        Ok(())
    }

    /// A script's own lines give no feedback, so the person who typed `:run` gets feedback at its
    /// end.
    fn give_feedback_on_run(&mut self, name: &str, revision_at_start: Revision) -> Result<()> {
        let has_changed = self.context.session.revision() != revision_at_start;
        if !self.was_typed() || !has_changed || self.printer.traces() {
            return Ok(());
        }

        let feedback = Feedback {
            sheet: self.context.session.current_position(),
            message: format!("Ran {name}"),
            near: Some(Cell::A1),
            other_end: None,
        };
        self.printer
            .present(Reply::Feedback(feedback), &mut self.context)
    }

    fn step_through(&mut self, input: Input, answers: Option<Vec<String>>) -> Result<()> {
        let commands =
            Script::open(input, &mut self.context.notes)?.into_commands(&mut self.context.notes)?;
        let replaced = self.start_from_empty_table()?;

        // Without a terminal the view fails at once, and the user's table must stay.
        let result = self.view(View::Steps { commands, answers });
        let steps = replaced.and_then(|revision| self.context.session.steps_since(revision));
        if result.is_err() && steps == Some(1) {
            self.context.session.undo(1)?;
        } else {
            self.note_way_back(replaced);
        }
        result
    }

    fn start_from_empty_table(&mut self) -> Result<Option<Revision>> {
        let line = self.stack.last().map_or("", |frame| frame.script.line());
        self.context.start_from_empty_table(line)
    }

    fn note_way_back(&mut self, replaced: Option<Revision>) {
        if let Some(revision) = replaced
            && self.was_typed()
        {
            self.context.note_way_back(revision);
        }
    }

    fn was_typed(&self) -> bool {
        let script = self.current_script();
        script.is_some_and(|script| *script.place() == Place::Prompt)
    }

    fn view(&mut self, view: View) -> Result<()> {
        self.printer.output.view(view, &mut self.context)?;
        self.printer.measure_screen();
        Ok(())
    }

    /// Reports an error in the current line, and decides whether to continue.
    pub(crate) fn report(&mut self, error: Error) -> Flow {
        match error.kind() {
            ErrorKind::ClosedPipe => return Err(Stop::ClosedPipe),
            ErrorKind::Interrupted => return Err(Stop::Interrupted),
            ErrorKind::NeedsPaste => return Err(Stop::NeedsPaste),
            ErrorKind::Failed => {}
        }

        self.printer.show_notes(&mut self.context.notes);
        let lines = report::error(&error, self.current_script(), self.printer.screen());
        self.printer.output.tell(lines);
        self.failure = Some(error);

        // At the deepest level, continuing could give billions of errors from a script that runs
        // itself twice.
        if self.keeps_going && !self.is_at_deepest_run() {
            Ok(())
        } else {
            Err(Stop::Failed)
        }
    }

    fn current_script(&self) -> Option<&Script> {
        self.stack.last().map(|frame| &frame.script)
    }
}
