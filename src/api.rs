//! The public interface. Nothing here may ever change its meaning, so it is kept small.

use std::{fmt, rc::Rc};

use crate::{
    driver::reading::Reading,
    hardware::{abi::KernelImage, isa, target::Target},
    run::{launch::Launch, sim::Finding},
    support::{
        diagnostic::{Diagnostic, Severity},
        options::{self, Simd},
        text::Text,
    },
    views::{Care, Compilation, outcome},
};

/// The version of this compiler, as links and bug reports give it.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// An error or a warning, with its place in the input if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    text: String,
    place: Option<(u32, u32)>,
}

impl Message {
    fn new(text: impl fmt::Display) -> Self {
        Self { text: text.to_string(), place: None }
    }

    fn about(text: &Text, diagnostic: &Diagnostic) -> Self {
        let place = text.place(diagnostic.span).map(|place| (place.line, place.column));
        let prefix =
            if diagnostic.severity == Severity::Internal { "internal error: " } else { "" };
        Self { text: format!("{prefix}{diagnostic}"), place }
    }

    /// The cause, without the place. Its wording may change from one version to the next.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column, which count from 1.
    pub fn place(&self) -> Option<(u32, u32)> {
        self.place
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.place {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(&self.text)
    }
}

impl std::error::Error for Message {}

/// What to compile for, and how. These are the command line's flags.
///
/// ```
/// let options = genplay::Options::new("hsw")?.simd(8)?.set("compact", "off")?.kernel("saxpy");
/// assert!(options.set("compact", "maybe").is_err());
/// # Ok::<(), genplay::Message>(())
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    target: Target,
    kernel: Option<String>,
    settings: options::Options,
}

impl Options {
    /// The defaults for a target: `ivb`, `hsw`, `bdw`, `chv`, `skl` or `bxt`.
    pub fn new(target: &str) -> Result<Self, Message> {
        let target = target.parse().map_err(Message::new)?;
        Ok(Self { target, kernel: None, settings: options::Options::default() })
    }

    /// Fixes the width at 8 or 16 lanes. Otherwise the kernel or the compiler chooses.
    pub fn simd(mut self, lanes: u32) -> Result<Self, Message> {
        self.settings.simd = Some(Simd::try_from(lanes).map_err(Message::new)?);
        Ok(self)
    }

    /// Names the kernel to compile. Otherwise it is the first.
    pub fn kernel(self, name: &str) -> Self {
        Self { kernel: Some(name.into()), ..self }
    }

    /// Does what `--set KEY=VALUE` does.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self, Message> {
        self.settings.set(key, value).map_err(Message::new)?;
        Ok(self)
    }
}

/// Machine code, with all that is needed to dispatch it.
#[derive(Clone, Debug)]
pub struct Kernel {
    image: KernelImage,
    warnings: Vec<Message>,
    dependencies: Vec<Finding>,
}

/// Compiles Gen IR or LLVM IR text.
///
/// ```
/// let options = genplay::Options::new("skl")?;
/// let kernel = genplay::compile("MUL.float %52 %50 %51", &options)?;
/// assert!(kernel.assembly().contains("mul"));
///
/// let error = genplay::compile("MUL.float %52 %50 %51\nADD.flaot %53 %52 %52", &options);
/// assert_eq!(error.unwrap_err().place().map(|(line, _)| line), Some(2));
/// # Ok::<(), genplay::Message>(())
/// ```
pub fn compile(source: &str, options: &Options) -> Result<Kernel, Message> {
    let text = Rc::new(Text::new(source.into()));
    let message = |diagnostic: Diagnostic| Message::about(&text, &diagnostic);
    let mut reading = Reading::new(text.clone(), options.target).map_err(message)?;
    if !reading.is_ir() {
        return Err(Message::new("this is machine code already"));
    }
    let Options { target, kernel, settings } = options;
    let care = if settings.undo == options::Undo::None { Care::Fast } else { Care::Checked };
    let code = Compilation::of_reading(&mut reading, kernel.as_deref(), *target, *settings, care)
        .map_err(message)?;
    let warnings = reading.warnings.drain(..).map(message).collect();
    let image = code.image().map_err(Message::new)?.clone();
    Ok(Kernel { image, warnings, dependencies: code.dependency_findings() })
}

impl Kernel {
    /// Reads a kernel image, which any compiler may have made.
    pub fn from_image(json: &str) -> Result<Self, Message> {
        let image = KernelImage::from_json(json).map_err(Message::new)?;
        Ok(Self { image, warnings: Vec::new(), dependencies: Vec::new() })
    }

    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.image.kernel
    }

    /// The lanes in one thread.
    pub fn simd(&self) -> u32 {
        self.image.simd.into()
    }

    /// The machine code.
    pub fn code(&self) -> &[u8] {
        &self.image.code
    }

    /// The code in the syntax of Intel's `iga64`.
    pub fn assembly(&self) -> String {
        isa::text::listing(self.code(), self.image.target)
    }

    /// The kernel image, as JSON.
    pub fn image(&self) -> String {
        self.image.to_json()
    }

    /// What the reader had to guess or to drop.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Runs the code in the simulator, on the JSON of a launch.
    pub fn run(&self, launch: &str) -> Result<Run, Message> {
        let launch = Launch::from_json(launch).map_err(Message::new)?;
        let outcome = outcome::simulate(&self.image, &launch, None).map_err(Message::new)?;
        Ok(Run(outcome.after(self.dependencies.clone())))
    }
}

/// The end of a simulated run.
#[derive(Clone, Debug)]
pub struct Run(crate::run::sim::Outcome);

impl Run {
    /// What the launch's buffer of this name holds now.
    pub fn buffer(&self, name: &str) -> Option<&[u8]> {
        self.0.buffers.iter().find(|buffer| buffer.name == name).map(|buffer| &*buffer.data)
    }

    /// The instructions that all threads executed.
    pub fn issued(&self) -> u64 {
        self.0.issued
    }

    /// The kind of each finding, such as `race`, and its sentence.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.findings.iter().map(|finding| (finding.kind.name(), &*finding.message))
    }

    /// All of it, as `genplay run` prints it.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }
}

/// Turns machine code into the syntax of Intel's `iga64`. What cannot be decoded is marked.
pub fn disassemble(code: &[u8], target: &str) -> Result<String, Message> {
    Ok(isa::text::listing(code, target.parse().map_err(Message::new)?))
}

/// Turns assembly text, or a hex dump, into machine code.
///
/// ```
/// let code = genplay::assemble("add (8|M0) r4.0<1>:f r2.0<8;8,1>:f r3.0<8;8,1>:f", "bdw")?;
/// assert_eq!(code.len(), 16);
/// assert!(genplay::disassemble(&code, "bdw")?.contains("add"));
/// # Ok::<(), genplay::Message>(())
/// ```
pub fn assemble(source: &str, target: &str) -> Result<Vec<u8>, Message> {
    let Options { target, settings, .. } = Options::new(target)?;
    let text = Rc::new(Text::new(source.into()));
    let message = |diagnostic: Diagnostic| Message::about(&text, &diagnostic);
    let mut reading = Reading::new(text.clone(), target).map_err(message)?;
    if reading.is_ir() {
        return Err(Message::new("this is IR, which is compiled and not assembled"));
    }
    Ok(Compilation::of_reading(&mut reading, None, target, settings, Care::Fast)
        .map_err(message)?
        .code()
        .into())
}
