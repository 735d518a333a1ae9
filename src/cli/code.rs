//! The commands that make code and show it.

use super::{
    arguments::{Arguments, Format},
    job::Job,
    output,
    terminal::{self, Failure, Result},
};
use crate::{
    driver::product,
    support::escape,
    views::{
        BINARY, Compilation, Scrutiny,
        data::{
            binary::{Export, ExportRequest},
            listing::Row,
            schedule::TimelineRequest,
            source::Code,
        },
        share,
    },
};

/// More broken rules than these are only counted.
const MAX_FAULTS: usize = 20;

pub fn compile(job: &Job) -> Result<()> {
    let mut reading = job.read()?;
    if !reading.is_ir() && job.link.is_none() {
        return Err(Failure::Refused(
            "this is assembly or machine code already; show it with `genplay disasm`".into(),
        ));
    }
    if job.arguments.emit == Format::Zebin {
        let Arguments { kernel, product, output, .. } = &job.arguments;
        let binary =
            product::zebin(&mut reading, kernel.as_deref(), (job.target, product), job.options);
        return output::write_binary(
            output.as_deref(),
            &binary.map_err(|error| job.refuse(&error))?,
        );
    }
    let shows_stages = matches!(job.arguments.emit, Format::Selection | Format::Json);
    emit(
        job,
        &job.compile(
            reading,
            if shows_stages { Scrutiny::Explained(None) } else { Scrutiny::Fast },
        )?,
    )
}

/// The input's machine code. A link to IR has the code that it pinned, or else today's.
fn machine_code(job: &Job) -> Result<Compilation> {
    if let Some(pinned) = job.pinned()? {
        terminal::say(
            "note",
            "this is the code that the link pinned; `genplay compile` gives today's",
        );
        return Ok(pinned);
    }
    let reading = job.read()?;
    if reading.is_ir() && job.link.is_none() {
        return Err(Failure::Refused(
            "this is IR, not machine code; give it to `genplay compile`".into(),
        ));
    }
    let code = job.compile(reading, Scrutiny::Fast)?;
    let mut faults = code.faults();
    for (offset, fault) in faults.by_ref().take(MAX_FAULTS) {
        terminal::say("warning", &format!("at {offset:#x}: {fault}"));
    }
    if let more @ 1.. = faults.count() {
        terminal::say("warning", &format!("and {more} more, which --emit json lists"));
    }
    Ok(code)
}

pub fn disassemble(job: &Job) -> Result<()> {
    emit(job, &machine_code(job)?)
}

pub fn assemble(job: &Job) -> Result<()> {
    let output = job.arguments.output.as_deref().ok_or_else(|| terminal::usage("give -o FILE"))?;
    output::write(Some(output), machine_code(job)?.kernel.bytes()?)
}

/// Input that does not compile still gets its link, since that may be the bug to show.
pub fn link(job: &Job) -> Result<()> {
    let reading = job.read();
    let kernel = reading.as_ref().ok().and_then(|reading| job.kernel(reading));
    let code = reading.and_then(|reading| job.compile(reading, Scrutiny::Fast));
    if job.text.string.trim().is_empty() || (code.is_err() && job.arguments.pin) {
        return code.map(drop);
    }
    let link = share::to_link(job.state(kernel)?, code.as_ref().ok(), job.arguments.pin)?;
    let url = link.to_url(&job.arguments.base).map_err(|error| error.to_string())?;
    output::write(None, escape::lines(&url).as_bytes())?;
    code.map(drop)
}

fn emit(job: &Job, code: &Compilation) -> Result<()> {
    let (output, block) = (job.arguments.output.as_deref(), job.arguments.block);
    let stage = job.arguments.stage.as_deref();
    let export =
        |format| code.export(&ExportRequest { format, stage: None, block }).map(|file| file.text);
    let text = match job.arguments.emit {
        Format::Asm => code.kernel.assembly(job.arguments.syntax),
        Format::Bin => return output::write_binary(output, code.kernel.bytes()?),
        Format::Json => return output::write_json(output, &everything(code, block)?),
        Format::Ir => code.ir_after(stage)?.lines().map(|line| escape::line(line) + "\n").collect(),
        Format::Selection => selection_text(code, stage)?,
        Format::Image => export(Export::Image)?,
        Format::Dot => export(Export::Dot)?,
        Format::Svg => export(Export::Svg)?,
        Format::Zebin => unreachable!("`compile` writes a zebin, which holds many kernels"),
    };
    output::write(output, text.as_bytes())
}

/// The named stage of machine code, or else the first. Instructions stand under their source lines.
fn selection_text(code: &Compilation, name: Option<&str>) -> Result<String> {
    code.function().ok_or("machine code has no IR".to_owned())?;
    let stages: Vec<_> = code.describe().stages.into_iter().filter(|it| it.machine).collect();
    let found = stages.iter().find(|it| name.is_none_or(|name| it.id == name || it.title == name));
    let stage = found.ok_or_else(|| {
        let ids: Vec<_> = stages.iter().map(|stage| &*stage.id).collect();
        format!(
            "there is no stage {:?}; this kernel has {}",
            name.unwrap_or_default(),
            ids.join(", ")
        )
    })?;
    let lines = |row: Row| {
        let text: String = row.tokens.into_iter().map(|token| token.text).collect();
        [
            row.label.map(|label| format!("{label}:")),
            row.line.zip(row.source).map(|(line, source)| format!("  // {line}: {source}")),
            Some(format!("  {text}")),
        ]
    };
    let lines = code.rows(&stage.id, 0, u32::MAX)?.rows.into_iter().flat_map(lines).flatten();
    Ok(lines.map(|line| escape::line(&line) + "\n").collect())
}

/// What the page's main views show.
fn everything(code: &Compilation, block: Option<u32>) -> Result<impl serde::Serialize> {
    #[derive(serde::Serialize)]
    struct Views<Flow, Graph, Timeline> {
        version: &'static str,
        code: Code,
        selection: Option<Vec<Row>>,
        binary: Vec<Row>,
        flow: Flow,
        block: u32,
        graph: Graph,
        timeline: Timeline,
    }

    let rows = |stage| code.rows(stage, 0, u32::MAX).map(|rows| rows.rows);
    let (block, graph) = code.whole_graph(BINARY, block)?;
    let timeline = TimelineRequest { stage: BINARY.into(), block, start: 0, count: u32::MAX };
    Ok(Views {
        version: crate::VERSION,
        code: code.describe(),
        selection: rows("selection").ok(),
        binary: rows(BINARY)?,
        flow: code.flow(BINARY)?,
        block,
        graph,
        timeline: code.timeline(&timeline)?,
    })
}
