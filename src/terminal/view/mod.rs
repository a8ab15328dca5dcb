//! The full-screen view. It shows a scene, such as the sheet or the wall map. All scenes share the
//! cursor, the movement keys and the status line.

mod browser;
mod commands;
mod entry;
mod full_screen;
mod keys;
mod page;
mod pasted_keys;
mod route;
mod scene;
mod sheet;
mod stepper;
mod terminal_watch;
mod viewport;
mod walls;

use browser::Browser;
use crossterm::event::{Event, KeyEventKind, MouseEventKind};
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
use crate::render::Painting;
use crate::script::View;

/// Opens the view, and returns when the user leaves it.
pub(super) fn open(view: View, context: &mut Context, painting: Painting) -> Result<()> {
    let mut uses_mouse = context.uses_mouse;
    let mut show = |scene: &mut dyn Scene| browse(scene, painting, &mut uses_mouse);

    let result = match view {
        View::Steps { commands, answers } => show(&mut Stepper::new(context, commands, answers)),
        View::Of(ViewTarget::Sheet) => show(&mut SheetScene::new(context)),
        View::Of(ViewTarget::Walls) => show(&mut WallsScene::new(context)?),
        View::Of(ViewTarget::Route) => show(&mut RouteScene::new(&*context.graph()?)),
    };

    context.uses_mouse = uses_mouse;
    result
}

fn browse(scene: &mut dyn Scene, painting: Painting, uses_mouse: &mut bool) -> Result<()> {
    progress_bar::hide();
    let mut terminal = FullScreen::enter(painting)?;
    let mut browser = Browser::new(scene, *uses_mouse);
    let mut needs_drawing = true;

    while browser.is_open() {
        *uses_mouse = browser.uses_mouse();
        terminal.use_mouse(*uses_mouse)?;

        // Waiting keys are handled before drawing, so that the view does not lag when a key is held
        // down.
        if needs_drawing && !terminal.has_event()? {
            let frame = browser.frame(terminal.screen()?)?;
            terminal.draw(frame)?;
            needs_drawing = false;
        }

        for event in terminal.next_events(browser.is_editing())? {
            needs_drawing |=
                !matches!(event, Event::Mouse(mouse) if mouse.kind == MouseEventKind::Moved);
            handle(event, &mut browser, &mut terminal)?;
        }
        interrupt::check()?;
    }
    Ok(())
}

fn handle(event: Event, browser: &mut Browser, terminal: &mut FullScreen) -> Result<()> {
    browser.set_screen(terminal.screen()?);

    match event {
        Event::Key(event) if event.kind != KeyEventKind::Release => match Key::from(event) {
            #[cfg(unix)]
            Key::Control(crossterm::event::KeyCode::Char('z')) => terminal.suspend()?,
            key => browser.press(key),
        },
        Event::Mouse(event) => browser.use_mouse(event),
        Event::Paste(pasted) => browser.paste(&pasted),
        _ => {}
    }

    match browser.take_copied_text() {
        Some(text) => terminal.copy_to_clipboard(&text),
        None => Ok(()),
    }
}
