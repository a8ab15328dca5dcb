//! Graphs as people have them, and the questions asked of them.

use crate::scratch::{Folder, as_people_save};

fn route(file: &str, options: &str) -> crate::scratch::Outcome {
    Folder::with("g", file).run(&format!(":route g {options}"))
}

#[test]
fn every_form_of_an_edge_list_gives_the_same_table() {
    let rows = "a,New Town,0.1\nNew Town,역,0.2\na,역,0.31\nx,y,1\n";
    let forms = [
        rows.to_owned(),
        format!("# lines\nSource,Target,Weight\n{rows},,\n"),
        format!("Line 1, 2026\n\nstart,end,minutes\n{rows}"),
        format!("Line 1,,\nfrom,to,cost\n{rows}"),
        rows.replace(',', "\t"),
        rows.replace(',', ";").replace('.', ","),
        rows.replace(',', " , "),
        rows.replace("New Town", "\"New Town\"").replace(',', "  "),
        "id,time,to,from\n1,1e-1,a,New Town\n2,.2,역,New Town\n3,0.31,역,a\n4,1,y,x\n".into(),
    ];
    let table = "\tNew Town\ta\tx\ty\t역\nNew Town\t-\ta\t\t\t역\na\tNew Town\t-\t\t\tNew Town\nx\t\t\t-\ty\t\ny\t\t\tx\t-\t\n역\tNew Town\tNew Town\t\t\t-\n";
    for file in forms.iter().flat_map(|form| as_people_save(form)) {
        let outcome = Folder::with("g", &file).run(":route g");
        assert_eq!(
            outcome.noting("5 nodes and 4 undirected edges").ok(),
            table,
            "{:?}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn numbered_forms_are_recognised() {
    assert_eq!(route("3 1\n1\t2 5\n", "").ok(), "- 2 x\n1 - x\nx x -\n");
    assert_eq!(route("2 1\n0 1 5\n", "").ok(), "- 1\n0 -\n");
    assert_eq!(route("2 0\n", "--distances").ok(), "0 x\nx 0\n");
    assert_eq!(route("c roads\np sp 2 1\na 1 2 5\n", "").ok(), "- 2\nx -\n");
    assert_eq!(route("2 1\n1 2\n", "").noting("as N M").ok(), "- 2\n1 -\n");
    assert_eq!(
        route("10 9\n9 2\n", "--directed").ok(),
        "\t2\t9\t10\n2\t-\t\t\n9\t2\t-\t\n10\t9\t9\t-\n"
    );
}

#[test]
fn a_node_called_source_is_no_header() {
    assert_eq!(
        route("source a 1\na target 2\n", "--quiet\n:path source target")
            .noting("no header")
            .ok(),
        "3\tsource\ta\ttarget\n"
    );
    assert_eq!(
        route("from to\nto b\n", "--no-header --quiet\n:path from b").ok(),
        "2\tfrom\tto\tb\n"
    );
}

#[test]
fn weights_add_up_exactly_or_a_note_says_not() {
    assert_eq!(
        route("a b 0.1\nb c 0.2\na c 0.3\n", "--quiet\n:path a c").ok(),
        "0.3\ta\tc\n"
    );
    assert_eq!(
        route("a b 1e20\nb c 1e-9\n", "--quiet\n:path a c").ok(),
        "100000000000000000000.000000001\ta\tb\tc\n"
    );
    assert_eq!(
        route("a b 1e30\nb c 1e-30\n", "--quiet\n:path b c")
            .noting("rounded")
            .ok(),
        "0\tb\tc\n"
    );
}

#[test]
fn a_bad_graph_is_refused_with_its_line() {
    let cases = [
        ("3 2\n1 2 1\n2 4 1\n", "g:3: node \"4\" is not among 1..3"),
        ("3 2\n0 1 1\n2 3 1\n", "g:2: node 0"),
        ("3 1\n1 2 -1\n", "g:2: the weight \"-1\" is negative"),
        ("3 2\n1 2 1\n", "g:1: this line announces 2 edges"),
        ("a,b,1\nb,c\n", "g:2: this row has 2 fields"),
        ("a b\nb c d\nc d\n", "g:2: this row has 3 fields"),
        (
            "a;b;1,5\nb;c;1.500\n",
            "g:2: the weight \"1.500\" is ambiguous",
        ),
        ("u,v,lanes,toll\na,b,1,2\n", "\"lanes\", \"toll\""),
        ("a,\"b,1\nc,d,2\n", "g:1: a quote"),
        ("% nothing\n", "no graph"),
    ];
    for (file, words) in cases {
        route(file, "").refused(words);
    }
    route("Harbour,Airport\n", "--quiet\n:path harbor Airport").refused("did you mean Harbour?");
}

#[test]
fn a_table_that_breaks_ties_otherwise_is_right() {
    let folder = Folder::with("g", "4 3\n1 2 1\n2 3 1\n1 3 2\n");
    let check = |table: &str| {
        folder.write("t", table);
        folder.run(":route g --check t")
    };
    assert_eq!(check("- 2 2 x \n1 - 3 x\n1 2 - x\nx x x -\n").ok(), "ok\n");
    check("- 2 3 x\n1 - 3 x\n4 1 - x\nx x x -\n")
        .refused("t:3: from 3 to 1 the table says \"4\", but the right hops are 1, 2");
    check("- 2 3 2\n1 - 3 x\n1 2 - x\nx x x -\n").refused("there is no path");
    check("- 2 3 x\n").refused("1 row");

    folder.write("g", "a long name,b\nc,d\n");
    assert_eq!(check(&folder.run(":route g").ok()).ok(), "ok\n");
}

#[test]
fn a_result_becomes_a_sheet_laid_out_as_printed() {
    assert_eq!(
        route("a b 1.5\nc c 1\n", "--distances --into d\nPRINT A1:D2").ok(),
        "EMPTY\ta\tb\tc\na\t0\t1.5\tEMPTY\n"
    );
    assert_eq!(
        route(
            "3 1\n1 2 5\n",
            "--into h\nPRINT A1:C1\n:path 1 3\n:path 2 2"
        )
        .ok(),
        "-\t2\tx\nunreachable\n0\t2\n"
    );
}
