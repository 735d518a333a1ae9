//! Small kernels, each run in the interpreter and in the simulator on every target, at both widths,
//! with and without optimisation, and with so few registers that it spills.
//!
//! A `.cl` file in `tests/backend` is a kernel of `in`, `out` and `n`, which also runs at SIMD32.
//! A `.gir` file is a kernel's body. It finds four random dwords in `%a` to `%d`, its
//! global id in `%id`, 5 in `%n`, and in `%out` the offset of 32 bytes of its own on surface 3.
//! Comments may say `TARGET has: TEXT` or `TARGET lacks: TEXT` of the optimised SIMD16 assembly,
//! which ends with a line of just its opcodes; `needs: wide types`;
//! and `needs: whole threads`.

use crate::harness::needs;
use genplay::driver::clang::{Source, native::Clang};
use std::{fmt::Write, fs, path::PathBuf};

use genplay::{
    backend::mir::Rule,
    driver::pipeline::{self, Compiled},
    frontend,
    hardware::{isa, target::Target},
    run::{
        interpret,
        launch::{Expected, Launch},
    },
    support::options::{Options, Simd, Workgroup},
};
use serde_json::json;

use crate::harness::{Named, files, snapshot};

const PROLOGUE: &str = "\
.decl_function test
.decl.dword %44
decl_input.global %41 in
decl_input.global %42 out
decl_input.value %43 n
MUL.int32 %44 %3 %9
ADD.int32 %id %44 %0
LOADI.int32 %46 5
SHL.int32 %out %id %46
LOAD.int32.global.aligned {%a %b %c %d} %out bti:2
";
const NAMES: [(&str, &str); 7] = [
    ("%id", "%45"),
    ("%out", "%47"),
    ("%n", "%43"),
    ("%a", "%48"),
    ("%b", "%49"),
    ("%c", "%50"),
    ("%d", "%51"),
];

fn kernel(body: &str) -> String {
    if body.contains("kernel void") {
        needs::clangs();
        let source = Source { text: body.into(), ..Source::default() };
        let output = Clang::find().unwrap().compile(&source, Target::Skl).unwrap();
        return output.ir.expect(&output.log);
    }
    let (directives, code): (Vec<_>, Vec<_>) = body.lines().partition(|line| line.starts_with('.'));
    let prologue = PROLOGUE.replacen('\n', &format!("\n{}\n", directives.join("\n")), 1);
    let text = format!("{prologue}{}\nRET\n.end_function\n", code.join("\n"));
    NAMES.iter().fold(text, |text, (name, number)| text.replace(name, number))
}

/// Two groups, by default with a partial last thread at either width.
fn launch(group: u32) -> Launch {
    let mut random = fastrand::Rng::with_seed(1);
    let input: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(4096).collect();
    let args = json!([
        {"name": "in", "type": "u32", "buffer": hex::encode(input)},
        {"name": "out", "type": "u32", "buffer": "00".repeat(4096)},
        {"name": "n", "type": "u32", "value": "05000000"},
    ]);
    Launch::from_json(&json!({"global": [2 * group], "local": [group], "args": args}).to_string())
        .unwrap()
}

fn interpreted(text: &str, launch: &Launch, simd: Simd) -> Expected {
    let function =
        frontend::kernels(text).unwrap_or_else(|error| panic!("{error}:\n{text}")).remove(0);
    let outcome =
        interpret::run(&function, launch, interpret::Settings { simd, ..Default::default() })
            .unwrap();
    assert!(outcome.faults.is_empty(), "{}:\n{text}", outcome.faults[0].message);
    Expected::exactly(&outcome.buffers)
}

/// What fails, in any configuration.
fn failures(name: &str, body: &str, workgroup: Workgroup) -> Vec<String> {
    let (text, launch) =
        (kernel(body), launch(if body.contains("needs: whole threads") { 32 } else { 20 }));
    let mut failures = Vec::new();
    for simd in [Simd::X16, Simd::X8, Simd::X32].into_iter().take(if body.contains("kernel void") {
        3
    } else {
        2
    }) {
        let expected = interpreted(&text, &launch, simd);
        let can = |target: &&Target| {
            (target.halves || !body.contains("needs: wide types"))
                && (target.doubles || !body.contains("double"))
                && (target.forwards || workgroup == Workgroup::Slm)
                && (target.halves || simd != Simd::X32)
        };
        for &target in Target::ALL.iter().filter(can) {
            let options = Options { simd: Some(simd), workgroup, ..Options::default() };
            let plain = Options { optimize: false, ..options };
            let cramped =
                super::compile_cramped(&text, target, &plain, 8 + u32::from(simd.lanes()) * 5 / 4);
            for (how, compiled) in [
                ("optimised", super::compile(&text, target, &options)),
                ("plain", super::compile(&text, target, &plain)),
                ("cramped", cramped),
            ] {
                let outcome = compiled
                    .and_then(|compiled| super::run(&compiled, &launch, &expected, Some(1)));
                failures.extend(
                    outcome
                        .err()
                        .map(|error| format!("{name} on {target} at {simd:?}, {how}: {error}")),
                );
            }
        }
    }
    failures
}

fn assembly(body: &str, target: Target) -> String {
    let compiled = super::compile(
        &kernel(body),
        target,
        &Options { simd: Some(Simd::X16), ..Options::default() },
    )
    .unwrap();
    let lines = isa::text::listing(&compiled.image.code, target);
    let lines =
        lines.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n");
    lines
        .chain(compiled.program.instrs().map(|instr| format!("{} ", instr.inst.opcode.name())))
        .collect()
}

#[test(each = ["gir", "cl"].into_iter().flat_map(|kind| files("tests/backend", kind)))]
fn agrees_with_the_interpreter(path: PathBuf) {
    let body = fs::read_to_string(&path).unwrap();
    assert_eq!(failures(&path.name(), &body, Workgroup::Slm), Vec::<String>::new());
    for (word, is_wanted) in [(" has: ", true), (" lacks: ", false)] {
        for (target, text) in
            body.lines().filter_map(|line| line.strip_prefix("// ")?.split_once(word))
        {
            let assembly = assembly(&body, target.parse().unwrap());
            assert!(assembly.contains(text) == is_wanted, "{target}{word}{text}\n{assembly}");
        }
    }
    // What OpenCL C comes to depends on the version of clang.
    if path.extension() == Some("gir".as_ref()) {
        snapshot(&path, assembly(&body, Target::Skl).rsplit_once('\n').unwrap().0);
    }
}

#[test]
fn every_collective_takes_every_type() {
    let mut all = Vec::new();
    for ty in [
        "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "half", "float",
        "double",
    ] {
        let is_real = !ty.contains("int");
        let mut body = match ty {
            // Small whole numbers add exactly in any order.
            _ if is_real => {
                format!("LOADI.int32 %59 27\nASR.int32 %58 %a %59\nCVT.{ty}.int32 %60 %58\n")
            }
            _ => format!("BITCAST.uint64.uint32 {{%58}} {{%a %b}}\nCVT.{ty}.int64 %60 %58\n"),
        };
        body += if matches!(ty, "half" | "double") { "// needs: wide types\n" } else { "" };
        let mut lines = vec![
            format!("SUBGROUP_BROADCAST.{ty} %61 %60 Local ID: %28"),
            format!("WORKGROUP_BROADCAST.{ty} %61 %60 %n Local X: %n (TheadID Map at SLM: 0)"),
        ];
        for operation in ["REDUCE", "INCLUSIVE", "EXCLUSIVE"]
            .iter()
            .flat_map(|fold| ["ADD", "MIN", "MAX"].map(|combine| format!("{fold}_{combine}")))
        {
            lines.push(format!("SUBGROUP_{operation}.{ty} %61 %60"));
            lines.push(format!(
                "WORKGROUP_{operation}.{ty} %61 %25 %37 %60 (TheadID Map at SLM: 0)"
            ));
        }
        body += "LOADI.int64 %70 0\nLOADI.int64 %71 1000003\n";
        for line in lines {
            writeln!(
                body,
                "{line}\nCVT.int64.{ty} %62 %61\nMUL.int64 %70 %70 %71\nADD.int64 %70 %70 %62"
            )
            .unwrap();
        }
        body += "STORE.int64.global.aligned %out {%70} bti:3\n";
        for workgroup in [Workgroup::Slm, Workgroup::Gateway] {
            all.extend(failures(&format!("{ty}-{workgroup:?}"), &body, workgroup));
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

fn run_once(body: &str, target: Target, options: Options) -> Compiled {
    let (text, launch) = (kernel(body), launch(20));
    let compiled = super::compile(&text, target, &options).unwrap();
    let simd = Simd::from_lanes(compiled.image.simd.into()).unwrap();
    super::run(&compiled, &launch, &interpreted(&text, &launch, simd), None).unwrap();
    compiled
}

#[test]
fn branches_reach_past_sixteen_bits() {
    let long = "ADD.int32 %60 %60 %b\nXOR.int32 %60 %60 %c\n".repeat(8500);
    let body = format!(
        "MOV.int32 %60 %a\nMOV.int32 %61 %n\nLABEL $1\nSUB.int32 %61 %61 %28\nLT.int32 %62 %60 %b\nIF !<%62> -> label$8\nLABEL $2\n\
         LT.int32 %63 %60 %d\nBRA<%63> -> label$6\nLABEL $3\nGT.int32 %65 %61 %28\nBRA<%65> -> label$7\nLABEL $10\n{long}LABEL $7\n\
         ELSE -> label$9  <**>label: 8\nMUL.int32 %60 %60 %d\nENDIF -> label$9\nLABEL $4\nGT.int32 %64 %61 %27\nBRA<%64> -> label$1\n\
         LABEL $6\nSTORE.int32.global.aligned %out {{%60 %61}} bti:3\n"
    );
    for target in [Target::Ivb, Target::Hsw, Target::Bdw] {
        let compiled = run_once(
            &body,
            target,
            Options { optimize: false, compact: false, ..Options::default() },
        );
        assert!(compiled.image.code.len() > 1 << 18);
        assert_eq!(
            compiled.program.instrs().any(|instr| matches!(instr.rule, Rule::FarBranch)),
            !target.qwords
        );
    }
}

#[test]
fn many_blocks_after_one_branch_or_loop_take_linear_code() {
    let leave = |n: u32| {
        format!(
            "MUL.int32 %a %a %b\nLT.uint32 %60 %a %59\nBRA<%60> -> label${n}\nLABEL ${}\n",
            n + 1000
        )
    };
    let arrive = |n: u32| {
        format!(
            "LABEL ${n}\nLOADI.int32 %61 {n}\nADD.int32 %a %a %61\nSTORE.int32.global.aligned %out {{%a}} bti:3\n"
        )
    };
    for (repeat, end) in [("", ""), ("BRA -> label$1\n", "RET\n")] {
        let instructions = |count: u32| {
            let leaves: String = (10..10 + count).map(leave).collect();
            let arrivals: String = (10..10 + count).map(|n| arrive(n) + end).collect();
            let start =
                "LOADI.int32 %59 100000000\nOR.int32 %b %b %28\nLABEL $1\nADD.int32 %a %a %28\n";
            run_once(&format!("{start}{leaves}{repeat}{arrivals}"), Target::Skl, Options::default())
                .offsets
                .len()
        };
        assert!(instructions(80) < 9 * instructions(10));
    }
}

/// `count` values, all live at once.
fn crowd(count: u32) -> String {
    let mut body = String::from("MOV.int32 %100 %a\nMOV.int32 %60 %c\n");
    (101..100 + count).for_each(|value| {
        writeln!(body, "MUL.int32 %{value} %{} %b\nADD.int32 %{value} %{value} %d", value - 1)
            .unwrap()
    });
    (100..100 + count).rev().for_each(|value| {
        writeln!(body, "XOR.int32 %60 %60 %{value}\nADD.int32 %60 %60 %b").unwrap()
    });
    body + "STORE.int32.global.aligned %out {%60} bti:3\n"
}

#[test]
fn scratch_reaches_past_a_descriptors_offset() {
    for target in [Target::Hsw, Target::Skl] {
        let compiled = run_once(
            &crowd(2200),
            target,
            Options { simd: Some(Simd::X16), optimize: false, ..Options::default() },
        );
        assert!(compiled.image.scratch_bytes > 128 << 10);
    }
}

#[test]
fn the_width_falls_to_eight_when_spilling_costs_more() {
    let roomy = "MUL.int32 %c %c %b\nXOR.int32 %c %c %a\n".repeat(500);
    let width = |count| {
        let compiled = run_once(
            &(roomy.clone() + &crowd(count)),
            Target::Skl,
            Options { optimize: false, ..Options::default() },
        );
        (compiled.image.simd, compiled.image.scratch_bytes > 0)
    };
    assert_eq!([width(40), width(60), width(110)], [(16, false), (16, true), (8, false)]);
}

#[test]
fn the_first_schedule_sinks_values_to_their_uses() {
    let mut body = String::from("MOV.int32 %60 %c\n");
    (100..200).for_each(|value| {
        writeln!(body, "LOADI.int32 %61 {value}\nMUL.int32 %{value} %a %61").unwrap()
    });
    (100..200).for_each(|value| writeln!(body, "XOR.int32 %60 %60 %{value}").unwrap());
    body += "STORE.int32.global.aligned %out {%60} bti:3\n";
    let spills = |pre_schedule| {
        run_once(
            &body,
            Target::Skl,
            Options { simd: Some(Simd::X16), optimize: false, pre_schedule, ..Options::default() },
        )
        .image
        .scratch_bytes
            > 0
    };
    assert_eq!([spills(false), spills(true)], [true, false]);
}

#[test]
fn scalars_share_registers() {
    let body =
        crowd(400).replace("%a", "%n").replace("%b", "%3").replace("%c", "%9").replace("%d", "%25");
    assert_eq!(
        run_once(&body, Target::Skl, Options { optimize: false, ..Options::default() })
            .image
            .scratch_bytes,
        0
    );
}

#[test]
fn the_timestamp_and_the_debuggers_wait_compile() {
    let body = "READ_ARF %60 arf:11\nREGION %61 %60 offset: 1\nWAIT\nSTORE.int32.global.aligned %out {%61} bti:3\n";
    for &target in Target::ALL {
        let assembly = assembly(body, target);
        assert!(
            assembly.contains("tm0.0")
                && (assembly.contains("wait n0.1") || assembly.contains("sync.host")),
            "{assembly}"
        );
    }
}

#[test]
fn a_width_that_the_kernel_forbids_is_refused() {
    let function = frontend::kernels(&kernel(".simd 8")).unwrap().remove(0);
    let error = pipeline::compile_checked(
        function,
        Target::Skl,
        &Options { simd: Some(Simd::X16), ..Options::default() },
        &mut |_, _| {},
    )
    .unwrap_err();
    assert!(error.message.contains("requires SIMD8"), "{error}");
}

#[test]
fn a_fifth_flag_is_evicted_and_compared_again() {
    // Four conditions are tested before and after a scan of dword pairs, which needs a flag too.
    let mut body = String::from("MOV.int32 %60 %a\nCVT.int64.int32 %62 %c\n");
    for (flag, value) in (100..).zip(["%a", "%b", "%c", "%d"]) {
        writeln!(body, "LT.int32 %{flag} {value} %n").unwrap();
    }
    let tests: String = (100..104)
        .map(|flag| format!("SEL.int32 %60 %{flag} %60 %d\nMUL.int32 %60 %60 %b\n"))
        .collect();
    write!(body, "{tests}SUBGROUP_INCLUSIVE_MIN.int64 %63 %62\n{tests}").unwrap();
    body += "BITCAST.uint32.uint64 {%64 %65} {%63}\nSTORE.int32.global.aligned %out {%60 %64 %65} bti:3\n";
    for target in [Target::Ivb, Target::Hsw] {
        let compiled = run_once(&body, target, Options { optimize: false, ..Options::default() });
        assert!(compiled.program.instrs().any(|instr| matches!(instr.rule, Rule::FlagEvicted)));
    }
}

#[test]
fn a_width_that_is_refused_gives_way_to_the_other() {
    let block = "BLOCKLOAD.int8.global.aligned {%90} %27 bti:2\nSTORE.int8.global.unaligned %out {%90} bti:3\n";
    let text = kernel(&(crowd(90) + block));
    let image = super::compile(&text, Target::Skl, &Options::default()).unwrap().image;
    assert!(image.simd == 16 && image.scratch_bytes > 0);
}

#[test]
fn the_interpreter_reports_a_block_that_the_hardware_would_get_wrong() {
    let store = |address| format!("BLOCKSTORE.int32.global.aligned {address} {{%a}} bti:3\n");
    for (body, cause) in [
        (format!("LOADI.int32 %60 4\n{}", store("%60")), "no multiple of 16"),
        (store("%out"), "differ in its place"),
        (
            format!(
                "EQ.int32 %60 %id %28\nBRA<%60> -> label$2\nLABEL $1\n{}LABEL $2\n",
                store("%27")
            ),
            "lanes off",
        ),
    ] {
        let function = frontend::kernels(&kernel(&body)).unwrap().remove(0);
        let outcome = interpret::run(&function, &launch(16), Default::default()).unwrap();
        assert!(outcome.faults[0].message.contains(cause), "{:?}", outcome.faults);
    }
}

#[test]
fn too_many_values_at_too_many_exits_are_refused() {
    let each =
        |count: u32, line: fn(u32) -> String| (100..100 + count).map(line).collect::<String>();
    let body = [
        "LABEL $1\n".into(),
        each(600, |n| format!("ATOMIC.global.ADD %{n} {{%out}} %a bti:3\n")),
        each(600, |n| {
            format!("EQ.int32 %60 %{n} %b\nBRA<%60> -> label$2\nLABEL ${n}\nSYNC.global_read\n")
        }),
        "BRA -> label$1\nLABEL $2\n".into(),
        each(600, |n| format!("ATOMIC.global.ADD %61 {{%out}} %{n} bti:3\n")),
    ];
    let refusal = super::compile(&kernel(&body.concat()), Target::Skl, &Options::default());
    let refusal = refusal.unwrap_err();
    assert!(refusal.contains("from block to block"), "{refusal}");
}

#[test]
fn products_ahead_of_their_sums_do_not_spill() {
    let mut text = String::from("LABEL $1\n");
    for (index, first) in [(0, 100), (1, 104), (2, 108)] {
        let [a, b, c, d] = [0, 1, 2, 3].map(|part| first + part);
        writeln!(text, "LOADI.int32 %60 {}\nADD.int32 %61 %out %60", 256 * index).unwrap();
        writeln!(text, "LOAD.int32.global.aligned {{%{a} %{b} %{c} %{d}}} %61 bti:3").unwrap();
    }
    let mut start = String::new();
    for cell in 0..36 {
        writeln!(start, "MOV.int32 %{} %27", 200 + cell).unwrap();
        writeln!(text, "MUL.int32 %{} %{} %{}", 300 + cell, 100 + cell / 6, 106 + cell % 6)
            .unwrap();
    }
    for cell in 0..36 {
        writeln!(text, "ADD.int32 %{0} %{0} %{1}", 200 + cell, 300 + cell).unwrap();
    }
    text += "SYNC.workgroup\nSUB.int32 %n %n %28\nNE.int32 %62 %n %27\nBRA<%62> -> label$1\n";
    for cell in 0..36 {
        writeln!(text, "ATOMIC.global.XOR %63 {{%out}} %{} bti:3", 200 + cell).unwrap();
    }
    let function = frontend::kernels(&kernel(&(start + &text))).unwrap().remove(0);
    let options = Options { simd: Some(Simd::X16), ..Options::default() };
    assert_eq!(
        pipeline::compile_checked(function, Target::Skl, &options, &mut |_, _| {})
            .unwrap()
            .image
            .scratch_bytes,
        0
    );
}
