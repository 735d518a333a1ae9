//! The load and store vectorizer: lets neighbouring accesses of a block share a message.
//!
//! ```text
//! v = load @x[a]
//! w = load @x[a + 4]     =>     v, w = load @x[a]
//! ```
//!
//! Loads move up to the first of their group, and stores down to the last. Neither passes an access
//! that may touch the same bytes.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::{
    ir::{
        Access, BlockId, InstId, Op, Rewrite, Type, Value, Values, Width,
        analysis::alias::{Extent, Spaces, elements},
    },
    middle::rewrite::{
        Builder, Unit,
        bytes::{Bytes, MESSAGE_BYTES, bytes_of, gathers_bytes},
    },
    support::sort,
};

/// How many groups may be waiting for more members.
const MAX_OPEN: usize = 16;
/// How many instructions a load may move up, since it holds its registers all the way.
const MAX_DISTANCE: usize = 160;
const MAX_BYTES: i64 = 64;
/// The unused bytes that a message may fetch between two loads.
const MAX_GAP: i64 = 8;

#[derive(Clone, Copy)]
struct Member {
    position: usize,
    id: InstId,
    extent: Extent,
    align: u8,
}

struct Group {
    extent: Extent,
    members: SmallVec<[Member; 4]>,
}

impl Group {
    fn of(member: Member) -> Self {
        Self { extent: member.extent, members: smallvec![member] }
    }

    fn absorb(&mut self, other: Self) {
        self.extent = self.extent.spanning(&other.extent);
        self.members.extend(other.members);
    }

    fn is_like(&self, extent: &Extent) -> bool {
        self.extent.shares_base(extent) && self.extent.guard == extent.guard
    }

    /// An offset from the base that is a multiple of four, if one is known.
    fn aligned_offset(&self, unit: &Unit) -> Option<i64> {
        let is_aligned =
            self.extent.base.is_none_or(|base| unit.known_bits(base).trailing_zeros() >= 2);
        let aligned = self.members.iter().find(|member| member.align >= 4);
        aligned.map(|member| member.extent.start).or(is_aligned.then_some(0))
    }
}

/// The members are in the block's order.
struct Merged {
    group: Group,
    align: u8,
}

pub fn run(unit: &mut Unit) -> bool {
    let mut merged = Vec::new();
    for &block in unit.cfg.order.iter().filter(|&&block| may_have_neighbours(unit, block)) {
        Scan { unit, loads: Vec::new(), stores: Vec::new(), merged: &mut merged }.block(block);
    }
    if merged.is_empty() {
        return false;
    }
    let mut by_member = FxHashMap::default();
    for each in &merged {
        by_member.extend(each.group.members.iter().map(|member| (member.id, each)));
    }
    unit.rewrite(&mut |b, id| {
        let Some(merged) = by_member.get(&id) else { return b.keep(id) };
        let members = &merged.group.members;
        b.explain(Rewrite::Merged);
        match b.function.insts[id].op {
            Op::Load(_) if id == members[0].id => merged.load(b),
            Op::Store(_) if id == members[members.len() - 1].id => merged.store(b),
            _ => {}
        }
    });
    true
}

/// Whether two loads, or two stores, may have the same space.
fn may_have_neighbours(unit: &Unit, block: BlockId) -> bool {
    let mut surfaces = [0u64; 2];
    unit.function.blocks[block].insts.iter().map(|&id| &unit.function.insts[id]).any(|inst| {
        let seen = match inst.op {
            Op::Load(_) => &mut surfaces[0],
            Op::Store(_) => &mut surfaces[1],
            _ => return false,
        };
        let bit = 1 << (inst.args[0].index() % 64);
        std::mem::replace(seen, *seen | bit) & bit != 0
    })
}

struct Scan<'a, 'b> {
    unit: &'a Unit<'b>,
    /// Each with the stores that a new member would have to pass.
    loads: Vec<(Group, SmallVec<[Extent; 2]>)>,
    stores: Vec<Group>,
    merged: &'a mut Vec<Merged>,
}

impl Scan<'_, '_> {
    fn block(mut self, block: BlockId) {
        let function = &*self.unit.function;
        for (position, &id) in function.blocks[block].insts.iter().enumerate() {
            let inst = &function.insts[id];
            match (inst.op, Extent::of(function, inst)) {
                (Op::Load(Access { align, .. }), Some(extent)) => {
                    self.load(Member { position, id, extent, align });
                }
                (Op::Store(Access { align, .. }), Some(extent)) => {
                    self.store(Member { position, id, extent, align });
                }
                (op, _) if op.has_effect() || op.reads_memory() => {
                    let spaces =
                        Spaces::changed_by(function, inst).with(Spaces::reached_by(function, inst));
                    self.close_loads(&|group, _| group.extent.spaces.meets(spaces));
                    self.close_stores(&|group| group.extent.spaces.meets(spaces));
                }
                _ => {}
            }
        }
        self.close_loads(&|_, _| true);
        self.close_stores(&|_| true);
    }

    fn load(&mut self, member: Member) {
        self.close_stores(&|group| group.extent.may_overlap(&member.extent));
        let is_full = self.loads.len() >= MAX_OPEN;
        self.close_loads(&|group, stores| {
            let is_blocked = group.is_like(&member.extent)
                && stores.iter().any(|s| s.may_overlap(&member.extent));
            is_full || is_blocked || member.position - group.members[0].position > MAX_DISTANCE
        });
        match self.loads.iter_mut().find(|(group, _)| group.is_like(&member.extent)) {
            Some((group, _)) => group.absorb(Group::of(member)),
            None => self.loads.push((Group::of(member), SmallVec::new())),
        }
    }

    fn store(&mut self, member: Member) {
        let extent = member.extent;
        self.close_loads(&|_, stores| stores.len() >= MAX_OPEN);
        let mut joined = Group::of(member);
        let joins = |group: &Group, joined: &Group| {
            let whole = group.extent.spanning(&joined.extent);
            let touches = whole.size() <= group.extent.size() + joined.extent.size();
            // A full message gains nothing by waiting.
            let is_full =
                group.extent.size() % MESSAGE_BYTES == 0 && !group.extent.may_overlap(&extent);
            group.is_like(&extent) && touches && !is_full && whole.size() <= MAX_BYTES
        };
        while let Some(at) = self.stores.iter().position(|group| joins(group, &joined)) {
            // The older group takes in the newer, since stores to one place make it ever longer.
            let newer = std::mem::replace(&mut joined, self.stores.remove(at));
            joined.absorb(newer);
        }
        self.loads.iter_mut().for_each(|(_, stores)| stores.push(joined.extent));
        let is_full = self.stores.len() >= MAX_OPEN;
        self.close_stores(&|group| is_full || group.extent.may_overlap(&joined.extent));
        self.stores.push(joined);
    }

    fn close_stores(&mut self, closes: &dyn Fn(&Group) -> bool) {
        for mut group in self.stores.extract_if(.., |group| closes(group)) {
            if group.members.len() > 1 {
                let start = group.extent.start;
                let is_aligned =
                    group.aligned_offset(self.unit).is_some_and(|at| (start - at) % 4 == 0);
                sort::by_key(&mut group.members, |member| member.position);
                self.merged.push(Merged { group, align: if is_aligned { 4 } else { 1 } });
            }
        }
    }

    fn close_loads(&mut self, closes: &dyn Fn(&Group, &[Extent]) -> bool) {
        for (group, _) in self.loads.extract_if(.., |(group, stores)| closes(group, stores)) {
            if group.members.len() > 1 {
                cluster(self.unit, group, self.merged);
            }
        }
    }
}

/// Cuts the loads from one base into runs that need fewer messages together than apart.
fn cluster(unit: &Unit, mut all: Group, merged: &mut Vec<Merged>) {
    let aligned = all.aligned_offset(unit);
    let widened = |extent: Extent| match aligned {
        Some(at) => Extent {
            start: extent.start - (extent.start - at).rem_euclid(4),
            end: extent.end + (at - extent.end).rem_euclid(4),
            ..extent
        },
        None => extent,
    };
    let messages = |extent: Extent| (widened(extent).size() + MESSAGE_BYTES - 1) / MESSAGE_BYTES;
    if aligned.is_none() {
        // A load of several values keeps its own way of loading them.
        all.members.retain(|member| unit.function.insts[member.id].results.len() == 1);
    }
    sort::by_key(&mut all.members, |member| member.extent.start);
    let mut rest = &all.members[..];
    while let Some(&first) = rest.first() {
        let (mut extent, mut apart) = (first.extent, 0);
        let mut best = (0, 1);
        for (count, member) in (1..).zip(rest) {
            let gap = widened(member.extent).start - widened(extent).end;
            extent = extent.spanning(&member.extent);
            apart += messages(member.extent);
            if gap > MAX_GAP
                || widened(extent).size() > if aligned.is_some() { MAX_BYTES } else { 4 }
            {
                break;
            }
            // A byte-scattered message must not fetch a byte that may be out of bounds.
            let is_possible = aligned.is_some()
                || extent.size() != 3
                || !gathers_bytes(unit.target, unit.options);
            if is_possible && apart - messages(extent) > best.0 {
                best = (apart - messages(extent), count);
            }
        }
        let run;
        (run, rest) = rest.split_at(best.1);
        if run.len() > 1 {
            let extent = run.iter().fold(first.extent, |all, member| all.spanning(&member.extent));
            let mut group = Group { extent: widened(extent), members: run.into() };
            sort::by_key(&mut group.members, |member| member.position);
            merged.push(Merged { group, align: if aligned.is_some() { 4 } else { 1 } });
        }
    }
}

impl Merged {
    /// Sends a message to `offset` from the base, by way of the address of the member being visited.
    fn send(
        &self,
        b: &mut Builder,
        member: &Member,
        (op, ty): (Op, Type),
        offset: i64,
        data: &[Value],
        results: usize,
    ) -> InstId {
        let inst = &b.function.insts[member.id];
        let (guard, mut args) = (inst.guard, Values::from_slice(&inst.args[..2]));
        args[1] = b.add(args[1], (offset - member.extent.start) as u64);
        args.extend_from_slice(data);
        let id = b.emit(op, ty, &args, results);
        b.function.insts[id].guard = guard;
        id
    }

    fn load(&self, b: &mut Builder) {
        let Group { extent, members } = &self.group;
        let (ty, count) = match extent.size() {
            2 => (Type::U16, 1),
            size @ ..4 => (Type::U8, size),
            size => (Type::U32, size / 4),
        };
        let op = Op::Load(Access { align: self.align, volatile: false });
        let id = self.send(b, &members[0], (op, ty), extent.start, &[], count as usize);
        let bytes = bytes_of(b.function, &b.function.insts[id].results);
        for member in members {
            let results = b.function.insts[member.id].results.clone();
            b.replace_with_bytes(&results, &bytes[(member.extent.start - extent.start) as usize..]);
        }
    }

    fn store(&self, b: &mut Builder) {
        let Group { extent, members } = &self.group;
        let bytes_in =
            |member: &Member| bytes_of(b.function, elements(&b.function.insts[member.id]));
        let mut bytes: Bytes = smallvec![bytes_in(&members[0])[0]; extent.size() as usize];
        for member in members {
            let start = (member.extent.start - extent.start) as usize;
            bytes[start..][..member.extent.size() as usize].copy_from_slice(&bytes_in(member));
        }
        let mut rest = &bytes[..];
        for width in [Width::Dword, Width::Word, Width::Byte] {
            let offset = extent.end - rest.len() as i64;
            let chunks = rest.chunks_exact(width.bytes() as usize);
            rest = chunks.remainder();
            let data: Values = chunks.map(|chunk| b.join(chunk, width)).collect();
            let align = if width == Width::Dword { self.align } else { 1 };
            if !data.is_empty() {
                let store = (Op::Store(Access { align, volatile: false }), width.unsigned());
                self.send(b, &members[members.len() - 1], store, offset, &data, 0);
            }
        }
    }
}
