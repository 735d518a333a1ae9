//! The input with its target, options and launch, from the flags and from any link.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    arguments::Arguments,
    input::{self, read_file},
    terminal::{self, Failure, Result},
};
use crate::{
    driver::{clang::Source, product::Product, reading::Reading},
    frontend::{self, Content, Language, NoteKind, SourceMap, opencl},
    hardware::{
        abi::{Interface, KernelCode, KernelImage},
        target::Target,
    },
    ir::Function,
    run::launch::{self, Argument, Expected, Launch, WrittenExpected, WrittenLaunch},
    support::{
        diagnostic::Diagnostic,
        json,
        limits::Limit,
        options::{Options, Simd},
        text::Text,
    },
    views::{
        Compilation, Scrutiny,
        data::{
            share::{Shared, State},
            source::Input,
        },
        share,
    },
};

const DEFAULT_TARGET: Target = Target::Skl;

pub struct Job {
    pub arguments: Arguments,
    /// What messages call the input.
    pub name: String,
    pub text: Arc<Text>,
    /// The OpenCL C of which `text` is the IR.
    pub source: Option<Source>,
    /// Known once the input has been read.
    source_map: OnceCell<Arc<SourceMap>>,
    /// What a link brought, with its input's text moved to `text`.
    pub link: Option<Shared>,
    pub target: Target,
    pub options: Options,
    pub launch: Option<WrittenLaunch>,
    pub expected: Option<WrittenExpected>,
    pub order: Option<u32>,
}

/// A launch or expected results, from a file or else from the link. `read` gains the files that it names.
fn read_json<T>(
    path: Option<&Path>,
    linked: Option<&String>,
    parse: fn(&str) -> launch::Result<T>,
    load: fn(&mut T, launch::Files) -> launch::Result<()>,
    read: &mut Vec<PathBuf>,
) -> Result<Option<T>> {
    // Hex takes two characters for a byte, and the rest of the file needs room too.
    let most = 3 * Limit::Buffers.most();
    let parsed = match path {
        Some(path) => parse(&String::from_utf8_lossy(&read_file(path, most)?))
            .and_then(|mut written| {
                let mut beside = |name: &str| match read_file(
                    read.push_mut(path.with_file_name("").join(name)),
                    most,
                ) {
                    Err(Failure::Refused(cause)) => Err(launch::Error(cause)),
                    read => Ok(read.unwrap_or_default()),
                };
                load(&mut written, &mut beside).map(|()| Some(written))
            })
            .map_err(|error| format!("{}: {error}", path.display())),
        None => linked
            .map(|text| parse(text))
            .transpose()
            .map_err(|error| format!("in the link: {error}")),
    };
    Ok(parsed?)
}

/// Refuses an output that would replace one of the files that have been read, or another output.
fn spare(arguments: &Arguments, mut kept: Vec<PathBuf>) -> Result<()> {
    let Arguments { input, launch, expect, output, profile, saves, .. } = arguments;
    let real = |path: &PathBuf| {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default()
    };
    kept.extend([input.into()].into_iter().chain(launch.clone()).chain(expect.clone()));
    let (mut kept, inputs): (Vec<_>, _) = (kept.iter().map(real).collect(), kept.len());
    let outputs = output.iter().chain(profile).chain(saves.iter().map(|it| &it.1));
    for output in outputs.filter(|path| path.is_file() || !path.exists()) {
        match kept.iter().position(|path| *path == real(output)) {
            Some(index) if index < inputs => {
                return Err(terminal::usage(&format!(
                    "the output {} names an input, which would be lost",
                    output.display()
                )));
            }
            Some(_) => {
                return Err(terminal::usage(&format!("two outputs name {}", output.display())));
            }
            None => kept.push(real(output)),
        }
    }
    Ok(())
}

/// A kernel image and a program binary bring their own target, and bare machine code says nothing of one.
fn default_target(name: &str, text: &str) -> Result<Target> {
    let own =
        || Reading::new(Arc::new(Text::new(text.into())), DEFAULT_TARGET).map(|it| it.own_target());
    match frontend::read(text).map(|input| input.content) {
        Ok(Content::Image(image)) => Ok(image.target),
        Ok(Content::Container(_)) => Ok(own().ok().flatten().unwrap_or(DEFAULT_TARGET)),
        // A listing for a target that genplay lacks is refused when it is read.
        Ok(Content::MachineCode) if frontend::machine_code::names_target(text) => {
            Ok(own().ok().flatten().unwrap_or(DEFAULT_TARGET))
        }
        Ok(Content::MachineCode) => Err(terminal::usage("give --target T for bare machine code")),
        Err(error) if error.span.is_nowhere() => Err(format!("{name}: {error}").into()),
        _ => Ok(DEFAULT_TARGET),
    }
}

impl Job {
    /// A flag overrides what a link says.
    pub fn new(arguments: Arguments) -> Result<Self> {
        let input::Input { name, mut text, mut source, link } =
            input::Input::read(Path::new(&arguments.input))?;
        for (id, value) in &arguments.specs {
            text = frontend::spirv::specialise(&text, *id, value)
                .map_err(|error| format!("--spec: {error}"))?;
        }
        let state = link.as_ref().map(|link| &link.state);
        let choices = state.map(|state| state.input.choices()).transpose()?;
        let mut options = choices.map(|(_, options)| options).unwrap_or_default();
        options.simd = arguments.simd.or(options.simd);
        for (key, value) in &arguments.settings {
            options.set(key, value)?;
        }
        let target = match arguments.target.or(choices.map(|(target, _)| target)) {
            Some(target) => target,
            // IR reads the same for every target, and the interpreter refuses anything else.
            None if arguments.interpret || source.is_some() => DEFAULT_TARGET,
            None => default_target(&name, &text)?,
        };
        match (&mut source, &arguments.options) {
            (Some(source), given) => {
                // A link's IR serves as long as clang would see the same options and macros.
                let has_same_macros =
                    |(linked, _)| opencl::extensions(linked).eq(opencl::extensions(target));
                if text.is_empty() || given.is_some() || !choices.is_some_and(has_same_macros) {
                    source.options = given.clone().unwrap_or(std::mem::take(&mut source.options));
                    text = input::translate(source, target)?;
                }
            }
            (None, Some(_)) => {
                terminal::say("warning", "this is not OpenCL C, so --options changes nothing");
            }
            (None, None) => {}
        }
        let headers =
            source.iter().filter(|_| link.is_none()).flat_map(|source| source.headers.keys());
        let mut read = headers.map(PathBuf::from).collect();
        let job = Self {
            name,
            text: Arc::new(Text::new(text)),
            source,
            source_map: OnceCell::new(),
            target,
            options,
            launch: read_json(
                arguments.launch.as_deref(),
                state.and_then(|it| it.launch.as_ref()),
                WrittenLaunch::from_json,
                WrittenLaunch::load_files,
                &mut read,
            )?,
            expected: read_json(
                arguments.expect.as_deref(),
                state.and_then(|it| it.expected.as_ref()),
                WrittenExpected::from_json,
                WrittenExpected::load_files,
                &mut read,
            )?,
            order: arguments.order.or(state.and_then(|state| state.order)),
            link,
            arguments,
        };
        spare(&job.arguments, read).map(|()| job)
    }

    /// Prints a message about the IR at its place in the OpenCL C, where there is one.
    fn diagnose(&self, diagnostic: &Diagnostic) {
        let source_map = self.source_map.get().cloned().unwrap_or_default();
        match &self.source {
            Some(source) => {
                let text = Text::new(source.text.clone());
                terminal::diagnose(&self.name, &text, &source_map.relocate(diagnostic, &text));
            }
            None => terminal::diagnose(&self.name, &self.text, &source_map.annotate(diagnostic)),
        }
    }

    pub fn refuse(&self, diagnostic: &Diagnostic) -> Failure {
        self.diagnose(diagnostic);
        Failure::Reported
    }

    /// The launch that was given, with the kernel's types, and the results that are expected of it.
    /// Their parsed JSON is dropped, since it may be large.
    pub fn take_launch(
        &mut self,
        kernel: &Interface,
        propose: impl FnOnce() -> Result<Launch>,
    ) -> Result<(Launch, Option<Expected>)> {
        let launch = match self.launch.take() {
            Some(written) => {
                written.resolve(Some(kernel)).map_err(|error| format!("in the launch: {error}"))?
            }
            None => propose()?,
        };
        let mut pairs = launch.args.iter().zip(&kernel.parameters);
        if let Some((given, own)) = pairs.find(|(given, own)| {
            given.name != own.name && kernel.parameters.iter().any(|it| it.name == given.name)
        }) {
            terminal::say(
                "warning",
                &format!(
                    "arguments go by position, so the launch's {:?} is given to the kernel's {:?}",
                    given.name, own.name
                ),
            );
        }
        for (name, _) in &self.arguments.saves {
            let holds = |it: &Argument| it.name == *name && it.content.data().is_some();
            if !launch.args.iter().any(holds) {
                return Err(format!("the launch has no buffer {name:?} to save").into());
            }
        }
        let expected = self.expected.take().map(|it| it.resolve(Some(&launch))).transpose();
        Ok((launch, expected.map_err(|error| error.0)?))
    }

    /// Reads the input, and prints its warnings and what else was skipped or guessed.
    pub fn read(&self) -> Result<Reading> {
        let reading =
            Reading::new(self.text.clone(), self.target).map_err(|error| self.refuse(&error))?;
        self.source_map.get_or_init(|| reading.source_map.clone());
        self.warn(&reading, 0);
        for (note, sentence) in reading.notes.iter().zip(reading.notes()) {
            let is_news = match note.kind {
                NoteKind::Recognised => false,
                NoteKind::Skipped => true,
                NoteKind::Guessed => reading.warnings.iter().all(|it| it.span != note.span),
            };
            if is_news {
                terminal::say("note", &sentence);
            }
        }
        let Arguments { simd, settings, .. } = &self.arguments;
        if !reading.is_ir() && (simd.is_some() || !settings.is_empty()) {
            terminal::say("warning", "this is machine code, so --simd and --set change nothing");
        }
        Ok(reading)
    }

    /// Prints the warnings from the one numbered `first` on.
    fn warn(&self, reading: &Reading, first: usize) {
        for warning in &reading.warnings[first..] {
            self.diagnose(warning);
        }
    }

    /// Says which kernel was taken, if there are several and none was named.
    fn note_choice(&self, reading: &Reading, taken: &str) {
        let (names, titles) = (reading.kernels(), reading.titles());
        if let Some(index) = names.iter().position(|name| name == taken)
            && names.len() > 1
            && self.kernel(reading).is_none()
            && !self.arguments.takes_all
        {
            let (count, title) = (names.len(), &titles[index]);
            let note = format!("of {count} kernels this is {title}; choose with --kernel");
            terminal::say("note", &note);
        }
    }

    /// The chosen kernel's IR. Choosing it may bring more warnings.
    pub fn function(&self, mut reading: Reading) -> Result<Function> {
        let (kernel, warned) = (self.kernel(&reading), reading.warnings.len());
        let function = reading.function(kernel);
        self.warn(&reading, warned);
        let function = function.map_err(|error| self.refuse(&error))?;
        self.note_choice(&reading, &function.signature.name);
        Ok(function)
    }

    /// The kernel that a flag or the link names.
    fn named_kernel(&self) -> Option<&str> {
        self.arguments.kernel.as_deref().or(self.link.as_ref()?.state.input.kernel.as_deref())
    }

    /// A link's or a launch's name need not match where the input has one kernel, which may be a
    /// nameless fragment.
    pub fn kernel(&self, reading: &Reading) -> Option<&str> {
        let launched =
            self.launch.as_ref().map(|launch| &*launch.kernel).filter(|name| !name.is_empty());
        let implied = self.named_kernel().or(launched).filter(|_| reading.kernels().len() > 1);
        self.arguments.kernel.as_deref().or(implied)
    }

    pub fn compile(&self, mut reading: Reading, scrutiny: Scrutiny) -> Result<Compilation> {
        let (target, kernel) = (self.target, self.kernel(&reading));
        let warned = reading.warnings.len();
        let code = Compilation::of_reading(&mut reading, kernel, target, self.options, scrutiny);
        self.warn(&reading, warned);
        let code = code.map_err(|error| self.refuse(&error))?;
        self.note_choice(&reading, &code.kernel.name);
        if code.target != target {
            terminal::say("warning", &format!("this code is for {}, not {target}", code.target));
        }
        if let Some(warning) = code.options.undo.warning() {
            terminal::say("note", warning);
        }
        let is_as_linked = |link: &&Shared| {
            link.state.input.choices() == Ok((target, self.options))
                && self.arguments.kernel.is_none()
        };
        if let Some(link) = self.link.as_ref().filter(is_as_linked) {
            terminal::say("note", &share::agreement(&link.provenance, Some(&code)).sentence);
        }
        Ok(code)
    }

    /// The code that a link has pinned.
    pub fn pinned(&self) -> Result<Option<Compilation>> {
        let Some(text) = self.link.as_ref().and_then(|link| link.pinned.clone()) else {
            return Ok(None);
        };
        let image =
            KernelImage::from_json(&text).map_err(|error| format!("in the link: {error}"))?;
        let kernel = KernelCode::of_image(image, Default::default());
        Ok(Some(Compilation::new(
            Product::foreign(Arc::new(Text::new(text)), kernel),
            Language::KernelImage,
        )))
    }

    /// All of the job, as the page would hold it.
    pub fn state(&self, kernel: Option<&str>) -> Result<State> {
        let linked = self.link.as_ref().map(|link| &link.state);
        Ok(State {
            source: self.source.as_ref().map(input::shareable),
            other: linked.and_then(|state| state.other.clone()),
            input: Input {
                text: self.text.string.clone(),
                target: self.target.name.into(),
                kernel: kernel.or(self.named_kernel()).map(String::from),
                simd: self.options.simd.map(Simd::lanes),
                settings: self.options.settings(),
            },
            launch: self.launch.as_ref().map(json::to_json),
            order: self.order,
            expected: self.expected.as_ref().map(json::to_json),
            view: linked.and_then(|state| state.view.clone()),
            selection: linked.and_then(|state| state.selection.clone()),
        })
    }
}
