//! Binds a launch's arguments to surfaces and addresses.

use super::Variable;
use std::ops::Range;

use super::printf;
use crate::{
    hardware::abi::{Interface, Parameter, ParameterKind, surface},
    run::launch::{
        Argument, Buffer, Content, Element, Error, ImageShape, Launch, Result, ensure, within,
    },
    support::{limits::Limit, options::Abi},
};

/// Both dwords are non-zero, so that code which drops either goes wrong.
const FIRST_ADDRESS: u64 = 0x12_0100_0000;
/// Surfaces lie at least this far apart, so that an overrun of one does not land in the next.
const GUARD_BYTES: u64 = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surface {
    pub name: String,
    /// The low dwords alone also keep the surfaces apart, for 32-bit pointers.
    pub address: u64,
    /// Rounded up to whole dwords.
    pub bytes: Vec<u8>,
    pub image: Option<ImageShape>,
}

/// Where a buffer argument lies.
#[derive(Clone, Debug)]
struct Placed {
    /// The index of the argument that brought the data.
    owner: usize,
    name: String,
    element: Element,
    surface: usize,
    range: Range<usize>,
}

/// The memory that all groups share. Each group has its own local memory, of `local_bytes`.
#[derive(Clone, Debug)]
pub struct Memory {
    /// The constants, the stack, and then the global and image arguments, by rising address.
    pub surfaces: Vec<Surface>,
    pub local_bytes: u32,
    /// What lies in local memory, as far as that is known.
    pub local_variables: Vec<Variable>,
    values: Vec<Vec<u8>>,
    /// Each argument whose value is an address, with the surface that it points to.
    pointers: Vec<(usize, usize)>,
    buffers: Vec<Placed>,
    /// By the index of the argument.
    pointees: Vec<(usize, Variable)>,
    by_bti: [Option<u8>; 256],
    printf: Option<printf::Buffer>,
}

impl Memory {
    /// The index in `surfaces` of the constant surface.
    pub const CONSTANTS: usize = 0;
    /// The index in `surfaces` of the stack surface.
    pub const STACK: usize = 1;
    /// The name of what is no surface.
    pub const LOCAL: &str = "local memory";

    /// Validates the launch, and binds its arguments by position. `stack_bytes` is the size of the
    /// whole stack surface.
    pub fn bind(kernel: &Interface, launch: &Launch, stack_bytes: u64) -> Result<Self> {
        launch.validate()?;
        ensure!(
            kernel.parameters.len() == launch.args.len(),
            "the kernel {} takes {} arguments, but the launch has {}",
            kernel.kernel,
            kernel.parameters.len(),
            launch.args.len()
        );
        if let Some(required) = kernel.group_size {
            let given: [u32; 3] =
                std::array::from_fn(|axis| launch.local.get(axis).copied().unwrap_or(1));
            ensure!(
                given == required,
                "the kernel {} requires groups of {required:?}, but the launch's \"local\" is {:?}",
                kernel.kernel,
                launch.local
            );
        }
        let mut memory = Self {
            surfaces: Vec::new(),
            local_bytes: 0,
            local_variables: Vec::new(),
            values: Vec::new(),
            pointers: Vec::new(),
            buffers: Vec::new(),
            pointees: Vec::new(),
            by_bti: [None; 256],
            printf: None,
        };
        let is_beignet = kernel.abi == Abi::Beignet;
        memory.add_surface(
            "the constants",
            is_beignet.then_some(surface::CONSTANT),
            &[0; 8],
            None,
        )?;
        memory.add_surface("the stack", is_beignet.then_some(surface::STACK), &[], None)?;
        memory.write_at(Self::STACK, stack_bytes, &[])?;
        memory.reserve_local(if is_beignet { kernel.slm_bytes } else { 0 }, 1)?;
        for constant in &kernel.constants {
            memory.write_at(Self::CONSTANTS, constant.offset.into(), &constant.data)?;
        }
        for (index, parameter) in kernel.parameters.iter().enumerate() {
            let value = memory.bind_argument(parameter, kernel.abi, launch, index)?;
            memory.values.push(value);
        }
        // Intel's kernels put their own data first, and move the arguments up behind it.
        let shift = if is_beignet { 0 } else { kernel.slm_bytes };
        memory.reserve_local(shift, 1)?;
        memory
            .local_variables
            .iter_mut()
            .for_each(|it| it.bytes = it.bytes.start + shift..it.bytes.end + shift);
        memory.local_bytes = memory.local_bytes.next_multiple_of(4);
        memory.printf = printf::Buffer::append(kernel, &mut memory.surfaces[Self::CONSTANTS].bytes);
        memory.assign_addresses();
        Ok(memory)
    }

    /// The bytes that the kernel receives for an argument: a value, or else a qword with a global
    /// pointer's address, a local or constant pointer's offset, or an image's binding table index.
    /// A null pointer is 0.
    pub fn argument(&self, index: usize) -> &[u8] {
        &self.values[index]
    }

    /// The index in `surfaces` of what is bound at `bti`.
    pub fn bound_at(&self, bti: u8) -> Option<usize> {
        self.by_bti[usize::from(bti)].map(usize::from)
    }

    /// The index of the surface in or near which an absolute address lies, and the offset from its
    /// start. That offset may be outside the surface, on either side.
    pub fn locate(&self, address: u64) -> (usize, i64) {
        let starts_below = |surface: &Surface| surface.address - GUARD_BYTES / 2 <= address;
        let index = self.surfaces.partition_point(starts_below).saturating_sub(1);
        (index, address.wrapping_sub(self.surfaces[index].address) as i64)
    }

    /// The index of the surface that holds a buffer argument, and the buffer's bytes in it.
    pub fn place_of(&self, buffer: &str) -> Option<(usize, Range<usize>)> {
        let placed = self.buffers.iter().find(|placed| placed.name == buffer)?;
        Some((placed.surface, placed.range.clone()))
    }

    /// What the buffer and image arguments hold now, in their order. One that is given twice has
    /// its first name.
    pub fn buffers(&self) -> Vec<Buffer> {
        let read = |Placed { name, element, surface, range, .. }| {
            let Surface { bytes, .. } = &self.surfaces[surface];
            Buffer { name, element, data: bytes[range].to_vec() }
        };
        self.buffers.iter().cloned().map(read).collect()
    }

    fn typed_buffer(&self, surface: usize) -> Option<&Placed> {
        self.buffers.iter().find(|it| it.surface == surface && surface != Self::CONSTANTS)
    }

    /// Such as "y[5]", by the launch's type for the buffer.
    pub fn name_element(&self, surface: usize, offset: i64) -> String {
        match self.typed_buffer(surface) {
            Some(Placed { name, element, .. }) => {
                format!("{name}[{}]", offset.div_euclid(element.bytes() as i64))
            }
            None => format!("byte {offset} of {}", self.surfaces[surface].name),
        }
    }

    /// Such as "y has 64 elements".
    pub fn name_size(&self, surface: usize) -> String {
        match self.typed_buffer(surface) {
            Some(Placed { name, element, range, .. }) => format!(
                "{name} has {} elements of {}",
                range.len() / element.bytes(),
                element.name()
            ),
            None => format!("it has {} bytes", self.surfaces[surface].bytes.len()),
        }
    }

    pub fn name_local(&self, offset: i64) -> String {
        match self.local_variables.iter().find(|it| it.bytes.contains(&(offset as u32))) {
            Some(variable) => variable.element(offset - i64::from(variable.bytes.start)),
            None => format!("byte {offset} of local memory"),
        }
    }

    /// What a local or constant argument points to.
    pub fn pointee(&self, argument: usize) -> Option<&Variable> {
        self.pointees.iter().find(|it| it.0 == argument).map(|it| &it.1)
    }

    /// The bytes of the buffer in a surface, which may be fewer than its whole dwords.
    pub fn buffer_bytes(&self, surface: usize) -> Option<usize> {
        self.typed_buffer(surface).map(|placed| placed.range.len())
    }

    fn point(&mut self, argument: usize, parameter: &Parameter, bytes: Range<u32>) -> &Variable {
        let stride = Element::of_type(&parameter.type_name)
            .map(|(element, lanes)| (element.bytes() * lanes.next_power_of_two()) as u32);
        &self
            .pointees
            .push_mut((
                argument,
                Variable {
                    name: parameter.name.clone(),
                    bytes,
                    strides: stride.into_iter().collect(),
                },
            ))
            .1
    }

    /// What the kernel has printed.
    pub fn output(&self) -> String {
        self.printf.map_or_else(String::new, |it| it.text(&self.surfaces[Self::CONSTANTS]))
    }

    /// The address of the buffer for `printf`.
    pub fn print_buffer(&self) -> u64 {
        self.printf.map_or(0, |it| self.surfaces[Self::CONSTANTS].address + it.start as u64)
    }

    /// As [`Self::buffers`], with no copy of the large ones.
    pub fn into_buffers(mut self) -> Vec<Buffer> {
        let take = |Placed { name, element, surface, range, .. }| {
            let bytes = &mut self.surfaces[surface].bytes;
            let data = if surface == Self::CONSTANTS {
                bytes[range].to_vec()
            } else {
                bytes.truncate(range.end);
                std::mem::take(bytes)
            };
            Buffer { name, element, data }
        };
        self.buffers.into_iter().map(take).collect()
    }

    fn bind_argument(
        &mut self,
        parameter: &Parameter,
        abi: Abi,
        launch: &Launch,
        index: usize,
    ) -> Result<Vec<u8>> {
        let Parameter { name, size, .. } = parameter;
        let owner = launch.owner(index).expect("the launch is valid");
        let (given, argument) = (&launch.args[index].name, &launch.args[owner]);
        let earlier = self.buffers.iter().position(|placed| placed.owner == owner);
        let place = earlier.map(|it| (self.buffers[it].surface, self.buffers[it].range.start));
        let align = parameter.align.max(4);
        let kind = match (parameter.kind, abi) {
            (ParameterKind::Constant, Abi::Intel) => ParameterKind::Global,
            (kind, _) => kind,
        };
        let bti = || {
            let first = if abi == Abi::Intel { 0 } else { surface::FIRST_ARGUMENT };
            let is_usable = parameter
                .bti
                .map_or(abi == Abi::Intel, |bti| (first..surface::LOCAL).contains(&bti));
            ensure!(is_usable, "the kernel gives its argument {name:?} no usable \"bti\"");
            Ok(parameter.bti)
        };
        let (surface, start, data) = match (kind, &argument.content) {
            (ParameterKind::Value, Content::Value(data)) => {
                // Gen IR does not give the size of an argument, only how much of it is read.
                ensure!(
                    data.len() >= *size as usize,
                    "the kernel's argument {name:?} has {size} bytes, but the launch gives it {}",
                    data.len()
                );
                return Ok(data.clone());
            }
            (ParameterKind::Local, Content::LocalBytes(bytes)) => {
                let start = self.reserve_local(*bytes, align)?;
                let variable = self.point(index, parameter, start as u32..self.local_bytes).clone();
                self.local_variables.push(variable);
                return Ok(start.to_le_bytes().into());
            }
            (ParameterKind::Constant, Content::Null) => return Ok(vec![0; 8]),
            (ParameterKind::Global, Content::Null) => {
                // An empty surface lets a finding name the argument.
                self.add_surface(&format!("the null pointer {given}"), bti()?, &[], None)?;
                return Ok(vec![0; 8]);
            }
            (ParameterKind::Constant, Content::Buffer(data)) => match place {
                Some((Self::CONSTANTS, start)) if start.is_multiple_of(align as usize) => {
                    (Self::CONSTANTS, start, data)
                }
                // Nothing may write a buffer while it is read as constant, so a copy will do.
                _ => {
                    let end = self.surfaces[Self::CONSTANTS].bytes.len() as u64;
                    let start = end.next_multiple_of(align.into());
                    self.write_at(Self::CONSTANTS, start, data)?;
                    (Self::CONSTANTS, start as usize, data)
                }
            },
            (ParameterKind::Global, Content::Buffer(data))
            | (ParameterKind::Image, Content::Image(_, data)) => match place {
                Some((surface, _)) if surface != Self::CONSTANTS => {
                    self.bind_surface(bti()?, surface)?;
                    (surface, 0, data)
                }
                _ => {
                    let shape = argument.content.shape();
                    (self.add_surface(&argument.name, bti()?, data, shape)?, 0, data)
                }
            },
            (kind, _) => {
                let needed = match kind {
                    ParameterKind::Global | ParameterKind::Constant => {
                        "a \"buffer\" with no \"image\""
                    }
                    ParameterKind::Local => "\"local_bytes\"",
                    ParameterKind::Value => "a \"value\"",
                    ParameterKind::Image => "a \"buffer\" and an \"image\"",
                };
                return Err(Error(format!(
                    "the launch's {given:?} is bound to the kernel's argument {name:?}, which needs {needed}"
                )));
            }
        };
        let Argument { name, element, .. } = argument;
        let range = start..start + data.len();
        if kind == ParameterKind::Constant {
            self.point(index, parameter, range.start as u32..range.end as u32);
        }
        let placed = Placed { owner, name: name.clone(), element: *element, surface, range };
        // The results come from where the kernel can write.
        match earlier {
            None => self.buffers.push(placed),
            Some(earlier) if surface != Self::CONSTANTS => self.buffers[earlier] = placed,
            Some(_) => {}
        }
        let value = match kind {
            ParameterKind::Image => bti()?.unwrap_or(0).into(),
            _ => start as u64,
        };
        self.pointers.extend((kind == ParameterKind::Global).then_some((index, surface)));
        Ok(value.to_le_bytes().into())
    }

    fn add_surface(
        &mut self,
        name: &str,
        bti: Option<u8>,
        data: &[u8],
        image: Option<ImageShape>,
    ) -> Result<usize> {
        let index = self.surfaces.len();
        self.bind_surface(bti, index)?;
        self.surfaces.push(Surface { name: name.into(), address: 0, bytes: Vec::new(), image });
        self.write_at(index, 0, data)?;
        Ok(index)
    }

    fn bind_surface(&mut self, bti: Option<u8>, surface: usize) -> Result<()> {
        let Some(bti) = bti else { return Ok(()) };
        let taken = self.by_bti[usize::from(bti)].replace(surface as u8);
        ensure!(taken.is_none(), "the kernel binds two arguments at bti {bti}");
        Ok(())
    }

    /// Writes to a surface, which grows to suit.
    fn write_at(&mut self, surface: usize, offset: u64, data: &[u8]) -> Result<()> {
        let Surface { name, bytes, .. } = &mut self.surfaces[surface];
        let end = offset.saturating_add(data.len() as u64);
        within(Limit::Buffers, end, name)?;
        bytes.resize(bytes.len().max(end.next_multiple_of(4) as usize), 0);
        bytes[offset as usize..end as usize].copy_from_slice(data);
        Ok(())
    }

    fn reserve_local(&mut self, bytes: u32, align: u32) -> Result<u64> {
        let start = u64::from(self.local_bytes).next_multiple_of(align.into());
        let end = start + u64::from(bytes);
        within(Limit::LocalMemory, end, "a group's local memory")?;
        self.local_bytes = end as u32;
        Ok(start)
    }

    fn assign_addresses(&mut self) {
        let mut next = FIRST_ADDRESS;
        for surface in &mut self.surfaces {
            surface.address = next;
            next = (next + surface.bytes.len() as u64).next_multiple_of(GUARD_BYTES) + GUARD_BYTES;
        }
        for &(argument, surface) in &self.pointers {
            self.values[argument] = self.surfaces[surface].address.to_le_bytes().into();
        }
    }
}

/// Reads up to 8 bytes, lowest first. Those outside the surface are zero.
pub fn load(surface: &[u8], offset: i64, bytes: usize) -> u64 {
    let rest = usize::try_from(offset).ok().and_then(|at| surface.get(at..));
    if let Some(&qword) = rest.and_then(|rest| rest.first_chunk()) {
        return u64::from_le_bytes(qword) & u64::MAX.unbounded_shr(64 - 8 * bytes as u32);
    }
    let byte = |index: usize| {
        let at = usize::try_from(offset.checked_add(index as i64)?).ok()?;
        surface.get(at).copied()
    };
    (0..bytes).rfold(0, |bits, index| bits << 8 | u64::from(byte(index).unwrap_or(0)))
}

/// Writes the low `bytes` of `bits`. Those outside the surface are dropped.
pub fn store(surface: &mut [u8], offset: i64, bytes: usize, bits: u64) {
    for (index, byte) in (0..).zip(&bits.to_le_bytes()[..bytes]) {
        let at = offset.checked_add(index).and_then(|at| usize::try_from(at).ok());
        if let Some(place) = at.and_then(|at| surface.get_mut(at)) {
            *place = *byte;
        }
    }
}
