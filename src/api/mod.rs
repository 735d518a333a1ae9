//! The public interface. Nothing here may ever change its meaning, so it is kept small.

mod input;

use std::fmt;

use input::Input;

use crate::{
    driver::{
        clang::{self, Source},
        product,
        product::Product,
        profile::Profile,
        reading::Chosen,
    },
    hardware::{
        abi::{KernelCode, KernelImage},
        isa::{self, text::Syntax},
        target::Target,
    },
    support::{
        diagnostic::{Diagnostic, Severity},
        json,
        options::{self, Simd},
        text::Text,
    },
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
    pub(crate) fn new(text: impl fmt::Display) -> Self {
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
    /// The target as it was named, which may be one product of several.
    product: String,
    /// All of an OpenCL C source but its text.
    source: Source,
    /// The caller has run clang itself, and `source` has the text that the input is the IR of.
    translated: bool,
    specs: Vec<(u32, String)>,
}

impl Options {
    /// The defaults for a target, such as `skl`, `tgl` or `dg2`.
    pub fn new(target: &str) -> Result<Self, Message> {
        let (product, (kernel, settings, source)) = (target.into(), Default::default());
        Ok(Self {
            target: target.parse().map_err(Message::new)?,
            kernel,
            settings,
            product,
            source,
            translated: false,
            specs: Vec::new(),
        })
    }

    /// Fixes the width at 8, 16 or 32 lanes. Otherwise the kernel or the compiler chooses.
    pub fn simd(mut self, lanes: u32) -> Result<Self, Message> {
        self.settings.simd = Some(Simd::try_from(lanes).map_err(Message::new)?);
        Ok(self)
    }

    /// Names the kernel to compile. Otherwise it is the first.
    pub fn kernel(self, name: &str) -> Self {
        Self { kernel: Some(name.into()), ..self }
    }

    /// For OpenCL C: the build options, as `clBuildProgram` takes them.
    pub fn build_options(mut self, options: &str) -> Result<Self, Message> {
        clang::check_options(options).map_err(Message::new)?;
        self.source.options = options.into();
        Ok(self)
    }

    /// For OpenCL C: a header that the source may include by this name.
    pub fn header(mut self, name: &str, text: &str) -> Self {
        self.source.headers.insert(name.into(), text.into());
        self
    }

    #[cfg(all(target_arch = "wasm32", feature = "package"))]
    pub(crate) fn translated_from(mut self, source: String) -> Self {
        (self.source.text, self.translated) = (source, true);
        self
    }

    /// For SPIR-V: the value of the specialisation constant with this `SpecId`.
    pub fn spec(mut self, id: u32, value: &str) -> Self {
        self.specs.push((id, value.into()));
        self
    }

    /// Does what `--set KEY=VALUE` does.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self, Message> {
        self.settings.set(key, value).map_err(Message::new)?;
        Ok(self)
    }
}

/// Machine code, with all that is needed to dispatch it.
#[derive(Clone)]
pub struct Kernel {
    product: Product,
    warnings: Vec<Message>,
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// Compiles OpenCL C, SPIR-V text, LLVM IR, Gen IR or genplay's own IR. OpenCL C needs `clang` on the PATH.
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
    let input = Input::read(source.as_bytes(), options)?;
    if !input.reading.is_ir() {
        return Err(Message::new("this is machine code already"));
    }
    input.kernel(options)
}

/// As [`compile`], for the bytes of any file that genplay reads. The machine code of a zebin or a
/// kernel image is taken as it is.
pub fn open(input: &[u8], options: &Options) -> Result<Kernel, Message> {
    Input::read(input, options)?.kernel(options)
}

/// The names of the kernels in any input that [`open`] takes.
pub fn kernels(input: &[u8], options: &Options) -> Result<Vec<String>, Message> {
    Ok(Input::read(input, options)?.reading.kernels())
}

/// Compiles all kernels of the input, or the named one, into a program for Intel's driver.
pub fn zebin(input: &[u8], options: &Options) -> Result<Vec<u8>, Message> {
    let Options { target, kernel, settings, product, .. } = options;
    let mut input = Input::read(input, options)?;
    let binary =
        product::zebin(&mut input.reading, kernel.as_deref(), (*target, product), *settings);
    binary.map_err(|error| input.message(&error))
}

impl Kernel {
    /// Reads a kernel image, which any compiler may have made.
    pub fn from_image(json: &str) -> Result<Self, Message> {
        let image = KernelImage::from_json(json).map_err(Message::new)?;
        let code = KernelCode::of_image(image, Default::default());
        Ok(Self {
            product: Product::foreign(Text::new(String::new()).into(), code),
            warnings: Vec::new(),
        })
    }

    fn dispatch(&self) -> &KernelImage {
        self.product
            .kernel
            .image
            .as_ref()
            .expect("a kernel is made only of code that has a dispatch")
    }

    /// The kernel's name.
    pub fn name(&self) -> &str {
        &self.product.kernel.name
    }

    /// The lanes in one thread.
    pub fn simd(&self) -> u32 {
        self.dispatch().simd.into()
    }

    /// The machine code.
    pub fn code(&self) -> &[u8] {
        &self.product.kernel.code
    }

    /// The code in the syntax of Intel's `iga64`.
    pub fn assembly(&self) -> String {
        self.product.kernel.assembly(Syntax::Iga)
    }

    /// The kernel image, as JSON.
    pub fn image(&self) -> String {
        self.dispatch().to_json()
    }

    /// What the reader had to guess or to drop.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// Runs the code in the simulator, on the JSON of a launch.
    pub fn run(&self, launch: &str) -> Result<Run, Message> {
        let launch = self.product.launch(launch).map_err(Message::new)?;
        let outcome = self
            .product
            .run(launch.into(), &Default::default(), &mut |_, _| {})
            .map_err(Message::new)?;
        let profile = Profile::new(&outcome.profile, &self.product.kernel.lines);
        Ok(Run(outcome, profile))
    }

    /// The JSON of a small launch that suits the kernel, as `genplay launch` prints it.
    pub fn propose_launch(&self) -> Result<String, Message> {
        Ok(self
            .product
            .propose(crate::driver::trial_launch::PROPOSAL_SEED)
            .map_err(Message::new)?
            .to_json())
    }

    /// The JSON of its figures, as `genplay stats --json` has them for one kernel.
    pub fn stats(&self) -> String {
        json::to_json(&self.product.stats())
    }
}

/// The end of a simulated run.
#[derive(Clone, Debug)]
pub struct Run(crate::run::sim::Outcome, Profile);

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

    /// Whether a finding is of a kind that fails `genplay run`.
    pub fn has_fault(&self) -> bool {
        self.0.has_fault()
    }

    /// All of it, as `genplay run` prints it.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("every key is a string")
    }

    /// The JSON that `genplay run --profile` writes.
    pub fn profile(&self) -> String {
        json::to_json(&self.1)
    }
}

/// Turns machine code into the syntax of Intel's `iga64`. What cannot be decoded is marked.
pub fn disassemble(code: &[u8], target: &str) -> Result<String, Message> {
    Ok(isa::text::listing(code, target.parse().map_err(Message::new)?))
}

/// Turns assembly text in the syntax of `iga64` or of Mesa, or a hex dump, into machine code.
///
/// ```
/// let code = genplay::assemble("add (8|M0) r4.0<1>:f r2.0<8;8,1>:f r3.0<8;8,1>:f", "bdw")?;
/// assert_eq!(code.len(), 16);
/// assert!(genplay::disassemble(&code, "bdw")?.contains("add"));
/// # Ok::<(), genplay::Message>(())
/// ```
pub fn assemble(source: &str, target: &str) -> Result<Vec<u8>, Message> {
    let mut input = Input::read(source.as_bytes(), &Options::new(target)?)?;
    match input.reading.choose(None).map_err(|error| input.message(&error))? {
        Chosen::Machine(kernel) => kernel.bytes().map(Vec::from).map_err(Message::new),
        Chosen::Ir(_) => Err(Message::new("this is IR, which is compiled and not assembled")),
    }
}
