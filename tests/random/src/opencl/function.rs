//! A kernel with its types and its helper functions.

use std::rc::Rc;

use fastrand::Rng;

use super::{
    COUNTERS, Line, RESULTS, SLOT, WINDOW,
    statement::LOOPS,
    types::{Number, Record, Space, Type, UINT},
};
use crate::pick;

/// What every function is given.
const COMMON: &str = "global const uint *in, constant uint *table";
const UNIFORMS: &str = "uint u0, ulong u1";

#[derive(Clone)]
pub struct Variable {
    pub text: String,
    pub ty: Type,
}

#[derive(Clone)]
pub struct Pointer {
    /// A `#` stands for an index of 0 or 1.
    pub text: String,
    pub space: Space,
    /// Whether it is the fixed start of `SLOT` elements. Any other can be assigned to.
    pub is_slot: bool,
}

pub enum Parameter {
    Value(Type),
    Reference(Type),
    Window(Space),
}

pub struct Helper {
    pub name: String,
    pub result: Type,
    pub parameters: Vec<Parameter>,
}

pub struct Generator {
    pub rng: Rng,
    pub name: String,
    /// What pointers point to.
    pub element: Number,
    pub helpers: Vec<Rc<Helper>>,
    pub has_gotos: bool,
    records: Vec<Rc<Record>>,
    lines: Vec<Line>,
    pub depth: usize,
    /// Whether expressions must be the same for all items of a group.
    pub is_uniform: bool,
    pub labels: u32,
    pub labels_ahead: Vec<String>,
    pub labels_behind: Vec<String>,
    /// Those of the open loops.
    pub counters: Vec<String>,

    // These belong to the current function.
    pub variables: Vec<Variable>,
    pub pointers: Vec<Pointer>,
    /// `None` in the kernel.
    pub result: Option<Type>,
    pub calls_left: u32,
}

pub(super) fn program(mut rng: Rng, name: &str, element: Number, group: usize) -> Vec<Line> {
    let mut generator = Generator {
        has_gotos: rng.u32(..3) == 0,
        rng,
        name: name.into(),
        element,
        helpers: Vec::new(),
        records: Vec::new(),
        lines: Vec::new(),
        depth: 0,
        is_uniform: false,
        labels: 0,
        labels_ahead: Vec::new(),
        labels_behind: Vec::new(),
        counters: Vec::new(),
        variables: Vec::new(),
        pointers: Vec::new(),
        result: None,
        calls_left: 0,
    };
    generator.preamble();
    for _ in 0..generator.rng.u32(..3) {
        generator.helper();
    }
    generator.kernel(group);
    generator.lines
}

impl Generator {
    pub fn line(&mut self, text: String) {
        self.lines.push(Line { depth: self.depth, text, is_needed: false });
    }

    pub fn needed(&mut self, text: String) {
        self.lines.push(Line { depth: self.depth, text, is_needed: true });
    }

    fn preamble(&mut self) {
        self.needed("#pragma OPENCL FP_CONTRACT OFF".into());
        let entries: Vec<_> = (0..WINDOW).map(|_| self.constant(UINT)).collect();
        self.line(format!("constant uint {}_table[] = {{{}}};", self.name, entries.join(", ")));
        for index in 0..self.rng.u32(..3) {
            let record =
                Record::random(&mut self.rng, format!("{}_t{index}", self.name), &self.records);
            let is_packed = self.rng.u32(..8) == 0;
            self.line(record.definition(is_packed));
            self.records.push(record.into());
        }
    }

    fn initializer(&mut self, ty: &Type) -> String {
        let parts = match ty {
            Type::Number(number) if self.rng.bool() => return self.constant(*number),
            Type::Number(number) => {
                let seed = format!("in[(get_global_id(0) + {}) % 64]", self.rng.u32(..64));
                return self.coerce(&seed, UINT, *number);
            }
            Type::Array(element, length) => vec![Type::clone(element); *length],
            Type::Record(record) => record.members[..if record.is_union { 1 } else { 3 }].to_vec(),
        };
        // What an initializer leaves out is zero.
        let given = if self.rng.bool() {
            parts.len().min(4)
        } else {
            self.rng.usize(1..=parts.len().min(4))
        };
        let values: Vec<_> = parts[..given].iter().map(|part| self.initializer(part)).collect();
        format!("{{{}}}", values.join(", "))
    }

    fn declare_variables(&mut self, count: usize) {
        let counters: String = (0..LOOPS).map(|index| format!(", i{index} = 0")).collect();
        self.line(format!("int fuel = 3{counters};"));
        let records = self.records.iter().cloned().map(Type::Record);
        let others = (0..count).map(|_| Type::random(&mut self.rng, &[]));
        for (index, ty) in records.chain(others).collect::<Vec<_>>().into_iter().enumerate() {
            let (text, value) = (format!("v{index}"), self.initializer(&ty));
            let qualifier =
                if ty.scalars() == 1 && self.rng.u32(..16) == 0 { "volatile " } else { "" };
            self.line(format!("{qualifier}{} = {value};", ty.declare(&text)));
            self.variables.push(Variable { text, ty });
        }
    }

    fn declare_slot(&mut self, name: &str, space: Space, definition: String) {
        self.line(definition);
        self.pointers.push(Pointer { text: name.into(), space, is_slot: true });
    }

    fn declare_private_slot(&mut self) {
        let ty = Type::Array(Type::Number(self.element).into(), SLOT);
        let definition = format!("{} = {};", ty.declare("own"), self.initializer(&ty));
        self.declare_slot("own", Space::Private, definition);
    }

    /// Pointers in variables, in private arrays and in structures.
    fn declare_pointers(&mut self) {
        for index in 0..self.rng.u32(..3) {
            let (first, space) = self.any_window(1);
            let ty = format!("{}{} *", space.qualifier(), self.element);
            let second = self.window(space, 0).expect("one was just found there");
            let (definition, suffix) = match self.rng.u32(..5) {
                0 => (format!("{ty}p{index}[2] = {{{first}, {second}}};"), "[#]"),
                1 => (format!("struct {{ char c; {ty}to; }} p{index} = {{1, {first}}};"), ".to"),
                _ => (format!("{ty}p{index} = {first};"), ""),
            };
            self.line(definition);
            self.pointers.push(Pointer {
                text: format!("p{index}{suffix}"),
                space,
                is_slot: false,
            });
        }
    }

    fn helper(&mut self) {
        let name = format!("{}_f{}", self.name, self.helpers.len());
        let record = self.rng.choice(&self.records).cloned().map(Type::Record);
        let number = Type::Number(Number::any(&mut self.rng));
        let result = record.clone().filter(|_| self.rng.u32(..3) == 0).unwrap_or(number.clone());
        let mut parameters = vec![Parameter::Value(number)];
        for _ in 0..self.rng.u32(1..=2) {
            parameters.push(Parameter::Window(pick(&mut self.rng, &Space::ALL)));
        }
        let kind = pick(&mut self.rng, &[Parameter::Value, Parameter::Reference]);
        parameters.extend(record.map(kind));

        (self.variables, self.pointers, self.calls_left) = (Vec::new(), Vec::new(), 1);
        let declared = parameters
            .iter()
            .enumerate()
            .map(|(index, it)| self.parameter(it, format!("x{index}")));
        let list = declared.collect::<Vec<_>>().join(", ");
        let prefix =
            pick(&mut self.rng, &["", "static ", "static inline ", "__attribute__((noinline)) "]);
        self.line(format!("{prefix}{}({COMMON}, {UNIFORMS}, {list}) {{", result.declare(&name)));
        (self.depth, self.result) = (1, Some(result.clone()));
        self.declare_variables(1);
        let count = self.rng.u32(1..6);
        self.region(count);
        let value = self.returned(&result);
        self.needed(format!("return {value}; }}"));
        (self.depth, self.result) = (0, None);
        self.helpers.push(Helper { name, result, parameters }.into());
    }

    fn parameter(&mut self, parameter: &Parameter, name: String) -> String {
        match parameter {
            Parameter::Value(ty) => {
                self.variables.push(Variable { text: name.clone(), ty: ty.clone() });
                ty.declare(&name)
            }
            Parameter::Reference(ty) => {
                self.variables.push(Variable { text: format!("(*{name})"), ty: ty.clone() });
                ty.declare(&format!("*{name}"))
            }
            &Parameter::Window(space) => {
                self.pointers.push(Pointer { text: name.clone(), space, is_slot: false });
                format!("{}{} *{name}", space.qualifier(), self.element)
            }
        }
    }

    fn kernel(&mut self, group: usize) {
        let (name, element) = (&self.name, self.element);
        self.needed(format!(
            "kernel void {name}(global {element} *a, global {element} *b, {COMMON}, \
             global uint *out, local {element} *given, {UNIFORMS}) {{"
        ));
        (self.variables, self.pointers, self.calls_left, self.depth) =
            (Vec::new(), Vec::new(), 3, 1);
        for buffer in ["a", "b"] {
            let definition =
                format!("global {element} *my_{buffer} = {buffer} + {SLOT} * get_global_id(0);");
            self.declare_slot(&format!("my_{buffer}"), Space::Global, definition);
        }
        if self.rng.u32(..3) == 0 {
            self.declare_private_slot();
        }
        let has_local = self.rng.u32(..5) < 2;
        if has_local {
            self.declare_local_memory(group);
        }
        let count = self.rng.usize(1..4);
        self.declare_variables(count);
        self.declare_pointers();

        let count =
            if self.rng.u32(..30) == 0 { self.rng.u32(20..50) } else { self.rng.u32(3..14) };
        if has_local {
            self.exchange(count / 2, group);
        }
        self.region(if has_local { count / 2 } else { count });
        for index in 0..RESULTS {
            let (place, ty) = self.place(0);
            let folded = if ty.bits == 64 { format!("{place} ^ {place} >> 32") } else { place };
            let (at, value) = (COUNTERS.len() + index, self.coerce(&folded, ty, UINT));
            self.line(format!("out[{RESULTS} * get_global_id(0) + {at}] = {value};"));
        }
        self.needed("}".into());
    }

    /// One line both declares a pointer and fills what it points to, so neither goes alone.
    fn declare_local_memory(&mut self, group: usize) {
        let element = self.element;
        let shared = match self.rng.bool() {
            true => format!("local {element} shared[{}];", group * SLOT),
            false => format!("local {element} *shared = given;"),
        };
        let definition = format!(
            "{shared} local {element} *mine = shared + {SLOT} * get_local_id(0); \
             for (int i = 0; i < {SLOT}; i++) mine[i] = b[{SLOT} * get_global_id(0) + i];"
        );
        self.declare_slot("mine", Space::Local, definition);
        if self.rng.u32(..4) == 0 {
            let text = "stash[get_local_id(0)]".to_owned();
            self.line(format!("global {element} *local stash[{group}]; {text} = my_b;"));
            self.pointers.push(Pointer { text, space: Space::Global, is_slot: false });
        }
    }
}
