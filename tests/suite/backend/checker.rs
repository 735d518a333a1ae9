//! The allocation checker must refuse each spoilt allocation that computes wrong results.

use std::fs;

use genplay::{
    backend::{emit::layout, mir::Rule, regalloc},
    driver::pipeline::{self, Compiled, Stage, stage},
    frontend,
    hardware::target::Target,
    run::launch::{Expected, Launch},
    support::options::{Options, Simd},
};

use crate::corpus::root;

/// Without its fill, a masked write is spilled over the values of the lanes that wait.
#[test]
fn a_lost_fill_or_spill_is_refused() {
    let read = |file| {
        fs::read_to_string(root().join("tests/cases/results/spill_of_a_masked_load").join(file))
            .unwrap()
    };
    let launch = Launch::from_json(&read("launch.json")).unwrap();
    let expected = Expected::from_json(&read("expected.json")).unwrap();
    let kernel = frontend::kernels(&read("kernel.ll")).unwrap().remove(0);
    let (mut before, mut after) = (None, None);
    let options = Options { simd: Some(Simd::X16), registers: 64, ..Options::default() };
    let compiled =
        pipeline::compile_checked(kernel, Target::Skl, &options, &mut |pass, code| match (
            pass, code,
        ) {
            (stage::FIRST_SCHEDULE, Stage::Virtual(code)) => before = Some(code.clone()),
            (stage::ALLOCATION, Stage::Physical(program)) => after = Some(program.clone()),
            _ => {}
        })
        .unwrap();
    let (before, after) = (before.unwrap(), after.unwrap());
    regalloc::check(&before, &after).unwrap();

    let moves = after
        .instrs()
        .filter(|it| matches!(it.rule, Rule::Fill | Rule::Spill) && it.inst.send().is_some());
    let mut wrong = 0;
    for lost in moves.step_by(3) {
        let mut spoilt = after.clone();
        spoilt.blocks.iter_mut().for_each(|block| block.instrs.retain(|instr| instr.id != lost.id));
        let verdict = regalloc::check(&before, &spoilt);
        let mut mutant = Compiled { swaps: Vec::new(), ..compiled.clone() };
        (mutant.image.code, _) = layout::lay_out(&mut spoilt, Target::Skl, true).unwrap();
        if super::run(&mutant, &launch, &expected, None).is_err() {
            assert!(verdict.is_err(), "the checker accepts the code without {:?}", lost.id);
            wrong += 1;
        }
    }
    assert!(wrong > 0);
}
