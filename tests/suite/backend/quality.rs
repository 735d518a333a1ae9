//! The code's figures beside the peers', and against the recorded ones.
//!
//! `-- --nocapture` shows the table, and `./x bless` rewrites `tests/quality.tsv`.

use std::{collections::BTreeMap, fmt::Write, fs};

use genplay::{
    hardware::{abi::KernelImage, target::Target},
    run::{
        launch::{Expected, Launch},
        sim,
    },
    support::options::{ByteGather, Options, Simd},
};
use serde_json::Value;

use crate::{
    corpus::{Case, cases, root},
    harness::needs,
};

struct Figures {
    issued: u64,
    sends: u64,
    bytes: u64,
    cycles: u64,
}

/// At the peers' width, and with their byte gather.
fn measure(case: &Case, target: Target, launch: &Launch, beignet: &Value) -> Figures {
    let simd = Simd::from_lanes(beignet["simd"].as_u64().unwrap() as u32);
    let byte_gather = if target.qwords { ByteGather::On } else { ByteGather::Auto };
    let expected = Expected::from_json(&case.read("expected.json")).unwrap();
    let compiled = super::compile(
        &case.read("kernel.gir"),
        target,
        &Options { simd, byte_gather, ..Options::default() },
    )
    .unwrap();
    let sim::Outcome { issued, sends, cycles, .. } = super::run(&compiled, launch, &expected, None)
        .unwrap_or_else(|error| panic!("{} on {target}: {error}", case.name));
    Figures { issued, sends, cycles, bytes: compiled.image.code.len() as u64 }
}

/// A figure of a peer whose code gives the right results.
fn of_peer(peer: &Value, figure: &str) -> Option<u64> {
    peer[figure].as_u64().filter(|_| peer["fault"].is_null() && peer["unrun"].is_null())
}

fn beignet_cycles(case: &Case, launch: &Launch) -> Option<u64> {
    let path = Some(needs::shared(&format!("corpus/{}/beignet/skl.json", case.name)))
        .filter(|path| path.exists())?;
    let image = KernelImage::from_json(&fs::read_to_string(path).unwrap()).unwrap();
    Some(sim::run(&image, launch, &sim::Settings::default()).unwrap().cycles)
}

#[test]
fn no_figure_is_worse_than_recorded() {
    let mut ratios: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    let mut record = String::from("case\ttarget\tissued\tsends\tbytes\n");
    println!(
        "{:22}{:>16}{:>16}{:>16}{:>16}  issued ÷ Beignet's on each target",
        "on skl", "issued ÷ best", "sends ÷ best", "bytes ÷ IGC", "cycles ÷ Beig."
    );
    for case in cases() {
        let (peers, launch) = (case.peers(), Launch::from_json(&case.read("launch.json")).unwrap());
        let (mut left, mut right) = (format!("{:22}", case.name), String::new());
        let mut ratio = |name: &str, own: u64, peer: Option<u64>| {
            let ratio = peer.map(|peer| own as f64 / peer as f64);
            ratios.entry(name.to_owned()).or_default().extend(ratio);
            ratio.map_or("   –".to_owned(), |ratio| format!("{ratio:.2}"))
        };
        for target in case.targets() {
            let [beignet, igc] = ["beignet", "igc"].map(|peer| &peers[peer][target.name]);
            let own = measure(&case, target, &launch, beignet);
            writeln!(
                record,
                "{}\t{target}\t{}\t{}\t{}",
                case.name, own.issued, own.sends, own.bytes
            )
            .unwrap();
            write!(
                right,
                "  {}",
                ratio(
                    &format!("issued over Beignet's on {target}"),
                    own.issued,
                    of_peer(beignet, "issued")
                )
            )
            .unwrap();
            if target == Target::Skl {
                let best = |figure| {
                    [beignet, igc].into_iter().filter_map(|peer| of_peer(peer, figure)).min()
                };
                for (name, own, peer) in [
                    ("issued over the better peer's", own.issued, best("issued")),
                    ("sends over the better peer's", own.sends, best("sends")),
                    ("bytes over IGC's", own.bytes, of_peer(igc, "bytes")),
                    (
                        "cycles over Beignet's",
                        own.cycles,
                        of_peer(beignet, "issued").and_then(|_| beignet_cycles(&case, &launch)),
                    ),
                ] {
                    write!(left, "{own:>11} {}", ratio(name, own, peer)).unwrap();
                }
            }
        }
        println!("{left}{right}");
    }
    for (name, ratios) in ratios.iter().filter(|(_, ratios)| !ratios.is_empty()) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!(
            "{name:34} geometric mean {mean:.3}, worst {:.2}, of {} kernels",
            ratios.iter().copied().fold(0.0, f64::max),
            ratios.len()
        );
    }

    let path = root().join("tests/quality.tsv");
    if crate::harness::is_blessing() {
        fs::write(&path, &record).unwrap();
    }
    let recorded = fs::read_to_string(path).unwrap();
    let recorded = rows(&recorded);
    let is_worse = |(key, now): &(_, Vec<u64>)| {
        now.iter().zip(&recorded[key]).any(|(now, before)| now > before)
    };
    let worse: Vec<_> = rows(&record)
        .into_iter()
        .filter(is_worse)
        .map(|(key, now)| format!("{key:?}: {:?} became {now:?}", recorded[&key]))
        .collect();
    assert!(worse.is_empty(), "issued, sends or bytes got worse:\n{}", worse.join("\n"));
}

fn rows(text: &str) -> BTreeMap<Vec<&str>, Vec<u64>> {
    let row = |line| {
        let mut cells = str::split(line, '\t');
        (cells.by_ref().take(2).collect(), cells.map(|cell| cell.parse().unwrap()).collect())
    };
    text.lines().skip(1).map(row).collect()
}
