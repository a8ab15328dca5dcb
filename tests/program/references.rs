//! Every kind of reference in a workbook follows insertions, deletions and renamings.

use crate::support::package::{Package, Parts};
use crate::support::{assert_contains, assert_lacks};

const DATA: &str = "xl/data.xml";
const WORKBOOK: &str = "xl/workbook.xml";

#[track_caller]
fn assert_has(parts: &Parts, name: &str, pieces: &[&str]) {
    for piece in pieces {
        assert_contains(&parts[name], piece);
    }
}

fn with_rules() -> Package {
    Package::new(
        r#"<sheetViews><sheetView><pane ySplit="2" topLeftCell="A3" state="frozen"/></sheetView></sheetViews><sheetData/>
        <autoFilter ref="A2:C9"><filterColumn colId="2"/></autoFilter>
        <conditionalFormatting sqref="B2:B9"><cfRule><formula>B2&gt;$C$12</formula></cfRule></conditionalFormatting>
        <dataValidations count="2"><dataValidation sqref="A2"/><dataValidation sqref="A5"><formula1>Other!A2:A4</formula1></dataValidation></dataValidations>
        <hyperlinks><hyperlink ref="C2" location="Data!A9"/></hyperlinks>
        <rowBreaks count="1"><brk id="5"/></rowBreaks>
        <extLst><ext><x14:sparklineGroups><x14:sparklineGroup><x14:sparklines><x14:sparkline><xm:f>Data!A2:C2</xm:f><xm:sqref>D2</xm:sqref></x14:sparkline></x14:sparklines></x14:sparklineGroup></x14:sparklineGroups></ext></extLst>"#,
    )
}

#[test]
fn a_sheets_rules_follow_an_insertion() {
    let parts = with_rules().saved(":insert row 2\n:insert column 2");

    assert_has(
        &parts,
        DATA,
        &[
            r#"<pane ySplit="3" topLeftCell="A4""#,
            r#"<autoFilter ref="A3:D10"><filterColumn colId="3"/>"#,
            r#"sqref="C3:C10"><cfRule><formula>C3&gt;$D$13<"#,
            r#"sqref="A6"><formula1>Other!A2:A4<"#,
            r#"<hyperlink ref="D3" location="Data!A10"/>"#,
            r#"<brk id="6"/>"#,
            "<xm:f>Data!A3:D3</xm:f><xm:sqref>E3</xm:sqref>",
        ],
    );
}

#[test]
fn a_rule_goes_with_its_cells_and_leaves_no_empty_list() {
    let parts = with_rules().saved(":delete row 2");

    assert_has(
        &parts,
        DATA,
        &[
            r#"sqref="B2:B8"><cfRule><formula>B2&gt;$C$11<"#,
            r#"<dataValidations count="1"><dataValidation sqref="A4">"#,
        ],
    );
    assert_lacks(&parts[DATA], "hyperlink");
    assert_lacks(&parts[DATA], "extLst");
}

#[test]
fn an_insertion_and_its_deletion_cancel() {
    for axis in ["row", "column"] {
        for at in 1..7 {
            let lines = format!(":insert {axis} {at} 2\n:delete {axis} {at} 2");
            assert_eq!(with_rules().saved(&lines), with_rules().parts, "{lines}");
        }
    }
}

fn with_formulas() -> Package {
    Package::of_rows(
        r#"<row r="1"><c r="A1"><v>1</v></c><c r="B1"><f t="shared" ref="B1:B2" si="0">A1*2</f><v>2</v></c></row>
        <row r="2"><c r="A2"><v>2</v></c><c r="B2"><f t="shared" si="0"/><v>4</v></c></row>
        <row r="3"><c r="C3"><f t="array" ref="C3:C4">A1:A2</f><v>1</v></c></row><row r="4"><c r="C4"><v>2</v></c></row>"#,
    )
    .with_other_rows(r#"<row r="1"><c r="A1"><f>Data!A2+A2</f><v>2</v></c></row>"#)
    .with_names(r#"<definedName name="_xlnm.Print_Area" localSheetId="0">Data!$A$1:$C$4</definedName><definedName name="Last" localSheetId="1">Data!$A$2</definedName>"#)
    .linking("workbook", "calcChain", "chain", "<calcChain/>")
}

#[test]
fn formulas_and_names_follow_on_every_sheet() {
    let parts = with_formulas().saved(":insert row 2\n:sheet --rename \"Bob's\"");

    assert_has(
        &parts,
        DATA,
        &[
            r#"<c r="B1"><f>A1*2</f>"#,
            r#"<c r="B3"><f>A3*2</f>"#,
            r#"<f t="array" ref="C4:C5">A1:A3</f>"#,
        ],
    );
    assert_has(&parts, "xl/other.xml", &["<f>'Bob''s'!A3+A2</f><v>2</v>"]);
    assert_has(
        &parts,
        WORKBOOK,
        &["'Bob''s'!$A$1:$C$5", r#"<calcPr fullCalcOnLoad="1"/>"#],
    );
    assert!(!parts.contains_key("xl/chain.xml"));
}

#[test]
fn a_shared_formula_outlives_its_first_cell() {
    for (line, formula) in [
        ("SET B1 x", "<f>A2*2</f>"),
        (":delete row 1", "<f>A1*2</f>"),
    ] {
        assert_has(&with_formulas().saved(line), DATA, &[formula]);
    }
}

#[test]
fn references_to_a_deleted_sheet_become_errors() {
    let parts = with_formulas().saved(":sheet --delete");

    assert_has(&parts, "xl/other.xml", &["<f>#REF!+A2</f>"]);
    assert_has(
        &parts,
        WORKBOOK,
        &[r#"<definedNames><definedName name="Last" localSheetId="0">#REF!<"#],
    );
}

#[test]
fn a_cut_through_an_array_formula_is_refused() {
    for line in [":insert row 4", ":delete row 3", "SET C4 x", "MERGE C4 D4"] {
        with_formulas()
            .run(&format!("{line}\n:save"))
            .refused("array formula");
    }
    assert_lacks(&with_formulas().saved("SET C3:C4 x")[DATA], "array");
}

fn corner(name: &str, row: u32) -> String {
    format!("<{name}><col>1</col><colOff>5</colOff><row>{row}</row><rowOff>5</rowOff></{name}>")
}

fn anchor(editing: &str, from: u32, to: u32) -> String {
    format!(
        r#"<twoCellAnchor editAs="{editing}">{}{}</twoCellAnchor>"#,
        corner("from", from),
        corner("to", to)
    )
}

#[test]
fn pictures_charts_and_comments_follow() {
    let anchors = [
        anchor("twoCell", 0, 5),
        anchor("oneCell", 0, 5),
        anchor("oneCell", 2, 5),
        anchor("absolute", 2, 5),
    ];
    let note = r#"<xml><shape><ClientData ObjectType="Note"><Anchor>2, 15, 1, 10, 4, 15, 5, 4</Anchor><Row>2</Row><Column>1</Column></ClientData></shape></xml>"#;
    let package = Package::of_rows("")
        .linking(
            "data",
            "drawing",
            "drawing",
            &format!("<wsDr>{}</wsDr>", anchors.concat()),
        )
        .linking(
            "drawing",
            "chart",
            "chart",
            "<chartSpace><f>Data!$B$2:$B$4</f></chartSpace>",
        )
        .linking(
            "data",
            "comments",
            "comments",
            r#"<comments><commentList><comment ref="B3"/></commentList></comments>"#,
        )
        .linking("data", "vmlDrawing", "boxes", note);

    let inserted = package.saved(":insert row 3");
    let moved = [
        anchor("twoCell", 0, 6),
        anchor("oneCell", 0, 5),
        anchor("oneCell", 3, 6),
        anchor("absolute", 2, 5),
    ];
    assert_has(&inserted, "xl/drawing.xml", &[&moved.concat()]);
    assert_has(&inserted, "xl/chart.xml", &["Data!$B$2:$B$5"]);
    assert_has(&inserted, "xl/comments.xml", &[r#"ref="B4""#]);
    assert_has(
        &inserted,
        "xl/boxes.xml",
        &["<Anchor>2, 15, 2, 10, 4, 15, 6, 4</Anchor><Row>3</Row>"],
    );

    let deleted = package.saved(":delete row 3");
    assert!(!deleted.contains_key("xl/comments.xml"));
    assert!(!deleted.contains_key("xl/boxes.xml"));
}

#[test]
fn a_pivot_table_moves_whole_or_not_at_all() {
    let package = Package::of_rows("")
        .linking(
            "data",
            "pivotTable",
            "pivot",
            r#"<pivotTableDefinition name="P"><location ref="E2:F5"/></pivotTableDefinition>"#,
        )
        .linking(
            "workbook",
            "pivotCacheDefinition",
            "cache",
            r#"<cache><worksheetSource ref="A1:B9" sheet="Data"/></cache>"#,
        );

    let parts = package.saved(":insert row 2\n:sheet --rename New");

    assert_has(&parts, "xl/pivot.xml", &["E3:F6"]);
    assert_has(&parts, "xl/cache.xml", &[r#"ref="A1:B10" sheet="New""#]);
    package
        .run(":insert row 3\n:save")
        .noting("Data!E2")
        .refused("pivot table P");
}

fn with_table() -> Package {
    let table = r#"<table id="1" displayName="Items" ref="A1:B2"><tableColumns count="2"><tableColumn id="1" name="Item"/><tableColumn id="2" name="Units"/></tableColumns></table>"#;

    Package::new(
        r#"<sheetData><row r="1"><c r="A1" t="str"><v>Item</v></c><c r="B1" t="str"><v>Units</v></c></row>
        <row r="2"><c r="B2"><v>3</v></c></row></sheetData><tableParts count="1"><tablePart r:id="table"/></tableParts>"#,
    )
    .with_other_rows(r#"<row r="1"><c r="A1"><f>SUM(Items[Units])</f><v>3</v></c></row>"#)
    .linking("data", "table", "table", table)
}

#[test]
fn a_tables_columns_are_those_of_its_header() {
    let renamed = with_table().saved("SET B1 2026");
    assert_has(&renamed, "xl/table.xml", &[r#"id="2" name="2026""#]);
    assert_has(&renamed, DATA, &[r#"<c r="B1" t="inlineStr">"#]);
    assert_has(&renamed, "xl/other.xml", &["SUM(Items[2026])"]);

    let widened = with_table().saved(":insert column 2");
    let columns = r#"ref="A1:C2"><tableColumns count="3"><tableColumn id="1" name="Item"/><tableColumn id="3" name="Column1"/><"#;
    assert_has(&widened, "xl/table.xml", &[columns]);
    assert_has(&widened, DATA, &[">Column1<"]);

    let narrowed = with_table().saved(":delete column 2");
    assert_lacks(&narrowed["xl/table.xml"], "Units");
    assert_has(&narrowed, "xl/other.xml", &["SUM(#REF!)"]);
}

#[test]
fn a_query_gets_a_field_for_a_new_column() {
    let query = r#"<queryTable><queryTableRefresh nextId="3"><queryTableFields count="2"><queryTableField id="1" tableColumnId="1"/><queryTableField id="2" tableColumnId="2"/></queryTableFields></queryTableRefresh></queryTable>"#;

    let parts = with_table()
        .linking("table", "queryTable", "query", query)
        .saved(":insert column 2");

    assert_has(
        &parts,
        "xl/query.xml",
        &[r#"<queryTableField id="3" dataBound="0" tableColumnId="3"/><queryTableField id="2""#],
    );
    assert_has(
        &parts,
        "xl/table.xml",
        &[r#"name="Column1" uniqueName="3" queryTableFieldId="3""#],
    );
}

#[test]
fn a_table_goes_with_all_its_cells() {
    let parts = with_table().saved(":delete row 1 2");

    assert!(!parts.contains_key("xl/table.xml"));
    assert_lacks(&parts[DATA], "tablePart");
}

#[test]
fn what_would_break_a_table_is_refused_with_its_place() {
    let cases = [
        (
            "MERGE A2 C2",
            "Data!A2: the table Items cannot hold merged cells",
        ),
        (
            "SET B1 item",
            "Data!B1: a header of the table Items repeats another header",
        ),
        (":delete row 1", "its header row"),
        (":delete row 2", "its last row of data"),
    ];

    for (line, words) in cases {
        with_table().run(&format!("{line}\n:save")).refused(words);
    }
}

#[cfg(unix)]
#[test]
fn the_prompt_says_at_once_what_cannot_be_saved() {
    let folder = with_table().folder();
    let mut shell = crate::support::Terminal::at_prompt(&folder, &["b.xlsx"]);

    assert_contains(&shell.enter("MERGE A2:B2"), "cannot be saved");
    assert_lacks(&shell.enter("SET C5 more"), "cannot be saved");
}

#[test]
fn a_sheet_name_that_starts_like_an_address_gets_quotes() {
    let cases = [
        ("R1_Data", "'R1_Data'!"),
        ("C3PO", "'C3PO'!"),
        ("rc", "'rc'!"),
        ("RC2x", "'RC2x'!"),
        ("Rates", "Rates!"),
    ];

    for (name, prefix) in cases {
        let parts = with_formulas().saved(&format!(":sheet --rename {name}"));
        assert_has(&parts, "xl/other.xml", &[&format!("<f>{prefix}A2+A2</f>")]);
    }
}

#[test]
fn a_rule_is_split_where_its_neighbours_have_moved_apart() {
    let package = Package::new(
        r#"<sheetData/><conditionalFormatting sqref="A2:A9"><cfRule><formula>A2=A1</formula></cfRule><cfRule type="duplicateValues"/></conditionalFormatting>
        <dataValidations count="1"><dataValidation xr:uid="{1}" sqref="B2:B9"><formula1>B1</formula1></dataValidation></dataValidations>"#,
    );

    assert_has(
        &package.saved(":insert row 5"),
        DATA,
        &[
            r#"sqref="A2:A5 A7:A10"><cfRule><formula>A2=A1</formula></cfRule></c"#,
            r#"sqref="A6"><cfRule><formula>A6=A4</formula></cfRule></c"#,
            r#"sqref="A2:A10"><cfRule type="duplicateValues"/></c"#,
            r#"count="2"><dataValidation xr:uid="{1}" sqref="B2:B5 B7:B10">"#,
            r#"<dataValidation sqref="B6"><formula1>B4<"#,
        ],
    );
    let cancelled = package.saved(":insert row 5\n:delete row 5");
    assert_eq!(cancelled, package.parts);
}

#[test]
fn moved_cells_bring_their_rules_and_replace_those_of_the_target() {
    assert_has(
        &with_rules().saved(":move A5 B4"),
        DATA,
        &[
            r#"<conditionalFormatting sqref="B2:B3 B5:B9">"#,
            r#"<dataValidation sqref="B4"><formula1>Other!A2:A4<"#,
        ],
    );

    let sparkline = |edit: &str, expected: &str| {
        assert_has(&with_rules().saved(edit), DATA, &[expected]);
    };
    sparkline(":move D2 F7", "<xm:f>Data!A2:C2</xm:f><xm:sqref>F7<");
    sparkline(":move A2:C2 A20", "<xm:f>Data!A20:C20</xm:f><xm:sqref>D2<");
}

#[test]
fn a_relative_name_keeps_its_distance() {
    let package = Package::of_rows(r#"<row r="3"><c r="B3"><v>7</v></c></row>"#)
        .with_names(r#"<definedName name="Price">Data!$B1</definedName>"#);
    let edits = ":enter D3 =Price\n:insert row 1\n:insert column A";

    assert_eq!(package.run(&format!("{edits}\nPRINT E4")).ok(), "7\n");
    assert_has(&package.saved(edits), WORKBOOK, &[">Data!$C1<"]);
}

#[test]
fn only_a_link_into_the_workbook_follows_its_target() {
    let relationship =
        r##"<Relationship Id="in" Type="a/hyperlink" Target="#'Data'!A5" TargetMode="External"/>"##;
    let package = Package::new(
        r##"<sheetData/><hyperlinks><hyperlink ref="A1" r:id="page" location="L10"/><hyperlink ref="B1" location="#Data!A5"/><hyperlink ref="C1" r:id="in"/></hyperlinks>"##,
    )
    .linking("data", "unknown", "page", "<page/>")
    .inserting("xl/_rels/data.xml.rels", "</Relationships>", relationship);

    let parts = package.saved(":insert row 2\n:sheet --rename New");

    assert_has(&parts, DATA, &[r#"location="L10""#, "\"#New!A6\""]);
    assert_has(&parts, "xl/_rels/data.xml.rels", &["\"#New!A6\""]);
}

#[test]
fn a_filter_follows_only_a_move_of_all_its_cells() {
    let filter = r#"<autoFilter ref="A2:C9"><filterColumn colId="2"/><sortState ref="A3:C9"><sortCondition ref="B3:B9"/></sortState></autoFilter>"#;
    let package = Package::new(&format!("<sheetData/>{filter}"));

    assert_has(&package.saved(":move A3:C9 F1"), DATA, &[filter]);
    assert_has(
        &package.saved(":move A2:C9 F3"),
        DATA,
        &[
            r#"ref="F3:H10"><filterColumn colId="2"/><sortState ref="F4:H10"><sortCondition ref="G4:G10"/>"#,
        ],
    );
}

#[test]
fn a_named_view_follows_its_filter() {
    let view = r#"<namedSheetViews><namedSheetView><nsvFilter ref="A2:C9"><columnFilter colId="0"><filter colId="0"/></columnFilter><columnFilter colId="2"><filter colId="2"/></columnFilter></nsvFilter></namedSheetView></namedSheetViews>"#;
    let package = Package::of_rows("").linking("data", "namedSheetView", "view", view);

    assert_has(
        &package.saved(":insert row 1\n:delete column A"),
        "xl/view.xml",
        &[
            r#"<nsvFilter ref="A3:B10"><columnFilter colId="1"><filter colId="1"/></columnFilter></n"#,
        ],
    );
}

#[test]
fn a_pane_shows_the_lines_that_are_inserted_at_its_edge() {
    let cases = [
        (
            ":insert row 3\n:insert column A",
            r#"ySplit="2" topLeftCell="A3""#,
        ),
        (":delete row 2 2", r#"ySplit="1" topLeftCell="A2""#),
    ];

    for (edits, pane) in cases {
        assert_has(&with_rules().saved(edits), DATA, &[pane]);
    }
}

#[test]
fn a_part_of_mapped_cells_goes_with_its_last_cell() {
    let cells = r#"<singleXmlCells><singleXmlCell r="B2"/></singleXmlCells>"#;
    let package = Package::of_rows("").linking("data", "tableSingleCells", "cells", cells);

    assert_has(&package.saved(":delete row 1"), "xl/cells.xml", &["B1"]);
    assert!(!package.saved(":delete row 2").contains_key("xl/cells.xml"));
}

#[test]
fn a_pivot_tables_filters_belong_to_it() {
    let condition = r#"<filters><filter><autoFilter ref="A1"/></filter></filters>"#;
    let pivot = format!(
        r#"<pivotTableDefinition name="P"><location ref="A4:B6" rowPageCount="1"/>{condition}</pivotTableDefinition>"#
    );
    let package = Package::of_rows("").linking("data", "pivotTable", "pivot", &pivot);

    package.run(":delete row 2\n:save").refused("pivot table P");
    assert_has(
        &package.saved(":delete row 1"),
        "xl/pivot.xml",
        &["A3:B5", condition],
    );
}
