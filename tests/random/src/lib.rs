//! Random kernels whose results are exactly determined, for the tests and for `./x fuzz`.

pub mod gen_ir;
pub mod opencl;

use fastrand::Rng;
use genplay::{
    driver::reduce::Trial,
    hardware::target::Target,
    support::options::{Abi, ByteGather, Optimisation, Options, Simd, Workgroup},
};

/// Any random kernel fits in these, with its payload and its longest message.
const FEWEST_REGISTERS: u32 = 48;

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

/// The target, the options and the order that a seed stands for. The launch is left empty.
pub fn conditions(seed: u64) -> Trial {
    conditions_on(seed, None)
}

/// As [`conditions`], with options that suit the `chosen` target.
pub fn conditions_on(seed: u64, chosen: Option<Target>) -> Trial {
    let mut rng = Rng::with_seed(seed.rotate_left(32));
    let [optimize, pre_schedule, post_schedule, compact] = [(); 4].map(|()| rng.u32(..5) > 0);
    let mut options = Options {
        simd: [None, Some(Simd::X8), Some(Simd::X16)][rng.usize(..3)],
        optimize,
        pre_schedule,
        post_schedule,
        compact,
        byte_gather: [ByteGather::Auto, ByteGather::On, ByteGather::Off][rng.usize(..3)],
        workgroup: if rng.u32(..4) == 0 { Workgroup::Gateway } else { Workgroup::Slm },
        ..Options::default()
    };
    let target = chosen.unwrap_or(Target::ALL[rng.usize(..Target::ALL.len())]);
    let order = rng.bool().then(|| rng.u64(..1000));
    // Small kernels spill only if the allocator is starved.
    if rng.u32(..3) == 0 {
        options.registers = rng.u32(FEWEST_REGISTERS..100);
    }
    for _ in 0..rng.u32(..8).saturating_sub(5) {
        options.skip = options.skip.with(pick(&mut rng, Optimisation::ALL));
    }
    if target.has_absolute_addresses() && (rng.bool() || !target.forwards) {
        (options.abi, options.workgroup) = (Some(Abi::Intel), Workgroup::Slm);
        if rng.u32(..3) == 0 {
            (options.simd, options.registers) =
                (Some(Simd::X32), options.registers.max(2 * FEWEST_REGISTERS));
        }
    }
    Trial { launch: Default::default(), expected: None, target, options, order }
}
