//! Proposes a small launch for a kernel, with seeded data.

use fastrand::Rng;

use super::{
    Argument, Channel, ChannelOrder, Content, Element, ImageFormat, ImageShape, Launch, Usage,
    usage::ArgumentUsage,
};
use crate::hardware::abi::{Interface, Parameter, ParameterKind};

const FEWEST_ACCESSES: usize = 256;
const IMAGE_SIDE: u32 = 16;

/// The guesses of a proposal that a trial run can prove wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The items of a group of one dimension.
    pub group: u32,
    pub groups: u32,
    /// A buffer has so many times the elements that one access by each item would need.
    pub room: usize,
    /// Of an integer argument. By default it is the global width, which is what most kernels mean by one.
    pub scalar: Option<u32>,
    /// Integer buffers count up from 0, and so can say where each item stores.
    pub counts_up: bool,
}

impl Default for Shape {
    fn default() -> Self {
        Self { group: 32, groups: 2, room: 1, scalar: None, counts_up: false }
    }
}

pub fn propose(kernel: &Interface, usage: &Usage, seed: u64) -> Launch {
    propose_shaped(kernel, usage, seed, Shape::default())
}

/// Integers are small enough to index any buffer. Reals are positive and exact in every format.
pub fn propose_shaped(kernel: &Interface, usage: &Usage, seed: u64, shape: Shape) -> Launch {
    let (global, local) = ranges(usage, kernel.group_size, shape);
    let items =
        |sizes: &[u32]| sizes.iter().fold(1, |items: u32, &size| items.saturating_mul(size));
    let accesses = shape.room * FEWEST_ACCESSES.max(items(&global).min(1 << 16) as usize);
    let mut proposer = Proposer {
        random: Rng::with_seed(seed),
        width: shape.scalar.unwrap_or(global[0]),
        group: items(&local),
        accesses,
        shape,
    };
    let mut args: Vec<Argument> = Vec::new();
    for (index, parameter) in kernel.parameters.iter().enumerate() {
        let mut argument =
            proposer.argument(parameter, usage.arguments.get(index).copied().unwrap_or_default());
        while argument.name.is_empty() || args.iter().any(|earlier| earlier.name == argument.name) {
            argument.name += &format!("_{index}");
        }
        args.push(argument);
    }
    let offset = vec![0; global.len()];
    Launch { kernel: kernel.kernel.clone(), global, local, offset, args }
}

/// The global and the local sizes.
fn ranges(usage: &Usage, required: Option<[u32; 3]>, shape: Shape) -> (Vec<u32>, Vec<u32>) {
    let side = 1 << shape.group.ilog2().div_ceil(2);
    let axes = usize::from(usage.last_axis).min(2) + 1;
    let usual = [[shape.group, 1, 1], [side, side, 1], [4, 4, 2]][axes - 1];
    let size = required.unwrap_or(usual);
    let dimensions = size.iter().rposition(|&items| items > 1).map_or(1, |axis| axis + 1);
    let local = size[..dimensions.max(axes)].to_vec();
    (local.iter().map(|items| items.saturating_mul(shape.groups)).collect(), local)
}

struct Proposer {
    /// A buffer has this many elements for each that an access moves.
    accesses: usize,
    shape: Shape,
    random: Rng,
    width: u32,
    /// Items in a group.
    group: u32,
}

impl Proposer {
    fn argument(&mut self, parameter: &Parameter, usage: ArgumentUsage) -> Argument {
        let declared = Element::of_type(&parameter.type_name);
        let mut element = declared.map(|it| it.0).or(usage.element).unwrap_or(Element::I32);
        let usage = ArgumentUsage {
            count: declared.map_or(usage.count, |it| it.1.next_power_of_two().max(usage.count)),
            ..usage
        };
        let is_output = usage.is_written && !usage.is_read;
        let content = match parameter.kind {
            ParameterKind::Global | ParameterKind::Constant => {
                let count = self.accesses * usage.count.max(1);
                Content::Buffer(if is_output {
                    vec![0; count * element.bytes()]
                } else if self.shape.counts_up && element.format().is_none() {
                    element.join(0..count as u64)
                } else {
                    self.data(element, count, 32)
                })
            }
            ParameterKind::Local => Content::LocalBytes(self.group.saturating_mul(
                (usage.count * element.bytes()).max(16) as u32 * self.shape.room.min(4) as u32,
            )),
            ParameterKind::Value => {
                let size = parameter.size as usize;
                if !size.is_multiple_of(element.bytes()) {
                    element = Element::U8;
                }
                let is_count = size == element.bytes() && element.format().is_none();
                Content::Value(match is_count {
                    true => u64::from(self.width).to_le_bytes()[..size].into(),
                    false => self.data(element, size / element.bytes(), 8),
                })
            }
            ParameterKind::Image => {
                let holds_reals = usage.element.is_none_or(|element| element.format().is_some());
                let channel = if holds_reals { Channel::Unorm8 } else { Channel::U8 };
                let shape = ImageShape {
                    format: ImageFormat { order: ChannelOrder::Rgba, channel },
                    width: IMAGE_SIDE,
                    height: (usage.count != 1).then_some(IMAGE_SIDE),
                    depth: (usage.count == 3).then_some(4),
                    layers: None,
                };
                element = Element::U8;
                let bytes =
                    shape.extent().iter().product::<u32>() as usize * shape.format.texel_bytes();
                Content::Image(
                    shape,
                    if is_output { vec![0; bytes] } else { self.data(element, bytes, 255) },
                )
            }
        };
        Argument { name: parameter.name.clone(), element, content }
    }

    /// Integers from 1 to `most`, or quarters of those.
    fn data(&mut self, element: Element, count: usize, most: u32) -> Vec<u8> {
        let bytes = |_| {
            let number = self.random.u32(1..=most);
            let bits =
                element.format().map_or(number.into(), |real| real.encode(f64::from(number) / 4.0));
            bits.to_le_bytes().into_iter().take(element.bytes())
        };
        (0..count).flat_map(bytes).collect()
    }
}
