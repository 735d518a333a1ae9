//! Beignet's kernel images, whose results and counts were recorded with another simulator.

use std::fs;

use genplay::{
    launch::{Expected, KernelImage, Launch},
    sim::{self, Outcome, Settings},
    target::Target,
};
use serde_json::Value;

use crate::corpus::{self, Case};

pub fn image(case: &Case, target: Target) -> Option<KernelImage> {
    let path = corpus::shared(&format!("corpus/{}/beignet/{target}.json", case.name))?;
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
fn sound_images_give_their_results_and_counts() {
    let complaints = complaints(Settings::default(), |record, outcome, expected| {
        let recorded = [&record["issued"], &record["sends"]].map(Value::as_u64);
        let counts = [outcome.issued, outcome.sends].map(Some);
        match expected.check(&outcome.buffers) {
            _ if record["fault"].is_string() => None,
            Err(mismatch) => Some(mismatch.to_string()),
            Ok(()) => (counts != recorded).then(|| format!("counts {counts:?}, not {recorded:?}")),
        }
    });
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}
