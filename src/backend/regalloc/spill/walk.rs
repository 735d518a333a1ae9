//! One walk through the code, which decides what is in registers where.

use std::{cmp::Reverse, ops::Range};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{
    backend::{
        mir::{BlockId, Layout, Role, VInstr, VOperand, VReg, Virtual},
        regalloc::{
            Liveness,
            liveness::{Interval, STEP},
            scratch::Transfer,
        },
    },
    hardware::{
        isa::{REGISTER, footprint::Unit, message::Access},
        target::Target,
    },
    support::sort,
};

/// A use outside a loop is further ahead than any inside it.
const LOOP_EXIT: u64 = 1 << 24;

/// The place before an instruction, or the end of a block.
type Site = (BlockId, usize);
type Registers = Range<u32>;

pub struct Move {
    pub site: Site,
    /// The first of the registers, as the code named it before.
    pub value: VReg,
    pub transfer: Transfer,
}

/// Consecutive registers of one run, while they are in the register file.
struct Piece {
    values: Registers,
    /// What holds the first of them: itself until it is evicted, and afterwards a temporary.
    home: VReg,
    /// The register before the home is free to be a message's header.
    has_lead: bool,
    born: (BlockId, u32),
    last_use: Option<u32>,
    /// A fill ahead of a loop, which is made only if the loop gets to use it.
    early_fill: Option<Site>,
    /// The stores that an eviction must add.
    unsaved: SmallVec<[(Site, Registers); 1]>,
}

impl Piece {
    fn overlaps(&self, other: &Registers) -> bool {
        self.values.start < other.end && other.start < self.values.end
    }

    fn covers(&self, other: &Registers) -> bool {
        self.values.start <= other.start && other.end <= self.values.end
    }

    fn is_temporary(&self) -> bool {
        self.home.raw() != self.values.start
    }

    fn home_of(&self, value: u32) -> VReg {
        self.home + (value - self.values.start) as usize
    }
}

struct Loop {
    header: BlockId,
    latch: BlockId,
    span: Interval,
}

pub struct Walk<'a> {
    code: &'a Virtual,
    liveness: &'a Liveness,
    target: Target,
    room: u32,
    /// The runs that may not stay in registers round a loop, with the loop's header.
    uncarried: &'a mut FxHashSet<(usize, BlockId)>,
    carries: bool,
    out: Virtual,
    moves: Vec<Move>,
    held: Vec<Piece>,
    /// At least the bytes that are held.
    level: u32,
    loops: Vec<Loop>,
    block: BlockId,
    now: u32,
    /// a0 points into these registers, so they must stay where they are.
    addressed: Registers,
}

impl<'a> Walk<'a> {
    /// Gives the code with its temporaries, and the moves that it needs. Those are right only if
    /// the walk adds nothing to `uncarried`.
    pub fn run(
        code: &'a Virtual,
        liveness: &'a Liveness,
        spans: &[Option<Interval>],
        room: u32,
        target: Target,
        uncarried: &'a mut FxHashSet<(usize, BlockId)>,
        carries: bool,
    ) -> (Virtual, Vec<Move>) {
        let (out, block) = (code.clone(), BlockId::new(0));
        let (moves, held, loops) = Default::default();
        let mut walk = Self {
            code,
            liveness,
            target,
            room,
            uncarried,
            carries,
            out,
            moves,
            held,
            level: 0,
            loops,
            block,
            now: 0,
            addressed: 0..0,
        };
        let runs = spans.iter().zip(code.registers.runs());
        let mut unborn: Vec<_> =
            runs.filter_map(|(span, run)| Some((span.as_ref()?.start, run.first))).collect();
        sort::by_key(&mut unborn, |&entry| Reverse(entry));
        let blocks = &code.program.blocks;
        let (mut latches, mut first_predecessors) = (FxHashMap::default(), FxHashMap::default());
        for (id, block) in blocks.iter_enumerated() {
            for to in block.successors() {
                if to <= id {
                    latches.insert(to, id);
                } else {
                    first_predecessors.entry(to).or_insert(id);
                }
            }
        }
        for (id, block) in blocks.iter_enumerated() {
            (walk.block, walk.now, walk.addressed) = (id, liveness.block_starts[id], 0..0);
            let bypassed = first_predecessors.get(&id).copied().unwrap_or(id);
            walk.evict_all(|_, piece| piece.is_temporary() && piece.born.0 > bypassed);
            walk.admit(&mut unborn, walk.now);
            if let Some(&latch) = latches.get(&id) {
                let is_innermost = (id.index() + 1..=latch.index())
                    .all(|it| !latches.contains_key(&BlockId::new(it)));
                walk.enter_loop(latch, is_innermost);
            }
            for (index, instr) in block.instrs.iter().enumerate() {
                walk.now = liveness.position(id, index);
                walk.admit(&mut unborn, walk.now + STEP - 1);
                walk.out.program.blocks[id].instrs[index] = walk.visit(*instr, index);
            }
            if let Some(ended) = walk.loops.pop_if(|it| it.latch == id) {
                walk.leave_loop(&ended);
            }
        }
        (walk.out, walk.moves)
    }

    /// Takes in the runs whose lives have started by `position`.
    fn admit(&mut self, unborn: &mut Vec<(u32, VReg)>, position: u32) {
        while let Some((start, first)) = unborn.pop_if(|it| it.0 <= position) {
            let values = first.raw()..first.raw() + self.code.registers.run(first).count();
            self.hold(values, first, false).born.1 = start;
        }
    }

    fn hold(&mut self, values: Registers, home: VReg, has_lead: bool) -> &mut Piece {
        let born = (self.block, self.now);
        let piece = Piece {
            values,
            home,
            has_lead,
            born,
            last_use: None,
            early_fill: None,
            unsaved: SmallVec::new(),
        };
        self.level += self.weight(&piece);
        self.held.push_mut(piece)
    }

    fn is_live(&self, value: u32) -> bool {
        self.liveness.hulls[VReg::from_raw(value)].is_some_and(|hull| hull.end >= self.now)
    }

    fn weight(&self, piece: &Piece) -> u32 {
        let live = piece.values.clone().filter(|&value| self.is_live(value)).count() as u32;
        live * self.out.registers.weight(piece.home)
    }

    fn run_of(&self, piece: &Piece) -> usize {
        self.code.registers.run_index(VReg::from_raw(piece.values.start))
    }

    fn is_pinned(&self, value: u32) -> bool {
        self.code.registers.run(VReg::from_raw(value)).pinned
    }

    /// The registers of each operand, with those that overlap joined, and the written ones.
    fn operands(&self, instr: &VInstr) -> (SmallVec<[Registers; 4]>, Registers) {
        let (mut ranges, mut written) = (SmallVec::<[Registers; 4]>::new(), 0..0);
        let mut last = None;
        instr.footprint(|touch| {
            let Unit::Grf(number) = touch.unit else { return };
            if self.is_pinned(number) {
                return;
            }
            match ranges.last_mut() {
                Some(range) if last == Some(touch.through) => range.end = number + 1,
                _ => ranges.push(number..number + 1),
            }
            last = Some(touch.through);
            if touch.writes {
                written = ranges[ranges.len() - 1].clone();
            }
        });
        sort::by_key(&mut ranges, |range| range.start);
        ranges.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        (ranges, written)
    }

    fn visit(&mut self, mut instr: VInstr, index: usize) -> VInstr {
        let (ranges, written) = self.operands(&instr);
        if instr.role == Role::Undefined && !self.held.iter().any(|piece| piece.covers(&written)) {
            instr.inst.dst = VOperand::null(instr.inst.dst.ty);
            return instr;
        }
        if let Role::AddressOf(first, count) = instr.role {
            self.addressed = first.raw()..first.raw() + u32::from(count);
        }
        let keeps_old = instr.merges || written.clone().any(|value| self.has_waiting_lanes(value));
        let is_read = |value: &u32| {
            let accesses = self.liveness.accesses(VReg::from_raw(*value));
            let from = accesses.partition_point(|access| access.position < self.now);
            accesses[from..]
                .iter()
                .take_while(|it| it.position < self.now + STEP)
                .any(|it| it.is_read())
        };
        let wanted: SmallVec<[_; 4]> = ranges
            .iter()
            .map(|range| *range != written || keeps_old || range.clone().any(|it| is_read(&it)))
            .collect();
        let is_written = |range: &Registers| range.contains(&written.start) && !written.is_empty();
        // A piece may hold several operands, so what is unfit for one must go before any is fetched.
        self.evict_all(|walk, piece| {
            ranges.iter().filter(|range| piece.overlaps(range)).any(|range| {
                !piece.covers(range) || (is_written(range) && walk.may_lack_its_fill(piece))
            })
        });
        for (range, needs_content) in ranges.iter().zip(wanted) {
            let is_written = is_written(range);
            let held = self.fetch(range, needs_content, is_written, (self.block, index));
            let piece = &mut self.held[held];
            piece.last_use = Some(self.now);
            if let Some(site) = piece.early_fill.take() {
                self.add_move(held, site, Access::Read, self.held[held].values.clone());
            }
            if is_written && instr.role != Role::Undefined {
                let piece = &mut self.held[held];
                instr.merges |= keeps_old && piece.is_temporary();
                let is_overtaken = |(site, old): &(Site, Registers)| {
                    site.0 == self.block && written.start <= old.start && old.end <= written.end
                };
                piece.unsaved.retain(|store| !is_overtaken(store));
                piece.unsaved.push(((self.block, index + 1), written.clone()));
            }
        }
        self.make_room();
        let home = |reg: VReg| {
            let mut pieces =
                self.held.iter().rev().filter(|_| ranges.iter().any(|it| it.contains(&reg.raw())));
            pieces
                .find(|piece| piece.values.contains(&reg.raw()))
                .map_or(reg, |it| it.home_of(reg.raw()))
        };
        instr.map_registers(|reg, offset| (home(reg), offset), |flag| flag)
    }

    /// A store takes all lanes, so a masked write must keep those that wait with an older value.
    fn has_waiting_lanes(&self, value: u32) -> bool {
        let reg = VReg::from_raw(value);
        self.code.program.blocks[self.block].divergent
            && self.code.registers.layout(reg) != Layout::Shared
            && self.liveness.hulls[reg].is_some_and(|hull| hull.start < self.now)
    }

    /// A thread that only follows its fused partner skips a fill, and after the partner's next branch
    /// makes a spill by mistake. That would destroy the values of its waiting lanes. The branch that
    /// repeats a loop of one block is harmless.
    fn may_lack_its_fill(&self, piece: &Piece) -> bool {
        let born = piece.born.0;
        let is_next =
            self.loops.last().is_some_and(|it| it.header == it.latch && it.header == born + 1);
        self.target.runs_idle_blocks
            && piece.is_temporary()
            && born != self.block
            && !is_next
            && self.code.program.blocks[born].divergent
    }

    /// The index of a piece that covers the registers. None may hold only some of them.
    fn fetch(
        &mut self,
        values: &Registers,
        needs_content: bool,
        is_written: bool,
        site: Site,
    ) -> usize {
        if let Some(index) = self.held.iter().rposition(|piece| piece.covers(values)) {
            return index;
        }
        let has_lead = is_written && !self.target.split_sends;
        let count = values.len() as u32 + u32::from(has_lead);
        let home = self.out.registers.add(count * REGISTER, Layout::Shared) + usize::from(has_lead);
        self.hold(values.clone(), home, has_lead).early_fill = needs_content.then_some(site);
        self.held.len() - 1
    }

    fn add_move(&mut self, held: usize, site: Site, access: Access, values: Registers) {
        let piece = &self.held[held];
        let (data, count) = (piece.home_of(values.start), values.len() as u32);
        let transfer =
            Transfer { access, data, count, has_lead: piece.has_lead && data == piece.home };
        self.moves.push(Move { site, value: VReg::from_raw(values.start), transfer });
        // A message takes a whole register, even of a scalar.
        let run = self.out.registers.run_mut(data);
        run.bytes = run.bytes.max(REGISTER);
    }

    fn evict(&mut self, held: usize) {
        for (site, values) in std::mem::take(&mut self.held[held].unsaved) {
            let mut live = values.filter(|&value| self.is_live(value));
            if let Some(first) = live.next() {
                let last = live.next_back().unwrap_or(first);
                self.add_move(held, site, Access::Write, first..last + 1);
            }
        }
        let piece = self.held.swap_remove(held);
        for each in self
            .loops
            .iter()
            .filter(|it| piece.born.1 <= it.span.start && piece.last_use > Some(it.span.start))
        {
            self.uncarried.insert((
                self.code.registers.run_index(VReg::from_raw(piece.values.start)),
                each.header,
            ));
        }
    }

    fn evict_all(&mut self, is_due: impl Fn(&Self, &Piece) -> bool) {
        for index in (0..self.held.len()).rev() {
            if is_due(self, &self.held[index]) {
                self.evict(index);
            }
        }
    }

    fn make_room(&mut self) {
        if self.level <= self.room {
            return;
        }
        let mut held = std::mem::take(&mut self.held);
        held.retain(|piece| self.weight(piece) > 0);
        self.held = held;
        self.level = self.held.iter().map(|piece| self.weight(piece)).sum();
        while self.level > self.room {
            let is_free = |piece: &Piece| {
                piece.last_use != Some(self.now)
                    && !self.is_pinned(piece.values.start)
                    && !piece.overlaps(&self.addressed)
            };
            // One that needs no store is the cheaper to lose, and a scalar frees little.
            let gain = |piece: &Piece| {
                self.next_use(piece)
                    * u64::from(self.weight(piece).min(REGISTER))
                    * if piece.unsaved.is_empty() { 3 } else { 2 }
            };
            let candidates = self.held.iter().enumerate().filter(|(_, piece)| is_free(piece));
            let Some((index, victim)) = candidates.max_by_key(|(_, piece)| gain(piece)) else {
                return;
            };
            self.level -= self.weight(victim);
            self.evict(index);
        }
    }

    /// How far ahead a piece is needed, which may be round the back of a loop.
    fn next_use(&self, piece: &Piece) -> u64 {
        let first_after = |position: u32| {
            let of_value = |value| {
                let accesses = self.liveness.accesses(VReg::from_raw(value));
                Some(accesses.get(accesses.partition_point(|it| it.position < position))?.position)
            };
            piece.values.clone().filter_map(of_value).min()
        };
        let (next, mut exits) = (first_after(self.now), 0);
        for Loop { span, .. } in self.loops.iter().rev() {
            if next.is_some_and(|next| next <= span.end) {
                break;
            }
            if let Some(again) =
                first_after(span.start).filter(|&it| it < self.now && piece.born.1 <= span.start)
            {
                return exits + u64::from(span.end - self.now + again - span.start);
            }
            exits += LOOP_EXIT;
        }
        exits + next.map_or(LOOP_EXIT, |next| (next - self.now).into())
    }

    /// Leaves outside what cannot stay all round the loop, and fetches the rest of what it uses.
    fn enter_loop(&mut self, latch: BlockId, is_innermost: bool) {
        let (header, blocks) = (self.block, &self.code.program.blocks);
        let is_carried =
            |walk: &Self, run: usize| walk.carries && !walk.uncarried.contains(&(run, header));
        self.evict_all(|walk, piece| {
            !walk.is_pinned(piece.values.start) && !is_carried(walk, walk.run_of(piece))
        });
        let site = (header - 1, blocks[header - 1].instrs.len());
        let body = blocks[header..latch + 1]
            .iter()
            .filter(|_| is_innermost)
            .flat_map(|block| &block.instrs);
        for range in body.flat_map(|instr| self.operands(instr).0).collect::<Vec<_>>() {
            let first = VReg::from_raw(range.start);
            let is_older = self.liveness.hulls[first].is_some_and(|hull| hull.start <= self.now);
            if is_older
                && is_carried(self, self.code.registers.run_index(first))
                && !self.held.iter().any(|it| it.overlaps(&range))
            {
                let held = self.fetch(&range, true, false, site);
                self.held[held].born.0 = site.0;
            }
        }
        let span = self.liveness.block_span(header).spanning(self.liveness.block_span(latch));
        self.loops.push(Loop { header, latch, span });
    }

    /// What stays in its registers is stored once, after the loop, if it ever is.
    fn leave_loop(&mut self, ended: &Loop) {
        self.evict_all(|_, piece| piece.is_temporary() && piece.born.0 >= ended.header);
        for piece in &mut self.held {
            let inside = piece.unsaved.iter_mut().filter(|(site, _)| site.0 >= ended.header);
            inside.for_each(|(site, _)| *site = (ended.latch + 1, 0));
            piece.unsaved.dedup();
        }
    }
}
