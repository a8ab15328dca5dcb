//! Writes a sheet's links. A link to a page, a file or a mailbox has its address in a relationship.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::base::{Cell, Range, Result, interrupt};
use crate::formats::xlsx::parts::annotations::linked_cells;
use crate::formats::xlsx::save::frame;
use crate::formats::xlsx::save::job::SheetJob;
use crate::formats::xlsx::save::new_package::NewPackage;
use crate::formats::xml::{Element, Namespaces, patched};
use crate::sheet::{Group, Link};

/// A link with a rectangle of the cells that have it.
struct Placed<'a> {
    cells: Range,
    link: &'a Link,
    /// False for a copy, which must not have the same id as its original.
    keeps_id: bool,
    has_edited_cell: bool,
}

pub(super) fn write(job: &mut SheetJob, parts: &mut NewPackage) -> Result<()> {
    let placed = placed_links(job);
    let targets = placed.iter().map(|placed| placed.link.target.as_str());
    let targets = Vec::from_iter(targets.filter(|target| !target.is_empty()));

    let old_ids = ids_of_old_links(&job.before.frame)?;
    let ids = parts.replace_hyperlinks(&job.part, &old_ids, &targets)?;

    job.patch_frame(|root, patch| {
        let namespaces = Namespaces::of_root(root);
        let elements = placed
            .iter()
            .map(|placed| element(placed, &ids, &namespaces));
        let elements: Vec<String> = elements.collect::<Result<_>>()?;

        frame::replace_items(
            root,
            "hyperlinks",
            |old| linked_cells(old).is_none(),
            &elements,
            patch,
        );
        Ok(())
    })
}

/// Returns the links in reading order. Neighbours with the same link share one element.
fn placed_links<'a>(job: &SheetJob<'a>) -> Vec<Placed<'a>> {
    let mut cells_by_link: IndexMap<&Link, Vec<Cell>> = IndexMap::new();
    for (cell, link) in job.tab.sheet.links() {
        cells_by_link.entry(link).or_default().push(cell);
    }

    let mut unused_ids: HashSet<&str> = job
        .before
        .sheet
        .links()
        .map(|(_, link)| link.xml.as_str())
        .collect();
    let mut placed = Vec::new();
    for (link, cells) in cells_by_link {
        for cells in (Group { cells }).rectangles() {
            placed.push(Placed {
                cells,
                link,
                keeps_id: unused_ids.remove(link.xml.as_str()),
                has_edited_cell: job.changes.cells.contains(&cells.first),
            });
        }
    }

    placed.sort_by_key(|placed| placed.cells.first);
    placed
}

/// Returns the ids of the relationships that only the replaced elements need.
fn ids_of_old_links(frame: &str) -> Result<HashSet<String>> {
    let root = Element::parse(frame)?;
    let links = root.listed("hyperlinks", "hyperlink");
    let (replaced, kept): (Vec<_>, Vec<_>) = links.partition(|link| linked_cells(link).is_some());

    let mut ids: HashSet<String> = replaced.iter().map(|link| link.text("id")).collect();
    for link in kept {
        ids.remove(&link.text("id"));
    }
    Ok(ids)
}

fn element(
    placed: &Placed,
    ids: &HashMap<String, String>,
    namespaces: &Namespaces,
) -> Result<String> {
    interrupt::check()?;
    let Link {
        target,
        location,
        xml,
    } = placed.link;

    patched(xml, |element, patch| {
        namespaces.attach(element, patch);
        patch.set(element, "ref", placed.cells);

        match ids.get(target) {
            Some(id) => patch.set(element, "id", id),
            None => patch.unset(element, "id"),
        }
        if !placed.keeps_id {
            patch.unset(element, "uid");
        }

        let is_redirected = element.text("location") != *location;
        if is_redirected {
            patch.set(element, "location", location);
        }

        // This optional text repeats the cell's value or the link's location, as they once were.
        if is_redirected || placed.has_edited_cell {
            patch.unset(element, "display");
        }
        Ok(())
    })
}
