//! A variable of the source, by whose name and indices findings speak of its bytes.

use std::ops::Range;

use crate::ir::{Object, Signature, Space};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub bytes: Range<u32>,
    /// As in [`Object::strides`].
    pub strides: Vec<u32>,
}

impl From<&Object> for Variable {
    fn from(Object { name, offset, bytes, strides, .. }: &Object) -> Self {
        Self { name: name.clone(), bytes: *offset..offset + bytes, strides: strides.clone() }
    }
}

impl Variable {
    /// The kernel's own, in local memory.
    pub fn locals(signature: &Signature) -> Vec<Self> {
        signature.objects.iter().filter(|it| it.space == Space::Local).map(Self::from).collect()
    }

    /// Such as `tile[2][7]`, for the byte that lies so far from its start.
    pub fn element(&self, mut offset: i64) -> String {
        if self.strides.is_empty() {
            return if offset == 0 {
                self.name.clone()
            } else {
                format!("byte {offset} of {}", self.name)
            };
        }
        self.strides.iter().map(|&stride| i64::from(stride)).fold(
            self.name.clone(),
            |name, stride| {
                let index = offset.div_euclid(stride);
                offset -= index * stride;
                format!("{name}[{index}]")
            },
        )
    }

    /// Such as "tile has 8 elements".
    pub fn size(&self) -> String {
        match self.strides.first() {
            Some(&stride) => {
                format!("{} has {} elements", self.name, self.bytes.len() as u32 / stride)
            }
            None => format!("{} has {} bytes", self.name, self.bytes.len()),
        }
    }
}
