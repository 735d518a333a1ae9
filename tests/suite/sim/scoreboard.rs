//! Missing waits and fused threads, on IGC's code and on genplay's.

use genplay::{run::launch::Expected, support::options::Undo};
use std::{fs, process::Command};

use genplay::{
    hardware::{
        abi::{KernelImage, zebin},
        isa::{self, Detail, Inst, Opcode, swsb::TokenUse},
        target::Target,
    },
    run::{
        launch::Launch,
        sim::{self, FindingKind},
    },
    support::options::{Options, Simd},
};
use tempfile::NamedTempFile;

use crate::{
    backend,
    corpus::{Case, cases},
    harness::{command::Exit, needs},
};

const TARGETS: [(Target, &str); 2] = [(Target::Tgl, "-p=12p1"), (Target::Dg2, "-p=12p71")];

fn findings(image: &KernelImage, launch: &Launch, order: Option<u64>) -> Vec<sim::Finding> {
    sim::run(
        image,
        launch,
        &sim::Settings { order, groups: Some(2), step_limit: 1 << 20, ..Default::default() },
    )
    .unwrap()
    .findings
}

/// The image once for each instruction that `change` alters, with that one alone altered.
fn mutants(image: &KernelImage, change: fn(&mut Inst)) -> Vec<(u32, KernelImage)> {
    let mutate = |decoded: isa::Decoded| {
        let mut inst = decoded.inst.clone().unwrap();
        change(&mut inst);
        let encode = if decoded.length == isa::FULL_BYTES {
            isa::encode
        } else {
            isa::encode_compact_exactly
        };
        let mut mutant = image.clone();
        mutant.code[decoded.offset..][..decoded.length]
            .copy_from_slice(encode(&inst, image.target).ok()?.bytes());
        (decoded.inst != Ok(inst)).then_some((decoded.offset as u32, mutant))
    };
    isa::decode_program(&image.code, image.target).into_iter().filter_map(mutate).collect()
}

fn remove_waits(inst: &mut Inst) {
    inst.control.swsb.distance = None;
    inst.control.swsb.token.take_if(|token| token.0 != TokenUse::Take);
}

/// A wait that the simulator does not miss is one that another wait covers, or that is for a path
/// which the launch does not take.
#[test]
fn waits_taken_from_igcs_code_are_missed() {
    for (target, _) in TARGETS {
        let (mut found, mut all) = (0, 0);
        for name in ["saxpy", "sobel", "float_arithmetic", "transpose", "histogram"] {
            let binary =
                fs::read(needs::shared(&format!("corpus/{name}/zebin/{target}.bin"))).unwrap();
            let image = zebin::read(&binary).unwrap().remove(0).image.unwrap();
            let launch = Launch::from_json(&Case::named(name).read("launch.json")).unwrap();
            let entry = image.intel.as_ref().unwrap().entry_with_ids;
            for (_, mutant) in mutants(&image, remove_waits).into_iter().filter(|it| it.0 >= entry)
            {
                let findings = findings(&mutant, &launch, None);
                // A stale value may bring other findings after it.
                let names_both = |it: &sim::Finding| {
                    it.kind == FindingKind::Dependency && it.instructions.len() == 2
                };
                assert!(findings.is_empty() || findings.iter().any(names_both));
                (found, all) = (found + usize::from(!findings.is_empty()), all + 1);
            }
        }
        println!("{target}: {found} of {all} removed waits are found");
        assert!(found * 4 > all * 3, "{target}: {found} of {all}");
    }
}

#[test]
fn a_missing_wait_names_both_instructions_and_the_register() {
    let case = Case::named("saxpy");
    let image =
        backend::compile(&case.read("kernel.gir"), Target::Tgl, &Options::default()).unwrap().image;
    let (at, mutant) = mutants(&image, |inst| {
        if inst.opcode == Opcode::Mad {
            remove_waits(inst)
        }
    })
    .remove(0);
    let found =
        findings(&mutant, &Launch::from_json(&case.read("launch.json")).unwrap(), None).remove(0);
    let pattern = format!(
        r"^The mad at {at:#x} reads r\d+, which the send at {:#x} may not have written yet. It needs the wait \{{\$\d+.dst\}}.$",
        found.instructions[1]
    );
    assert!(regex_lite::Regex::new(&pattern).unwrap().is_match(&found.message), "{found}");
}

#[test]
fn without_its_wait_a_load_gives_the_wrong_value() {
    let case = Case::named("saxpy");
    let image = backend::compile(
        &case.read("kernel.gir"),
        Target::Tgl,
        &Options { undo: Undo::Wait, ..Options::default() },
    )
    .unwrap()
    .image;
    let outcome = sim::run(
        &image,
        &Launch::from_json(&case.read("launch.json")).unwrap(),
        &Default::default(),
    )
    .unwrap();
    assert!(
        outcome.findings.iter().all(|it| it.kind == FindingKind::Dependency)
            && !outcome.findings.is_empty()
    );
    assert!(
        Expected::from_json(&case.read("expected.json")).unwrap().check(&outcome.buffers).is_err()
    );
}

/// Only the first item stores. A thread that is dragged along through both branches must not.
#[test]
fn an_unguarded_message_of_a_fused_thread_is_found() {
    let source = "kernel k(out: global 2)\nb0:\n  v0 = lt.u32 local_id.0, 8\n  branch v0, b1, b3\nb1:\n  v1 = eq.u32 local_id.0, 0\n  \
    branch v1, b2, b3\nb2:\n  v2 = load.align4.s32 @out[0]\n  v3 = add.s32 v2, 1\n  store.align4.s32 @out[0], v3\n  jump b3\nb3:\n  return\n";
    let launch = Launch::from_json(r#"{"global": [256], "local": [256], "args": [{"name": "out", "type": "i32", "buffer": "00000000"}]}"#).unwrap();
    let image =
        backend::compile(source, Target::Tgl, &Options { optimize: false, ..Options::default() })
            .unwrap()
            .image;
    let unguard = |inst: &mut Inst| {
        if inst.exec.no_mask && matches!(inst.detail, Detail::Send(_)) {
            inst.pred = None
        }
    };
    let races = |image: &KernelImage| {
        (0..8).any(|seed| {
            findings(image, &launch, Some(seed)).iter().any(|it| it.kind == FindingKind::Race)
        })
    };
    assert!(!races(&image));
    assert!(mutants(&image, unguard).iter().any(|(_, mutant)| races(mutant)));
}

/// The programs stand end to end, with a jump to each, so that the checker starts only once.
#[test(each = ["8", "16", "32"])]
fn an_independent_checker_finds_no_hazard(lanes: &str) {
    let checker = needs::shared("tools/swsb.py");
    for (target, platform) in TARGETS {
        let mut listing = String::new();
        let options =
            Options { simd: Simd::from_lanes(lanes.parse().unwrap()), ..Options::default() };
        for (index, case) in
            cases().iter().filter(|case| case.all_targets().contains(&target)).enumerate()
        {
            let source = case.read("kernel.gir");
            let options = if source.contains("\n.simd") { Options::default() } else { options };
            let file = NamedTempFile::new().unwrap();
            fs::write(&file, backend::compile(&source, target, &options).unwrap().image.code)
                .unwrap();
            let exit =
                Exit::of(needs::program("iga64").args(["-d", platform]).arg(file.path()), b"");
            let text = exit.text();
            let own = regex_lite::Regex::new(r"\bL(\d)")
                .unwrap()
                .replace_all(text, format!("K{index}_$1"));
            listing = format!("(W&f0.0) jmpi K{index}_0\n{listing}{own}");
        }
        let exit = Exit::of(
            Command::new("python3").arg(&checker).args([target.name, "-", "--strict"]),
            listing.as_bytes(),
        );
        assert_eq!(
            exit.code,
            0,
            "{target}: {}{}",
            String::from_utf8_lossy(&exit.stdout),
            exit.stderr
        );
    }
}
