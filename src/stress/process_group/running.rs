//! Reads the time and the memory of processes that are still running. Only Linux tells them, in
//! `/proc`.

use std::fs;
use std::time::Duration;

use super::Usage;

/// `/proc` counts CPU time in these steps on every kind of processor.
const TICK: Duration = Duration::from_millis(10);
/// After a process's name, its four CPU times start at this field. They include the times of the
/// children that have ended.
const FIRST_TIME_FIELD: usize = 11;

/// Adds up the usage of a process and of all its descendants.
pub(super) fn usage_of_tree(root: u32) -> Usage {
    let mut usage = Usage::default();
    let mut waiting = vec![root];

    while let Some(process) = waiting.pop() {
        if let Some(time) = cpu_time(process) {
            *usage.cpu_time.get_or_insert_default() += time;
        }
        if let Some(kilobytes) = peak_kilobytes(process) {
            *usage.peak_kilobytes.get_or_insert_default() += kilobytes;
        }

        let children = read(process, &format!("task/{process}/children")).unwrap_or_default();
        waiting.extend(children.split_whitespace().flat_map(str::parse::<u32>));
    }
    usage
}

fn cpu_time(process: u32) -> Option<Duration> {
    let stat = read(process, "stat")?;

    // The name is in brackets, and may have spaces.
    let (_, fields) = stat.rsplit_once(')')?;
    let times = fields.split_whitespace().skip(FIRST_TIME_FIELD).take(4);
    Some(TICK * times.flat_map(str::parse::<u32>).sum())
}

fn peak_kilobytes(process: u32) -> Option<u64> {
    let status = read(process, "status")?;

    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}

fn read(process: u32, file: &str) -> Option<String> {
    fs::read_to_string(format!("/proc/{process}/{file}")).ok()
}
