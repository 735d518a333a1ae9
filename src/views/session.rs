//! What one playground's worker keeps between queries. `protocol` lists the queries.

use std::{cell::OnceCell, sync::Arc};

use super::{
    Clock, Compilation, Result, Scrutiny, bug,
    compare::Alignment,
    data::{binary, compare, listing, run, schedule, share, source},
    execution::Execution,
    form, hover,
    share::{agreement, from_link, to_link},
    shrinking::Shrinking,
};
use crate::{
    driver::{
        bisect::Bisection,
        clang,
        link::Link,
        reading::{self, Reading},
        reduce::Trial,
    },
    frontend::gen_ir::{self, Outline},
    hardware::target::Target,
    run::launch::{Element, WrittenLaunch},
    support::{
        json,
        options::{Form, Optimisation, SETTINGS},
        text::Text,
    },
};

#[derive(Default)]
pub struct Session {
    clock: Option<Clock>,
    /// The last input, whether or not it compiled, with its text moved out of it.
    last: Option<(Arc<Text>, source::Input)>,
    outlines: OnceCell<Vec<Outline>>,
    problems: Vec<source::Problem>,
    is_stale: bool,
    is_checked: bool,
    /// The last that succeeded.
    compilation: Option<Compilation>,
    alignment: Option<Alignment>,
    execution: Option<Execution>,
    shrinking: Option<Shrinking>,
    bisection: Option<Bisection>,
}

const NO_CODE: &str = "nothing has been compiled";
const NO_RUN: &str = "no run has been started";

/// Takes the text out of the input.
fn summarise(
    input: &mut source::Input,
    scrutiny: Scrutiny,
) -> (Arc<Text>, source::Summary, Option<Compilation>) {
    let choices = input.choices();
    let text = Arc::new(Text::new(std::mem::take(&mut input.text)));
    let needs_clang = clang::recognise("", text.string.as_bytes()).is_some();
    let mut summary = source::Summary { needs_clang, ..Default::default() };
    let compilation = choices.map_err(reading::refusal).and_then(|(target, options)| {
        if needs_clang {
            return Err(reading::refusal("this is OpenCL C, which clang must compile first"));
        }
        let mut reading = Reading::new(text.clone(), target)?;
        summary.source_lines = reading.source_map.lines(&text);
        summary.recognised = reading.notes();
        (summary.kernels, summary.titles) = (reading.kernels(), reading.titles());
        let kernel = input.kernel.as_ref().filter(|name| summary.kernels.contains(name));
        let compilation = Compilation::of_reading(
            &mut reading,
            kernel.map(String::as_str),
            target,
            options,
            scrutiny,
        );
        summary.problems = reading.warnings.iter().map(|warning| text.problem(warning)).collect();
        compilation.map_err(|error| reading.source_map.annotate(&error))
    });
    match &compilation {
        Ok(compilation) => summary.code = Some(compilation.describe()),
        Err(error) => summary.problems.insert(0, text.problem(error)),
    }
    (text, summary, compilation.ok())
}

impl Session {
    pub fn with_clock(clock: Clock) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    fn code(&self) -> Result<&Compilation> {
        self.compilation.as_ref().ok_or_else(|| NO_CODE.into())
    }

    /// The code of the last input, if that compiled.
    fn current(&self) -> Option<&Compilation> {
        self.compilation.as_ref().filter(|_| !self.is_stale)
    }

    /// The code of `input`, if it is the last input.
    fn code_of(&self, input: &source::Input) -> Option<&Compilation> {
        let (text, last) = self.last.as_ref()?;
        let is_last = text.string == input.text
            && (last.choices(), &last.kernel) == (input.choices(), &input.kernel);
        self.current().filter(|_| is_last)
    }

    fn running(&mut self) -> Result<(&mut Execution, &Compilation)> {
        self.execution.as_mut().zip(self.compilation.as_ref()).ok_or_else(|| NO_RUN.into())
    }

    pub fn catalog(&mut self, (): ()) -> Result<source::Catalog> {
        let target = |target: &Target| source::TargetChoice {
            name: target.name.into(),
            title: target.title.into(),
            products: target.products.into(),
            family: target.family().into(),
        };
        let pass = |pass: &Optimisation| source::Choice {
            name: pass.name().into(),
            title: pass.row().1.into(),
        };
        let settings = SETTINGS.iter().map(|setting| source::Setting {
            key: setting.key.into(),
            help: setting.help.into(),
            form: match setting.form {
                Form::OneOf(values) => {
                    source::SettingForm::OneOf(values.iter().map(|&it| it.into()).collect())
                }
                Form::Number { least, most } => source::SettingForm::Number { least, most },
                Form::Optimisations => {
                    source::SettingForm::AnyOf(Optimisation::ALL.iter().map(pass).collect())
                }
            },
        });
        Ok(source::Catalog {
            targets: Target::ALL.iter().map(target).collect(),
            settings: settings.collect(),
            element_types: Element::ALL.iter().map(|element| element.name().into()).collect(),
        })
    }

    pub fn compile(&mut self, mut input: source::Input) -> Result<source::Summary> {
        let (text, summary, compilation) = summarise(&mut input, Scrutiny::Observed(self.clock));
        self.is_checked = false;
        (self.last, self.is_stale) = (Some((text, input)), compilation.is_none());
        self.problems.clone_from(&summary.problems);
        if compilation.is_some() {
            (self.compilation, self.alignment, self.execution) = (compilation, None, None);
        }
        (self.outlines, self.shrinking, self.bisection) = Default::default();
        Ok(summary)
    }

    pub fn check(&mut self, (): ()) -> Result<Option<source::Problem>> {
        let is_due = !self.is_stale && !std::mem::replace(&mut self.is_checked, true);
        if let Some(code) = self.compilation.as_mut().filter(|_| is_due)
            && let Err(error) = code.check()
        {
            self.problems.insert(0, code.text.problem(&error));
            self.is_stale = true;
        }
        Ok(self.problems.first().filter(|_| self.is_stale).cloned())
    }

    /// The code of the last input, once it has passed the checks.
    fn checked(&mut self) -> Result<&Compilation> {
        match self.check(())? {
            Some(problem) => Err(format!("the input does not compile: {}", problem.message)),
            None => self.code(),
        }
    }

    pub fn hover(&mut self, position: u32) -> Result<Option<source::Hover>> {
        let Some((text, _)) = &self.last else { return Ok(None) };
        let outline = || gen_ir::outline(&text.string).unwrap_or_default();
        Ok(hover::at(text, position, &|| self.outlines.get_or_init(outline)))
    }

    pub fn rows(&mut self, request: listing::RowsRequest) -> Result<listing::Rows> {
        let listing::RowsRequest { stage, start, count, syntax } = request;
        match syntax {
            Some(syntax) => self.code()?.rows_in(syntax, &stage, start, count),
            None => self.code()?.rows(&stage, start, count),
        }
    }

    pub fn related(&mut self, request: listing::RelatedRequest) -> Result<listing::Related> {
        self.code()?.related(&request.selection, &request.stages)
    }

    pub fn fate(&mut self, lines: Vec<u32>) -> Result<Option<String>> {
        let code = self.code()?;
        Ok(lines.into_iter().rev().find_map(|line| code.fate(line)))
    }

    pub fn stage_text(&mut self, stage: String) -> Result<String> {
        self.code()?.stage_text(&stage)
    }

    pub fn find(&mut self, request: listing::FindRequest) -> Result<Vec<u32>> {
        self.code()?.find(&request.stage, &request.text)
    }

    pub fn flow(&mut self, request: listing::StageRequest) -> Result<schedule::FlowGraph> {
        self.code()?.flow(&request.stage)
    }

    pub fn graph(&mut self, request: schedule::GraphRequest) -> Result<schedule::Graph> {
        self.code()?.graph(&request)
    }

    pub fn timeline(&mut self, request: schedule::TimelineRequest) -> Result<schedule::Timeline> {
        self.code()?.timeline(&request)
    }

    pub fn registers(&mut self, (): ()) -> Result<schedule::RegisterMap> {
        Ok(self.code()?.register_map())
    }

    pub fn instruction(&mut self, request: binary::EditRequest) -> Result<binary::Instruction> {
        self.code()?.instruction(request.row, &request.edits)
    }

    pub fn patch(&mut self, request: binary::EditRequest) -> Result<String> {
        self.code()?.patch(request.row, &request.edits)
    }

    pub fn export(&mut self, request: binary::ExportRequest) -> Result<share::File> {
        self.checked()?.export(&request)
    }

    pub fn compare(&mut self, mut other: source::Input) -> Result<compare::Comparison> {
        let left = self.code()?;
        let (_, right, compilation) = summarise(&mut other, Scrutiny::Fast);
        self.alignment = compilation.map(|right| Alignment::new(left, right));
        let aligned = self.alignment.as_ref().map(Alignment::describe).unwrap_or_default();
        Ok(compare::Comparison { right, ..aligned })
    }

    pub fn pairs(&mut self, window: compare::Window) -> Result<Vec<compare::Pair>> {
        let alignment = self.alignment.as_ref().ok_or("nothing is being compared")?;
        Ok(alignment.pairs(self.code()?, window.start, window.count))
    }

    pub fn figures(&mut self, target: String) -> Result<compare::TargetFigures> {
        let (code, target): (_, Target) = (self.code()?, target.parse()?);
        let figures =
            |code: &Compilation| (code.image().ok().map(|image| image.simd), code.figures());
        let outcome = if target == code.target {
            Ok(figures(code))
        } else {
            code.retargeted(target).map(|other| figures(&other))
        };
        Ok(compare::TargetFigures {
            target: target.name.into(),
            simd: outcome.as_ref().ok().and_then(|(simd, _)| *simd),
            refusal: outcome.as_ref().err().cloned(),
            figures: outcome.ok().map(|(_, figures)| figures),
        })
    }

    pub fn propose_launch(&mut self, seed: u32) -> Result<String> {
        Ok(self.code()?.propose(seed.into())?.to_json())
    }

    pub fn launch_fits(&mut self, launch: String) -> Result<bool> {
        WrittenLaunch::from_json(&launch).map_err(|error| error.0)?;
        Ok(self.adopt_launch(launch).is_ok())
    }

    pub fn adopt_launch(&mut self, launch: String) -> Result<String> {
        let (code, mut written) =
            (self.code()?, WrittenLaunch::from_json(&launch).map_err(|error| error.0)?);
        form::check_fit(&code.launch(&launch)?, &code.image()?.interface())?;
        written.kernel = code.name().into();
        Ok(json::to_json(&written))
    }

    pub fn check_run(&mut self, request: run::RunRequest) -> Result<()> {
        request.parse(Some(&self.code()?.image()?.interface())).map(drop)
    }

    pub fn launch_form(&mut self, launch: String) -> Result<run::LaunchForm> {
        let written = WrittenLaunch::from_json(&launch).map_err(|error| error.0)?;
        Ok(form::from_launch(self.code()?.launch(&launch)?, &written))
    }

    pub fn launch_text(&mut self, edit: run::LaunchEdit) -> Result<String> {
        let before = self.code()?.launch(&edit.launch)?;
        let written = form::to_launch(edit.form, before, &self.code()?.image()?.interface())?;
        // A recipe is held to the kernel's types more strictly than bytes are.
        let text = json::to_json(&written);
        self.code()?.launch(&text).map(|_| text)
    }

    pub fn launch_array(&mut self, request: run::ArrayRequest) -> Result<String> {
        let mut launch = WrittenLaunch::from_json(&request.launch).map_err(|error| error.0)?;
        launch.name_file(request.argument as usize);
        launch.load_files(&mut |_| Ok(request.bytes.clone())).map_err(|error| error.0)?;
        self.adopt_launch(json::to_json(&launch))
    }

    pub fn lane_masks(&mut self, thread: u32) -> Result<Vec<u32>> {
        Ok(self.running()?.0.debugger.masks(thread, 1 << 16))
    }

    pub fn start_run(&mut self, request: run::RunRequest) -> Result<run::Progress> {
        self.execution = None;
        self.execution = Some(Execution::start(self.checked()?, &request)?);
        self.continue_run(())
    }

    pub fn continue_run(&mut self, (): ()) -> Result<run::Progress> {
        let (execution, code) = self.running()?;
        Ok(execution.advance(code))
    }

    pub fn elements(&mut self, request: run::ElementsRequest) -> Result<Vec<run::Element>> {
        self.running()?.0.results()?.elements(&request)
    }

    pub fn picture(&mut self, request: run::PictureRequest) -> Result<run::Picture> {
        self.running()?.0.results()?.picture(&request)
    }

    pub fn step(&mut self, request: run::StepRequest) -> Result<run::Step> {
        let (execution, code) = self.running()?;
        execution.step(code, &request)
    }

    pub fn trace_element(&mut self, request: run::ElementRequest) -> Result<Option<run::Writer>> {
        let (execution, code) = self.running()?;
        execution.trace_element(code, &request)
    }

    pub fn trace_operand(&mut self, request: run::TraceRequest) -> Result<Option<run::Writer>> {
        let (execution, code) = self.running()?;
        Ok(execution.trace_operand(code, &request))
    }

    /// The last input, which need not have compiled, with what it is to be tried on.
    fn trial(&self, request: &run::RunRequest) -> Result<(&str, Trial)> {
        let (text, input) = self.last.as_ref().ok_or(NO_CODE)?;
        let ((target, options), (mut launch, expected)) = (
            input.choices()?,
            request.parse(
                self.current().and_then(|it| it.image().ok()).map(|it| it.interface()).as_ref(),
            )?,
        );
        launch.kernel = input.kernel.clone().unwrap_or_default();
        let order = request.order.map(u64::from);
        Ok((&text.string, Trial { launch, expected, target, options, order }))
    }

    pub fn start_reduce(&mut self, request: run::RunRequest) -> Result<run::Reduction> {
        let (text, trial) = self.trial(&request)?;
        let shrinking = Shrinking::start(text, trial).map_err(|error| error.message)?;
        Ok(self.shrinking.insert(shrinking).progress())
    }

    pub fn start_bisect(&mut self, request: run::RunRequest) -> Result<run::Bisecting> {
        let (text, trial) = self.trial(&request)?;
        let bisection = trial.read(text).and_then(|kernel| Bisection::new(kernel, trial));
        self.bisection = Some(bisection.map_err(|error| error.message)?);
        self.continue_bisect(())
    }

    pub fn continue_bisect(&mut self, (): ()) -> Result<run::Bisecting> {
        let bisection = self.bisection.as_mut().ok_or("no bisection has been started")?;
        let verdict = bisection.step().map(|verdict| verdict.sentence.clone());
        let (judged, passes) = bisection.progress();
        Ok(run::Bisecting { judged: judged as u32, passes: passes as u32, verdict })
    }

    pub fn continue_reduce(&mut self, (): ()) -> Result<run::Reduction> {
        Ok(self.shrinking.as_mut().ok_or("no reduction has been started")?.advance())
    }

    pub fn make_link(&mut self, request: share::LinkRequest) -> Result<String> {
        let code = self.code_of(&request.state.input);
        let link = to_link(request.state, code, request.pin)?;
        link.to_url(&request.base).map_err(|error| error.to_string())
    }

    pub fn open_link(&mut self, url: String) -> Result<share::Shared> {
        from_link(Link::from_url(&url).map_err(|error| error.to_string())?)
    }

    pub fn check_link(&mut self, provenance: share::Provenance) -> Result<share::Agreement> {
        Ok(agreement(&provenance, self.current()))
    }

    pub fn open_file(&mut self, file: share::FileRequest) -> Result<share::Opened> {
        super::share::open(file.bytes)
    }

    pub fn bug_report(&mut self, request: share::BugRequest) -> Result<share::BugReport> {
        self.check(())?;
        let is_current = self.code_of(&request.state.input).is_some();
        let wrong_store = self.running().ok().and_then(|(run, code)| run.first_wrong_store(code));
        let results = self.execution.as_ref().and_then(|execution| execution.results().ok());
        let evidence = bug::Evidence {
            crash: request.crash.as_deref(),
            problems: &self.problems,
            code: self.current().filter(|_| is_current),
            run: results.filter(|_| is_current).map(|results| &results.summary),
            wrong_store,
        };
        Ok(bug::report(&to_link(request.state, evidence.code, false)?, &request.base, &evidence))
    }
}
