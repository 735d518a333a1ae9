//! The names that values had in the source. They are for people, and no pass reads them.

use index_vec::IndexVec;

use super::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Name {
    /// Registers are numbered in Gen IR and in most LLVM IR, and a number needs no allocation.
    Number(u32),
    Word(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    of_values: IndexVec<Value, Option<Name>>,
    words: Vec<Box<str>>,
}

impl Names {
    /// A value keeps its first name.
    #[inline]
    fn offer(&mut self, value: Value, name: Name) {
        if value.index() >= self.of_values.len() {
            self.of_values.resize(2 * value.index() + 64, None);
        }
        self.of_values[value].get_or_insert(name);
    }

    pub fn set_number(&mut self, value: Value, number: u32) {
        self.offer(value, Name::Number(number));
    }

    pub fn set(&mut self, value: Value, name: &str) {
        self.offer(value, Name::Word(self.words.len() as u32));
        self.words.push(name.into());
    }

    /// Lets a value that stands in for another take its name.
    #[inline]
    pub fn inherit(&mut self, heir: Value, from: Value) {
        if let Some(&Some(name)) = self.of_values.get(from) {
            self.offer(heir, name);
        }
    }

    /// Several values may have one name.
    pub fn get(&self, value: Value) -> Option<String> {
        Some(match (*self.of_values.get(value)?)? {
            Name::Number(number) => number.to_string(),
            Name::Word(index) => self.words[index as usize].to_string(),
        })
    }
}
