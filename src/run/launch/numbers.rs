//! The ways to write a buffer's elements: a list, a fill, a range, random values, or a NumPy file.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Element, Error, Result, ensure, within};
use crate::support::limits::Limit;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Numbers {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fill: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<[Value; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random: Option<[Value; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    /// Whoever reads the launch replaces this with the file's data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

const RECIPE_KEYS: [&str; 5] = ["count", "fill", "range", "random", "seed"];

/// A string may hold what JSON cannot, such as "NaN", "inf" or "0xff".
fn word(number: &Value) -> String {
    number.as_str().map_or_else(|| number.to_string(), String::from)
}

/// The bytes of a list of numbers.
pub fn list(numbers: &[Value], element: Element) -> Result<Vec<u8>> {
    let bits = numbers.iter().map(|number| bits(number, element));
    Ok(element.join(bits.collect::<Result<Vec<_>>>()?))
}

fn bits(number: &Value, element: Element) -> Result<u64> {
    let word = word(number);
    let whole = word.strip_suffix(".0").filter(|_| element.format().is_none());
    element
        .parse_one(whole.unwrap_or(&word))
        .ok_or_else(|| Error(format!("{word:.40} is no {}", element.name())))
}

impl Numbers {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Reads a recipe such as "count 64 random 0 1 seed 7", whose words are the keys of a launch file.
    pub fn from_recipe(text: &str) -> Result<Self> {
        let (mut fields, mut key) = (serde_json::Map::new(), "");
        let is_gap = |c: char| c.is_whitespace() || ",:[]".contains(c);
        for word in text.split(is_gap).filter(|word| !word.is_empty()) {
            if RECIPE_KEYS.contains(&word) {
                key = word;
                continue;
            }
            let number = word.parse::<u64>().map_or(word.into(), Value::from);
            let value = fields.remove(key).map_or(number.clone(), |first| [first, number].into());
            fields.insert(key.into(), value);
        }
        let usage =
            "write \"count N\" and then \"fill X\", \"range START STEP\" or \"random LOW HIGH\"";
        serde_json::from_value(fields.into()).map_err(|_| Error(usage.into()))
    }

    /// The reverse of [`Self::from_recipe`], if they have a count.
    pub fn recipe(&self) -> Option<String> {
        let fields = self.count.and_then(|_| serde_json::to_value(self).ok())?;
        let words = RECIPE_KEYS.into_iter().filter_map(|key| {
            Some(match fields.get(key)? {
                Value::Array(pair) => format!("{key} {} {}", word(&pair[0]), word(&pair[1])),
                number => format!("{key} {}", word(number)),
            })
        });
        Some(words.collect::<Vec<_>>().join(" "))
    }

    /// `stream` keeps the buffers apart that have no seed of their own.
    pub fn bytes(&self, element: Element, stream: u64) -> Result<Vec<u8>> {
        let Self { values, count, fill, range, random, seed, file } = self;
        ensure!(
            file.is_none(),
            "its \"file\" cannot be read from here; give the data in the launch"
        );
        within(Limit::Buffers, u128::from(count.unwrap_or(0)) * element.bytes() as u128, "it")?;
        let reals = |pair: &[Value; 2]| {
            Ok([bits(&pair[0], Element::F64)?, bits(&pair[1], Element::F64)?].map(f64::from_bits))
        };
        let integers = |pair: &[Value; 2]| {
            let integer = |it| {
                bits(it, Element::I64).map(|bits| {
                    if word(it).starts_with('-') { i128::from(bits as i64) } else { bits.into() }
                })
            };
            Ok([integer(&pair[0])?, integer(&pair[1])?])
        };
        let fits = |number: i128| bits(&number.to_string().into(), element);
        let fits_real = |number: f64| bits(&format!("{number:?}").into(), element);
        let mut rng = Rng::with_seed(seed.unwrap_or(stream));
        Ok(match (values, *count, fill, range, random, element.format()) {
            (Some(values), None, None, None, None, _) => list(values, element)?,
            (None, Some(count), Some(fill), None, None, _) => {
                element.join(std::iter::repeat_n(bits(fill, element)?, count as usize))
            }
            (None, Some(count), None, Some(range), None, Some(format)) => {
                let [start, step] = reals(range)?;
                fits_real(start).and(fits_real(start + step * count.saturating_sub(1) as f64))?;
                element.join((0..count).map(|index| format.encode(start + step * index as f64)))
            }
            (None, Some(count), None, Some(range), None, None) => {
                let [start, step] = integers(range)?;
                fits(start).and(fits(start + step * i128::from(count.saturating_sub(1))))?;
                element.join((0..count).map(|index| (start + step * i128::from(index)) as u64))
            }
            (None, Some(count), None, None, Some(bounds), Some(format)) => {
                let [low, high] = reals(bounds)?;
                fits_real(low).and(fits_real(high))?;
                ensure!(low <= high, "its \"random\" must be [low, high]");
                element.join((0..count).map(|_| format.encode(low + (high - low) * rng.f64())))
            }
            (None, Some(count), None, None, Some(bounds), None) => {
                let [low, high] = integers(bounds)?;
                fits(low).and(fits(high))?;
                ensure!(low <= high, "its \"random\" must be [low, high]");
                element.join((0..count).map(|_| rng.i128(low..=high) as u64))
            }
            _ => return Err(Error(
                "it needs \"values\", or \"count\" with one of \"fill\", \"range\" and \"random\""
                    .into(),
            )),
        })
    }
}
