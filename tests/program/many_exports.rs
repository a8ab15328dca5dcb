//! `:export --all-sheets` and `:export --stack`.

use crate::support::{Folder, assert_contains};

const MONTHS: &str =
    ":sheet --rename Jan\n:paste A1 jan.txt\n:sheet --new Feb\n:paste A1 feb.txt\n:save year.cells";
const STACKED: &str =
    "file,sheet,item,n\nyear.cells,Jan,tea,1\nyear.cells,Feb,rice,2\nyear.cells,Feb,salt,3\n";

fn year() -> Folder {
    let folder = Folder::with("jan.txt", "item\tn\ntea\t1\n");
    folder.write("feb.txt", "item\tn\nrice\t2\nsalt\t3\n");
    folder.run(MONTHS).ok();
    folder
}

#[test]
fn each_sheet_gets_a_file() {
    let folder = year();
    folder
        .run(":open year.cells\n:export out/{sheet}.csv --all-sheets --range A2:B --where B<3")
        .silent();
    assert_eq!(
        [folder.read("out/Jan.csv"), folder.read("out/Feb.csv")],
        ["tea,1\n", "rice,2\n"]
    );

    let sheets = folder
        .run(":open year.cells\n:export {sheet}.xlsx --all-sheets\n:open Feb.xlsx\n:status")
        .ok();
    assert_contains(&sheets, "Feb (50x50, A1:B3 in use)");
}

#[test]
fn a_name_never_leads_outside_the_folder_or_to_the_file_of_another_sheet() {
    let folder = Folder::new();
    let sheets = ":sheet --rename ../a\n:sheet --new ..\n:sheet --new .._A\n:sheet --new CON";
    folder
        .run(&format!(
            "{sheets}\n:export out/{{sheet}}/t.csv --all-sheets"
        ))
        .noting("goes to")
        .ok();

    assert_eq!(folder.list("out").len(), 4);
    assert_eq!(folder.list("").len(), 1);
}

#[test]
fn nothing_is_written_if_one_sheet_fails() {
    let folder = year();
    folder.write("Feb.csv", "mine");

    folder
        .run(":open year.cells\n:export {sheet}.csv --all-sheets")
        .refused("Feb.csv already exists");
    folder.run(":open year.cells\n:export {sheet}.csv --all-sheets --force --header-rows 1 --where 1/(B-3)").refused("row 3");
    folder
        .run(":open year.cells\n:export one.csv --all-sheets")
        .refused("{sheet}");
    assert!(!folder.path("Jan.csv").exists());
}

#[test]
fn rows_are_stacked_under_one_header() {
    let folder = year();
    folder.write("more.csv", "item,n\n=salt,4\n");

    folder
        .run(":open year.cells\n:export all.csv --all-sheets --stack")
        .silent();
    folder.run(":open more.csv\n:export all.csv --stack").ok();

    assert_eq!(
        folder.read("all.csv"),
        format!("{STACKED}more.csv,Sheet1,'=salt,4\n")
    );

    let stacked = folder.read("all.csv");
    for name in ["more.csv", "./more.csv"] {
        let again = folder.run(&format!(":open {name}\n:export all.csv --stack"));
        again.refused("already has rows");
    }
    assert_eq!(folder.read("all.csv"), stacked);

    folder
        .run(":open more.csv\n:export all.csv --stack --force")
        .ok();
    assert_eq!(folder.read("all.csv").matches("more.csv").count(), 2);
}

#[test]
fn a_stack_that_another_program_has_saved_keeps_its_form() {
    let folder = year();
    folder.write("all.csv", "\u{feff}\"file\",sheet,item,n\r\nx,y,z,0");
    folder.run(":open year.cells\n:export all.csv --stack").ok();

    assert!(
        folder
            .read("all.csv")
            .ends_with("n\r\nx,y,z,0\r\nyear.cells,Feb,rice,2\r\nyear.cells,Feb,salt,3\r\n")
    );
}

#[test]
fn another_header_is_refused_and_the_file_stays() {
    let folder = year();
    folder.write("all.csv", STACKED);

    let lines = ":open year.cells\nSET A1 name\n:export all.csv --stack --all-sheets --force";
    folder
        .run(lines)
        .refused("in column 3, it has \"name\" where the stack has \"item\"");
    assert_eq!(folder.read("all.csv"), STACKED);
}
