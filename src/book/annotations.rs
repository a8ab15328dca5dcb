//! Makes a sheet's links and rules follow the moves of its workbook.

use std::sync::Arc;

use crate::base::{Cell, Result};
use crate::formula::MoveList;
use crate::sheet::{CellRule, Link, Sheet};

/// Returns the links whose destinations the moves change, as they are afterwards.
pub(crate) fn redirected_links(sheet: &Sheet, moves: MoveList) -> Vec<(Cell, Arc<Link>)> {
    let mut redirected = Vec::new();

    // The location of a link that leads outside is a place in that other page or file.
    for (cell, link) in sheet.links().filter(|(_, link)| !link.leads_outside()) {
        let target = moves.link_target(&link.target);
        let location = moves.link_location(&link.location);

        if target != link.target || location != link.location {
            let xml = link.xml.clone();
            redirected.push((
                cell,
                Arc::new(Link {
                    target,
                    location,
                    xml,
                }),
            ));
        }
    }
    redirected
}

pub(crate) fn moved_rules(sheet: &Sheet, moves: MoveList) -> Result<Vec<CellRule>> {
    let mut rules = sheet.rules().to_vec();

    for rule in &mut rules {
        rule.parts = moves.rule_parts(std::mem::take(&mut rule.parts))?;
    }
    Ok(rules)
}
