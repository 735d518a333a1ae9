//! What a stock dump leaves out: each guess is a warning with the line that settles it.

use index_vec::IndexVec;

use super::{
    immediate,
    memory::Space,
    opcodes::{Directive, Meaning},
    release::{Numbering, Release, STACK_POINTER},
    statement::{Operand, RegisterId, Statement},
    translate::{Source, Translator},
};
use crate::{
    ir::{ArgumentKind, Op, Scope, Type, Width},
    support::{
        diagnostic::{Fix, Span},
        limits::Limit,
    },
};

/// Too much does no harm, and this leaves room for local arguments and collectives.
const SLM_BYTES: u32 = 16 << 10;
const STACK_BYTES: u32 = 1 << 10;

impl Translator<'_, '_> {
    pub fn guess_line(&mut self, span: Span, what: &str, line: &str) {
        let message = format!(
            "the dump does not give {what}, so `{line}` is a guess: add that line, corrected"
        );
        self.remarks.guess(span, message, self.dump.insertion(line));
    }

    /// Whether what stands here has the other meaning that release 1.0 gave it.
    pub fn is_as_in_1_0(&mut self, span: Span, meaning: &str) -> bool {
        let is_1_0 = self.numbering.release.is_1_0();
        if is_1_0 && !self.numbering.is_certain {
            self.warn_of_numbering(
                span,
                &format!("this is read as from Beignet 1.0, where {meaning}"),
            );
        }
        is_1_0
    }

    fn warn_of_numbering(&mut self, span: Span, effect: &str) {
        let first = Release::V1_3.first_argument();
        let message = format!(
            "{effect}: if that is not meant, number the kernel's own registers from %{first}"
        );
        self.remarks.warn(span, message, None);
    }
}

/// Called for each register that is read as an input, since nothing sets it.
pub fn free(translator: &mut Translator, operand: Operand) {
    let number = translator.number(operand);
    if number < Release::V1_0.first_argument()
        && translator.dump.heading.is_some()
        && translator.dump.first_argument().is_some_and(|first| number < first)
    {
        translator.warn_of_numbering(
            operand.span,
            &format!("%{number} is an input here, and not special"),
        );
    }
}

/// Called for each special register that is read.
pub fn special(translator: &mut Translator, operand: Operand, width: Width) {
    let register = &translator.dump.registers.all[operand.register];
    if !translator.numbering.is_certain
        && register.name.is_empty()
        && register.number >= Numbering::COMMON
        && let Some((name, _)) = translator.numbering.special(register.number)
    {
        let what = format!("its release, on which the meaning of %{} depends", register.number);
        let line = format!(".decl.{} %{} {name}", width.name(), register.number);
        translator.guess_line(operand.span, &what, &line);
    }
}

pub fn complete(translator: &mut Translator) {
    let dump = translator.dump;
    let has = |directive| dump.first(directive).is_some();
    let is_in = |statement: &Statement, spaces: &[Space]| {
        statement.space().is_some_and(|(space, _)| spaces.contains(&space))
    };
    let leaves_global = |it: &Statement| it.space().is_some_and(|it| it.0 != Space::Global);
    if dump.instructions.iter().any(leaves_global) {
        let bases = bases(translator);
        let fixed_access = |spaces| {
            let mut accesses = dump.instructions.iter().filter(|it| is_in(it, spaces));
            accesses.find_map(|it| Some((it.span, bases[it.sources[0].register]?)))
        };
        if !has(Directive::SlmSize)
            && let Some((span, _)) = fixed_access(&[Space::Local, Space::Generic, Space::Mixed])
        {
            translator.function.signature.slm_bytes = SLM_BYTES;
            translator.guess_line(
                span,
                "the size of local memory",
                &format!(".slm_size {SLM_BYTES}"),
            );
        }
        if !has(Directive::Constant)
            && let Some((span, offset)) = fixed_access(&[Space::Constant])
        {
            let line = format!(".constant data {offset} 00000000");
            // Constant arguments follow the data, and so move up where it is missing.
            let arguments = &translator.function.signature.arguments;
            let is_shared = arguments.iter().any(|it| it.kind == ArgumentKind::Constant);
            let message = format!(
                "the dump does not give the constant data, so this reads zeros{}: add \
                 `.constant NAME {offset} HEX`, and such a line for each other array",
                if is_shared { " or part of a constant argument" } else { "" }
            );
            translator.remarks.guess(span, message, dump.insertion(&line));
        }
        if !has(Directive::StackSize)
            && let Some(access) = dump
                .instructions
                .iter()
                .find(|it| is_in(it, &[Space::Private]))
                .or_else(|| dump.instructions.iter().find(|it| moves_stack(translator, it)))
        {
            let bytes = stack_bytes(translator, &bases).unwrap_or(STACK_BYTES);
            translator.function.signature.stack_bytes = bytes;
            translator.guess_line(
                access.span,
                "the size of the stack",
                &format!(".stack_size {bytes}"),
            );
        }
    }
    if !has(Directive::Simd)
        && let Some(statement) = dump.instructions.iter().find(|it| depends_on_width(it))
    {
        let message = format!(
            "the result of {} depends on the SIMD width, which the dump does not give: add \
             `.simd 16` or `.simd 8`",
            statement.opcode.name
        );
        translator.remarks.guess(statement.span, message, dump.insertion(".simd 16"));
    }
    short_reals(translator);
}

fn depends_on_width(statement: &Statement) -> bool {
    matches!(
        statement.opcode.meaning,
        Meaning::Provided(_)
            | Meaning::Vote { scope: Scope::Subgroup, .. }
            | Meaning::Exchange(Op::Shuffle | Op::Collective { scope: Scope::Subgroup, .. })
            | Meaning::Load { block: true }
            | Meaning::Store { block: true }
            | Meaning::MediaRead
            | Meaning::MediaWrite
    )
}

/// For each register that may hold an address which comes from no pointer argument, the constant
/// that the address starts from. Beignet puts the base first in a sum.
fn bases(translator: &Translator) -> IndexVec<RegisterId, Option<u32>> {
    let initial = |source| match source {
        Some(Source::Argument { index, .. }) => {
            matches!(translator.argument_kind(index), ArgumentKind::Value { .. }).then_some(0)
        }
        Some(Source::Special(STACK_POINTER)) => None,
        Some(Source::Special(_)) => Some(0),
        None => None,
    };
    let mut bases: IndexVec<RegisterId, _> =
        translator.states.iter().map(|state| initial(state.source)).collect();
    if translator.dump.is_partial() && translator.dump.first_argument().is_none() {
        for (base, register) in bases.iter_mut().zip(&translator.dump.registers.all) {
            *base = base.or((!register.is_written).then_some(0));
        }
    }
    for statement in &translator.dump.instructions {
        let source = |index: usize| bases[statement.sources[index].register];
        let base = match statement.opcode.meaning {
            Meaning::Immediate => Some(statement.word.parse().unwrap_or(0)),
            Meaning::Plain(Op::Add | Op::Or) if source(0) == Some(0) => source(1),
            Meaning::Plain(Op::Add | Op::Or) => source(1).and(source(0)),
            Meaning::Plain(Op::Copy | Op::Sub | Op::And) | Meaning::Convert { .. } => source(0),
            Meaning::Plain(Op::Select) => source(1).or(source(2)),
            _ => Some(0),
        };
        for result in &statement.destinations {
            bases[result.register] = bases[result.register].or(base);
        }
    }
    bases
}

fn moves_stack(translator: &Translator, statement: &Statement) -> bool {
    statement.destinations.first().is_some_and(|&it| translator.is_special(it, STACK_POINTER))
}

/// The code adds the size of each private variable to the stack pointer.
fn stack_bytes(translator: &Translator, bases: &IndexVec<RegisterId, Option<u32>>) -> Option<u32> {
    let mut total = 0u32;
    for step in translator.dump.instructions.iter().filter(|it| moves_stack(translator, it)) {
        total =
            total.checked_add(bases[step.sources.get(1)?.register].filter(|&size| size > 0)?)?;
    }
    (1..=Limit::Stack.most()).contains(&total.into()).then(|| total.next_multiple_of(16))
}

/// A full dump may have short reals too, so one long one puts them all beyond doubt.
fn short_reals(translator: &mut Translator) {
    let reals = || {
        translator.dump.instructions.iter().filter(|it| {
            it.opcode.meaning == Meaning::Immediate && matches!(it.types[0], Type::F32 | Type::F64)
        })
    };
    if !translator.dump.is_printed()
        || reals().any(|real| immediate::is_from_a_full_dump(real.word, real.types[0]))
    {
        return;
    }
    for real in reals() {
        if let Some(text) = immediate::full_digits(real.word, real.types[0]) {
            let message = format!(
                "a stock dump prints only six digits, so the float {} may be rounded: write all \
                 its digits, perhaps `{text}`",
                real.word
            );
            let fix =
                Fix { at: real.value.start, replaces: real.value.end - real.value.start, text };
            translator.remarks.guess(real.value, message, fix);
        }
    }
}
