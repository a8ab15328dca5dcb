//! Writes a sheet's conditional formats and validations.

use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;

use crate::base::{Range, Result, interrupt};
use crate::formats::xlsx::parts::rules::{formula_elements, tests_in, thresholds};
use crate::formats::xlsx::save::frame;
use crate::formats::xlsx::save::job::SheetJob;
use crate::formats::xml::{Element, Namespaces, Patch};
use crate::formula::Rule;
use crate::sheet::CellRule;

const FORMATS_EXTENSION: &str = "{78C0D931-6437-407d-A8EE-F0AAD7539E65}";
const VALIDATIONS_EXTENSION: &str = "{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}";
const EXTENSION_NAMESPACE: &str =
    "xmlns:x14=\"http://schemas.microsoft.com/office/spreadsheetml/2009/9/main\"";

/// The elements for the four places in which a sheet has rules.
#[derive(Default)]
struct Lists {
    formats: Vec<Written>,
    validations: Vec<Written>,
    newer_formats: Vec<Written>,
    newer_validations: Vec<Written>,
}

struct Written {
    areas: Vec<Range>,
    xml: String,
}

pub(super) fn write(job: &mut SheetJob) -> Result<()> {
    let rules = job.tab.sheet.rules();
    let in_file = job
        .before
        .sheet
        .rules()
        .iter()
        .map(|rule| rule.xml.clone())
        .collect();

    let mut lists = Lists::default();
    job.patch_frame(|root, patch| {
        lists = Lists::of(rules, in_file, &Namespaces::of_root(root))?;

        root.children("conditionalFormatting")
            .for_each(|old| patch.remove(old));
        frame::insert_child(root, "conditionalFormatting", joined(&lists.formats), patch);
        put_validations(root, &lists.validations, patch);
        Ok(())
    })?;
    job.patch_frame(|root, patch| {
        put_extensions(root, &lists, patch);
        Ok(())
    })
}

impl Lists {
    /// `unused_ids` holds the XML of the rules that the sheet's part had, which may keep their ids.
    fn of(
        rules: &[CellRule],
        mut unused_ids: HashSet<Arc<str>>,
        namespaces: &Namespaces,
    ) -> Result<Self> {
        let mut lists = Self::default();

        for rule in rules {
            let element = Element::parse(&rule.xml)?;
            let is_newer = element.child("sqref").is_some();
            let list = match (element.name(), is_newer) {
                ("dataValidation", false) => &mut lists.validations,
                ("dataValidation", true) => &mut lists.newer_validations,
                (_, false) => &mut lists.formats,
                (_, true) => &mut lists.newer_formats,
            };

            for (position, piece) in Rule::gather(&rule.parts).into_iter().enumerate() {
                interrupt::check()?;
                let mut patch = Patch::new(&rule.xml);
                namespaces.attach(&element, &mut patch);
                set_areas_and_formulas(&element, &piece, &mut patch);

                // Both ids are optional, and no two elements may share one. The first piece needs
                // its `id`, by which a data bar finds its extension.
                for test in tests_in(&element) {
                    if !unused_ids.remove(&rule.xml) {
                        patch.unset(test, "uid");
                    }
                    if position > 0 {
                        patch.unset(test, "id");
                    }
                }
                add(list, piece.areas, patch.finish())?;
            }
        }
        Ok(lists)
    }
}

fn set_areas_and_formulas(element: &Element, rule: &Rule, patch: &mut Patch) {
    let areas = rule.areas.iter().join(" ");
    match element.child("sqref") {
        Some(list) => patch.set_content(list, &areas),
        None => patch.set(element, "sqref", areas),
    }

    let mut formulas = rule.formulas.iter();
    for (written, formula) in formula_elements(element).zip(&mut formulas) {
        patch.set_content(written, formula);
    }
    for (threshold, formula) in thresholds(element).zip(formulas) {
        patch.set(threshold, "val", formula);
    }
}

/// Adds an element to a list. The tests of a conditional format that still have the same areas share
/// one element again.
fn add(list: &mut Vec<Written>, areas: Vec<Range>, xml: String) -> Result<()> {
    if let Some(last) = list.last_mut().filter(|last| last.areas == areas) {
        let new = Element::parse(&xml)?;
        let old = Element::parse(&last.xml)?;

        if let (Some(test), Some(last_test)) = (new.child("cfRule"), old.children("cfRule").last())
            && new.written() == old.written()
        {
            let mut patch = Patch::new(&last.xml);
            patch.insert_after(last_test.outer, test.outer);
            last.xml = patch.finish();
            return Ok(());
        }
    }

    list.push(Written { areas, xml });
    Ok(())
}

fn joined(list: &[Written]) -> String {
    list.iter().map(|written| written.xml.as_str()).collect()
}

fn put_validations(root: &Element, validations: &[Written], patch: &mut Patch) {
    let items = Vec::from_iter(validations.iter().map(|written| written.xml.clone()));
    frame::replace_items(root, "dataValidations", |_| false, &items, patch);
}

/// Excel expects these two extensions first, in this order.
fn put_extensions(root: &Element, lists: &Lists, patch: &mut Patch) {
    let prefix = root.prefix();
    let extension = |uri: &str, name: &str, attributes: &str, list: &[Written]| {
        if list.is_empty() {
            return String::new();
        }
        let items = joined(list);
        format!(
            "<{prefix}ext uri=\"{uri}\" {EXTENSION_NAMESPACE}><x14:{name}{attributes}>{items}</x14:{name}></{prefix}ext>"
        )
    };

    let count = format!(" count=\"{}\"", lists.newer_validations.len());
    let new = extension(
        FORMATS_EXTENSION,
        "conditionalFormattings",
        "",
        &lists.newer_formats,
    ) + &extension(
        VALIDATIONS_EXTENSION,
        "dataValidations",
        &count,
        &lists.newer_validations,
    );
    let is_other = |old: &Element| {
        old.child("conditionalFormattings")
            .or(old.child("dataValidations"))
            .is_none()
    };

    match root.child("extLst") {
        Some(list) if new.is_empty() => patch.retain(list, is_other, &[]),
        Some(list) => {
            patch.insert_child(list, &[], new);
            list.chosen_children()
                .filter(|old| !is_other(old))
                .for_each(|old| patch.remove(old));
        }
        None if new.is_empty() => {}
        None => patch.append(root, format!("<{prefix}extLst>{new}</{prefix}extLst>")),
    }
}
