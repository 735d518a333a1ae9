//! Reading and writing the fields of an instruction word.

use super::{Error, Result, Role, Type};
use crate::hardware::target::{Generation, Target};

/// A run of neighbouring bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub low: u8,
    pub len: u8,
}

impl Run {
    const EMPTY: Self = Self { low: 0, len: 0 };

    pub const fn new(high: u8, low: u8) -> Self {
        Self { low, len: high - low + 1 }
    }

    /// The greatest value that it holds.
    #[inline(always)]
    const fn ones(self) -> u64 {
        if self.len == 0 { 0 } else { u64::MAX >> (64 - self.len) }
    }

    #[inline(always)]
    pub const fn mask(self) -> u128 {
        moved_to(self.ones(), self.low)
    }
}

/// The 64 bits of `word` from bit `low` on. WebAssembly would call a function to shift all 128.
#[inline(always)]
fn bits_from(word: u128, low: u8) -> u64 {
    let (lower, upper, by) = (word as u64, (word >> 64) as u64, low % 64);
    if low < 64 { lower >> by | upper << 1 << (63 - by) } else { upper >> by }
}

/// The reverse of [`bits_from`].
#[inline(always)]
const fn moved_to(value: u64, low: u8) -> u128 {
    let (within, over) = (value << (low % 64), value >> 1 >> (63 - low % 64));
    if low < 64 { (over as u128) << 64 | within as u128 } else { (within as u128) << 64 }
}

/// The value that `runs` of `word` hold, the least significant run first.
#[inline(always)]
pub fn gather(word: u128, runs: &[Run]) -> u64 {
    let (mut value, mut filled) = (0, 0);
    for run in runs {
        if run.len > 0 {
            value |= (bits_from(word, run.low) & run.ones()) << filled;
            filled += run.len;
        }
    }
    value
}

/// The word whose `runs` hold `value`, and whose other bits are zero.
#[inline(always)]
pub fn scatter(value: u64, runs: &[Run]) -> u128 {
    let mut rest = value;
    runs.iter().fold(0, |word, run| {
        let part = moved_to(rest & run.ones(), run.low);
        rest = rest.unbounded_shr(run.len.into());
        word | part
    })
}

/// How a field's value is put into words.
#[derive(Clone, Copy, Debug)]
pub enum Values {
    /// A name for each value. An empty or missing one is reserved.
    Names(&'static [&'static str]),
    /// The value times a factor, between two phrases.
    Count(&'static str, u8, &'static str),
    /// The same for a two's complement value.
    Signed(&'static str, u8, &'static str),
    /// Two bits for each of x, y, z and w.
    Swizzle,
    /// One bit for each of x, y, z and w, which enables it where it has this value.
    Channels(bool),
    /// What the instruction waits for.
    Scoreboard,
    /// The name of a shared function.
    Function,
    /// The assembly tokens of the field's role say it.
    Tokens,
    /// The decoded operand's register or type says it, or the message's name.
    Register,
    Type,
    Message,
}

/// The generations whose fields lie alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Gen7,
    Gen8,
    Gen12,
}

impl Layout {
    #[inline]
    pub fn of(target: Target) -> Self {
        match target.generation {
            Generation::Gen7 | Generation::Gen75 => Self::Gen7,
            Generation::Gen8 | Generation::Gen9 | Generation::Gen11 => Self::Gen8,
            Generation::Gen12 | Generation::Gen125 => Self::Gen12,
        }
    }
}

/// A named part of an instruction, with its place in each [`Layout`]. Gen12 moved nearly every
/// field, so it lacks each one that is not given a place there.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub role: Role,
    pub values: Values,
    runs: [[Run; 2]; 3],
}

impl Field {
    pub const fn new(role: Role, name: &'static str, high: u8, low: u8, values: Values) -> Self {
        let place = [Run::new(high, low), Run::EMPTY];
        Self { name, role, values, runs: [place, place, [Run::EMPTY; 2]] }
    }

    /// Gives the field another place from Gen8 on.
    pub const fn gen8(mut self, high: u8, low: u8) -> Self {
        self.runs[1][0] = Run::new(high, low);
        self
    }

    pub const fn gen12(mut self, high: u8, low: u8) -> Self {
        self.runs[2][0] = Run::new(high, low);
        self
    }

    pub const fn gen12_then(mut self, high: u8, low: u8) -> Self {
        self.runs[2][1] = Run::new(high, low);
        self
    }

    /// Gen12 has it where Gen8 does.
    pub const fn unmoved(mut self) -> Self {
        self.runs[2] = self.runs[1];
        self
    }

    /// Gen12 is the first to have it, at the place that it was made with.
    pub const fn new_in_gen12(mut self) -> Self {
        self.runs = [[Run::EMPTY; 2], [Run::EMPTY; 2], self.runs[0]];
        self
    }

    /// Continues the field elsewhere with its more significant bits.
    pub const fn then(mut self, high: u8, low: u8) -> Self {
        self.runs[0][1] = Run::new(high, low);
        self.gen8_then(high, low)
    }

    pub const fn gen8_then(mut self, high: u8, low: u8) -> Self {
        self.runs[1][1] = Run::new(high, low);
        self
    }

    /// The field's bits in each layout.
    pub const fn masks(&self) -> [u128; 3] {
        let [a, b, c] = self.runs;
        [a[0].mask() | a[1].mask(), b[0].mask() | b[1].mask(), c[0].mask() | c[1].mask()]
    }

    #[inline]
    pub fn runs(&self, target: Target) -> &[Run; 2] {
        &self.runs[Layout::of(target) as usize]
    }

    #[inline]
    pub fn width(&self, target: Target) -> u32 {
        self.runs(target).iter().map(|run| u32::from(run.len)).sum()
    }

    #[inline]
    pub fn mask(&self, target: Target) -> u128 {
        let [low, high] = self.runs(target);
        low.mask() | high.mask()
    }

    #[inline]
    pub fn get(&self, word: u128, target: Target) -> u64 {
        gather(word, self.runs(target))
    }

    /// The name with its operand's, such as "src0 type".
    pub fn title(&self) -> String {
        match self.role.operand_name() {
            Some(operand) => format!("{operand} {}", self.name),
            None => self.name.to_owned(),
        }
    }
}

pub fn sign_extend(value: u64, width: u32) -> i64 {
    (value as i64) << (64 - width) >> (64 - width)
}

/// Reads fields. On request it lists them, and so tells which bits mean what, and which nothing.
pub struct Reader {
    word: u128,
    pub target: Target,
    layout: Layout,
    pub trace: Option<Vec<&'static Field>>,
}

impl Reader {
    pub fn new(word: u128, target: Target) -> Self {
        Self { word, target, layout: Layout::of(target), trace: None }
    }

    pub fn tracing(word: u128, target: Target) -> Self {
        Self { trace: Some(Vec::new()), ..Self::new(word, target) }
    }

    /// Looks at a field without listing it.
    pub fn peek(&self, field: &Field) -> u64 {
        match &field.runs[self.layout as usize] {
            [run, Run { len: 0, .. }] => bits_from(self.word, run.low) & run.ones(),
            runs => gather(self.word, runs),
        }
    }

    pub fn get(&mut self, field: &'static Field) -> u64 {
        if let Some(trace) = &mut self.trace
            && field.width(self.target) > 0
        {
            trace.push(field);
        }
        self.peek(field)
    }

    /// Takes fields off the list, which have turned out not to count.
    pub fn ignore(&mut self, fields: &[&Field]) {
        if let Some(trace) = &mut self.trace {
            trace.retain(|listed| fields.iter().all(|field| field.runs != listed.runs));
        }
    }

    pub fn byte(&mut self, field: &'static Field) -> u8 {
        self.get(field) as u8
    }

    pub fn flag(&mut self, field: &'static Field) -> bool {
        self.get(field) != 0
    }

    pub fn signed(&mut self, field: &'static Field) -> i64 {
        sign_extend(self.get(field), field.width(self.target).max(1))
    }

    /// What `find` makes of the field's value, which is reserved if that is nothing.
    pub fn find<T>(
        &mut self,
        field: &'static Field,
        find: impl FnOnce(u8) -> Option<T>,
    ) -> Result<T> {
        let code = self.byte(field);
        find(code).ok_or_else(|| self.reserved(field))
    }

    /// The entry of `codes` that the field's value names.
    pub fn coded<T: Copy>(&mut self, field: &'static Field, codes: &[(u8, T)]) -> Result<T> {
        self.find(field, |code| codes.iter().find(|entry| entry.0 == code).map(|entry| entry.1))
    }

    #[cold]
    pub fn reserved(&self, field: &Field) -> Error {
        Error(format!("{} {} is reserved on {}", field.title(), self.peek(field), self.target))
    }
}

/// Writes fields, and remembers the first that cannot hold its value.
pub struct Writer {
    word: u128,
    pub target: Target,
    layout: Layout,
    fault: Option<Error>,
}

impl Writer {
    pub fn new(target: Target) -> Self {
        Self { word: 0, target, layout: Layout::of(target), fault: None }
    }

    /// Inlined with a branch for each layout, so that a field's place and width are constants.
    #[inline(always)]
    pub fn set(&mut self, field: &Field, value: impl Into<u64>) {
        let value = value.into();
        if value != 0 && !self.try_set(field, value) {
            self.refuse_number(field, value);
        }
    }

    #[inline(always)]
    fn try_set(&mut self, field: &Field, value: u64) -> bool {
        match self.layout {
            Layout::Gen7 => self.put(field.runs[0], value),
            Layout::Gen8 => self.put(field.runs[1], value),
            Layout::Gen12 => self.put(field.runs[2], value),
        }
    }

    #[inline(always)]
    fn put(&mut self, [low, high]: [Run; 2], value: u64) -> bool {
        let rest = value.unbounded_shr(low.len.into());
        self.word |= moved_to(value & low.ones(), low.low) | moved_to(rest & high.ones(), high.low);
        rest <= high.ones()
    }

    #[cold]
    #[inline(never)]
    fn refuse_number(&mut self, field: &Field, value: u64) {
        self.refuse(field, &value);
    }

    /// Writes `bytes` in units of `unit` bytes.
    #[inline(always)]
    pub fn set_scaled(&mut self, field: &Field, bytes: u16, unit: u16) {
        if !bytes.is_multiple_of(unit) {
            self.refuse(field, &format_args!("byte {bytes}, which is no multiple of {unit}"));
        }
        self.set(field, bytes / unit);
    }

    pub fn set_signed(&mut self, field: &Field, bytes: i64, unit: i64) {
        let value = bytes / unit;
        if field.width(self.target) == 0
            || bytes % unit != 0
            || sign_extend(value as u64, field.width(self.target)) != value
        {
            self.refuse(field, &format_args!("{bytes} bytes"));
        }
        self.word |= scatter(value as u64, field.runs(self.target));
    }

    #[inline(always)]
    pub fn set_coded<T: PartialEq + std::fmt::Debug>(
        &mut self,
        field: &Field,
        codes: &[(u8, T)],
        value: T,
    ) {
        match codes.iter().find(|entry| entry.1 == value) {
            Some(entry) => self.set(field, entry.0),
            None => self.refuse(field, &format_args!("{value:?}")),
        }
    }

    #[inline(always)]
    pub fn set_type(&mut self, field: &Field, codes: &[(u8, Type)], ty: Type) {
        let code = codes.iter().find(|entry| entry.1 == ty).map(|entry| entry.0);
        if !code.is_some_and(|code| self.try_set(field, code.into())) {
            self.refuse(field, &format_args!(":{}", ty.name()));
        }
    }

    #[cold]
    pub fn refuse(&mut self, field: &Field, value: &dyn std::fmt::Display) {
        let target = self.target;
        self.fail(format!("the {} field cannot hold {value} on {target}", field.title()));
    }

    #[cold]
    pub fn fail(&mut self, message: impl Into<String>) {
        self.fault.get_or_insert_with(|| Error(message.into()));
    }

    pub fn finish(self) -> Result<u128> {
        self.fault.map_or(Ok(self.word), Err)
    }
}
