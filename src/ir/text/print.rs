//! Prints a function, in text that reads back as the same function.

use std::fmt::{self, Write};

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{header, words};
use crate::ir::{
    ArgumentKind, BlockId, Cfg, Def, Edge, Function, Input, Inst, Origin, Space, Terminator, Type,
    Types, Value, Width,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub origin: Origin,
}

impl Function {
    /// Values and blocks are numbered by their indices, which stay the same from pass to pass.
    pub fn lines(&self) -> Vec<Line> {
        let cfg = Cfg::new(self);
        Printer::new(self, &cfg, false).lines()
    }

    /// One instruction, as `lines` shows it.
    pub fn show(&self, inst: &Inst) -> String {
        Printer::new(self, &Cfg::new(self), false).inst(inst)
    }

    pub fn show_value(&self, value: Value) -> String {
        Printer::new(self, &Cfg::new(self), false).value(value, self.width(value).unsigned())
    }
}

/// Values and blocks are numbered as they appear, so that equal functions give equal text.
impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = Printer::new(self, &Cfg::new(self), true).lines();
        lines.iter().try_for_each(|line| writeln!(f, "{}", line.text))
    }
}

struct Printer<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    renumbers: bool,
    /// Of each parameter and result in a reachable block.
    names: IndexVec<Value, Option<String>>,
    arguments: Vec<String>,
    objects: Vec<String>,
}

fn list(items: &mut dyn Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl<'a> Printer<'a> {
    fn new(function: &'a Function, cfg: &'a Cfg, renumbers: bool) -> Self {
        // SSA construction leaves a parameter unnamed, and it stands for what is passed to it.
        let mut sources = function.names.clone();
        // Only edges from above count, so that one pass settles every name.
        for &id in &cfg.order {
            let is_forward = |edge: &&Edge| cfg.position(edge.to) > cfg.position(id);
            for edge in function.blocks[id].terminator.edges().iter().filter(is_forward) {
                let pairs = function.blocks[edge.to].params.iter().zip(&edge.args);
                pairs.for_each(|(&param, &arg)| sources.inherit(param, arg));
            }
        }
        let mut names = index_vec::index_vec![None; function.values.len()];
        let (mut taken, mut unnamed) = (FxHashMap::<String, u32>::default(), 0..);
        for value in cfg.order.iter().flat_map(|&id| function.blocks[id].defined(&function.insts)) {
            let plain = |letter| if words::is_name_letter(letter) { letter } else { '_' };
            let source = sources.get(value).map(|it| it.chars().map(plain).collect::<String>());
            names[value] = Some(match source.filter(|name| !name.is_empty()) {
                Some(name) => {
                    match *taken.entry(name.clone()).and_modify(|it| *it += 1).or_default() {
                        0 => format!("%{name}"),
                        earlier => {
                            format!("%{name}.{}", if renumbers { earlier } else { value.raw() })
                        }
                    }
                }
                None => format!("v{}", unnamed.next().filter(|_| renumbers).unwrap_or(value.raw())),
            });
        }
        let [arguments, objects] = words::references(&function.signature);
        Self { function, cfg, renumbers, names, arguments, objects }
    }

    fn lines(&self) -> Vec<Line> {
        let unplaced = |text| Line { text, origin: Origin::default() };
        let mut lines: Vec<_> =
            header::print(&self.function.signature).into_iter().map(unplaced).collect();
        for &id in &self.cfg.order {
            let block = &self.function.blocks[id];
            let param =
                |&it: &Value| format!("{}: {}", self.name(it), self.function.width(it).name());
            lines.push(unplaced(self.label(id, list(&mut block.params.iter().map(param))) + ":"));
            for inst in block.insts.iter().map(|&inst| &self.function.insts[inst]) {
                lines.push(Line { text: format!("  {}", self.inst(inst)), origin: inst.origin });
            }
            let text = match &block.terminator {
                Terminator::Return => "  return".to_owned(),
                Terminator::Jump(edge) => format!("  jump {}", self.edge(edge)),
                Terminator::Branch(condition, [yes, no]) => {
                    let condition = self.value(*condition, Type::Bool);
                    format!("  branch {condition}, {}, {}", self.edge(yes), self.edge(no))
                }
            };
            lines.push(Line { text, origin: block.origin });
        }
        lines
    }

    fn label(&self, block: BlockId, values: String) -> String {
        let number = if self.renumbers { self.cfg.position(block) } else { block.index() };
        if values.is_empty() { format!("b{number}") } else { format!("b{number}({values})") }
    }

    fn edge(&self, edge: &Edge) -> String {
        let arg = |&arg: &Value| self.value(arg, self.function.width(arg).unsigned());
        self.label(edge.to, list(&mut edge.args.iter().map(arg)))
    }

    fn inst(&self, inst: &Inst) -> String {
        let mut text = list(&mut inst.results.iter().map(|&result| self.name(result)));
        _ = write!(text, "{}{}", if text.is_empty() { "" } else { " = " }, inst.op);
        if inst.op.properties().types != Types::Ignored {
            _ = write!(text, ".{}", inst.ty.name());
        }
        let is_access = inst.op.is_access() && inst.args.len() >= 2;
        let space = is_access.then(|| self.function.space_of(inst)).flatten();
        let arg = |index: usize| {
            self.value(inst.args[index], inst.op.argument_type(inst.ty, index, space))
        };
        let location = is_access.then(|| {
            let named = space.and_then(|space| self.space(space));
            format!(
                "{}[{}]",
                named.map_or_else(|| format!("space({})", arg(0)), String::from),
                arg(1)
            )
        });
        let rest = (if is_access { 2 } else { 0 }..inst.args.len()).map(arg);
        if !inst.args.is_empty() {
            _ = write!(text, " {}", list(&mut location.into_iter().chain(rest)));
        }
        if let Some(guard) = inst.guard {
            _ = write!(text, " if {}", self.value(guard, Type::Bool));
        }
        text
    }

    fn space(&self, space: Space) -> Option<&str> {
        let Space::Buffer(bti) = space else { return Some(space.name()) };
        let signature = &self.function.signature;
        let is_buffer =
            |&index: &usize| signature.arguments[index].kind == ArgumentKind::Global { bti };
        signature.bound_at(bti).filter(is_buffer).map(|index| &*self.arguments[index])
    }

    fn name(&self, value: Value) -> String {
        self.names[value].clone().unwrap_or_else(|| format!("v{}", value.raw()))
    }

    /// The reader takes a constant or an input to be as wide as `ty`, unless a suffix says otherwise.
    fn value(&self, value: Value, ty: Type) -> String {
        let width = self.function.width(value);
        let text = match self.function.values[value].def {
            Def::Param(_) | Def::Result(_) => return self.name(value),
            Def::Input(input) if input.width() == Some(width) => return self.input(input),
            Def::Input(input) => self.input(input),
            Def::Const(bits) => {
                constant(bits, if ty.width() == width { ty } else { width.unsigned() })
            }
            Def::Undefined => words::UNDEFINED.to_owned(),
        };
        if ty.width() == width { text } else { format!("{text}:{}", width.name()) }
    }

    fn input(&self, input: Input) -> String {
        let refer = |names: &[String], index: usize| names.get(index).cloned().unwrap_or_default();
        match input {
            Input::Argument { index, offset: 0 } => refer(&self.arguments, index.into()),
            Input::Argument { index, offset } => {
                format!("{}+{offset}", refer(&self.arguments, index.into()))
            }
            Input::ImageInfo { argument, field } => {
                format!("{}.{}", refer(&self.arguments, argument.into()), field.row())
            }
            Input::BufferOffset(index) => {
                format!("{}.{}", refer(&self.arguments, index.into()), words::BUFFER_OFFSET)
            }
            Input::Object(index) => refer(&self.objects, index as usize),
            Input::Free(register) => format!("{}{register}", words::FREE),
            _ => words::builtin_inputs()
                .find(|it| it.1 == input)
                .map_or_else(|| format!("{input:?}"), |it| it.0),
        }
    }
}

fn constant(bits: u64, ty: Type) -> String {
    match ty {
        _ if ty.width() == Width::Bool => (bits != 0).to_string(),
        // Only its bits tell one NaN from another.
        _ if ty.is_float() && ty.real(bits).is_nan() => format!("{bits:#x}"),
        Type::F64 => format!("{:?}", ty.real(bits)),
        Type::F16 | Type::F32 => format!("{:?}", ty.real(bits) as f32),
        _ if ty.integer(bits).abs() <= 0xffff => ty.integer(bits).to_string(),
        _ => format!("{bits:#x}"),
    }
}
