//! Grids as people have them, and the questions asked of them.

use crate::scratch::{Folder, PROGRAM, as_people_save};

#[test]
fn every_form_of_a_grid_gives_the_same_counts() {
    let digits = [
        "2 3\n010\n110\n",
        "0 1 0\n1 1 0\n",
        "2,3,\n0,1,0\n1,1,0\n,,\n",
        "sep=;\n\n0;1;0\n1;1;0\n",
        "0E+00\t1.0e0\t0.0\n1.0\t1.0\t0.0\n",
        "P1 # a bitmap\n3 2\n0101\n10\n",
    ];
    let symbols = [
        ".*.\n**.\n",
        "2 3\nS#E\n## \n",
        ". # .\n# # .\n",
        ".#. \n##. \n",
        ".,#,.\n#,#,.\n",
        "type octile\nheight 2\nwidth 3\nmap\n.@G\nTW.\n",
    ];
    for (forms, answer) in [(digits, "040\n230\n"), (symbols, ".4.\n23.\n")] {
        for file in forms.into_iter().flat_map(as_people_save) {
            assert_eq!(
                Folder::with("w", &file).run(":walls w").ok(),
                answer,
                "{:?}",
                String::from_utf8_lossy(&file)
            );
        }
    }
    assert_eq!(
        Folder::with("w", b"P4\n3 2\n\x40\xc0").run(":walls w").ok(),
        "040\n230\n"
    );
    assert_eq!(
        Folder::with("w", "o█o\n██o\n")
            .run(":walls w --wall █")
            .ok(),
        ".4.\n23.\n"
    );
    assert_eq!(
        Folder::with("w", "101\n001\n")
            .run(":walls w --wall 0")
            .ok(),
        "040\n230\n"
    );
}

#[test]
fn a_first_line_is_the_size_only_if_it_must_be() {
    for (file, answer) in [
        ("1 1\n1\n", "1\n"),
        ("1 1\n0 1\n", "21\n02\n"),
        ("1 0\n", "20\n"),
        ("10\n11\n", "20\n12\n"),
        ("2 2\n  \n##\n", "..\n33\n"),
    ] {
        assert_eq!(
            Folder::with("w", file).run(":walls w").ok(),
            answer,
            "{file:?}"
        );
    }
}

#[test]
fn a_bad_grid_is_refused_with_its_line() {
    let cases = [
        ("010\n01\n", "w:2: this row has 2 cells"),
        ("###\n#\n###\n", "w:2: this row has 1 cell"),
        ("2 3\n010\n0?0\n", "w:3: unknown character '?' at column 2"),
        ("0,1\n0,,1\n", "w:2: cell 2 is \"\""),
        ("3 3\n010\n010\n", "w:1: the size says 3 rows"),
        ("1 3\n010\n010\n", "w:3: the size says 1 row"),
        ("3 2\n010\n010\n", "rows first"),
        ("a,b\n0,1\n", "w:1: cell 1 is \"a\""),
        ("XOX\nOOX\n", "--wall"),
        ("P1\n2 2\n010\n", "w:3: the size says 2 rows"),
        ("type hex\nheight 1\n", "w:1:"),
        ("\n", "no grid"),
    ];
    for (file, words) in cases {
        Folder::with("w", file).run(":walls w").refused(words);
    }
}

#[test]
fn questions_get_full_counts() {
    let folder = Folder::with("w", "......#.\n......##\n");
    assert_eq!(
        folder
            .run(":walls w --best 2\n:walls --at 1 7\n:walls --at 2 1")
            .ok(),
        "1 7 14\n2 7 13\n14\n12\n"
    );
    assert_eq!(
        folder
            .run(":walls w --into map\nSET A1 room\nPRINT F1:H2")
            .ok(),
        "room\t14\t(1)\nroom\t13\t2\n"
    );
    folder
        .run(":walls w --into Sheet1")
        .refused("already a sheet");
}

#[test]
fn large_answers_do_not_depend_on_the_number_of_threads() {
    let noise = |n: u64| n.wrapping_mul(n + 7).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
    let grid: Vec<Vec<bool>> = (0..900)
        .map(|row| {
            (0..700)
                .map(|column| noise(row * 700 + column) % 5 < 2)
                .collect()
        })
        .collect();
    let edges: Vec<_> = (0..1200)
        .map(|n| {
            (
                noise(n) as usize % 400,
                noise(n + 5000) as usize % 400,
                noise(n + 9000) % 4,
            )
        })
        .collect();
    let folder = Folder::with(
        "w",
        grid.iter()
            .flat_map(|row| row.iter().map(|&wall| b'0' + u8::from(wall)).chain([b'\n']))
            .collect::<Vec<_>>(),
    );
    folder.write(
        "g",
        edges
            .iter()
            .fold("400 1200\n".to_owned(), |text, (a, b, weight)| {
                text + &format!("{} {} {weight}\n", a + 1, b + 1)
            }),
    );

    let mut expected: Vec<u8> = cellsh::wall_counts(&grid)
        .unwrap()
        .iter()
        .flat_map(|row| {
            row.iter()
                .map(|count| b'0' + (count % 10) as u8)
                .chain([b'\n'])
        })
        .collect();
    for (source, hops) in cellsh::first_hops(400, &edges)
        .unwrap()
        .into_iter()
        .enumerate()
    {
        let field = |(target, hop): (usize, Option<usize>)| {
            hop.map_or(if target == source { "-" } else { "x" }.into(), |hop| {
                (hop + 1).to_string()
            })
        };
        expected.extend(
            (hops
                .into_iter()
                .enumerate()
                .map(field)
                .collect::<Vec<_>>()
                .join(" ")
                + "\n")
                .bytes(),
        );
    }
    for threads in ["1", "3"] {
        assert!(
            folder
                .command(PROGRAM)
                .env("RAYON_NUM_THREADS", threads)
                .args(["-c", ":walls w\n:route g"])
                .output()
                .unwrap()
                .stdout
                == expected
        );
    }
}
