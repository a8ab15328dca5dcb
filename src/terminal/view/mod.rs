//! The full-screen view. It shows a scene, such as the sheet or the wall map. All scenes share the
//! cursor, the movement keys and the status line.

mod browser;
mod commands;
mod entry;
mod full_screen;
mod keys;
mod route;
mod scene;
mod sheet;
mod stepper;
mod terminal_watch;
mod viewport;
mod walls;

use browser::Browser;
use crossterm::event::{Event, KeyEventKind};
use full_screen::FullScreen;
pub(crate) use full_screen::restore;
use keys::Key;
use route::RouteScene;
use scene::Scene;
use sheet::SheetScene;
use stepper::Stepper;
use walls::WallsScene;

use super::progress_bar;
use crate::base::{Result, interrupt};
use crate::command::{Context, ViewTarget};
use crate::script::View;

/// Opens the view, and returns when the user leaves it.
pub(super) fn open(view: View, context: &mut Context, colour: bool) -> Result<()> {
    match view {
        View::Steps { commands, answers } => {
            browse(&mut Stepper::new(context, commands, answers), colour)
        }
        View::Of(ViewTarget::Sheet) => browse(&mut SheetScene::new(context), colour),
        View::Of(ViewTarget::Walls) => browse(&mut WallsScene::new(context)?, colour),
        View::Of(ViewTarget::Route) => {
            let graph = context.graph()?;
            browse(&mut RouteScene::new(&graph), colour)
        }
    }
}

fn browse(scene: &mut dyn Scene, colour: bool) -> Result<()> {
    progress_bar::hide();
    let mut terminal = FullScreen::enter(colour)?;
    let mut browser = Browser::new(scene);

    while browser.is_open() {
        // Waiting keys are handled before drawing, so that the view does not lag when a key is held
        // down.
        if !terminal.has_event()? {
            let frame = browser.frame(terminal.screen()?)?;
            terminal.draw(frame)?;
        }

        match terminal.next_event()? {
            Event::Key(event) if event.kind != KeyEventKind::Release => match Key::from(event) {
                #[cfg(unix)]
                Key::Control(crossterm::event::KeyCode::Char('z')) => terminal.suspend()?,
                key => browser.press(key),
            },
            Event::Paste(pasted) => browser.paste(&pasted),
            _ => {}
        }
        interrupt::check()?;
    }
    Ok(())
}
