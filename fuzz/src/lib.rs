//! What the fuzz targets share.

use std::sync::LazyLock;

use genplay::{
    driver::pipeline,
    frontend,
    hardware::{abi::KernelImage, target::Target},
    ir::{self, Function},
    run::{launch::Launch, sim},
    support::{
        diagnostic::{Diagnostic, Result, Severity},
        options::Options,
    },
};

pub static SAXPY_LAUNCH: LazyLock<Launch> = LazyLock::new(|| {
    Launch::from_json(include_str!("../../tests/corpus/saxpy/launch.json")).unwrap()
});

/// The input's length picks the target, so that an ordinary file is a seed as it is.
pub fn target(input: &[u8]) -> Target {
    Target::ALL[input.len() / 8 % Target::ALL.len()]
}

pub fn saxpy(target: Target) -> KernelImage {
    static IMAGES: LazyLock<Vec<KernelImage>> = LazyLock::new(|| {
        let kernel =
            &frontend::kernels(include_str!("../../tests/corpus/saxpy/kernel.gir")).unwrap()[0];
        let compile = |&target| {
            pipeline::compile_checked(kernel.clone(), target, &Options::default(), &mut |_, _| {})
        };
        Target::ALL.iter().map(|target| compile(target).unwrap().image).collect()
    });
    IMAGES[target as usize].clone()
}

/// A refusal blames the input, at a place that the input has.
pub fn check_refusal(error: &Diagnostic, text: &str) {
    assert_ne!(error.severity, Severity::Internal, "{error}");
    assert!(text.get(error.span.start as usize..error.span.end as usize).is_some(), "{error:?}");
}

/// What a reader accepts is valid IR, which compiles or is refused for a reason of its own.
pub fn check_kernels(read: Result<Vec<Function>>, text: &str) {
    for kernel in read.inspect_err(|error| check_refusal(error, text)).unwrap_or_default() {
        ir::verify(&kernel).unwrap();
        if let Err(error) = pipeline::compile_checked(
            kernel,
            target(text.as_bytes()),
            &Options::default(),
            &mut |_, _| {},
        ) {
            check_refusal(&error, text);
        }
    }
}

/// Any outcome will do, but a panic or a hang.
pub fn simulate(image: &KernelImage, launch: &Launch) {
    let _ = sim::run(image, launch, &sim::Settings { step_limit: 2000, ..Default::default() });
}
