//! The figures of many kernels, and their changes from a baseline.

use serde::{Deserialize, Serialize};
use std::path::{Component, Path};

use super::{
    arguments::Arguments,
    input::read_file,
    job::Job,
    output,
    terminal::{self, Failure, Result},
};
use crate::{
    driver::product::Stats,
    support::{escape, json, limits::Limit},
    views::{Compilation, Scrutiny},
};

#[derive(Serialize, Deserialize)]
struct Row {
    file: String,
    #[serde(flatten)]
    stats: Stats,
}

impl Row {
    fn is_of<'a>(&'a self, file: &'a str, stats: &Stats) -> bool {
        let parts = |file| Path::new(file).components().filter(|part| *part != Component::CurDir);
        parts(&*self.file).eq(parts(file))
            && (&self.stats.kernel, self.stats.target) == (&stats.kernel, stats.target)
    }
}

type Figure = (&'static str, fn(&Stats) -> u32);

const FIGURES: [Figure; 7] = [
    ("instructions", |it| it.instructions),
    ("sends", |it| it.sends),
    ("bytes", |it| it.bytes),
    ("registers", |it| it.registers),
    ("scratch_bytes", |it| it.scratch_bytes),
    ("stack_bytes", |it| it.stack_bytes),
    ("slm_bytes", |it| it.slm_bytes),
];

/// Gives false if a kernel was refused. The others still get their rows.
fn measure(arguments: Arguments, rows: &mut Vec<Row>) -> Result<bool> {
    let job = Job::new(arguments)?;
    let (mut reading, mut is_whole) = (job.read()?, true);
    let mut names: Vec<_> = reading.kernels().into_iter().map(Some).collect();
    if names.is_empty() || job.arguments.kernel.is_some() {
        names = vec![job.arguments.kernel.clone()];
    }
    for name in names {
        match Compilation::of_reading(
            &mut reading,
            name.as_deref(),
            job.target,
            job.options,
            Scrutiny::Fast,
        ) {
            Ok(code) => rows.push(Row { file: job.name.clone(), stats: code.stats() }),
            Err(error) => {
                job.refuse(&error);
                is_whole = false;
            }
        }
    }
    Ok(is_whole)
}

pub fn stats(arguments: &Arguments) -> Result<()> {
    let baseline: Vec<Row> = match &arguments.baseline {
        Some(path) => json::from_json(
            "baseline",
            &String::from_utf8_lossy(&read_file(path, Limit::Input.most())?),
        )
        .map_err(|error| error.0)?,
        None => Vec::new(),
    };
    let (mut rows, mut is_good) = (Vec::new(), true);
    for input in &arguments.inputs {
        is_good &= match measure(Arguments { input: input.clone(), ..arguments.clone() }, &mut rows)
        {
            Err(usage @ Failure::Usage(_)) => return Err(usage),
            measured => measured.map_err(Failure::report).unwrap_or(false),
        };
    }
    let mut table = vec![
        ["file", "kernel", "target", "simd"]
            .into_iter()
            .chain(FIGURES.map(|it| it.0))
            .map(String::from)
            .collect(),
    ];
    for Row { file, stats } in &rows {
        let old = baseline.iter().find(|old| old.is_of(file, stats));
        if old.is_none() && arguments.baseline.is_some() {
            terminal::say("note", &format!("the baseline lacks {} of {file}", stats.kernel));
        }
        let cells = FIGURES.map(|(name, figure)| {
            match (figure(stats), old.map(|old| figure(&old.stats))) {
                (now, Some(then)) if now != then => {
                    is_good &= now < then;
                    let change = if now < then { "fell" } else { "grew" };
                    terminal::say(
                        change,
                        &format!("{name} of {} in {file}, from {then} to {now}", stats.kernel),
                    );
                    format!("{now} ({:+})", i64::from(now) - i64::from(then))
                }
                (now, _) => now.to_string(),
            }
        });
        let simd = stats.simd.map_or(String::new(), |it| it.to_string());
        table.push(
            [escape::line(file), escape::line(&stats.kernel), stats.target.to_string(), simd]
                .into_iter()
                .chain(cells)
                .collect(),
        );
    }
    let lost: Vec<_> = baseline
        .iter()
        .filter(|old| !rows.iter().any(|row| old.is_of(&row.file, &row.stats)))
        .collect();
    for Row { file, stats } in &lost {
        terminal::say(
            "note",
            &format!(
                "the baseline has {} of {file} on {}, which was not measured",
                stats.kernel, stats.target
            ),
        );
    }
    if arguments.baseline.is_some() && lost.len() == baseline.len() {
        terminal::say("error", "no kernel is in the baseline, so nothing was compared");
        is_good = false;
    }
    match arguments.json {
        true => output::write_json(None, &rows)?,
        false => output::write(None, aligned(&table).as_bytes())?,
    }
    if is_good { Ok(()) } else { Err(Failure::Reported) }
}

/// Names stand at the left of their columns, and numbers at the right.
fn aligned(table: &[Vec<String>]) -> String {
    let widths: Vec<_> = (0..table[0].len())
        .map(|column| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
        .collect();
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
        if column < 3 { format!("{text:width$}") } else { format!("{text:>width$}") }
    };
    table
        .iter()
        .map(|row| {
            row.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  ") + "\n"
        })
        .collect()
}
