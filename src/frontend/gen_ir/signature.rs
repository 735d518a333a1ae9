//! The directives: a kernel's arguments and the memory that it needs.

use super::{
    dump::Dump,
    opcodes::Directive,
    statement::{Statement, excerpt},
    translate::{Source, Translator},
};
use crate::{
    hardware::abi::{sampler, surface},
    ir::{Argument, ArgumentKind, Constant, Space},
    support::{
        diagnostic::{Result, Span},
        limits::Limit,
        options::Simd,
    },
};

const SAMPLERS: u32 = Limit::Samplers.most() as u32;
const TAKEN: &str = "this surface is not free for an image";

impl Translator<'_, '_> {
    pub fn read_directives(&mut self) -> Result<()> {
        let dump = self.dump;
        for (_, statement) in dump.directives.iter().filter(|it| it.0 == Directive::Input) {
            self.declare_argument(statement)?;
        }
        // Each setting so far: its directive, its sampler or argument, and its value.
        let mut settings: Vec<(Directive, u32, u32)> = Vec::new();
        let mut constants = Vec::new();
        for (directive, statement) in &dump.directives {
            if *directive != Directive::Input && !statement.modifiers.is_empty() {
                return Err(statement.bad_head("this directive has no suffix"));
            }
            let signature = &mut self.function.signature;
            let number = statement.numbers.first().copied().unwrap_or(0);
            let (subject, value) = match directive {
                Directive::Simd => {
                    let simd = Simd::from_lanes(number);
                    signature.simd =
                        Some(simd.ok_or_else(|| statement.error("the width must be 8, 16 or 32"))?);
                    (0, number)
                }
                Directive::SlmSize => {
                    Limit::LocalMemory.check(number.into(), statement.span)?;
                    signature.slm_bytes = number;
                    (0, number)
                }
                Directive::StackSize => {
                    Limit::Stack.check(number.into(), statement.span)?;
                    // The items' stacks lie end to end, and each must allow aligned accesses.
                    signature.stack_bytes = number.next_multiple_of(4);
                    (0, number)
                }
                Directive::Sampler => {
                    *self.sampler(statement, number)? = sampler_bits(statement)?;
                    (number, statement.numbers[1])
                }
                Directive::Image => match self.bind_image(statement)? {
                    Some(index) => (index as u32, number),
                    None => continue,
                },
                Directive::Constant => {
                    constants.push(statement.span);
                    signature.constants.push(constant(dump, statement)?);
                    continue;
                }
                Directive::Pushed => {
                    self.declare_pushed(statement)?;
                    continue;
                }
                _ => continue,
            };
            match settings.iter_mut().find(|it| (it.0, it.1) == (*directive, subject)) {
                Some(earlier) if earlier.2 != value => {
                    let message = format!("this replaces the {} of an earlier line", earlier.2);
                    self.remarks.warn(statement.span, message, None);
                    earlier.2 = value;
                }
                Some(_) => {}
                None => settings.push((*directive, subject, value)),
            }
        }
        if let Some(index) = self.function.signature.resolve_overlaps() {
            let message = "this overlaps other constant data, and the later line holds".to_owned();
            self.remarks.warn(constants[index], message, None);
        }
        self.check_images()
    }

    /// The bits of a sampler: 0 until they are known.
    pub fn sampler(&mut self, statement: &Statement, index: u32) -> Result<&mut u32> {
        if index >= SAMPLERS {
            return Err(statement.error(format!("the hardware has only {SAMPLERS} samplers")));
        }
        let samplers = &mut self.function.signature.samplers;
        samplers.resize(samplers.len().max(index as usize + 1), 0);
        Ok(&mut samplers[index as usize])
    }

    pub fn add_argument(&mut self, span: Span, name: String, kind: ArgumentKind) -> Result<u16> {
        let arguments = &mut self.function.signature.arguments;
        Limit::Arguments.check(arguments.len() as u64 + 1, span)?;
        // The text gives no alignment. The launch places local and constant arguments to suit.
        let align =
            if matches!(kind, ArgumentKind::Local | ArgumentKind::Constant) { 16 } else { 4 };
        arguments.push(Argument { name, kind, align, type_name: String::new() });
        Ok(arguments.len() as u16 - 1)
    }

    fn declare_argument(&mut self, statement: &Statement) -> Result<()> {
        let bound = self.function.signature.arguments.iter().filter_map(|it| it.kind.bti());
        let bti = Space::FIRST_BINDING + bound.count() as u8;
        let kind = match statement.modifiers {
            "global" => ArgumentKind::Global { bti },
            "image" => ArgumentKind::Image { bti },
            "local" => ArgumentKind::Local,
            "constant" => ArgumentKind::Constant,
            // A sampler argument has no kind. A value's size shows in its registers.
            "value" | "" => ArgumentKind::Value { bytes: 0 },
            "pipe" => return Err(statement.error("pipes are not supported")),
            other => match other.strip_prefix("structure.").and_then(|size| size.parse().ok()) {
                Some(bytes) => ArgumentKind::Value { bytes },
                None => {
                    let kinds = "global, local, constant, value, image or structure.BYTES";
                    return Err(statement.bad_head(&format!("the kind must be {kinds}")));
                }
            },
        };
        let index = self.add_argument(statement.span, statement.word.to_owned(), kind)?;
        self.reaches.push(0);
        self.bind_register(statement, index, 0)
    }

    fn declare_pushed(&mut self, statement: &Statement) -> Result<()> {
        let (index, offset) = (statement.numbers[0], statement.numbers[1]);
        Limit::ArgumentBytes.check(offset.into(), statement.span)?;
        match self.function.signature.arguments.get(index as usize).map(|it| it.kind) {
            Some(ArgumentKind::Value { .. }) => {
                self.bind_register(statement, index as u16, offset as u16)
            }
            // A fragment may have lost arguments, and then the register is a free one.
            _ if self.dump.heading.is_none() => Ok(()),
            _ => Err(statement.error(format!("argument {index} is not a structure or a vector"))),
        }
    }

    fn bind_register(&mut self, statement: &Statement, index: u16, offset: u16) -> Result<()> {
        let register = statement.sources[0].register;
        let state = &mut self.states[register];
        let source = Source::Argument { index, offset };
        if state.source.replace(source).is_some_and(|earlier| earlier != source) {
            let number = self.dump.registers.all[register].number;
            return Err(statement.error(format!("%{number} already holds another argument")));
        }
        let end = u32::from(offset) + state.width.map_or(1, |width| width.bytes());
        self.reach(index, end);
        Ok(())
    }

    /// Notes that an argument has at least `end` bytes.
    pub fn reach(&mut self, index: u16, end: u32) {
        if let Some(reach) = self.reaches.get_mut(index as usize) {
            *reach = end.max(*reach);
        }
    }

    /// Gives the argument's index, unless a fragment has lost it.
    fn bind_image(&mut self, statement: &Statement) -> Result<Option<usize>> {
        let arguments = &mut self.function.signature.arguments;
        let is_named = |it: &Argument| {
            it.name == statement.word && matches!(it.kind, ArgumentKind::Image { .. })
        };
        let index = arguments.iter().position(is_named);
        let is_for_arguments =
            |bti: &u8| (Space::FIRST_BINDING..=surface::LAST_ARGUMENT).contains(bti);
        let bti = u8::try_from(statement.numbers[0]).ok().filter(is_for_arguments);
        let bti = bti.ok_or_else(|| statement.error(TAKEN))?;
        match index {
            Some(index) => arguments[index].kind = ArgumentKind::Image { bti },
            None if self.dump.heading.is_none() => {}
            None => {
                let name = excerpt(statement.word);
                return Err(statement.error(format!("no image argument is named `{name}`")));
            }
        }
        Ok(index)
    }

    /// Images may trade their surfaces, so only the outcome of all `.image` lines counts.
    fn check_images(&self) -> Result<()> {
        for (_, statement) in self.dump.directives.iter().filter(|it| it.0 == Directive::Image) {
            let is_there = |it: &&Argument| it.kind.bti() == Some(statement.numbers[0] as u8);
            if self.function.signature.arguments.iter().filter(is_there).count() > 1 {
                return Err(statement.error(TAKEN));
            }
        }
        Ok(())
    }

    /// Gives each value the size that its registers have shown.
    pub fn size_arguments(&mut self) -> Result<()> {
        let mut total = 0;
        for (argument, &reach) in self.function.signature.arguments.iter_mut().zip(&self.reaches) {
            if let ArgumentKind::Value { bytes } = &mut argument.kind {
                if *bytes == 0 {
                    *bytes = reach.next_power_of_two();
                }
                argument.align = 1 << bytes.trailing_zeros().min(3);
                total += u64::from(*bytes);
            }
        }
        let place = self.dump.first(Directive::Input).map_or(self.dump.span, |first| first.span);
        Limit::ArgumentBytes.check(total, place)
    }
}

fn sampler_bits(statement: &Statement) -> Result<u32> {
    let bits = statement.numbers[1];
    if !sampler::is_valid(bits) {
        return Err(statement.error(format!("no sampler has the bits {bits}")));
    }
    Ok(bits)
}

fn constant(dump: &Dump, statement: &Statement) -> Result<Constant> {
    let digits = dump.words(statement.value).concat();
    let offset = statement.numbers[0];
    Limit::Constants.check(u64::from(offset) + digits.len() as u64 / 2, statement.span)?;
    let data = hex::decode(digits).map_err(|_| statement.error("the last byte lacks a digit"))?;
    Ok(Constant { name: statement.word.to_owned(), offset, data })
}
