//! Expected results, and the comparison of a run with them.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{Buffer, Element, Result, Version};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Expected {
    #[serde(default)]
    pub version: Version,
    /// A real may differ by this × max(1, |expected|). With 0 its bits must be equal.
    #[serde(default)]
    pub tolerance: f64,
    pub buffers: BTreeMap<String, ExpectedBuffer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedBuffer {
    #[serde(rename = "type", default)]
    pub element: Element,
    #[serde(with = "hex")]
    pub data: Vec<u8>,
}

/// The first way in which a run's buffers differ from the expected ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Missing {
        buffer: String,
    },
    Length {
        buffer: String,
        actual: usize,
        expected: usize,
    },
    /// Element `index` is the first of `wrong` wrong ones in its buffer.
    Value {
        buffer: String,
        element: Element,
        index: usize,
        actual: u64,
        expected: u64,
        wrong: usize,
    },
}

impl Expected {
    pub fn from_json(text: &str) -> Result<Self> {
        super::WrittenExpected::from_json(text)?.resolve(None)
    }

    pub fn to_json(&self) -> String {
        super::to_json(self)
    }

    /// Expects exactly what another run gave.
    pub fn exactly(buffers: &[Buffer]) -> Self {
        let entry = |Buffer { name, element, data }| (name, ExpectedBuffer { element, data });
        Self { buffers: buffers.iter().cloned().map(entry).collect(), ..Self::default() }
    }

    /// Compares in the order of `actual`. Buffers of which nothing is expected may hold anything.
    pub fn check(&self, actual: &[Buffer]) -> std::result::Result<(), Mismatch> {
        let is_missing = |name: &&String| actual.iter().all(|buffer| buffer.name != **name);
        if let Some(name) = self.buffers.keys().find(is_missing) {
            return Err(Mismatch::Missing { buffer: name.clone() });
        }
        actual.iter().find_map(|buffer| self.mismatch(buffer)).map_or(Ok(()), Err)
    }

    /// The index, the actual bits and the expected bits of each wrong element of a buffer.
    pub fn wrong_elements(&self, actual: &Buffer) -> impl Iterator<Item = (usize, u64, u64)> {
        self.buffers.get(&actual.name).into_iter().flat_map(
            move |ExpectedBuffer { element, data }| {
                let pairs = element.split(&actual.data).zip(element.split(data)).enumerate();
                pairs
                    .map(|(index, (actual, expected))| (index, actual, expected))
                    .filter(move |&(_, actual, expected)| !self.accepts(*element, actual, expected))
            },
        )
    }

    fn mismatch(&self, actual: &Buffer) -> Option<Mismatch> {
        let ExpectedBuffer { element, data } = self.buffers.get(&actual.name)?;
        let buffer = actual.name.clone();
        if actual.data.len() != data.len() {
            let (actual, expected) = (actual.data.len(), data.len());
            return Some(Mismatch::Length { buffer, actual, expected });
        }
        let mut wrong = self.wrong_elements(actual);
        let (index, actual, expected) = wrong.next()?;
        let wrong = 1 + wrong.count();
        Some(Mismatch::Value { buffer, element: *element, index, actual, expected, wrong })
    }

    fn accepts(&self, element: Element, actual: u64, expected: u64) -> bool {
        let is_close = |(actual, expected): (f64, f64)| {
            let allowed = self.tolerance * expected.abs().max(1.0);
            (actual.is_nan() && expected.is_nan())
                || (allowed > 0.0 && expected.is_finite() && (actual - expected).abs() <= allowed)
        };
        actual == expected || element.real(actual).zip(element.real(expected)).is_some_and(is_close)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing { buffer } => {
                write!(f, "the expected results have a buffer {buffer:?}, which the launch lacks")
            }
            Self::Length { buffer, actual, expected } => {
                write!(f, "{buffer} has {actual} bytes, but {expected} were expected")
            }
            Self::Value { buffer, element, index, actual, expected, wrong } => {
                let (actual, expected) = (element.show(*actual), element.show(*expected));
                write!(f, "{buffer}[{index}] is {actual}, but {expected} was expected")?;
                if *wrong > 1 {
                    write!(f, " (the first of {wrong} wrong values in {buffer})")?;
                }
                Ok(())
            }
        }
    }
}

impl std::error::Error for Mismatch {}
