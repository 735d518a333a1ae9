//! The small assembly programs under `tests/sim`.
//!
//! A program starts at a line `== NAME`, which may set `targets=`, `items=` (in a group) and
//! `groups=`. It runs in SIMD16 with the local ids in r1, the thread's index in r3.0 and the address
//! of `data` in r3.2. The buffer `data` (surface 2) holds the dwords 0 to 63, and `picture` (surface
//! 3) is a 4 × 2 image of `rgba8ui` with the bytes 0 to 31. The code to end the thread is added.
//!
//! A comment after an instruction says what must hold of it:
//!
//! - `// = 1 2 ?`: the first lanes of its results when thread 0 last ran it, `?` if undefined;
//! - `// flag 00ff`: its flag after that;
//! - `// masks ffff 000f`: the enabled channels, each time that thread 0 ran it;
//! - `// finds KIND: TEXT`: a finding shows here. There must be no others, in any order of threads.

use std::{collections::BTreeSet, fs};

use genplay::{
    hardware::{
        abi::KernelImage,
        isa::{self, FULL_BYTES},
        target::Target,
    },
    run::{
        launch::Launch,
        sim::{self, Debugger, Settings, Step, Trace},
    },
};
use serde_json::json;

use crate::corpus;

/// Names for the descriptors of common messages, which are SIMD16 where they have lanes.
const MESSAGES: &[(&str, &str)] = &[
    ("LOAD_DATA", "0xC 0x04205E02"),
    ("LOAD_LOCAL", "0xC 0x04205EFE"),
    ("LOAD_BYTE", "0xA 0x04210102"),
    ("STORE_DATA", "0xC 0x08025E02"),
    ("STORE_LOCAL", "0xC 0x08025EFE"),
    ("STORE_BYTE", "0xA 0x08030102"),
    ("ATOMIC_ADD", "0xC 0x0820A702"),
    ("SPILL", "0xA 0x060F1000"),
    ("FILL", "0xA 0x022D1000"),
    ("BARRIER", "0x3 0x02008004"),
    ("FORWARD", "0x3 0x02010002"),
];

const END: &str = "
(W) mov (8|M0) r112.0<1>:ud r0.0<8;8,1>:ud
(W) send (8|M0) null r112 0x27 0x02000010 {EOT}";

pub fn image(code: Vec<u8>, target: Target) -> KernelImage {
    let image = json!({
        "target": Target::Skl, "kernel": "test", "simd": 16, "payload_bytes": 96,
        "slm_bytes": 256, "stack_bytes_per_lane": 4, "scratch_bytes": 2048,
        "args": [
            {"name": "data", "kind": "global", "size": 8, "align": 4, "bti": 2},
            {"name": "picture", "kind": "image", "size": 8, "align": 4},
        ],
        "payload": [
            {"what": "local_id_0", "offset": 0},
            {"what": "thread_id", "offset": 64},
            {"what": "argument", "index": 0, "offset": 72},
        ],
        "images": [
            {"arg": 1, "bti": 3, "width": -1, "height": -1, "depth": -1, "data_type": -1, "channel_order": -1},
        ],
        "samplers": [18], "constants": [], "code": "",
    });
    let mut image =
        KernelImage { code, target, ..KernelImage::from_json(&image.to_string()).unwrap() };
    if target.align1_ternaries {
        image.intel = Some(genplay::hardware::abi::IntelDispatch {
            local_id_bytes: 32,
            ..Default::default()
        });
        image.payload.retain(|entry| entry.what != genplay::hardware::abi::PayloadKind::ThreadId);
        image.stack_bytes_per_lane = 0;
    }
    image
}

pub fn launch(items: u32, groups: u32) -> Launch {
    let data: String = (0..64u32).map(|dword| format!("{:08x}", dword.swap_bytes())).collect();
    let texels: String = (0..32).map(|byte| format!("{byte:02x}")).collect();
    let launch = json!({
        "global": [items * groups], "local": [items],
        "args": [
            {"name": "data", "type": "u32", "buffer": data},
            {"name": "picture", "image": {"format": "rgba8ui", "width": 4, "height": 2}, "buffer": texels},
        ],
    });
    Launch::from_json(&launch.to_string()).unwrap()
}

pub fn assemble(text: &str, target: Target) -> KernelImage {
    let text =
        MESSAGES.iter().fold(format!("{text}{END}"), |text, (name, it)| text.replace(name, it));
    let code = isa::text::assemble(&text, target).unwrap_or_else(|error| {
        panic!("{error}: {}", text[error.span.start as usize..].lines().next().unwrap_or_default())
    });
    image(code, target)
}

fn results(step: &Step) -> Vec<Option<String>> {
    step.operands.iter().filter(|it| it.is_written()).flat_map(|it| it.shown()).collect()
}

/// Checks one claim about the times that thread 0 ran an instruction.
fn check_steps(claim: &str, steps: &[&Step]) -> Result<(), String> {
    let (kind, wanted) = claim.split_once(' ').unwrap_or((claim, ""));
    let mut wanted: Vec<_> = wanted.split_whitespace().map(String::from).collect();
    let last = || steps.last().ok_or("it never ran");
    let actual: Vec<_> = match kind {
        "masks" => steps.iter().map(|step| format!("{:04x}", step.enabled)).collect(),
        "flag" => vec![format!("{:04x}", last()?.flags[usize::from(last()?.inst.flag.0)].bits)],
        "=" => {
            let element = last()?.operands[0].element;
            for word in wanted.iter_mut().filter(|word| *word != "?") {
                *word = element.show(element.split(&element.parse(word).unwrap()).next().unwrap());
            }
            results(last()?)
                .into_iter()
                .take(wanted.len())
                .map(|it| it.unwrap_or("?".into()))
                .collect()
        }
        _ => panic!("unknown claim {claim:?}"),
    };
    if actual == wanted { Ok(()) } else { Err(format!("it gave {}", actual.join(" "))) }
}

fn check_program(text: &str, target: Target, launch: &Launch) -> Vec<String> {
    let image = assemble(text, target);
    let settings = |order| Settings { order, step_limit: 2000, ..Settings::default() };
    let steps: Vec<_> =
        Trace::new(&image, launch.clone().into(), &settings(None)).unwrap().collect();
    let is_instruction =
        |line: &&str| !(line.is_empty() || line.starts_with("//") || line.ends_with(':'));
    let lines = (0..).step_by(FULL_BYTES).zip(text.lines().map(str::trim).filter(is_instruction));
    let (mut failures, mut findings) = (Vec::new(), Vec::new());
    for (offset, line) in lines {
        for claim in line.split(" // ").skip(1).map(str::trim) {
            if let Some(finding) = claim.strip_prefix("finds ") {
                findings.push((offset, finding.split_once(": ").unwrap()));
                continue;
            }
            let own: Vec<_> =
                steps.iter().filter(|it| (it.thread, it.offset) == (0, offset)).collect();
            failures.extend(check_steps(claim, &own).err().map(|why| format!("{line}\n    {why}")));
        }
    }
    for order in [None, Some(1), Some(2), Some(3), Some(4)] {
        let outcome = sim::run(&image, launch, &settings(order)).unwrap();
        let mut missing: BTreeSet<_> = findings.iter().collect();
        for found in &outcome.findings {
            let is_it = |&&(offset, (kind, words)): &&(u32, (&str, &str))| {
                found.instructions.contains(&offset)
                    && found.kind.name() == kind
                    && found.message.contains(words)
            };
            missing.retain(|it| !is_it(it));
            if !findings.iter().any(|it| is_it(&it)) {
                failures.push(format!("order {order:?}: unexpected {found}"));
            }
        }
        failures.extend(missing.iter().map(|it| format!("order {order:?}: missing {it:x?}")));
    }
    failures
}

fn check_file(name: &str) {
    let text = fs::read_to_string(corpus::root().join("tests/sim").join(name)).unwrap();
    let mut failures = Vec::new();
    for program in format!("\n{text}").split("\n== ").skip(1) {
        let (title, text) = program.split_once('\n').unwrap();
        let setting = |key: &str| title.split(' ').find_map(|word| word.strip_prefix(key));
        let number = |key, default| setting(key).map_or(default, |it| it.parse().unwrap());
        let launch = launch(number("items=", 16), number("groups=", 1));
        for target in setting("targets=").unwrap_or("skl").split(',') {
            let found = check_program(text, target.parse().unwrap(), &launch);
            failures.extend(found.iter().map(|failure| format!("{title} on {target}: {failure}")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

macro_rules! files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check_file(concat!(stringify!($name), ".asm"));
        }
    )*};
}

files!(arithmetic, regions, branches, messages, undefined, races, faults);

const COUNT_TO_THREE: &str = "
    mov (16|M0) r4.0<1>:d 0:d
again:
    add (16|M0) r4.0<1>:d r4.0<8;8,1>:d 1:d
    cmp (16|M0) (lt)f0.0 null<1>:d r4.0<8;8,1>:d 3:d
    (f0.0) while (16|M0) again";

#[test]
fn a_debugger_steps_both_ways_and_knows_who_wrote_a_register() {
    let image = assemble(COUNT_TO_THREE, Target::Skl);
    let mut debugger = Debugger::new(&image, launch(32, 2).into(), &Settings::default()).unwrap();
    assert_eq!(debugger.path(3), [0, 16, 32, 48, 16, 32, 48, 16, 32, 48, 64, 80]);
    for (step, count) in [(7, "3"), (1, "1"), (4, "2")] {
        assert_eq!(results(&debugger.step(3, step).unwrap())[0].as_deref(), Some(count));
    }
    let writer = debugger.writer(3, 7, 1, 5).unwrap();
    assert_eq!((writer.step, writer.offset, writer.operand, writer.lane), (4, 16, 0, 5));
    assert_eq!(debugger.writer(3, 7, 2, 5), None, "an immediate has no writer");
    assert!(debugger.step(3, 12).is_none() && debugger.step(4, 0).is_none());
}

#[test]
fn a_trace_line_has_the_mask_the_instruction_and_the_result() {
    let image = assemble(COUNT_TO_THREE, Target::Skl);
    let trace = Trace::new(&image, launch(3, 1).into(), &Settings::default()).unwrap();
    insta::assert_snapshot!(trace.take(4).map(|step| format!("{step}\n")).collect::<String>());
}

#[test]
fn slices_do_not_change_a_run() {
    let (image, launch) = (assemble(COUNT_TO_THREE, Target::Skl), launch(40, 5));
    let settings = Settings { order: Some(9), ..Settings::default() };
    let mut run = sim::Run::new(&image, launch.clone().into(), &settings).unwrap();
    let mut progress = vec![run.progress()];
    while !run.advance(7) {
        progress.push(run.progress());
    }
    assert!(progress.is_sorted() && progress.len() > 20 && run.progress() == 1.0);
    assert_eq!(run.outcome(), sim::run(&image, &launch, &settings).unwrap());
}

#[test]
fn seeds_give_different_orders_of_the_same_steps() {
    let (image, launch) = (assemble(COUNT_TO_THREE, Target::Skl), launch(32, 6));
    let threads = |order| -> Vec<_> {
        let trace =
            Trace::new(&image, launch.clone().into(), &Settings { order, ..Settings::default() })
                .unwrap();
        trace.map(|step| step.thread).collect()
    };
    let (plain, mut shuffled) = (threads(None), threads(Some(1)));
    assert!(plain.is_sorted() && shuffled != plain && shuffled != threads(Some(2)));
    shuffled.sort();
    assert_eq!(shuffled, plain);
}

#[test]
fn cycles_count_the_stalls_of_dependent_instructions() {
    let cycles = |second_source: &str| {
        let text = format!(
            "math.sqt (16|M0) r4.0<1>:f r1.0<8;8,1>:f\nadd (16|M0) r6.0<1>:f {second_source}.0<8;8,1>:f 1.0:f"
        );
        sim::run(&assemble(&text, Target::Skl), &launch(16, 1), &Settings::default())
            .unwrap()
            .cycles
    };
    assert!(cycles("r4") > cycles("r1"));
}

#[test]
fn an_lsc_load_of_a_byte_fills_its_dword_and_one_to_null_does_nothing() {
    let text = "(W) mov (8|M0) r10.0<1>:uw 0x76543210:uv
        (W) shl (8|M0) r4.0<1>:d r10.0<8;8,1>:uw 2:d {A@1}
        send.ugm (8|M0) null r4 null:0 0x2000000 0x62080500 {A@1,$1}
        send.ugm (8|M0) r5 r4 null:0 0x2000000 0x62180900 {$2}
        add (8|M0) r6.0<1>:d r5.0<8;8,1>:d 100:d {$2.dst}
        send.ugm (8|M0) null r4 r6:1 0x2000000 0x620E0504 {A@1,$3}
        (W) mov (8|M0) r112.0<1>:ud r0.0<8;8,1>:ud
        (W) send.gtwy (8|M0) null r112 null:0 0x0 0x02000010 {EOT,A@1}";
    let image = image(isa::text::assemble(text, Target::Dg2).unwrap(), Target::Dg2);
    let outcome = sim::run(&image, &launch(8, 1), &Settings::default()).unwrap();
    assert_eq!(outcome.findings, []);
    assert_eq!(outcome.buffers[0].data[..8], [100, 0, 0, 0, 101, 0, 0, 0]);
    // A run that is watched takes the general path.
    let mut trace = Trace::new(&image, launch(8, 1).into(), &Settings::default()).unwrap();
    assert_eq!(results(&trace.nth(4).unwrap())[1].as_deref(), Some("101"));
}
