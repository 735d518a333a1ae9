//! Random OpenCL C with no undefined behaviour and no race. It goes through clang and genplay, and
//! its simulated results are compared with those of the same source built for this machine.
//!
//! Each item owns `SLOT` elements of the buffers `a` and `b`, which may be one buffer, and of a
//! local array. It reads other items' local elements only between two barriers.

mod batch;
mod expression;
mod function;
mod host;
mod place;
mod shrink;
mod statement;
mod types;

pub use batch::{BATCH, Build, Failed, Tools};
use fastrand::Rng;
use genplay::run::launch::{Argument, Content, Element, Launch};
pub use shrink::shrink;

use crate::pick;

/// The elements in each array that pointers can point into.
const SLOT: usize = 16;
/// The elements that may be reached from any pointer.
const WINDOW: usize = 8;
/// The dwords of `in` and of `table`.
const TABLE: usize = 64;
/// The dwords of `out` that each item writes. The atomic counters come before them.
const RESULTS: usize = 8;
const COUNTERS: [&str; 4] = ["atomic_add", "atomic_xor", "atomic_max", "atomic_or"];

/// One line of source. Unless it is `is_needed`, any kernel that still compiles without it, and
/// without the deeper lines after it, is as well defined as before.
#[derive(Clone)]
struct Line {
    depth: usize,
    text: String,
    is_needed: bool,
}

#[derive(Clone)]
pub struct Kernel {
    pub seed: u64,
    pub launch: Launch,
    lines: Vec<Line>,
}

impl Kernel {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed ^ 0x0c1c_0c1c_0000_0000);
        let (group, element) =
            (pick(&mut rng, &[5, 8, 16, 20, 24]), types::Number::element(&mut rng));
        let items = group * rng.usize(1..=2);
        let slots = SLOT * element.bytes();
        let mut bytes = |count: usize| -> Vec<u8> {
            // Extreme values are where arithmetic goes wrong.
            let dword = |_| match rng.u32(..8) {
                0 => pick(&mut rng, &[0, 1, u32::MAX, 1 << 31, u32::MAX >> 1]),
                _ => rng.u32(..),
            };
            (0..count / 4).map(dword).flat_map(u32::to_le_bytes).collect()
        };
        let mut contents = [
            ("a", Content::Buffer(bytes(items * slots))),
            ("b", Content::Buffer(bytes(items * slots))),
            ("in", Content::Buffer(bytes(4 * TABLE))),
            ("table", Content::Buffer(bytes(4 * TABLE))),
            ("out", Content::Buffer(vec![0; 4 * (COUNTERS.len() + items * RESULTS)])),
            ("given", Content::LocalBytes((group * slots) as u32)),
            ("u0", Content::Value(bytes(4))),
            ("u1", Content::Value(bytes(8))),
        ];
        if rng.u32(..3) == 0 {
            contents[1].1 = Content::SameAs("a".into());
        }
        let argument = |(name, content): (&str, _)| Argument {
            name: name.into(),
            element: Element::U32,
            content,
        };
        let launch = Launch {
            kernel: format!("k{seed}"),
            global: vec![items as u32],
            local: vec![group as u32],
            args: contents.map(argument).into(),
            ..Launch::default()
        };
        Self { seed, lines: function::program(rng, &launch.kernel, element, group), launch }
    }

    /// Every name at file scope starts with the kernel's, so that many can share a file.
    pub fn source(&self) -> String {
        self.lines.iter().map(|line| "  ".repeat(line.depth) + &line.text + "\n").collect()
    }
}
