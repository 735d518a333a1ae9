//! The state of a kernel under construction, and its outline: variables are set from the inputs,
//! changed by random statements, and stored.

use fastrand::Rng;

use super::{
    Feature, Kernel, Recipe,
    arguments::Arguments,
    pointer::Pointer,
    writer::{Register, Writer},
};
use genplay::{
    ir::{Type, Width},
    run::launch::Launch,
};

const NAME: &str = "random";
/// Bytes of the output that each variable has, for each item.
pub const RESULT_BYTES: u32 = 8;

/// Integers are listed as unsigned, and read with either sign.
#[derive(Clone, Copy)]
pub struct Value {
    pub register: Register,
    pub ty: Type,
    /// Whether it is sure to be equal in all items of a group.
    pub is_uniform: bool,
}

/// Which items are known to run the code together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Together {
    Unknown,
    /// Those of a thread that took the same branches, as often.
    Structured,
    Group,
}

pub struct Generator {
    pub rng: Rng,
    pub recipe: Recipe,
    pub out: Writer,
    pub arguments: Arguments,
    /// Those in use, but for bool.
    pub types: Vec<Type>,
    /// Set at the start, assigned anywhere, and stored at the end.
    pub variables: Vec<Value>,
    pub pointers: Vec<Pointer>,
    /// Values whose definitions dominate this point.
    pub temporaries: Vec<Value>,
    /// Takes in values that later statements might overwrite unseen.
    pub checksum: Register,
    pub together: Together,
    /// The labels that an exit may jump to, each with how it is reached.
    pub exits: Vec<(u32, Together)>,
    /// How many more statements to write.
    pub budget: u32,
}

pub fn generate(recipe: Recipe, mut rng: Rng) -> Kernel {
    let types = [
        (Type::U32, true),
        (Type::U32, true),
        (Type::U8, recipe.has(Feature::Narrow)),
        (Type::U16, recipe.has(Feature::Narrow)),
        (Type::U64, recipe.has(Feature::Long)),
        (Type::F32, recipe.has(Feature::Float)),
        (Type::F16, recipe.has(Feature::Half)),
        (Type::F64, recipe.has(Feature::Double)),
    ];
    let count = if recipe.has(Feature::Pressure) { rng.u32(24..140) } else { rng.u32(2..10) };
    let mut out = Writer::default();
    let (arguments, launch) = Arguments::declare(&recipe, count + 1, &mut rng, &mut out);
    let checksum = out.op("MOV", Type::U32, &[arguments.item]);
    let mut generator = Generator {
        rng,
        recipe,
        out,
        types: types.iter().filter(|row| row.1).map(|row| row.0).collect(),
        variables: Vec::new(),
        pointers: Vec::new(),
        temporaries: arguments.values.clone(),
        arguments,
        checksum,
        together: Together::Group,
        exits: Vec::new(),
        budget: recipe.size,
    };
    generator.clear_memory();
    (0..count).for_each(|_| generator.add_variable());
    if recipe.has(Feature::Pointers) {
        (0..2).for_each(|_| generator.add_pointer());
    }
    while generator.budget > 0 {
        generator.statement(0);
    }
    generator.early_return();
    generator.store_results();
    let launch = Launch { kernel: NAME.to_owned(), ..launch };
    Kernel { text: generator.out.finish(NAME), launch }
}

impl Generator {
    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.recipe.has(feature)
    }

    pub fn any_type(&mut self) -> Type {
        self.types[self.rng.usize(..self.types.len())]
    }

    pub fn integer_type(&mut self) -> Type {
        Some(self.any_type()).filter(|ty| ty.is_integer()).unwrap_or(Type::U32)
    }

    pub fn either_sign(&mut self, ty: Type) -> Type {
        if ty.is_integer() && self.rng.bool() { ty.width().signed() } else { ty }
    }

    fn add_variable(&mut self) {
        let ty = if self.one_in(6) { Type::Bool } else { self.any_type() };
        let is_uniform = self.one_in(4);
        let value = self.fresh(ty, is_uniform);
        let register = self.out.op("MOV", ty, &[value]);
        self.variables.push(Value { register, ty, is_uniform });
    }

    /// Changes a variable. Even one that is not uniform is often given a uniform value.
    pub fn assignment(&mut self) {
        let Value { register, ty, is_uniform } =
            self.variables[self.rng.usize(..self.variables.len())];
        if is_uniform && self.together != Together::Group {
            let ty = self.any_type();
            let value = self.expression(ty, false, 3);
            return self.absorb(value, ty);
        }
        let (is_uniform, depth) = (is_uniform || self.one_in(5), self.rng.u32(..4));
        if ty != Type::Bool && self.one_in(8) {
            // A swap in a loop needs parallel copies.
            let other = self.variables[self.rng.usize(..self.variables.len())];
            if other.ty == ty && !other.is_uniform && !is_uniform {
                let held = self.out.op("MOV", ty, &[register]);
                self.out.assign(register, "MOV", ty, &[other.register]);
                return self.out.assign(other.register, "MOV", ty, &[held]);
            }
        }
        let value = self.expression(ty, is_uniform, depth);
        match self.rng.u32(..3) {
            0 => self.out.assign(register, "MOV", ty, &[value]),
            1 if !ty.is_float() => self.out.assign(register, "XOR", ty, &[register, value]),
            _ if ty == Type::Bool => self.out.assign(register, "MOV", ty, &[value]),
            _ => self.out.assign(register, "ADD", ty, &[register, value]),
        }
    }

    /// Only what holds of any time shows in the results.
    pub fn timestamp(&mut self) {
        let time = self.out.register(Width::Dword);
        self.out.line(format_args!("READ_ARF {time} arf:11"));
        let odd = self.out.with("OR", Type::U32, time, 1);
        let lowest = self.out.op("FBL", Type::U32, &[odd]);
        self.absorb(lowest, Type::U32);
    }

    /// Makes a value show in the results, and offers it to later statements.
    pub fn absorb(&mut self, register: Register, ty: Type) {
        let (bits, width) = self.observe(register, ty);
        let dwords = match width {
            Width::Qword => self.out.bitcast(Type::U32, Type::U64, &[bits]),
            Width::Dword => vec![bits],
            _ => vec![self.out.convert("CVT", Type::U32, width.unsigned(), bits)],
        };
        for dword in dwords {
            let scaled = self.out.with("MUL", Type::U32, self.checksum, 33);
            self.out.assign(self.checksum, "ADD", Type::U32, &[scaled, dword]);
        }
        let ty = if ty.is_integer() { ty.width().unsigned() } else { ty };
        self.temporaries.push(Value { register, ty, is_uniform: false });
    }

    /// The bits of a value, with all NaNs made alike.
    pub fn observe(&mut self, value: Register, ty: Type) -> (Register, Width) {
        if ty == Type::Bool {
            let [yes, no] = [1, 0].map(|bits| self.out.integer(Type::U32, bits));
            return (self.out.op("SEL", Type::U32, &[value, yes, no]), Width::Dword);
        }
        if !ty.is_float() {
            return (value, ty.width());
        }
        let is_number = self.out.compare("EQ", ty, value, value);
        let other = self.out.real(ty, 77.0);
        (self.out.op("SEL", ty, &[is_number, value, other]), ty.width())
    }

    fn store_results(&mut self) {
        let checksum = Value { register: self.checksum, ty: Type::U32, is_uniform: false };
        let values: Vec<_> = self.variables.iter().copied().chain([checksum]).collect();
        let size = values.len() as u32 * RESULT_BYTES;
        let start = self.out.with("MUL", Type::U32, self.arguments.item, size.into());
        for (index, value) in (0..).zip(values) {
            let (bits, width) = self.observe(value.register, value.ty);
            let offset = self.out.with("ADD", Type::U32, start, (index * RESULT_BYTES).into());
            let place = self.place(self.arguments.results, offset);
            self.store(&place, width.unsigned(), width >= Width::Dword, &[bits]);
        }
    }
}
