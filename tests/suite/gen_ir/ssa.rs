//! Dominators, the SSA builder and the verifier, on random graphs.

use fastrand::Rng;
use genplay::ir::{
    self, BlockId, Cfg, Def, Edge, Function, Op, Origin, Terminator, Type, Value, Variables, Width,
};

fn random_graph(rng: &mut Rng) -> Function {
    let mut function = Function::new(Default::default());
    let count = rng.usize(2..24);
    (1..count).for_each(|_| _ = function.add_block());
    let condition = function.constant(1, Width::Bool);
    for (index, block) in function.blocks.iter_mut().enumerate() {
        let [next, any] = [(index + 1).min(count - 1), rng.usize(1..count)].map(BlockId::new);
        block.terminator = match rng.u32(..6) {
            0 => Terminator::Jump(Edge::to(any)),
            1 => Terminator::Jump(Edge::to(next)),
            2 | 3 => Terminator::Branch(condition, [next, any].map(Edge::to)),
            _ => Terminator::Branch(condition, [any, next].map(Edge::to)),
        };
    }
    function
}

#[test]
fn a_block_dominates_what_cannot_be_reached_without_it() {
    for seed in 0..300 {
        let function = random_graph(&mut Rng::with_seed(seed));
        let cfg = Cfg::new(&function);
        for &above in &cfg.order {
            let mut cut = function.clone();
            cut.blocks[above].terminator = Terminator::Return;
            let without = Cfg::new(&cut);
            for &below in &cfg.order {
                let is_cut_off = below == above || !without.is_reachable(below);
                assert_eq!(cfg.dominates(above, below), is_cut_off, "seed {seed}");
            }
        }
    }
}

#[test]
fn every_read_sees_the_last_write_on_any_path() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let mut function = random_graph(&mut rng);
        let mut builder = Variables::default();
        let variables = [(); 4].map(|()| builder.declare(Width::Dword));
        // Each step reads one variable into a `Keep`, and sets another to that or to a constant.
        let mut steps = vec![Vec::new(); function.blocks.len()];
        for number in 0..rng.u64(..30) {
            let (block, from, to) =
                (BlockId::new(rng.usize(..steps.len())), rng.usize(..4), rng.usize(..4));
            let read = builder.get(&mut function, block, variables[from]);
            let keep = function.add_inst(Op::Keep, Type::U32, &[read], 0, Origin::default());
            function.blocks[block].insts.push(keep);
            let constant = rng.bool().then_some(number);
            let value = constant.map_or(read, |bits| function.constant(bits, Width::Dword));
            builder.set(block, variables[to], value);
            steps[block.index()].push((keep, from, to, constant));
        }
        builder.finish(&mut function);
        ir::verify(&function).unwrap();

        let (mut block, mut held) = (Function::ENTRY, [None; 4]);
        let mut params = vec![None; function.values.len()];
        let value_of = |value: Value, params: &[Option<u64>]| match function.values[value].def {
            Def::Const(bits) => Some(bits),
            _ => params[value.index()],
        };
        for _ in 0..100 {
            for &(keep, from, to, constant) in &steps[block.index()] {
                assert_eq!(
                    value_of(function.insts[keep].args[0], &params),
                    held[from],
                    "seed {seed}"
                );
                held[to] = constant.or(held[from]);
            }
            let edge = rng.choice(function.blocks[block].terminator.edges()).unwrap();
            let passed: Vec<_> = edge.args.iter().map(|&arg| value_of(arg, &params)).collect();
            block = edge.to;
            function.blocks[block]
                .params
                .iter()
                .zip(passed)
                .for_each(|(param, it)| params[param.index()] = it);
        }
    }
}

#[test]
fn the_verifier_finds_each_broken_invariant() {
    let input = super::read(&crate::corpus::Case::named("collatz").read("kernel.gir"));
    type Breakage = fn(&mut Function);
    let breakages: [(Breakage, &str); 7] = [
        (|it| _ = it.add_param(Function::ENTRY, Width::Dword), "the first block"),
        (|it| it.blocks[0].insts.push(0.into()), "also defined"),
        (|it| it.blocks[0].insts.swap(0, 1), "not defined on every path"),
        (|it| _ = it.add_param(1.into(), Width::Byte), "does not fit"),
        (|it| it.insts[1].guard = Some(it.constant(1, Width::Bool)), "guard"),
        (|it| it.insts[0].args[0] = it.constant(1, Width::Byte), "cannot be a byte"),
        (|it| it.insts[0].op = Op::Lerp, "does not exist"),
    ];
    for (breakage, words) in breakages {
        let mut function = super::kernel(&input).clone();
        breakage(&mut function);
        let message = ir::verify(&function).unwrap_err().message;
        assert!(message.contains(words), "{message}");
    }
}
