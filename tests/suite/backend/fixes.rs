//! The five fixes: each as built, and each switched.

use genplay::hardware::isa::{Detail, SyncFn, message::Lsc};
use std::fs;

use genplay::{
    backend::{
        mir::{Program, Rule},
        sched::{Cause, Graph, Precision},
    },
    driver::pipeline::{self, Compiled, Stage, stage},
    hardware::{
        isa::{Opcode, footprint::Unit, message::Message},
        target::Target,
    },
    run::{
        launch::{Expected, Launch},
        sim::{self, FindingKind, Outcome},
    },
    support::options::{ByteGather, Options, Simd, Undo, Workgroup},
};

use crate::corpus::{Case, cases, root};

fn compile(name: &str, target: Target, options: Options) -> Compiled {
    super::compile(&Case::named(name).read("kernel.gir"), target, &options).unwrap()
}

/// The outcome, and whether its results are right.
fn run(name: &str, compiled: &Compiled, order: Option<u64>) -> (Outcome, bool) {
    let case = Case::named(name);
    let launch = Launch::from_json(&case.read("launch.json")).unwrap();
    let outcome =
        sim::run(&compiled.image, &launch, &sim::Settings { order, ..Default::default() }).unwrap();
    let is_right =
        Expected::from_json(&case.read("expected.json")).unwrap().check(&outcome.buffers).is_ok();
    (outcome, is_right)
}

/// A letter for each barrier, `wait`, fence, forward, and local read or write, in order.
fn exchanges(compiled: &Compiled) -> String {
    let letters = compiled.program.instrs().filter_map(|instr| {
        match instr.inst.send().map(|send| send.message(compiled.image.target).unwrap()) {
            None => (instr.inst.opcode == Opcode::Wait
                || instr.inst.detail == Detail::Sync(SyncFn::Barrier))
            .then_some('w'),
            Some(_) if matches!(instr.rule, Rule::LastFence) => None,
            Some(Message::Barrier) => Some('B'),
            Some(Message::Fence { .. }) => Some('F'),
            Some(Message::Forward { .. }) => Some('>'),
            Some(message) => (message.surface() == Some(254))
                .then(|| if message.writes_memory() { 'W' } else { 'R' }),
        }
    });
    letters.collect()
}

#[test]
fn a_barrier_stands_between_the_partial_results_and_their_reads() {
    for &target in Target::ALL {
        let letters = exchanges(&compile("wg_reduce_int", target, Options::default()));
        let round = if target.fences_local_memory { "WFBwR" } else { "WBwR" };
        assert!(!letters.is_empty() && letters.replace(round, "").is_empty(), "{letters}");
    }
}

#[test]
fn without_that_barrier_there_is_a_race_and_some_order_goes_wrong() {
    for &target in Target::ALL {
        let compiled = compile(
            "wg_reduce_int",
            target,
            Options { undo: Undo::WgBarrier, ..Options::default() },
        );
        assert_eq!(
            exchanges(&compiled).replace("FF", "F").replace("FB", "B").replace("BwWFR", ""),
            ""
        );
        let runs =
            [None, Some(1), Some(2), Some(3)].map(|order| run("wg_reduce_int", &compiled, order));
        assert!(runs.iter().all(|(outcome, _)| {
            outcome.findings.iter().any(|finding| finding.kind == FindingKind::Race)
        }));
        assert!(runs.iter().any(|(_, is_right)| !is_right));
    }
}

#[test]
fn masked_lanes_hold_the_identity_in_the_operations_own_type() {
    for (name, identities) in [
        ("wg_reduce_int", [0, 0x7fff_ffff, 0x8000_0000]),
        ("wg_reduce_uint", [0, 0xffff_ffff, 0]),
        ("wg_reduce_float", [0, 0x7f80_0000, 0xff80_0000]),
    ] {
        let compiled =
            compile(name, Target::Skl, Options { simd: Some(Simd::X16), ..Options::default() });
        let fills = compiled.program.instrs().filter(|instr| {
            matches!(instr.rule, Rule::Identity)
                && instr.inst.exec.no_mask
                && instr.inst.exec.size == 16
        });
        let found: Vec<_> = fills.map(|instr| instr.inst.src[0].place).collect();
        let identities = identities.map(genplay::hardware::isa::Place::Imm);
        assert!(
            identities.iter().all(|identity| found.contains(identity))
                && found.iter().all(|fill| identities.contains(fill)),
            "{name}: {found:x?}"
        );
    }
}

#[test]
fn without_the_identity_masked_lanes_spoil_the_result() {
    for &target in Target::ALL {
        let (outcome, is_right) = run(
            "wg_reduce_int",
            &compile("wg_reduce_int", target, Options { undo: Undo::WgMask, ..Options::default() }),
            None,
        );
        let finding =
            outcome.findings.iter().find(|finding| finding.kind == FindingKind::Undefined).unwrap();
        assert!(!is_right && finding.message.contains("masked"), "{target}: {finding}");
    }
}

/// The execution size of each load, and whether it is byte-scattered.
fn loads(compiled: &Compiled) -> Vec<(u8, bool)> {
    let load = |instr: &genplay::backend::mir::Instr| {
        let message =
            instr.inst.send()?.message(compiled.image.target).ok().filter(|message| {
                message.reads_memory() && !matches!(instr.rule, Rule::LoadPayload)
            })?;
        Some((
            instr.inst.exec.size,
            matches!(
                message,
                Message::ByteScattered { .. } | Message::Lsc(Lsc { bytes: 1 | 2, .. })
            ),
        ))
    };
    compiled.program.instrs().filter_map(load).collect()
}

#[test]
fn haswell_and_the_targets_from_gen11_gather_single_bytes() {
    for &target in Target::ALL {
        let loads = |name| loads(&compile(name, target, Options::default()));
        let gathers = [Target::Hsw, Target::Icl, Target::Tgl, Target::Dg2].contains(&target);
        assert!(loads("byte_load").iter().all(|&load| load == (16, gathers)), "{target}");
        assert!(loads("byte_load_uniform").contains(&(1, gathers)), "{target}");
        assert!(loads("byte_load_vector").iter().all(|&(_, is_gather)| !is_gather), "{target}");
    }
}

#[test]
fn byte_gather_changes_the_code_and_not_the_result() {
    for &target in Target::ALL {
        let [on, off] = [ByteGather::On, ByteGather::Off].map(|byte_gather| {
            compile("byte_load", target, Options { byte_gather, ..Options::default() })
        });
        assert!(loads(&on).iter().all(|load| load.1) && loads(&off).iter().all(|load| !load.1));
        assert!(run("byte_load", &on, None).1 && run("byte_load", &off, None).1);
    }
}

#[test]
fn the_gateway_carries_the_partial_results_of_reduces_and_scans() {
    for case in
        cases().iter().filter(|case| case.name.starts_with("wg_") && case.name != "wg_broadcast")
    {
        let compiled = compile(
            &case.name,
            Target::Ivb,
            Options { workgroup: Workgroup::Gateway, ..Options::default() },
        );
        assert!(exchanges(&compiled).contains("WBwRw>"), "{}: {}", case.name, exchanges(&compiled));
        assert!(
            compiled.program.instrs().all(|instr| !matches!(instr.rule, Rule::PartialsBarrier))
        );
    }
}

/// The registers that tie instructions together.
fn ties(program: &Program, precision: Precision) -> Vec<(u32, u32, Unit)> {
    let graph = Graph::new(&program.blocks[0].instrs, Target::Bdw, precision);
    let tie = |edge: &genplay::backend::sched::Edge| {
        if let Cause::Bytes(unit, _) = edge.cause { Some((edge.from, edge.to, unit)) } else { None }
    };
    graph.edges.iter().filter_map(tie).collect()
}

#[test]
fn a_strided_region_depends_on_its_second_register() {
    let read = |extension: &str| {
        fs::read_to_string(root().join(format!("web/examples/long-deps.{extension}"))).unwrap()
    };
    let (launch, expected) = (
        Launch::from_json(&read("launch.json")).unwrap(),
        Expected::from_json(&read("expected.json")).unwrap(),
    );
    let sound = super::compile(&read("gir"), Target::Bdw, &Options::default()).unwrap();
    super::run(&sound, &launch, &expected, None).unwrap();

    let mut allocated = Program::default();
    let function = genplay::frontend::kernels(&read("gir")).unwrap().remove(0);
    let options = Options { undo: Undo::LongDeps, ..Options::default() };
    let faulty = pipeline::compile_checked(function, Target::Bdw, &options, &mut |name, shown| {
        if let (stage::ALLOCATION, Stage::Physical(program)) = (name, shown) {
            allocated = program.clone();
        }
    });
    let faulty = faulty.unwrap();
    let swap = faulty.swaps.first().expect("the checker finds the swap");
    let position =
        |program: &Program, id| program.instrs().position(|instr| instr.id == id).unwrap() as u32;
    let edge =
        (position(&allocated, swap.first), position(&allocated, swap.second), swap.unit.unwrap());
    assert!(ties(&allocated, Precision::Exact).contains(&edge));
    assert!(!ties(&allocated, Precision::FirstRegisterOfStrided).contains(&edge));
    assert!(position(&faulty.program, swap.second) < position(&faulty.program, swap.first));
    assert!(
        expected
            .check(&sim::run(&faulty.image, &launch, &sim::Settings::default()).unwrap().buffers)
            .is_err()
    );
}

#[test]
fn dwords_and_words_of_qwords_reach_the_second_register_as_sources_and_destinations() {
    for (first, second) in [
        ("mov (8|M0) r11.0<1>:d 1:d", "mov (8|M0) r20.0<1>:d r10.0<8;4,2>:d"),
        ("mov (8|M0) r11.0<1>:d 1:d", "mov (8|M0) r20.0<1>:d r10.0<16;4,4>:w"),
        ("mov (8|M0) r10.0<2>:d 1:d", "mov (8|M0) r20.0<1>:d r11.0<8;8,1>:d"),
        ("mov (8|M0) r10.0<4>:w 1:w", "mov (8|M0) r20.0<1>:d r11.0<8;8,1>:d"),
    ] {
        let code =
            genplay::hardware::isa::text::assemble(&format!("{first}\n{second}\n"), Target::Bdw)
                .unwrap();
        let decoded = genplay::hardware::isa::decode_program(&code, Target::Bdw);
        let program = genplay::backend::mir::from_decoded(&decoded, Target::Skl);
        assert_eq!(ties(&program, Precision::Exact), [(0, 1, Unit::Grf(11))], "{second}");
        assert_eq!(ties(&program, Precision::FirstRegisterOfStrided), [], "{second}");
    }
}
