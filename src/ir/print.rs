//! The IR as text.

use std::fmt::{self, Write};

use index_vec::IndexVec;

use super::{
    ArgumentKind, BlockId, Cfg, Def, Edge, Fence, Function, Input, Inst, Op, Origin, Terminator,
    Type, Value, Width,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub origin: Origin,
}

impl Function {
    /// Values and blocks are named by their indices, which stay the same from pass to pass.
    pub fn lines(&self) -> Vec<Line> {
        Printer::by_index(self).lines(&Cfg::new(self))
    }

    /// One instruction, as `lines` shows it.
    pub fn show(&self, inst: &Inst) -> String {
        Printer::by_index(self).inst(inst)
    }
}

/// Values and blocks are numbered as they appear, so that equal functions give equal text.
impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cfg = Cfg::new(self);
        let mut numbers: IndexVec<Value, usize> = self.values.indices().map(Value::index).collect();
        let defined = cfg.order.iter().map(|&block| &self.blocks[block]).flat_map(|block| {
            let results = block.insts.iter().flat_map(|&inst| &self.insts[inst].results);
            block.params.iter().chain(results)
        });
        defined.enumerate().for_each(|(number, &value)| numbers[value] = number);
        let printer = Printer { function: self, numbers: Some((&numbers, &cfg)) };
        printer.lines(&cfg).iter().try_for_each(|line| writeln!(f, "{}", line.text))
    }
}

struct Printer<'a> {
    function: &'a Function,
    numbers: Option<(&'a IndexVec<Value, usize>, &'a Cfg)>,
}

fn list(items: &mut dyn Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl<'a> Printer<'a> {
    fn by_index(function: &'a Function) -> Self {
        Self { function, numbers: None }
    }

    fn lines(&self, cfg: &Cfg) -> Vec<Line> {
        let mut lines = vec![Line { text: self.heading(), origin: Origin::default() }];
        for &id in &cfg.order {
            let block = &self.function.blocks[id];
            let mut params = block.params.iter().map(|&param| {
                format!("{}: {}", self.value(param, None), self.function.width(param).name())
            });
            let text = format!("{}:", self.label(id, list(&mut params)));
            lines.push(Line { text, origin: Origin::default() });
            for inst in block.insts.iter().map(|&inst| &self.function.insts[inst]) {
                lines.push(Line { text: format!("  {}", self.inst(inst)), origin: inst.origin });
            }
            let text = match &block.terminator {
                Terminator::Return => "  return".to_owned(),
                Terminator::Jump(edge) => format!("  jump {}", self.edge(edge)),
                Terminator::Branch(condition, [yes, no]) => {
                    let condition = self.value(*condition, None);
                    format!("  branch {condition}, {}, {}", self.edge(yes), self.edge(no))
                }
            };
            lines.push(Line { text, origin: block.origin });
        }
        lines
    }

    fn heading(&self) -> String {
        let signature = &self.function.signature;
        let mut arguments = signature.arguments.iter().map(|argument| {
            let kind = match argument.kind {
                ArgumentKind::Global { bti } => format!("global {bti}"),
                ArgumentKind::Image { bti } => format!("image {bti}"),
                ArgumentKind::Value { bytes } => format!("{bytes} bytes"),
                ArgumentKind::Constant => "constant".to_owned(),
                ArgumentKind::Local => "local".to_owned(),
            };
            format!("{}: {kind}", argument.name.escape_debug())
        });
        let mut text =
            format!("kernel {}({})", signature.name.escape_debug(), list(&mut arguments));
        let simd = signature.simd.map_or(0, |simd| simd.lanes().into());
        for (name, size) in
            [("simd", simd), ("slm", signature.slm_bytes), ("stack", signature.stack_bytes)]
        {
            if size != 0 {
                _ = write!(text, " {name} {size}");
            }
        }
        text
    }

    fn label(&self, block: BlockId, values: String) -> String {
        let number = self.numbers.map_or(block.index(), |(_, cfg)| cfg.position(block));
        if values.is_empty() { format!("b{number}") } else { format!("b{number}({values})") }
    }

    fn edge(&self, edge: &Edge) -> String {
        self.label(edge.to, self.values(&edge.args))
    }

    fn values(&self, values: &[Value]) -> String {
        list(&mut values.iter().map(|&value| self.value(value, None)))
    }

    fn inst(&self, inst: &Inst) -> String {
        let mut text = self.values(&inst.results);
        if !text.is_empty() {
            text += " = ";
        }
        _ = write!(text, "{}", inst.op);
        if !inst.args.is_empty() || !inst.results.is_empty() {
            _ = write!(text, ".{}", inst.ty.name());
        }
        for (index, &arg) in inst.args.iter().enumerate() {
            let ty = match inst.op {
                Op::Convert { from, .. } => Some(from),
                Op::Sample { .. } => Some(Type::F32),
                Op::Store(_) | Op::Atomic(_) if index >= 2 => Some(inst.ty),
                op => (op.is_pure() || (op.is_convergent() && index == 0)).then_some(inst.ty),
            };
            _ = write!(text, "{} {}", if index == 0 { "" } else { "," }, self.value(arg, ty));
        }
        if let Some(guard) = inst.guard {
            _ = write!(text, " if {}", self.value(guard, None));
        }
        text
    }

    /// A constant is read as a `ty`, if it is that wide.
    fn value(&self, value: Value, ty: Option<Type>) -> String {
        let width = self.function.width(value);
        match self.function.values[value].def {
            Def::Const(bits) => match ty.filter(|ty| ty.width() == width) {
                _ if width == Width::Bool => (bits != 0).to_string(),
                Some(Type::F64) => format!("{:?}", Type::F64.real(bits)),
                Some(ty) if ty.is_float() => format!("{:?}", ty.real(bits) as f32),
                Some(ty) if ty.integer(bits).abs() <= 0xffff => ty.integer(bits).to_string(),
                _ if bits <= 0xffff => bits.to_string(),
                _ => format!("{bits:#x}"),
            },
            Def::Undefined => "undefined".to_owned(),
            Def::Input(input) => self.input(input),
            Def::Param(_) | Def::Result(_) => {
                format!("v{}", self.numbers.map_or(value.index(), |(numbers, _)| numbers[value]))
            }
        }
    }

    fn input(&self, input: Input) -> String {
        let argument = |index: u16| match self.function.signature.arguments.get(index as usize) {
            Some(argument) if !argument.name.is_empty() => {
                format!("@{}", argument.name.escape_debug())
            }
            _ => format!("@{index}"),
        };
        match input {
            Input::Argument { index, offset: 0 } => argument(index),
            Input::Argument { index, offset } => format!("{}+{offset}", argument(index)),
            Input::ImageInfo { argument: index, field } => {
                format!("{}.{}", argument(index), snake_case(&field))
            }
            Input::Free(register) => format!("%{register}"),
            _ => snake_case(&input),
        }
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fences = |Fence { local, global, image }| -> String {
            let kinds = [(local, ".local"), (global, ".global"), (image, ".image")];
            kinds.into_iter().filter(|kind| kind.0).map(|kind| kind.1).collect()
        };
        match *self {
            Self::Math(function) => f.write_str(&snake_case(&function)),
            Self::Compare(comparison) => f.write_str(&snake_case(&comparison)),
            Self::Convert { from, saturate } => {
                write!(f, "convert{}.{}.to", if saturate { "_sat" } else { "" }, from.name())
            }
            Self::Load(access) | Self::Store(access) => {
                let name = if matches!(self, Self::Load(_)) { "load" } else { "store" };
                let volatile = if access.volatile { ".volatile" } else { "" };
                write!(f, "{name}{volatile}.align{}", access.align)
            }
            Self::Barrier(fence) => write!(f, "barrier{}", fences(fence)),
            Self::Fence(fence) => write!(f, "fence{}", fences(fence)),
            Self::Collective { scope, fold, combine } => {
                write!(f, "{}_{}_{}", snake_case(&scope), snake_case(&fold), snake_case(&combine))
            }
            Self::Vote { scope, all } => {
                write!(f, "{}_{}", snake_case(&scope), if all { "all" } else { "any" })
            }
            _ => f.write_str(&snake_case(self)),
        }
    }
}

/// `LocalId(0)` becomes `local_id.0`, and `ReadTexel { bti: 2 }` becomes `read_texel.bti2`.
fn snake_case(variant: &dyn fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && !text.is_empty() && !text.ends_with('.') {
            text.push('_');
        }
        match letter {
            '(' | '{' | ',' => text.push('.'),
            ')' | '}' | ':' | ' ' => {}
            _ => text.push(letter.to_ascii_lowercase()),
        }
    }
    text
}
