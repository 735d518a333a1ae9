//! The rows of a stage as the page lists them, and the selection that links all stages.

use super::{
    Compilation, Result, align,
    data::listing::{Change, Related, RelatedRows, Row, Rows, Selection},
    listing::Listing,
    window,
};
use crate::{
    backend::mir::{InstrId, Rule},
    hardware::{
        abi::{LineRow, LineTable},
        isa::text::Syntax,
    },
    ir::Rewrite,
    support::sort,
};

/// A source line is cut to this many characters.
const LONGEST_SOURCE: usize = 200;

/// How a stage differs from the one before it.
pub struct Changes {
    rows: Vec<Change>,
    removed: u32,
}

/// What tells a row from the others from stage to stage: its id, or in the IR its results.
type Key = (Option<InstrId>, String);

/// The rows in the order of their keys.
fn by_key(listing: &Listing) -> Vec<(Key, u32)> {
    let key = |row| match listing.id(row) {
        None => (None, listing.text(row).split(" = ").next().unwrap_or_default().into()),
        id => (id, String::new()),
    };
    let mut rows: Vec<_> = (0..listing.len()).map(key).zip(0..).collect();
    sort::ascending(&mut rows);
    rows
}

/// Where each row of `after` stood in `before`. Rows with one key are matched in order.
fn former_rows(before: &Listing, after: &Listing) -> Vec<Option<u32>> {
    let mut former = vec![None; after.len()];
    let mut olds = by_key(before).into_iter().peekable();
    for (key, row) in by_key(after) {
        while olds.next_if(|old| old.0 < key).is_some() {}
        former[row as usize] = olds.next_if(|old| old.0 == key).map(|old| old.1);
    }
    former
}

/// Whether a rewrite is one that a reader would not expect of any compiler.
fn is_notable(rewrite: Rewrite) -> bool {
    use Rewrite::{Dwords, Flattened, Narrowed, Rebased, Regrouped, Simplified, Unrolled};
    ![Dwords, Flattened, Narrowed, Rebased, Regrouped, Simplified, Unrolled].contains(&rewrite)
}

impl Changes {
    /// Nothing is marked in the first stage of the IR, or in the first of machine instructions.
    pub fn between(before: Option<&Listing>, after: &Listing) -> Self {
        let Some(before) = before.filter(|before| before.is_machine() == after.is_machine()) else {
            return Self { rows: vec![Change::Same; after.len()], removed: 0 };
        };
        let former = former_rows(before, after);
        let stays = align::in_place(&former);
        let differs = |old: usize, row: usize| match after.shape(row) {
            Some(shape) => before.shape(old) != Some(shape),
            None => before.text(old) != after.text(row),
        };
        let change = |row: usize| match former[row] {
            None => Change::Added,
            Some(_) if !stays[row] => Change::Moved,
            Some(old) if differs(old as usize, row) => Change::Changed,
            Some(_) => Change::Same,
        };
        let removed = before.len().saturating_sub(former.iter().flatten().count()) as u32;
        Self { rows: (0..after.len()).map(change).collect(), removed }
    }
}

impl Compilation {
    /// The row of a line table, for an instruction of foreign code.
    fn foreign_line(&self, table: &LineTable, listing: &Listing, row: usize) -> Option<LineRow> {
        let binary = listing.binary().filter(|_| self.compiled().is_none())?;
        table.at(binary.decoded[row].offset as u32)
    }

    /// The line of the input.
    pub(super) fn line_of(&self, listing: &Listing, row: usize) -> Option<u32> {
        let pasted = || self.foreign_line(&self.kernel.listed.lines, listing, row);
        self.text.line_of(listing.origin(row).span).or_else(|| Some(pasted()?.line))
    }

    /// The line of the source's main file.
    pub(super) fn source_line_of(&self, listing: &Listing, row: usize) -> Option<u32> {
        Some(self.source_map.in_main_file(listing.origin(row).span)?.line)
    }

    pub(super) fn locations(&self, listing: &Listing, row: usize) -> Vec<String> {
        let own =
            self.source_map.chain(listing.origin(row).span).map(|it| self.source_map.name(it));
        let foreign = self.foreign_line(&self.kernel.lines, listing, row);
        own.chain(foreign.map(|it| self.kernel.lines.name(it))).collect()
    }

    pub fn rows(&self, stage: &str, start: u32, count: u32) -> Result<Rows> {
        let (listing, changes) = (self.listing(stage)?, self.changes(stage)?);
        let row = |row| self.row(listing, row, changes.rows[row]);
        let rows = window(start, count, listing.len()).map(row).collect();
        Ok(Rows { total: listing.len() as u32, removed: changes.removed, rows })
    }

    /// As [`Self::rows`], with those of the binary in this syntax.
    pub fn rows_in(&self, syntax: Syntax, stage: &str, start: u32, count: u32) -> Result<Rows> {
        let (listing, mut rows) = (self.listing(stage)?, self.rows(stage, start, count)?);
        for (row, binary) in rows.rows.iter_mut().zip(listing.binary().into_iter().cycle()) {
            row.tokens = binary.tokens(&binary.decoded[row.index as usize], self.target, syntax);
            row.tokens.extend(self.comment(listing.message(row.index as usize)));
        }
        Ok(rows)
    }

    fn row(&self, listing: &Listing, row: usize, change: Change) -> Row {
        let (block, line) = (listing.block_of(row), self.line_of(listing, row));
        let starts_block = listing.is_machine() && listing.blocks[block].rows.start == row;
        let starts_group = row == 0 || self.line_of(listing, row - 1) != line;
        let source = |line| self.text.line(line).trim().chars().take(LONGEST_SOURCE).collect();
        let (rule, rewrite) = (listing.rule(row), listing.origin(row).rewrite);
        let why = [rule.and_then(Rule::explanation), rewrite.map(|rewrite| *rewrite.row())];
        let decoded = listing.binary().map(|binary| &binary.decoded[row]);
        Row {
            index: row as u32,
            block: block as u32,
            label: starts_block.then(|| listing.label(block)),
            tokens: self.tokens(listing, row),
            line,
            source: line.filter(|_| starts_group).map(source),
            why: why.into_iter().flatten().map(String::from).collect(),
            notable: rule.is_some_and(Rule::is_notable) || rewrite.is_some_and(is_notable),
            locations: self.locations(listing, row),
            name: self.value_name(listing, row),
            change,
            offset: decoded.map(|decoded| decoded.offset as u32),
            bytes: decoded.map(|it| self.kernel.listed.unknown.hex(self.code(), it, self.target)),
            faults: decoded.map_or_else(Vec::new, |it| self.faults_of(it)),
        }
    }

    /// An instruction is related to itself in the stages that have it, and elsewhere to all that
    /// comes from its source line.
    pub fn related(&self, selection: &Selection, stages: &[String]) -> Result<Related> {
        let (line, id, own) = match selection {
            Selection::Line(line) => (Some(*line), None, None),
            Selection::SourceLine(_) => (None, None, None),
            Selection::Row { stage, row } => {
                let (listing, index) = (self.listing(stage)?, *row as usize);
                if index >= listing.len() {
                    return Err(format!("the stage {stage:?} has no row {row}"));
                }
                (self.line_of(listing, index), listing.id(index), Some((stage, *row)))
            }
        };
        let in_stage = |stage: &String| {
            let listing = self.listing(stage)?;
            let all = || 0..listing.len() as u32;
            let same = match own {
                Some((own_stage, row)) if own_stage == stage => Some(row),
                _ => id.and_then(|id| all().find(|&row| listing.id(row as usize) == Some(id))),
            };
            let is_of_line = |&row: &u32| match *selection {
                Selection::SourceLine(line) => {
                    self.source_line_of(listing, row as usize) == Some(line)
                }
                _ => line.is_some() && self.line_of(listing, row as usize) == line,
            };
            let rows = same.map_or_else(|| all().filter(is_of_line).collect(), |row| vec![row]);
            let block = rows.first().map(|&row| listing.block_of(row as usize) as u32);
            Ok(RelatedRows { stage: stage.clone(), rows, block })
        };
        let stages = stages.iter().map(in_stage).collect::<Result<_>>()?;
        let lines = match *selection {
            Selection::SourceLine(line) => (1..)
                .zip(self.source_map.lines(&self.text))
                .filter(|it| it.1 == line)
                .map(|it| it.0)
                .collect(),
            _ => line.into_iter().collect(),
        };
        Ok(Related { lines, stages })
    }

    /// The IR of a stage, as text that can be given as input.
    pub fn stage_text(&self, stage: &str) -> Result<String> {
        let listing = self.listing(stage)?;
        Ok((0..listing.len()).map(|row| listing.text(row) + "\n").collect())
    }

    pub fn find(&self, stage: &str, text: &str) -> Result<Vec<u32>> {
        let (listing, text) = (self.listing(stage)?, text.trim().to_ascii_lowercase());
        let holds = |&row: &u32| {
            let name = self.value_name(listing, row as usize).unwrap_or_default();
            [self.row_text(listing, row as usize), name]
                .iter()
                .any(|it| it.to_ascii_lowercase().contains(&text))
        };
        Ok((0..listing.len() as u32).filter(|_| !text.is_empty()).filter(holds).collect())
    }
}
