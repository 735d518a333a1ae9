//! A run's counts by instruction and by source line, with what they say in plain words.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;

use crate::{
    hardware::{abi::LineTable, target::Core},
    run::sim::{self, Bound, Counter, Traffic},
    support::sort,
};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Profile {
    /// The unit that limits the kernel.
    pub bound: String,
    /// The model's cycles for each unit, with the whole launch on one core.
    #[cfg_attr(feature = "typescript", ts(type = "[string, number][]"))]
    pub units: Vec<(String, u64)>,
    /// The share of the lanes that were on.
    pub simd_efficiency: f64,
    /// The share of a core's threads that can be resident, and what keeps out more.
    pub occupancy: f64,
    pub occupancy_bound: String,
    /// Sentences, worst first.
    pub advice: Vec<String>,
    pub lines: Vec<LineProfile>,
    pub instructions: Vec<InstructionProfile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LineProfile {
    /// Null for a line of the input itself.
    pub file: Option<String>,
    pub line: u32,
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub issued: u64,
    /// Of threads: the line's issue, and the stalls that it causes.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub cycles: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(
        type = "{ offset: number, executed: number, lanes: number, cycles: number, stall_cycles: number }"
    )
)]
pub struct InstructionProfile {
    pub offset: u32,
    pub executed: u64,
    pub lanes: u64,
    pub cycles: u64,
    pub stall_cycles: u64,
    /// The offset of the instruction that its longest stall waited for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits_for: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_lines: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes_used: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bank_conflicts: Option<u64>,
}

const MAX_ADVICE: usize = 6;

impl Profile {
    pub fn new(run: &sim::Profile, table: &LineTable) -> Self {
        let instruction = |it: &Counter| {
            let global = (it.global.messages > 0).then_some(it.global);
            InstructionProfile {
                offset: it.offset,
                executed: it.executed,
                lanes: it.lanes,
                cycles: it.caused_cycles,
                stall_cycles: it.stall_cycles,
                waits_for: (it.stall_cycles > 0)
                    .then(|| run.counters[it.longest_stall.1 as usize].offset),
                cache_lines: global.map(|it| it.turns),
                bytes_used: global.map(|it| it.bytes),
                bank_conflicts: (it.local.messages > 0).then(|| it.local.turns - it.local.messages),
            }
        };
        let mut by_line: BTreeMap<_, Vec<&Counter>> = BTreeMap::new();
        for counter in &run.counters {
            by_line
                .entry(table.at(counter.offset).map(|row| (row.file, row.line)))
                .or_default()
                .push(counter);
        }
        let (mut lines, mut advice) = (Vec::new(), Vec::new());
        for (place, counters) in by_line {
            let sum = |count: fn(&Counter) -> u64| counters.iter().copied().map(count).sum();
            let Some((file, line)) = place else {
                // Code with no line is advised on an instruction at a time.
                advice.extend(
                    counters.iter().flat_map(|it| {
                        advise(&format!("The instruction at {:#x}", it.offset), &[it])
                    }),
                );
                continue;
            };
            let name = if file == 0 {
                format!("Line {line}")
            } else {
                format!("{}:{line}", table.files[file])
            };
            advice.extend(advise(&name, &counters));
            let (issued, cycles) = (sum(|it| it.executed), sum(|it| it.caused_cycles));
            lines.push(LineProfile { file: table.files.get(file).cloned(), line, issued, cycles });
        }
        let total: u64 = run.counters.iter().map(|it| it.caused_cycles).sum();
        advice.retain(|(lost, _)| 50 * lost >= total);
        sort::by_key(&mut advice, |(lost, _)| Reverse(*lost));
        let (on, possible) = masked_lanes(&run.counters.iter().collect::<Vec<_>>());
        Self {
            bound: run.bound().row().to_string(),
            units: Bound::ALL.iter().map(|it| it.row().to_string()).zip(run.units).collect(),
            simd_efficiency: on as f64 / possible.max(1) as f64,
            occupancy: run.resident_threads as f64 / run.core_threads.max(1) as f64,
            occupancy_bound: run.occupancy_bound.into(),
            advice: advice.into_iter().take(MAX_ADVICE).map(|it| it.1).collect(),
            lines,
            instructions: run.counters.iter().map(instruction).collect(),
        }
    }
}

/// The lanes that were on, and all that could have been.
fn masked_lanes(counters: &[&Counter]) -> (u64, u64) {
    let masked = counters.iter().filter(|it| it.lanes_possible > 0);
    masked.fold((0, 0), |sum, it| (sum.0 + it.lanes, sum.1 + it.lanes_possible))
}

/// What is wasteful in some instructions, each with the cycles that it loses.
fn advise(name: &str, counters: &[&Counter]) -> Vec<(u64, String)> {
    let worst = |of: fn(&Counter) -> Traffic| {
        let wasteful = counters
            .iter()
            .filter(|it| of(it).turns > 2 * of(it).fewest_turns - of(it).fewest_turns / 4);
        let it = wasteful.max_by_key(|it| of(it).turns - of(it).fewest_turns)?;
        let (traffic, each) =
            (of(it), |count: u64| (count + of(it).messages / 2) / of(it).messages);
        let lost = it.caused_cycles * (traffic.turns - traffic.fewest_turns) / traffic.turns;
        Some((lost, each(traffic.turns), each(traffic.fewest_turns), traffic))
    };
    let global = worst(|it| it.global).map(|(lost, lines, fewest, traffic)| {
        let used = 100 * traffic.bytes / (traffic.turns * Core::LINE_BYTES);
        (lost, format!("{name} touches {lines} cache lines a message, where {fewest} is possible, and uses {used}% of their bytes."))
    });
    let local = worst(|it| it.local).map(|(lost, turns, fewest, _)| {
        (lost, format!("{name} has bank conflicts: it takes {turns} turns at local memory a message, where {fewest} is possible."))
    });
    let (on, possible) = masked_lanes(counters);
    let divergent = (counters.len() > 1 && 4 * on < 3 * possible).then(|| {
        let cycles: u64 = counters.iter().map(|it| it.caused_cycles).sum();
        (
            cycles - (u128::from(cycles) * u128::from(on) / u128::from(possible)) as u64,
            format!("{name} runs with {}% of its lanes on.", 100 * on / possible),
        )
    });
    [global, local, divergent].into_iter().flatten().collect()
}
