//! Statements. Every variable is declared at the top of its function, so a `goto` may go anywhere.

use super::{
    COUNTERS, SLOT, WINDOW,
    function::{Generator, Parameter, Variable},
    types::{Number, Type},
};
use crate::pick;

/// The loops that may be open at once. Each has its counter.
pub const LOOPS: usize = 2;

impl Generator {
    /// Statements with the labels that their `goto`s need. No jump leaves them.
    pub fn region(&mut self, count: u32) {
        self.statements(count);
        for label in std::mem::take(&mut self.labels_ahead) {
            self.line(format!("{label}:;"));
        }
        self.labels_behind.clear();
    }

    fn statements(&mut self, mut count: u32) {
        while count > 0 {
            let inner = self.rng.u32(..count.min(6));
            count -= if inner > 0 && self.rng.u32(..5) < 2 {
                self.compound(inner);
                inner + 1
            } else {
                self.simple();
                1
            };
        }
    }

    /// `head` ends in an opening brace.
    fn block(&mut self, head: String, tail: &str, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        body(self);
        self.needed(tail.into());
        self.depth -= 1;
    }

    fn compound(&mut self, count: u32) {
        match self.rng.u32(..8) {
            0..3 if self.counters.len() < LOOPS => self.repeat(count),
            3 => {
                let head = format!("switch ({} % 8) {{", self.uint(1));
                self.block(head, "}", |this| {
                    for case in ["case 0", "case 1: case 5", "default", "case 2", "case 3"]
                        .iter()
                        .take(count as usize + 1)
                    {
                        this.line(format!("{case}:;"));
                        this.simple();
                        if this.rng.u32(..3) > 0 {
                            this.line("break;".into());
                        }
                    }
                });
            }
            _ => {
                let (head, others) =
                    (format!("if {} {{", self.condition(1)), self.rng.u32(..count));
                self.block(head, "}", |this| {
                    this.statements(count - others);
                    if others > 0 {
                        this.line("} else {".into());
                        this.statements(others);
                    }
                });
            }
        }
    }

    /// Nothing but a loop's own head writes its counter, so it ends wherever it is entered.
    fn repeat(&mut self, count: u32) {
        let counter = format!("i{}", self.counters.len());
        let bound = match self.rng.bool() {
            true => self.rng.u32(1..5).to_string(),
            false => format!("(int)({} % 5)", self.uint(1)),
        };
        let (head, tail) = match self.rng.u32(..4) {
            0 => (format!("{counter} = 0; do {{"), format!("}} while (++{counter} < {bound});")),
            _ => (format!("for ({counter} = 0; {counter} < {bound}; {counter}++) {{"), "}".into()),
        };
        self.counters.push(counter);
        self.block(head, &tail, |this| this.statements(count));
        self.counters.pop();
    }

    fn simple(&mut self) {
        if self.has_gotos && self.rng.u32(..5) == 0 {
            self.label();
        }
        let statement = match self.rng.u32(..24) {
            0..3 if self.has_gotos => Some(self.goto()),
            3 | 4 if !self.counters.is_empty() => Some(format!(
                "if {} {};",
                self.condition(0),
                pick(&mut self.rng, &["break", "continue"])
            )),
            5..8 => self.call(),
            8 | 9 => self.redirect(),
            10 => self.copy(),
            11 => Some(self.copy_loop()),
            12 => self.vector_store(),
            13 => Some(self.atomic_or_return()),
            _ => None,
        };
        let statement = statement.unwrap_or_else(|| self.assignment());
        self.line(statement);
    }

    fn assignment(&mut self) -> String {
        let ((place, ty), depth) = (self.place(1), self.rng.u32(1..=2));
        self.is_uniform = self.rng.u32(..8) == 0;
        let value = self.value(ty, depth);
        self.is_uniform = false;
        let op = pick(&mut self.rng, &["=", "=", "^=", if ty.is_signed { "^=" } else { "+=" }]);
        format!("{place} {op} {value};")
    }

    fn new_label(&mut self) -> String {
        self.labels += 1;
        format!("l{}", self.labels)
    }

    fn label(&mut self) {
        let label = self.labels_ahead.pop().unwrap_or_else(|| self.new_label());
        self.line(format!("{label}:;"));
        self.labels_behind.push(label);
    }

    /// A jump back uses up fuel.
    fn goto(&mut self) -> String {
        let condition = self.condition(0);
        if !self.labels_behind.is_empty() && self.rng.bool() {
            let label = pick(&mut self.rng, &self.labels_behind);
            return format!("if ({condition} && fuel-- > 0) goto {label};");
        }
        let label = self.new_label();
        self.labels_ahead.push(label.clone());
        self.rng.shuffle(&mut self.labels_ahead);
        format!("if {condition} goto {label};")
    }

    /// Some part of a variable that has this type, and that is no member of a union or of a
    /// packed structure if `is_whole`.
    fn find(&mut self, ty: &Type, is_whole: bool) -> Option<String> {
        if is_whole {
            let candidates: Vec<_> = self.variables.iter().filter(|it| it.ty == *ty).collect();
            return self.rng.choice(candidates).map(|it| it.text.clone());
        }
        (0..8).map(|_| self.part(1, &|part| part == ty)).find(|it| it.ty == *ty).map(|it| it.text)
    }

    /// The helper's effects come before the assignment, whose place is fixed.
    fn call(&mut self) -> Option<String> {
        let helper = self.rng.choice(&self.helpers).filter(|_| self.calls_left > 0)?.clone();
        let argument = |parameter: &Parameter| match parameter {
            Parameter::Value(Type::Number(ty)) => Some(self.value(*ty, 1)),
            Parameter::Value(ty) => self.find(ty, false),
            Parameter::Reference(ty) => Some(format!("&{}", self.find(ty, true)?)),
            Parameter::Window(space) => self.window(*space, 1),
        };
        let arguments = helper.parameters.iter().map(argument).collect::<Option<Vec<_>>>()?;
        let call = format!("{}(in, table, u0, u1, {})", helper.name, arguments.join(", "));
        self.calls_left -= 1;
        let Variable { text, ty } = self.part(0, &|part| *part == helper.result);
        let value = match (&helper.result, &ty) {
            (Type::Number(from), Type::Number(to)) => self.coerce("result", *from, *to),
            (from, to) if from == to => "result".into(),
            _ => return Some(call + ";"),
        };
        Some(format!("{{ {} = {call}; {text} = {value}; }}", helper.result.declare("result")))
    }

    fn redirect(&mut self) -> Option<String> {
        let variables: Vec<_> = self.pointers.iter().filter(|it| !it.is_slot).collect();
        let pointer = self.rng.choice(variables)?.clone();
        let place = pointer.text.replace('#', &self.index(2, 1));
        Some(format!("{place} = {};", self.window(pointer.space, 1)?))
    }

    /// The copy goes through a temporary, since two members of a union may overlap.
    fn copy(&mut self) -> Option<String> {
        let Variable { text, ty } = self.part(1, &|ty| matches!(ty, Type::Record(_)));
        Some(format!("{{ {} = {}; {text} = copy; }}", ty.declare("copy"), self.find(&ty, false)?))
    }

    /// clang may vectorise this behind a test of whether the two overlap, or make a `memmove` of it.
    fn copy_loop(&mut self) -> String {
        let [(to, to_space), (from, from_space)] = [(); 2].map(|()| self.any_window(1));
        let (element, count) = (self.element, self.index(WINDOW + 1, 1));
        let change =
            if self.rng.bool() { format!(" ^ {}", self.constant(element)) } else { String::new() };
        format!(
            "{{ {}{element} *to = {to}; {}{element} *from = {from}; \
             for (int i = 0, n = {count}; i < n; i++) to[i] = from[i]{change}; }}",
            to_space.qualifier(),
            from_space.qualifier()
        )
    }

    fn vector_store(&mut self) -> Option<String> {
        let lanes = pick(&mut self.rng, &[2, 3, 4, 8]);
        let ty = (self.element.lanes == 1).then_some(Number { lanes, ..self.element })?;
        let (value, index) = (self.value(ty, 1), self.index(WINDOW / lanes, 1));
        Some(format!("vstore{lanes}({value}, {index}, {});", self.any_window(1).0))
    }

    /// Each counter has one operation, whose order does not matter.
    fn atomic_or_return(&mut self) -> String {
        if let Some(result) = self.result.clone() {
            return format!("if {} return {};", self.condition(0), self.returned(&result));
        }
        let counter = self.rng.usize(..COUNTERS.len());
        format!("{}(out + {counter}, {});", COUNTERS[counter], self.uint(1))
    }

    pub fn returned(&mut self, ty: &Type) -> String {
        match ty {
            Type::Number(number) => self.value(*number, 1),
            record => self.find(record, true).expect("each function has a variable of each record"),
        }
    }

    /// Statements, and then a look at another item's local memory. All items must come here.
    pub fn exchange(&mut self, count: u32, group: usize) {
        let body = |this: &mut Self| {
            this.region(count);
            let (ty, index) = (this.element, this.index(group * SLOT, 1));
            let (place, to) = this.place(0);
            let (value, barrier) = (this.coerce("seen", ty, to), "barrier(CLK_LOCAL_MEM_FENCE);");
            this.line(format!(
                "{{ {barrier} {ty} seen = shared[{index}]; {barrier} {place} ^= {value}; }}"
            ));
        };
        match self.rng.u32(..3) {
            0 => self.block("for (uint round = 0; round <= u0 % 3; round++) {".into(), "}", body),
            _ => body(self),
        }
    }
}
