//! Tests what cannot be seen from outside: the ids of sheets, and the list of moves.

use super::*;
use crate::base::{Axis, Shift, ShiftKind};
use crate::book::Source;
use crate::formula::Move;

fn run(session: &mut Session, command: impl FnOnce(&mut Session)) {
    session.begin();
    command(session);
    session.commit("a command").unwrap();
}

#[test]
fn a_sheet_keeps_its_id_through_renaming_deleting_and_undoing() {
    let mut session = Session::new(Document::blank(Size::DEFAULT));
    let first = session.book().current().id;

    run(&mut session, |session| {
        session
            .editor(session.current_position())
            .set(Cell::A1, "kept")
    });
    run(&mut session, |session| {
        session
            .add_sheet("second", Sheet::new(Size::DEFAULT))
            .unwrap()
    });
    run(&mut session, |session| {
        session.apply(Change::RenameSheet(first, "renamed".into()))
    });
    run(&mut session, |session| {
        session.apply(Change::RemoveSheet(first))
    });
    assert_ne!(session.book().current().id, first);

    session.undo(1).unwrap();

    let tab = &session.book().tabs()[0];
    assert_eq!(tab.id, first);
    assert_eq!(tab.name, "renamed");
    assert_eq!(tab.sheet.text(Cell::A1).unwrap(), "kept");
}

#[test]
fn the_source_records_the_shifts_in_effect() {
    let mut document = Document::blank(Size::DEFAULT);
    document.book.source = Some(Source::new(
        Vec::new(),
        Default::default(),
        Default::default(),
    ));
    let mut session = Session::new(document);
    let insertion = Shift {
        kind: ShiftKind::Insert,
        axis: Axis::Row,
        at: 3,
        count: 2,
    };

    run(&mut session, |session| {
        session
            .shift(session.current_position(), insertion)
            .unwrap()
    });
    run(&mut session, |session| {
        session
            .shift(session.current_position(), insertion.inverse())
            .unwrap()
    });
    session.undo(2).unwrap();
    session.redo(1).unwrap();

    let source = session.into_document().book.source.unwrap();
    let expected = Move::Shift {
        sheet: "Sheet1".into(),
        shift: insertion,
        like: None,
    };
    assert_eq!(source.moves(), [expected]);
}
