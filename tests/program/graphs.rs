//! Graphs as people have them, and the questions asked of them.

use crate::support::files::as_people_save;
use crate::support::{Folder, Outcome};

fn route(file: &str, options: &str) -> Outcome {
    Folder::with("g", file).run(&format!(":route g {options}"))
}

/// Loads the graph, and asks for the way between two nodes.
fn path(file: &str, options: &str, ends: &str) -> Outcome {
    route(file, &format!("{options} --quiet\n:path {ends}"))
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
    let table = "\tNew Town\ta\tx\ty\t역\n\
                 New Town\t-\ta\t\t\t역\n\
                 a\tNew Town\t-\t\t\tNew Town\n\
                 x\t\t\t-\ty\t\n\
                 y\t\t\tx\t-\t\n\
                 역\tNew Town\tNew Town\t\t\t-\n";

    for form in forms {
        for file in as_people_save(&form) {
            let outcome = Folder::with("g", file).run(":route g");

            let printed = outcome.noting("5 nodes and 4 undirected edges").ok();
            assert_eq!(printed, table, "{form:?}");
        }
    }
}

#[test]
fn numbered_forms_are_recognised() {
    assert_eq!(route("3 1\n1\t2 5\n", "").ok(), "- 2 x\n1 - x\nx x -\n");
    assert_eq!(route("2 1\n0 1 5\n", "").ok(), "- 1\n0 -\n");
    assert_eq!(route("2 0\n", "--distances").ok(), "0 x\nx 0\n");
    assert_eq!(route("c roads\np sp 2 1\na 1 2 5\n", "").ok(), "- 2\nx -\n");
    assert_eq!(route("2 1\n1 2\n", "").noting("as N M").ok(), "- 2\n1 -\n");
}

#[test]
fn pairs_of_numbers_that_fit_no_count_are_an_edge_list() {
    assert_eq!(
        route("10 9\n9 2\n", "--directed").ok(),
        "\t2\t9\t10\n2\t-\t\t\n9\t2\t-\t\n10\t9\t9\t-\n"
    );
}

#[test]
fn a_node_called_source_is_no_header() {
    let guessed = path("source a 1\na target 2\n", "", "source target");
    assert_eq!(guessed.noting("no header").ok(), "3\tsource\ta\ttarget\n");

    let told = path("from to\nto b\n", "--no-header", "from b");
    assert_eq!(told.ok(), "2\tfrom\tto\tb\n");
}

const FLIGHTS: &str = "code,arrives,leaves,hours,price\nF1,b,a,1,50\nF2,c,b,2,70\nF3,c,a,4,90\n";

#[test]
fn columns_are_chosen_by_name_or_number() {
    let ends = "--directed --from-column Leaves --to-column 2";
    let cases = [
        ("hours", "3\ta\tb\tc\n"),
        ("5", "90\ta\tc\n"),
        ("none", "1\ta\tc\n"),
    ];

    for (weight, way) in cases {
        let options = format!("{ends} --weight-column {weight}");

        assert_eq!(path(FLIGHTS, &options, "a c").ok(), way, "{weight}");
        assert_eq!(path(FLIGHTS, &options, "c a").ok(), "unreachable\n");
    }
}

#[test]
fn a_column_that_is_not_there_is_refused() {
    route(FLIGHTS, "--weight-column prise").refused("there is no column \"prise\"");
    route(FLIGHTS, "--weight-column 6").refused("there is no column \"6\"");
}

#[test]
fn weights_add_up_exactly_or_a_note_says_not() {
    let tie = path("a b 0.1\nb c 0.2\na c 0.3\n", "", "a c");
    assert_eq!(tie.ok(), "0.3\ta\tc\n");

    let far_apart = path("a b 1e20\nb c 1e-9\n", "", "a c");
    assert_eq!(far_apart.ok(), "100000000000000000000.000000001\ta\tb\tc\n");

    let too_far_apart = path("a b 1e30\nb c 1e-30\n", "", "b c");
    assert_eq!(too_far_apart.noting("rounded").ok(), "0\tb\tc\n");
}

#[test]
fn a_bad_graph_is_refused_with_its_line() {
    let cases = [
        (
            "3 2\n1 2 1\n2 3 1\n1 3 1\n",
            "g:4: line 1 announces 2 edges",
        ),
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
}

#[test]
fn a_misspelt_node_gets_a_hint() {
    path("Harbour,Airport\n", "", "harbor Airport").refused("did you mean Harbour?");
    path("강남(2),강동\n강남(신분당),강동\n", "", "강남 강동")
        .refused("did you mean 강남(2) or 강남(신분당)?");
}

fn check(graph: &str, table: &str) -> Outcome {
    let folder = Folder::with("g", graph);
    folder.write("t", table);
    folder.run(":route g --check t")
}

/// From 1 to 3, the direct edge ties with the way through 2. Node 4 is alone.
const TIED: &str = "4 3\n1 2 1\n2 3 1\n1 3 2\n";

#[test]
fn a_table_that_breaks_ties_otherwise_is_right() {
    let outcome = check(TIED, "- 2 2 x \n1 - 3 x\n1 2 - x\nx x x -\n");

    assert_eq!(outcome.ok(), "ok\n");
}

#[test]
fn a_wrong_table_is_refused_at_its_first_fault() {
    check(TIED, "- 2 3 x\n1 - 3 x\n4 1 - x\nx x x -\n").refused(
        r#"t:3: from 3 to 1: your program printed "4"; the right answer is any of "1", "2""#,
    );
    check(TIED, "- 2 3 2\n1 - 3 x\n1 2 - x\nx x x -\n").refused("there is no path");
    check(TIED, "- 2 3 x\n").refused("1 row");
}

#[test]
fn a_printed_table_of_named_nodes_passes_its_check() {
    let graph = "a long name,b\nc,d\n";
    let table = route(graph, "").ok();

    assert_eq!(check(graph, &table).ok(), "ok\n");
}

#[test]
fn a_result_becomes_a_sheet_laid_out_as_printed() {
    let named = route("a b 1.5\nc c 1\n", "--distances --into d\nPRINT A1:D2");
    assert_eq!(named.ok(), "EMPTY\ta\tb\tc\na\t0\t1.5\tEMPTY\n");

    let numbered = route("3 1\n1 2 5\n", "--into h\nPRINT A1:C1");
    assert_eq!(numbered.ok(), "-\t2\tx\n");
}

#[test]
fn a_path_may_be_empty_or_impossible() {
    assert_eq!(path("3 1\n1 2 5\n", "", "2 2").ok(), "0\t2\n");
    assert_eq!(path("3 1\n1 2 5\n", "", "1 3").ok(), "unreachable\n");
}

#[test]
fn hashtags_networkx_and_remarks_do_not_hide_edges_or_weights() {
    let forms = [
        "source,target,weight\na,#b,2\n#b,c,3\na,c,9\n",
        "from,to,minutes,Remarks\na,#b,2,slow\n#b,c,3,\na,c,9,\n",
        "a #b {'weight': 2}\nc #b {'weight': 3}\na c {'weight': 9}\n",
    ];

    for form in forms {
        assert_eq!(path(form, "", "a c").ok(), "5\ta\t#b\tc\n", "{form}");
    }
}

#[test]
fn names_that_only_look_alike_get_a_note() {
    for twin in ["Old\u{a0}Café", "Old Cafe\u{301}", "old café"] {
        let outcome = route(&format!("a,Old Café,1\n{twin},b,1\n"), "--quiet");

        outcome.noting("are two nodes, but differ only in").ok();
    }
}

#[test]
fn a_bad_weight_is_blamed_on_its_row_and_not_on_the_header() {
    let outcome = route("출발역,도착역,소요시간\n시청,종각,2:00\n", "");

    outcome.noting("g:2: ").refused("2:00");
}
