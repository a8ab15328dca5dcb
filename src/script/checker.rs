//! Passes a script's answers to a judge instead of showing them.

use crate::base::{Result, lines};
use crate::check::ScriptJudge;
use crate::command::{Context, Mode, Presenter, Reply};

impl Presenter for ScriptJudge {
    fn mode(&self) -> Mode {
        Mode::default()
    }

    fn present(&mut self, reply: Reply, context: &mut Context) -> Result<()> {
        match reply {
            Reply::Value(text) => self.answer(&text),
            Reply::Plain(write) => {
                let mut bytes = Vec::new();
                write(&context.session, &mut bytes, &mut context.notes)?;
                lines::split(&String::from_utf8_lossy(&bytes)).for_each(|line| self.answer(line));
            }
            _ => {}
        }
        Ok(())
    }
}
