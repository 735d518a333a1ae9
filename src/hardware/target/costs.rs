//! What the passes take things to cost when they choose between equivalent code.

/// Costs are counted in simple ALU instructions. They were tuned on the corpus, and predict no time.
#[derive(Debug)]
pub struct Costs {
    /// A load, a store or an atomic of up to four dwords.
    pub message: f32,
    /// An instruction of the math unit, or a high product.
    pub math: f32,
    /// A division or a root that lowering builds from many instructions.
    pub emulated: f32,
    /// A branch with one arm, and with two.
    pub uniform_branch: [f32; 2],
    pub divergent_branch: [f32; 2],
    /// An access to the stack, against the selects that would replace it.
    pub private_access: i64,
    /// The SIMD16 dwords that may stay live throughout a loop. About 55 fit, temporaries included.
    pub held_in_loop: u32,
}

pub const USUAL: Costs = Costs {
    message: 6.0,
    math: 3.0,
    emulated: 80.0,
    uniform_branch: [1.0, 1.5],
    divergent_branch: [2.0, 3.0],
    private_access: 7,
    held_in_loop: 36,
};

/// Fused threads have no jump, so a uniform branch costs what any other does.
pub const FUSED: Costs = Costs { uniform_branch: USUAL.divergent_branch, ..USUAL };
