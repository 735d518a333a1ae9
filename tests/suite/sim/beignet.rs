//! Beignet's kernel images, whose results and counts were recorded with another simulator.

use std::fs;

use genplay::{
    hardware::{
        abi::KernelImage,
        isa::{self, Opcode},
        target::Target,
    },
    run::{
        launch::{Expected, Launch, Mismatch},
        sim::{self, Debugger, Finding, FindingKind, Outcome, Settings},
    },
};
use serde_json::Value;

use crate::{
    corpus::{self, Case},
    harness::needs,
};

pub fn image(case: &Case, target: Target) -> Option<KernelImage> {
    let path = Some(needs::shared(&format!("corpus/{}/beignet/{target}.json", case.name)))
        .filter(|path| path.exists())?;
    Some(KernelImage::from_json(&fs::read_to_string(path).unwrap()).unwrap())
}

pub fn inputs(case: &Case) -> (Launch, Expected) {
    let launch = Launch::from_json(&case.read("launch.json")).unwrap();
    (launch, Expected::from_json(&case.read("expected.json")).unwrap())
}

/// Runs each image, and gives what `judge` has against it. It also gets the image's record.
fn complaints(
    settings: Settings,
    judge: impl Fn(&Value, &Outcome, &Expected) -> Option<String>,
) -> Vec<String> {
    let mut complaints = Vec::new();
    for case in corpus::cases() {
        let ((launch, expected), peers) = (inputs(&case), case.peers());
        for target in case.targets() {
            let Some(image) = image(&case, target) else { return complaints };
            let outcome = sim::run(&image, &launch, &settings).unwrap();
            let complaint = judge(&peers["beignet"][target.name], &outcome, &expected);
            complaints.extend(complaint.map(|it| format!("{} on {target}: {it}", case.name)));
        }
    }
    complaints
}

#[test]
fn sound_images_give_their_results_and_counts_and_faulty_ones_fail() {
    let complaints = complaints(Settings::default(), |record, outcome, expected| {
        let recorded = [&record["issued"], &record["sends"]].map(Value::as_u64);
        let counts = [outcome.issued, outcome.sends].map(Some);
        match expected.check(&outcome.buffers) {
            Ok(()) if record["fault"].is_string() && !outcome.has_fault() => {
                Some("its fault does not show".into())
            }
            _ if record["fault"].is_string() => None,
            Err(mismatch) => Some(mismatch.to_string()),
            Ok(()) if counts != recorded => Some(format!("counts {counts:?}, not {recorded:?}")),
            // Beignet breaks some rules of the manuals that its records do not mark.
            Ok(()) => outcome
                .findings
                .iter()
                .find(|it| it.kind != FindingKind::Rule)
                .map(Finding::to_string),
        }
    });
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn a_shuffled_order_shows_that_collectives_drop_the_high_barrier_id() {
    let case = Case::named("wg_reduce_int");
    let (launch, _) = inputs(&case);
    for (target, order, is_found) in
        [(Target::Skl, Some(1), true), (Target::Skl, None, false), (Target::Bdw, Some(1), false)]
    {
        let Some(image) = image(&case, target) else { return };
        let outcome =
            sim::run(&image, &launch, &Settings { order, ..Settings::default() }).unwrap();
        let names_barrier = |finding: &Finding| finding.message.contains("names the barrier");
        assert_eq!(outcome.findings.iter().any(names_barrier), is_found, "{target} {order:?}");
    }
}

#[test]
fn a_wrong_value_leads_back_to_the_move_that_overwrote_a_live_register() {
    let case = Case::named("wg_reduce_loop");
    let (launch, expected) = inputs(&case);
    let Some(mut image) = image(&case, Target::Skl) else { return };
    let settings = Settings::default();
    let outcome = sim::run(&image, &launch, &settings).unwrap();
    let Err(Mismatch::Value { buffer, element, index, .. }) = expected.check(&outcome.buffers)
    else {
        panic!("the image should give a wrong value");
    };

    let mut debugger = Debugger::new(&image, launch.clone().into(), &settings).unwrap();
    let store = debugger.last_store(&buffer, index * element.bytes()).unwrap();
    let mut trail =
        Vec::from_iter(debugger.writer(store.thread, store.step, store.operand, store.lane));
    // Breadth first, through the same lane of each source.
    for next in 0.. {
        let writer = trail[next];
        if writer.offset == 0x210 {
            break;
        }
        let step = debugger.step(writer.thread, writer.step).unwrap();
        let sources = (0..step.operands.len()).filter(|&it| !step.operands[it].is_written());
        trail.extend(
            sources.filter_map(|it| debugger.writer(writer.thread, writer.step, it, writer.lane)),
        );
    }

    let (_, length) = isa::decode(&image.code[0x210..], image.target).unwrap();
    let nop = isa::Inst::new(Opcode::Nop, isa::Exec::masked(1), isa::Operand::ABSENT, &[]);
    let nop = if length == isa::COMPACT_BYTES {
        isa::encode_compact_exactly(&nop, image.target)
    } else {
        isa::encode(&nop, image.target)
    };
    image.code[0x210..0x210 + length].copy_from_slice(nop.unwrap().bytes());
    let outcome = sim::run(&image, &launch, &settings).unwrap();
    assert_eq!((expected.check(&outcome.buffers), outcome.findings), (Ok(()), vec![]));
}
