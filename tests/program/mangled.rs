//! No input makes a reader panic, and one that is refused changes nothing.

use cellsh::Shell;
use proptest::prelude::*;

use crate::scratch::{Folder, data, zip};
use crate::workbooks::{ods, xlsx};

type Damage = Vec<(prop::sample::Index, usize, Vec<u8>)>;

/// Each damage replaces a few bytes with others, often those that a parser cares about.
fn damage() -> impl Strategy<Value = Damage> {
    let telling = [
        "",
        "\n",
        "\r",
        "\"",
        "'",
        " ",
        ",",
        "0",
        "-1",
        "9999999999",
        "1e9999",
        ":",
        "\\",
        "가",
        "\u{a0}",
        "#",
        "<",
        "\0",
    ];
    let bytes = prop_oneof![3 => prop::sample::select(telling.to_vec()).prop_map(Vec::from), 1 => prop::collection::vec(any::<u8>(), 1..3)];
    prop::collection::vec((any::<prop::sample::Index>(), 0..3_usize, bytes), 1..4)
}

fn mangle(sample: impl AsRef<[u8]>, damage: &Damage) -> Vec<u8> {
    let mut bytes = sample.as_ref().to_vec();
    for (place, length, new) in damage {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), new.iter().copied());
    }
    bytes
}

fn survives(command: &str, name: &str, bytes: Vec<u8>) {
    let (folder, mut shell) = (Folder::with(name, bytes), Shell::new());
    folder.write("g", "3 2\n1 2 1\n2 3 0\n");
    shell
        .run(&format!(
            ":route '{}' --quiet\nSET A1 mine",
            folder.path("g").display()
        ))
        .unwrap();
    let before = shell.run(":history").unwrap();
    if shell
        .run(&format!("{command} '{}'", folder.path(name).display()))
        .is_err()
        && command != ":run"
    {
        assert_eq!(shell.run(":history").unwrap(), before);
    }
    assert!(shell.run(":show A1").unwrap().contains('┌'));
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn text_readers_survive(damage in damage()) {
        let samples: [(&str, &str, &[u8]); 13] = [
            (":run", "s", b"SET A1:B2 \"a b\"\nMERGE 1 1 C3\n:insert row 2\n:merge-equal A1:B3 --across\n:undo 2\n:find -- 'a'\n:cell B2"),
            (":run", "s", b"[\"UPDATE 1 1 a\",\n \"PRINT 1 1\"]"),
            (":open", "t.csv", b"sep=;\na;\"b\n\"\"c\"\r\n1,5;2\n"),
            (":open", "t.html", b"<table><tr><td rowspan=2 colspan=2 data-cellsh-group=1>a<td>b<br><tr><td rowspan=0>c</table>"),
            (":open", "t.cells", include_bytes!("../data/version-1.cells")),
            (":walls", "w", b"2 3\n0 1 0\n1 1 0\n"),
            (":walls", "w", b"# . #\n# S .\n"),
            (":walls", "w", b"type octile\nheight 1\nwidth 2\nmap\n.@\n"),
            (":walls", "w", b"P4 #c\n9 1\n\x40\xc0"),
            (":route", "h", b"3 2\n1 2 0.5\n2 3 1e2\n"),
            (":route", "h", b"c x\np sp 2 1\na 1 2 5\n"),
            (":route --distances", "h", b"title\nfrom;to;time\n\"a\";b;1,5\nb;c;2\n"),
            (":route --check", "t", b"- 2 2\n1 - 3\n2 2 -\n"),
        ];
        for (command, name, sample) in samples {
            survives(command, name, mangle(sample, &damage));
        }
    }

    #[test]
    fn workbook_readers_survive(damage in damage()) {
        let text = |sample: &str| String::from_utf8_lossy(&mangle(sample, &damage)).into_owned();
        let cells = "<row r='2'><c r='B2' s='1'><f>1</f><v>45000.5</v></c><c t='d' s='2'><v>2026-01-09T10:00</v></c></row>";
        survives(":open", "b.xlsx", xlsx("", &text(cells), &["A1:B2"]));
        survives(":open", "b.xlsx", xlsx("", cells, &[&text("A1:B2")]));
        survives(":open", "b.xlsx", mangle(xlsx("", cells, &["1:1"]), &damage));
        survives(":open", "b.ods", ods(&text("<t:table-row><t:table-cell t:number-rows-spanned='2' o:value-type='time' o:time-value='PT1H'><x:p>a<x:s x:c='2'/></x:p></t:table-cell></t:table-row>")));
        survives(":open", "b.xlsb", zip(&[("xl/workbook.bin", &mangle(b"\x83\x01\x00\x90\x01\x00\x84\x01\x00", &damage))]));
        survives(":open", "b.xls", mangle(std::fs::read(data("formats.xls")).unwrap(), &damage));
    }
}
