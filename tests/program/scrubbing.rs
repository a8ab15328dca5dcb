//! A saved file holds nothing that an edit has removed.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::support::files::RELATIONSHIPS;
use crate::support::package::{Package, Parts, parts_of};
use crate::support::{assert_contains, assert_lacks};

/// Data has Ann and 111 in row 2, and Bob and 222 in row 3. Other has the text Eve.
fn staff() -> Package {
    let rows = r#"<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="s"><v>1</v></c></row><row r="2"><c r="A2" t="s"><v>2</v></c><c r="B2"><v>111</v></c></row><row r="3"><c r="A3" t="s"><v>3</v></c><c r="B3"><v>222</v></c></row>"#;
    let texts = ["Name", "Pay", "Ann", "Bob", "Eve"].map(|text| format!("<si><t>{text}</t></si>"));

    Package::of_rows(rows)
        .with_other_rows(r#"<row r="1"><c r="A1" t="s"><v>4</v></c></row>"#)
        .linking(
            "workbook",
            "sharedStrings",
            "sharedStrings",
            &format!("<sst>{}</sst>", texts.concat()),
        )
}

fn with_chart(package: Package, series: &str) -> Package {
    package
        .linking("data", "drawing", "drawing", "<wsDr/>")
        .linking(
            "drawing",
            "chart",
            "chart",
            &format!("<chartSpace>{series}</chartSpace>"),
        )
}

const PAY_SERIES: &str = r#"<numRef><f>Data!$B$2:$B$3</f><numCache><formatCode>0</formatCode><ptCount val="2"/><pt idx="0"><v>111</v></pt><pt idx="1"><v>222</v></pt></numCache></numRef>"#;

#[track_caller]
fn assert_nowhere(parts: &Parts, secrets: &[&str]) {
    for (name, xml) in parts {
        for secret in secrets {
            assert!(!xml.contains(secret), "{secret} is in {name}:\n{xml}");
        }
    }
}

#[test]
fn every_way_of_removing_a_text_removes_it_from_the_shared_texts() {
    for edit in [
        "SET A2 x",
        ":delete row 2",
        ":delete column A",
        ":clear",
        "MERGE A1 A2",
        ":copy A3 A2",
        ":replace Ann x",
    ] {
        let parts = staff().saved(edit);

        assert_nowhere(&parts, &["Ann"]);
        assert_contains(&parts["xl/sharedStrings.xml"], "<si><t>Eve</t></si>");
    }
}

#[test]
fn a_text_stays_while_any_cell_uses_it() {
    let package = staff()
        .with_other_rows(r#"<row r="2"><c r="A2" t="s"><v>2</v></c></row>"#)
        .linking(
            "workbook",
            "xlMacrosheet",
            "macros",
            r#"<macrosheet><sheetData><row><c t="s"><v>3</v></c></row></sheetData></macrosheet>"#,
        );
    let folder = package.folder();

    let printed =
        folder.run(":open b.xlsx\n:delete row 2:3\n:save m.xlsm\n:open m.xlsm\nPRINT Other!A2");

    assert_eq!(printed.ok(), "Ann\n");
    let parts = parts_of(&folder, "m.xlsm");
    assert_contains(&parts["xl/sharedStrings.xml"], "Bob");
}

#[test]
fn a_deleted_sheet_leaves_neither_its_name_nor_its_texts() {
    let mut package = staff().inserting(
        "_rels/.rels",
        "</Relationships>",
        &format!(r#"<Relationship Id="p" Type="{RELATIONSHIPS}/extended-properties" Target="app.xml"/><Relationship Id="t" Type="{RELATIONSHIPS}/thumbnail" Target="preview.xml"/>"#),
    );
    let properties =
        "<Properties><TitlesOfParts>Data Other</TitlesOfParts><Company>Kept</Company></Properties>";
    package.parts.insert("app.xml".into(), properties.into());
    package
        .parts
        .insert("preview.xml".into(), "<picture>Eve</picture>".into());

    let parts = package.saved(":sheet Other\n:sheet --delete");

    assert_nowhere(&parts, &["Other", "Eve"]);
    assert_contains(&parts["app.xml"], "Kept");
}

#[test]
fn a_chart_caches_the_present_values_of_its_cells() {
    let package = with_chart(staff(), PAY_SERIES);

    let edited = package.saved(":enter B2 5");
    assert_contains(&edited["xl/chart.xml"], &PAY_SERIES.replace("111", "5"));

    let deleted = package.saved(":delete row 2");
    assert_contains(
        &deleted["xl/chart.xml"],
        r#"<ptCount val="1"/><pt idx="0"><v>222</v></pt></numCache>"#,
    );

    let elsewhere = package.saved("SET A2 x");
    assert_contains(&elsewhere["xl/chart.xml"], PAY_SERIES);
}

#[test]
fn other_caches_are_emptied_unless_they_show_another_workbook() {
    let external = PAY_SERIES
        .replace("Data!", "[1]Data!")
        .replace("111", "333");
    let levels = r#"<multiLvlStrRef><f>Data!A2:B3</f><multiLvlStrCache><lvl><pt idx="0"><v>Ann</v></pt></lvl></multiLvlStrCache></multiLvlStrRef>"#;
    let mut package = with_chart(staff(), &format!("{external}{levels}"));
    let shape = r#"<wsDr><sp textlink="A2"><fld type="TxLink"><t>Ann</t></fld></sp></wsDr>"#;
    package.parts.insert("xl/drawing.xml".into(), shape.into());

    let parts = package.saved(":copy D1:E1 A2");

    assert_nowhere(&parts, &["Ann", "111"]);
    assert_contains(&parts["xl/chart.xml"], &external);
}

#[test]
fn a_pivot_cache_is_emptied_when_its_source_has_lost_data() {
    let cache = r#"<cache r:id="records" recordCount="2"><cacheSource><worksheetSource ref="A1:B3" sheet="Data"/></cacheSource><cacheFields><cacheField name="Name"><sharedItems><s v="Ann"/><s v="Bob"/></sharedItems></cacheField><cacheField name="Pay"><sharedItems minValue="111"><n v="111"/><n v="222"/></sharedItems></cacheField></cacheFields></cache>"#;
    let package = staff()
        .linking("workbook", "pivotCacheDefinition", "cache", cache)
        .linking(
            "cache",
            "pivotCacheRecords",
            "records",
            r#"<records><r><n v="111"/></r></records>"#,
        );

    let parts = package.saved(":delete row 2");
    assert_nowhere(&parts, &["Ann", "111", "records"]);
    assert_contains(&parts["xl/cache.xml"], r#"refreshOnLoad="1""#);
    assert_contains(
        &parts["xl/cache.xml"],
        r#"<s v="(deleted) 0"/><s v="Bob"/>"#,
    );

    let without_sheet = package.saved(":sheet --delete");
    assert_nowhere(&without_sheet, &["\"Data\"", "Pay", "Bob", "222"]);

    let elsewhere = package.saved("SET Other!A1 x");
    assert_eq!(elsewhere["xl/cache.xml"], cache);
}

#[test]
fn a_filter_forgets_a_deleted_value() {
    let filter = r#"<autoFilter ref="A1:B3"><filterColumn colId="0"><filters><filter val="Ann"/><filter val="Bob"/></filters></filterColumn></autoFilter>"#;

    let parts = staff()
        .inserting("xl/data.xml", "</worksheet>", filter)
        .saved("SET A2 x");

    assert_nowhere(&parts, &["Ann"]);
    assert_contains(&parts["xl/data.xml"], r#"<filter val="Bob"/>"#);
}

#[test]
fn the_author_of_a_deleted_thread_is_gone() {
    let threads = r#"<ThreadedComments><threadedComment ref="A2" personId="{1}" id="{A}"><text>a</text></threadedComment><threadedComment ref="A3" personId="{2}" id="{B}"><text>b</text></threadedComment></ThreadedComments>"#;
    let persons = r#"<personList><person displayName="Kim" id="{1}"/><person displayName="Lee" id="{2}"/></personList>"#;
    let package = staff()
        .linking("data", "threadedComment", "threads", threads)
        .linking("workbook", "person", "persons", persons);

    let parts = package.saved(":delete row 2");

    assert_nowhere(&parts, &["Kim"]);
    assert_contains(&parts["xl/persons.xml"], "Lee");
}

#[test]
fn the_picture_of_a_cleared_cell_is_gone() {
    let rows = r#"<row r="1"><c r="A1" t="e" vm="1"><v>#VALUE!</v></c><c r="B1" t="e" vm="2"><v>#VALUE!</v></c></row>"#;
    let metadata = r#"<metadata><futureMetadata name="XLRICHVALUE"><bk><rvb i="0"/></bk><bk><rvb i="1"/></bk></futureMetadata><valueMetadata><bk><rc v="0"/></bk><bk><rc v="1"/></bk></valueMetadata></metadata>"#;
    let package = Package::of_rows(rows)
        .linking("workbook", "sheetMetadata", "metadata", metadata)
        .linking("workbook", "rdRichValue", "values", r#"<rvData><rv s="0"><v>0</v><v>Ann</v></rv><rv s="0"><v>1</v><v>Bob</v></rv></rvData>"#)
        .linking("workbook", "rdRichValueStructure", "structures", r#"<rvStructures><s><k n="_rvRel:LocalImageIdentifier" t="i"/><k n="Text" t="s"/></s></rvStructures>"#)
        .linking("workbook", "richValueRel", "pictures", r#"<rels><rel r:id="first"/><rel r:id="second"/></rels>"#)
        .linking("pictures", "image", "first", "<picture>Ann</picture>")
        .linking("pictures", "image", "second", "<picture>Bob</picture>");

    let parts = package.saved("SET A1 \"\"");
    assert_nowhere(&parts, &["Ann"]);
    assert_contains(&parts["xl/second.xml"], "Bob");
    assert_lacks(&parts["xl/pictures.xml"], "first");

    let moved = package.saved(":move A1 A5");
    assert_contains(&moved["xl/first.xml"], "Ann");
}

#[test]
fn a_cells_file_holds_nothing_that_was_deleted() {
    let link = r#"<hyperlinks><hyperlink ref="A3" location="Other!A1"/></hyperlinks>"#;
    let folder = with_chart(staff(), PAY_SERIES)
        .inserting("xl/data.xml", "</worksheet>", link)
        .folder();

    folder
        .run(":open b.xlsx\n:delete row 2\n:sheet Other\n:sheet --delete\n:save w.cells")
        .ok();

    let text = folder.read("w.cells");
    let (sheets, source) = text.split_once("\nsource ").unwrap();
    let encoded: String = source
        .lines()
        .skip(1)
        .take_while(|&line| line != "end")
        .collect();
    folder.write("inside.xlsx", STANDARD.decode(encoded).unwrap());
    assert_lacks(sheets, "Other");
    assert_nowhere(
        &parts_of(&folder, "inside.xlsx"),
        &["Ann", "111", "Other", "Eve"],
    );
}

#[test]
fn sheets_that_cannot_be_saved_as_a_workbook_still_go_into_a_cells_file() {
    let folder = staff().folder();

    let saved = folder.run(":open b.xlsx\n:sheet --rename a/b\n:save w.cells");

    saved.noting("with any data that you have deleted").ok();
    assert_eq!(folder.run(":open w.cells\nPRINT A2").ok(), "Ann\n");
}
