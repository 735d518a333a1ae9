//! Cuts a failing kernel down while it fails in the same way.
//!
//! Each round tries to drop ever shorter runs of lines, and then to simplify single ones. A smaller
//! text is kept only if it is as sound in the interpreter as the first: free of undefined values,
//! inside its buffers, and independent of the order of its items.

mod gen_ir;
mod llvm;
mod own_ir;
mod trial;

use std::{hash::BuildHasher, ops::Range};

use rustc_hash::{FxBuildHasher, FxHashSet};
pub use trial::{Failure, Symptom, Trial};

use super::reading::refusal;
use crate::{
    frontend::{self, Language},
    ir::Function,
    run::interpret::Settings,
    support::{
        diagnostic::Result,
        options::{Options, Undo},
    },
};

/// How many ways there are to simplify one line.
const WAYS: usize = 5;

/// A slice compiles and runs about this many instructions of the IR, and at least one kernel.
const SLICE: usize = 200;

/// Only a smaller text is tried, so the search ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    instructions: usize,
    detail: usize,
}

trait Editable {
    /// The number of lines that can be edited.
    fn places(&self) -> usize;
    fn size(&self) -> Size;
    /// `tidily` also mends or removes what depended on the lines.
    fn without(&self, lines: Range<usize>, tidily: bool) -> String;
    fn simplified(&self, line: usize, way: usize) -> Option<String>;
}

#[derive(Clone, Copy)]
enum Pass {
    Drop { lines: usize, tidily: bool },
    Simplify { way: usize },
}

/// What the interpreter says of a kernel.
#[derive(Clone, Copy)]
struct Soundness {
    steps: u64,
    is_defined: bool,
    is_inside: bool,
    is_determined: bool,
}

pub struct Reducer {
    trial: Trial,
    /// The trial with its fix back in, if that passes. It must go on passing, or a fault of the
    /// kernel's own making, such as a race, could take the place of the one that is hunted.
    mended: Option<Trial>,
    language: Language,
    failure: Failure,
    soundness: Soundness,
    text: String,
    listing: Box<dyn Editable>,
    original_instructions: usize,
    /// Those that are left of this round, last first.
    passes: Vec<Pass>,
    passes_in_round: usize,
    /// The current pass works from the last line towards the first, and has come this far.
    remaining: usize,
    has_shrunk: bool,
    tried: FxHashSet<u64>,
}

impl Reducer {
    /// It is an error if the kernel does not fail.
    pub fn new(text: &str, mut trial: Trial) -> Result<Self> {
        let mut reading = trial.reading(text)?;
        let (kernel, language) = (trial.choose(&mut reading)?, reading.kind);
        // A smaller text that loses this kernel must not pass with another.
        trial.launch.kernel.clone_from(&kernel.signature.name);
        let failure = trial.failure(&kernel)?;
        if !matches!(failure.symptom, Symptom::Unexpected(_)) {
            trial.expected = None;
        }
        // SPIR-V is cut down as the IR that it is read into.
        let language = if language == Language::SpirV { Language::OwnIr } else { language };
        let name = &kernel.signature.name;
        let text = match language {
            Language::GenIr => frontend::gen_ir::tidy(text, name)?,
            Language::OwnIr => kernel.to_string(),
            _ => llvm::tidy(&frontend::llvm::find(text).unwrap_or_default(), name),
        };
        let listing = listing(&text, language).ok_or_else(|| refusal("the kernel is empty"))?;
        let mended = Trial {
            options: Options { undo: Undo::None, ..trial.options },
            expected: None,
            ..trial.clone()
        };
        Ok(Self {
            mended: Some(mended).filter(|it| it.options != trial.options && passes(it, &kernel)),
            soundness: soundness(&trial, &kernel, Settings::default().step_limit)?,
            original_instructions: listing.size().instructions,
            listing,
            trial,
            language,
            failure,
            text,
            passes: Vec::new(),
            passes_in_round: 0,
            remaining: 0,
            has_shrunk: true,
            tried: FxHashSet::default(),
        })
    }

    /// The smallest text so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How that text fails.
    pub fn failure(&self) -> &Failure {
        &self.failure
    }

    pub fn instructions(&self) -> usize {
        self.listing.size().instructions
    }

    pub fn original_instructions(&self) -> usize {
        self.original_instructions
    }

    pub fn trials(&self) -> usize {
        self.tried.len()
    }

    /// Works for a short while, and tells whether the search is over.
    pub fn advance(&mut self) -> bool {
        (0..SLICE.div_ceil(self.instructions().max(SLICE / 8))).any(|_| self.step())
    }

    /// Tries one smaller text, and tells whether the search is over.
    pub fn step(&mut self) -> bool {
        let Some(candidate) = self.next_candidate() else { return true };
        if let Some(listing) = listing(&candidate, self.language)
            && listing.size() < self.listing.size()
            && let Some(failure) = self.fails_alike(&candidate)
        {
            self.remaining = self.remaining.min(listing.places());
            (self.text, self.listing, self.failure) = (candidate, listing, failure);
            self.has_shrunk = true;
        }
        false
    }

    fn next_candidate(&mut self) -> Option<String> {
        loop {
            if self.remaining == 0 {
                self.next_pass()?;
                continue;
            }
            let end = self.remaining;
            let candidate = match *self.passes.last()? {
                Pass::Drop { lines, tidily } => {
                    self.remaining = end.saturating_sub(lines);
                    Some(self.listing.without(self.remaining..end, tidily))
                }
                Pass::Simplify { way } => {
                    self.remaining -= 1;
                    self.listing.simplified(self.remaining, way)
                }
            };
            if let Some(text) = candidate.filter(|it| self.tried.insert(FxBuildHasher.hash_one(it)))
            {
                return Some(text);
            }
        }
    }

    fn next_pass(&mut self) -> Option<()> {
        self.passes.pop();
        self.remaining = self.listing.places();
        if self.passes.is_empty() {
            if !std::mem::take(&mut self.has_shrunk) {
                self.remaining = 0;
                return None;
            }
            let runs = (0..self.remaining.max(2).ilog2()).map(|power| 1 << power);
            self.passes.extend(runs.clone().map(|lines| Pass::Drop { lines, tidily: false }));
            self.passes.extend((0..WAYS).map(|way| Pass::Simplify { way }));
            self.passes.extend(runs.map(|lines| Pass::Drop { lines, tidily: true }));
            self.passes_in_round = self.passes.len();
        }
        Some(())
    }

    fn fails_alike(&self, text: &str) -> Option<Failure> {
        let kernel = self.trial.read(text).ok()?;
        let (first, step_limit) = (self.soundness, self.soundness.steps * 2 + 1000);
        let now = soundness(&self.trial, &kernel, step_limit).ok()?;
        if (first.is_defined && !now.is_defined)
            || (first.is_inside && !now.is_inside)
            || (first.is_determined && !now.is_determined)
        {
            return None;
        }
        let failure = match &self.failure.symptom {
            // Almost any edit would miss the expected results, so the wrong value itself must stay.
            Symptom::Unexpected(value) => {
                self.trial.gives(&kernel, value).then(|| self.failure.clone())?
            }
            symptom => self.trial.judge(&kernel).ok()?.filter(|it| it.symptom == *symptom)?,
        };
        self.mended.as_ref().is_none_or(|mended| passes(mended, &kernel)).then_some(failure)
    }
}

fn listing(text: &str, language: Language) -> Option<Box<dyn Editable>> {
    Some(match language {
        Language::GenIr => Box::new(gen_ir::Listing::new(text)?),
        Language::OwnIr => Box::new(own_ir::Listing::new(text)?),
        _ => Box::new(llvm::Listing::new(text)),
    })
}

fn passes(trial: &Trial, kernel: &Function) -> bool {
    matches!(trial.judge(kernel), Ok(None))
}

fn soundness(trial: &Trial, kernel: &Function, step_limit: u64) -> Result<Soundness> {
    let settings = Settings { step_limit, ..Settings::default() };
    let forwards = trial.interpret(kernel, settings)?;
    let is_defined = forwards.faults.is_empty();
    let is_determined = is_defined
        && trial.interpret(kernel, Settings { reversed: true, ..settings })?.buffers
            == forwards.buffers;
    Ok(Soundness {
        steps: forwards.steps,
        is_defined,
        is_inside: !forwards.has_strayed,
        is_determined,
    })
}
