//! Proposes a launch by trying some, until the kernel runs one with no finding.

use super::{outcome::RunOptions, product::Product};
use crate::run::launch::{self, Launch, Shape, Usage};

/// Of the first proposal, which every shell shows alike.
pub const PROPOSAL_SEED: u64 = 1;
/// A proposal that takes more instructions than these is no use for a first look.
const MAX_STEPS: u64 = 300_000;
/// All the trials together.
const BUDGET: u64 = 3_000_000;

/// From the likeliest.
fn shapes() -> impl Iterator<Item = Shape> {
    let ranges = [(32, 2), (64, 1), (256, 1), (16, 1)];
    let data = [(1, None), (64, None), (16, Some(4)), (16, Some(1))];
    let shapes = ranges.into_iter().flat_map(move |range| data.map(|data| (range, data)));
    shapes.flat_map(|((group, groups), (room, scalar))| {
        [false, true].map(|counts_up| Shape { group, groups, room, scalar, counts_up })
    })
}

impl Product {
    /// The first launch that runs clean, or else the one with the fewest findings.
    pub fn propose(&self, seed: u64) -> Result<Launch, String> {
        let image = self.image()?;
        let (kernel, usage) =
            (image.interface(), self.function().map_or_else(|| Usage::from(image), Usage::from));
        let options = RunOptions { max_steps: Some(MAX_STEPS), ..RunOptions::default() };
        let (mut best, mut spent) = ((usize::MAX, launch::propose(&kernel, &usage, seed)), 0);
        for shape in shapes() {
            let launch = launch::propose_shaped(&kernel, &usage, seed, shape);
            let Ok(outcome) = self.run(launch.clone().into(), &options, &mut |_, _| {}) else {
                continue;
            };
            let findings = outcome.findings.len() + if outcome.was_stopped() { 100 } else { 0 };
            if findings < best.0 {
                best = (findings, launch);
            }
            spent += outcome.issued;
            if findings == 0 || spent > BUDGET {
                break;
            }
        }
        Ok(best.1)
    }
}
