// Generated from src/views. To update it, run
// ./x bless protocol

/** A query that cannot be answered throws an Error whose message is for the user. */
export interface Queries {
  catalog: { request: null; answer: Catalog };
  /** Replaces the compilation, and ends any run, comparison or reduction. */
  compile: { request: Input; answer: Summary };
  /** Runs the verifiers and the checkers, which `compile` leaves out so that the views come */
  /** sooner. A run and an export wait for them. After a problem, the code is refused. */
  check: { request: null; answer: Problem | null };
  /** About the word at a position of the text that was last given to `compile`. */
  hover: { request: number; answer: Hover | null };
  rows: { request: RowsRequest; answer: Rows };
  related: { request: RelatedRequest; answer: Related };
  /** Where these lines went, which made no code. */
  fate: { request: Array<number>; answer: string | null };
  /** The IR of a stage, as text that can be given as input. */
  stage_text: { request: string; answer: string };
  /** The rows whose text holds this, in any letter case. */
  find: { request: FindRequest; answer: Array<number> };
  flow: { request: StageRequest; answer: FlowGraph };
  graph: { request: GraphRequest; answer: Graph };
  timeline: { request: TimelineRequest; answer: Timeline };
  registers: { request: null; answer: RegisterMap };
  /** Shows the instruction as edited, and changes nothing. */
  instruction: { request: EditRequest; answer: Instruction };
  /** The edited code as a new input: a kernel image, or hex for bare machine code. */
  patch: { request: EditRequest; answer: string };
  export: { request: ExportRequest; answer: File };
  compare: { request: Input; answer: Comparison };
  pairs: { request: Window; answer: Array<Pair> };
  /** Compiles the input for one more target. */
  figures: { request: string; answer: TargetFigures };
  /** The text of a launch file that fits the kernel, from a seed. */
  propose_launch: { request: number; answer: string };
  /** Whether a launch is meant for this kernel. */
  launch_fits: { request: string; answer: boolean };
  /** The launch under this kernel's name, or why it is not for this kernel. */
  adopt_launch: { request: string; answer: string };
  /** Refuses a launch or expected results that cannot be read. */
  check_run: { request: RunRequest; answer: null };
  launch_form: { request: string; answer: LaunchForm };
  launch_text: { request: LaunchEdit; answer: string };
  /** The launch with one argument's data taken from a NumPy file. */
  launch_array: { request: ArrayRequest; answer: string };
  start_run: { request: RunRequest; answer: Progress };
  /** Runs a short slice. To stop, ask no more. */
  continue_run: { request: null; answer: Progress };
  elements: { request: ElementsRequest; answer: Array<Element> };
  picture: { request: PictureRequest; answer: Picture };
  step: { request: StepRequest; answer: Step };
  /** The lanes that are on at each step of a thread, as far as a grid can show. */
  lane_masks: { request: number; answer: Array<number> };
  /** The store that last wrote an element of a buffer. */
  trace_element: { request: ElementRequest; answer: Writer | null };
  /** Null where the value is as the thread began. */
  trace_operand: { request: TraceRequest; answer: Writer | null };
  start_reduce: { request: RunRequest; answer: Reduction };
  /** Tries a few smaller kernels. To stop, ask no more. */
  continue_reduce: { request: null; answer: Reduction };
  start_bisect: { request: RunRequest; answer: Bisecting };
  /** Judges one more pass. To stop, ask no more. */
  continue_bisect: { request: null; answer: Bisecting };
  make_link: { request: LinkRequest; answer: string };
  /** Takes a whole address or its fragment, and compiles nothing. */
  open_link: { request: string; answer: Shared };
  /** Ask once the link's input is compiled. */
  check_link: { request: Provenance; answer: Agreement };
  open_file: { request: FileRequest; answer: Opened };
  bug_report: { request: BugRequest; answer: BugReport };
}

/**
 * Whether this build still makes a link's code.
 */
export type Agreement = { same: boolean, sentence: string, };

export type ArgumentForm = { name: string, kind: ArgumentKind,
/**
 * One of `Catalog.elementTypes`.
 */
elementType: string,
/**
 * Numbers between spaces or commas. Local memory has one: its bytes.
 */
numbers: string,
/**
 * Of a buffer too long to edit, `numbers` has only the first few, and this counts the rest.
 */
omitted: number, image: ImageForm | null, };

export type ArgumentKind = "buffer" | "value" | "local" | "sameAs" | "null";

export type ArrayRequest = {
/**
 * The text of a launch file.
 */
launch: string, argument: number,
/**
 * A NumPy file.
 */
bytes: Uint8Array, };

export type Awaited = {
/**
 * Such as "@2" or "$3.dst".
 */
text: string, meaning: string,
/**
 * There are several where paths meet, or where it counts in both pipes.
 */
rows: Array<number>, };

export type Bisecting = { judged: number, passes: number,
/**
 * Names the pass, once the search has ended.
 */
verdict: string | null, };

export type Buffer = { name: string, elementType: string, elements: number,
/**
 * The run changed it.
 */
written: boolean, differences: number, firstDifference: number | null, isImage: boolean, };

export type BugReport = { markdown: string,
/**
 * To attach, where the link is too long for a tracker.
 */
file: File | null, };

/**
 * After a crash, ask a new session, and compile nothing first.
 */
export type BugRequest = { state: State, base: string,
/**
 * The message of the internal error.
 */
crash: string | null, };

/**
 * What never changes in one build.
 */
export type Catalog = { targets: Array<TargetChoice>, settings: Array<Setting>, elementTypes: Array<string>, };

export type Change = "same" | "added" | "changed" | "moved";

export type Choice = { name: string, title: string, };

export type Code = { kind: Language, kernel: string,
/**
 * A kernel image names its own, whatever was asked for.
 */
target: string, simd: number | null,
/**
 * Why it has this width.
 */
simdReason: string | null, figures: Figures,
/**
 * In order. The last is always "binary", and foreign code has no other.
 */
stages: Array<Stage>,
/**
 * The source lines that make code, in order.
 */
lines: Array<number>, hash: string,
/**
 * Why the code can only be shown.
 */
notRunnable: string | null,
/**
 * The banner's sentence, while a fix is undone.
 */
undone: string | null, };

/**
 * The session's code is on the left, and the other input's on the right.
 */
export type Comparison = { right: Summary,
/**
 * Aligned pairs; none if the other input was refused.
 */
total: number,
/**
 * The pairs that differ by more than a consistent renumbering of registers.
 */
differences: Array<number>,
/**
 * The pairs that are equal, but stand at another place in the order of the code.
 */
moves: Array<number>,
/**
 * For each row on the left, the index of its pair.
 */
pairOfRow: Array<number>, };

export type Direction = "forwards" | "backwards";

export type Edge = {
/**
 * A row, like `to`.
 */
from: number, to: number, kind: EdgeKind, latency: number,
/**
 * The register bytes, flag or accumulator that cause it.
 */
cause: string,
/**
 * In the binary of a target whose code has its own waits.
 */
enforcer: Enforcer | null, critical: boolean,
/**
 * An undone fix hid it from the scheduler.
 */
lost: boolean,
/**
 * A path through other nodes on show keeps this order too, so it need not be drawn.
 */
implied: boolean,
/**
 * The `d` of an SVG path. Its end wants an arrowhead.
 */
path: string,
/**
 * Holds the path, for culling.
 */
bounds: Rect,
/**
 * A point of the path, for its label.
 */
label: [number, number], };

export type EdgeKind = "true" | "anti" | "output" | "memory" | "barrier";

export type Edit = { "field": { name: string, value: string, } } | { "assembly": string };

export type EditRequest = { row: number,
/**
 * Applied in order to the row's bytes.
 */
edits: Array<Edit>, };

export type Element = { index: number, before: string, result: string, reference: string | null, differs: boolean, };

export type ElementRequest = { buffer: number, element: number, };

export type ElementsRequest = { buffer: number, start: number, count: number, };

export type Enforcer = {
/**
 * A wait such as "@2" or "$3.dst", or "sync", "hardware" or "no wait".
 */
label: string, sentence: string, };

export type Export = "assembly" | "hex" | "image" | "zebin" | "svg" | "dot";

export type ExportRequest = { format: Export,
/**
 * For a graph, like `block`. Null is "binary".
 */
stage: string | null, block: number | null, };

export type Field = { name: string,
/**
 * Its highest and lowest bit; several pairs if it is split.
 */
bits: Array<[number, number]>,
/**
 * As 0x hex.
 */
value: string, meaning: string, role: Role,
/**
 * What a compact form's table entry stands for. These have no bits of their own.
 */
parts: Array<FieldPart>, };

export type FieldPart = { name: string, meaning: string, role: Role, };

export type Figures = { instructions: number, bytes: number,
/**
 * The most that are live.
 */
registers: number, spills: number,
/**
 * The model's estimate for one pass through every block.
 */
cycles: number, };

export type File = { name: string, text: string, };

export type FileRequest = { bytes: Uint8Array, };

export type FindRequest = { stage: string, text: string, };

export type Finding = { kind: string, message: string, rows: Array<number>, threads: Array<number>, lanes: Array<number>, };

export type FlagValue = { name: string, bits: number, undefined: number, };

export type FlowBlock = { label: string, firstRow: number, rows: number, cycles: number, rect: Rect, };

export type FlowEdge = { from: number, to: number, back: boolean,
/**
 * The `d` of an SVG path. Its end wants an arrowhead.
 */
path: string, };

export type FlowGraph = { width: number, height: number, blocks: Array<FlowBlock>, edges: Array<FlowEdge>,
/**
 * The block to open first: the one with the most instructions.
 */
main: number, };

export type Graph = { width: number, height: number, nodes: Array<Node>, edges: Array<Edge>,
/**
 * Instructions of the block that are not shown.
 */
hidden: number,
/**
 * The length of the critical path.
 */
criticalCycles: number, };

export type GraphRequest = {
/**
 * "selection" is before allocation, and "binary" after it.
 */
stage: string, block: number,
/**
 * A large block shows its critical path, and these rows with their neighbours.
 */
expanded: Array<number>,
/**
 * Show every node, however large the block.
 */
all: boolean, };

export type Hover = { range: TextRange, title: string, help: string | null,
/**
 * Of a register; empty for an opcode.
 */
definitions: Array<Place>, uses: Array<Place>, };

export type ImageForm = { format: string, width: number, height: number | null, depth: number | null, layers: number | null, };

/**
 * Everything that a compilation depends on.
 */
export type Input = {
/**
 * IR, assembly, hex or a kernel image. Its kind is told from its content.
 */
text: string, target: string,
/**
 * The first kernel stands in for null, and for a name that the text lacks.
 */
kernel: string | null, simd: number | null,
/**
 * Keys and values of `Catalog.settings`. An absent key has its default.
 */
settings: Record<string, string>, };

export type Instruction = { offset: number,
/**
 * Hex, in memory order.
 */
bytes: string,
/**
 * Likewise, the bits that a listing leaves out. Those of `bytes` mean nothing there.
 */
unknown: string, compact: boolean, tokens: Array<Token>,
/**
 * What the opcode does.
 */
help: string | null,
/**
 * Every bit is in exactly one.
 */
fields: Array<Field>, operands: Array<OperandRegion>,
/**
 * From Gen12, what it waits for.
 */
waits: Array<Awaited>,
/**
 * The hardware rules that it breaks, or why it cannot be decoded.
 */
faults: Array<string>, };

export type InstructionProfile = { offset: number, executed: number, lanes: number, cycles: number, stall_cycles: number };

export type Language = "genIr" | "llvmIr" | "spirV" | "ownIr" | "machineCode" | "kernelImage" | "container";

export type LaunchEdit = {
/**
 * The text of the launch file that the form was made from.
 */
launch: string, form: LaunchForm, };

/**
 * A launch, to edit as numbers.
 */
export type LaunchForm = { kernel: string, global: Array<number>, local: Array<number>, offset: Array<number>, arguments: Array<ArgumentForm>, };

export type Level = "error" | "warning" | "internal";

export type LineProfile = {
/**
 * Null for a line of the input itself.
 */
file: string | null, line: number, issued: number,
/**
 * Of threads: the line's issue, and the stalls that it causes.
 */
cycles: number, };

/**
 * The session's last compilation must be of `state.input`, or have crashed.
 */
export type LinkRequest = { state: State,
/**
 * The page's address, without a fragment.
 */
base: string, pin: boolean, };

export type LiveRange = {
/**
 * Such as "r12-r13".
 */
name: string,
/**
 * What the source or the dispatch calls it.
 */
value: string | null,
/**
 * From the start of r0.
 */
byte: number, bytes: number, firstRow: number, lastRow: number,
/**
 * Of the instruction that writes it. Null for the thread's payload.
 */
line: number | null, };

export type Node = { row: number,
/**
 * Such as "load y" or "add r12". It fits `rect`.
 */
text: string,
/**
 * The whole instruction.
 */
title: string, line: number | null, rect: Rect, critical: boolean,
/**
 * How many of its neighbours are not shown.
 */
hidden: number, };

export type Opened = { "text": string } | { "shared": Shared } | "bitcode";

/**
 * The general register bytes that an operand touches.
 */
export type OperandRegion = { role: Role, text: string, elementBytes: number,
/**
 * Each lane's first byte, from the start of r0. A message has one for each register.
 */
elements: Array<number>,
/**
 * The rows that may have last written these bytes.
 */
writers: Array<number>,
/**
 * Some of them may still be as the thread began.
 */
fromEntry: boolean, };

/**
 * A source before the step, or the destination after it.
 */
export type OperandValues = { role: Role, text: string, elementType: string,
/**
 * Null where nothing defined it.
 */
lanes: Array<string | null>, };

export type Pair = { left: Side | null, right: Side | null,
/**
 * "added" where a side is missing.
 */
change: Change, };

export type Picture = { width: number, height: number, rgba: Uint8Array, };

export type PictureRequest = { buffer: number, reference: boolean, };

export type Place = { range: TextRange, line: number,
/**
 * Counts characters, from 1.
 */
column: number, };

export type Problem = { level: Level, message: string, place: Place | null, fix: TextEdit | null, };

export type Profile = {
/**
 * The unit that limits the kernel.
 */
bound: string,
/**
 * The model's cycles for each unit, with the whole launch on one core.
 */
units: [string, number][],
/**
 * The share of the lanes that were on.
 */
simd_efficiency: number,
/**
 * The share of a core's threads that can be resident, and what keeps out more.
 */
occupancy: number, occupancy_bound: string,
/**
 * Sentences, worst first.
 */
advice: Array<string>, lines: Array<LineProfile>, instructions: Array<InstructionProfile>, };

export type Progress = { issued: number,
/**
 * From 0 to 1.
 */
fraction: number,
/**
 * Set once the run has ended.
 */
result: RunResult | null, };

/**
 * The build that made a link, and the code that it made.
 */
export type Provenance = { version: string, hash: string | null, };

export type Rect = { x: number, y: number, width: number, height: number, };

export type Reduction = { done: boolean,
/**
 * The failure that is being kept.
 */
failure: string, attempts: number, originalInstructions: number, instructions: number,
/**
 * The smallest kernel so far that still fails.
 */
text: string, };

export type Reference = "interpreter" | "expected";

/**
 * The register file over the rows of "binary".
 */
export type RegisterMap = { rows: number, registers: number, registerBytes: number, ranges: Array<LiveRange>,
/**
 * Live bytes at each row.
 */
pressure: Array<number>, spills: Array<number>, fills: Array<number>, };

export type Related = { lines: Array<number>,
/**
 * One for each stage that was asked for, in that order.
 */
stages: Array<RelatedRows>, };

export type RelatedRequest = { selection: Selection,
/**
 * The stages on show.
 */
stages: Array<string>, };

export type RelatedRows = { stage: string, rows: Array<number>,
/**
 * The block of the first row.
 */
block: number | null, };

/**
 * A token and the bits that encode it share a role, and so a colour.
 */
export type Role = "plain" | "predicate" | "opcode" | "execution" | "condition" | "destination" | "source0" | "source1" | "source2" | "message" | "jump" | "options";

export type Row = { index: number, block: number,
/**
 * The name of the block that starts here.
 */
label: string | null,
/**
 * Joined, they are the row's text.
 */
tokens: Array<Token>, line: number | null,
/**
 * That line's text, where the row before has another line.
 */
source: string | null,
/**
 * What it loads, stores or makes, in the source's words.
 */
name: string | null,
/**
 * Sentences: the rule that chose it, and the rewrite that made or moved it.
 */
why: Array<string>,
/**
 * Those say more than that the hardware has the operation.
 */
notable: boolean,
/**
 * Such as "saxpy.cl:3", and then each call that it was inlined into.
 */
locations: Array<string>,
/**
 * Against the stage before.
 */
change: Change,
/**
 * In "binary" only, like `bytes`.
 */
offset: number | null,
/**
 * Hex, in memory order, with `?` for what a listing leaves out.
 */
bytes: string | null,
/**
 * The hardware rules that it breaks, or why it cannot be decoded.
 */
faults: Array<string>, };

export type Rows = { total: number,
/**
 * How many rows of the stage before are gone.
 */
removed: number, rows: Array<Row>, };

/**
 * A range that runs past the end is cut short.
 */
export type RowsRequest = { stage: string, start: number, count: number,
/**
 * Of the stage "binary". Null is that of iga64.
 */
syntax: Syntax | null, };

export type RunRequest = {
/**
 * The text of a launch file.
 */
launch: string, order: number | null,
/**
 * The text of a file of expected results, to compare with in place of the interpreter.
 */
expected: string | null, };

export type RunResult = { issued: number, sends: number,
/**
 * Null for a run that was stopped.
 */
cycles: number | null, threads: number, findings: Array<Finding>, buffers: Array<Buffer>,
/**
 * What the results were compared with.
 */
reference: Reference | null,
/**
 * What `printf` wrote.
 */
output: string,
/**
 * Where the search for findings stopped short.
 */
notes: Array<string>,
/**
 * Its instructions are the rows of the binary.
 */
profile: Profile, verdict: Verdict,
/**
 * With the first wrong value, if there is one.
 */
sentence: string,
/**
 * The run failed although the kernel is sound in the interpreter, so it can be shrunk.
 */
blamesCompiler: boolean, };

/**
 * A graph's node, a timeline's row and a word of the binary are all rows of some stage.
 */
export type Selection = { "line": number } | { "sourceLine": number } | { "row": { stage: string, row: number, } };

export type Setting = { key: string, help: string, form: SettingForm, };

export type SettingForm = { "oneOf": Array<string> } | { "number": { least: number, most: number, } } | { "anyOf": Array<Choice> };

export type Shared = { state: State, provenance: Provenance,
/**
 * The text of the pinned kernel image: an input to compare with, or to run.
 */
pinned: string | null, };

export type Side = {
/**
 * Of "binary".
 */
row: number, line: number | null, tokens: Array<Token>, };

/**
 * OpenCL C, with all but the target that decides its IR.
 */
export type Source = {
/**
 * Of its file, as messages and the IR give it. Headers are sought beside it.
 */
name: string, text: string,
/**
 * As `clBuildProgram` takes them.
 */
options: string,
/**
 * The text of each, by its name. These need not be on any disk.
 */
headers: Record<string, string>, };

export type Stage = {
/**
 * "selection", "scheduled", "allocated" and "binary" follow those of the IR.
 */
id: string, title: string,
/**
 * The time that its pass took in the page.
 */
milliseconds: number | null,
/**
 * It holds machine instructions, so it has blocks, graphs and timelines.
 */
machine: boolean, };

export type StageRequest = { stage: string, };

/**
 * What a link brings back.
 */
export type State = { input: Input,
/**
 * The OpenCL C of which `input.text` is the IR. That is empty if clang made none.
 */
source: Source | null,
/**
 * The text of the other side of a comparison.
 */
other: string | null,
/**
 * The text of a launch file.
 */
launch: string | null, order: number | null,
/**
 * The text of a file of expected results.
 */
expected: string | null,
/**
 * The page's own name for the view on show.
 */
view: string | null, selection: Selection | null, };

/**
 * One instruction as one thread executed it.
 */
export type Step = { thread: number, step: number,
/**
 * How many the thread executes in all.
 */
steps: number, row: number, tokens: Array<Token>,
/**
 * A bit for each lane of its operands that executes it.
 */
mask: number,
/**
 * A bit for each of the thread's lanes that control flow has brought here.
 */
active: number, flags: Array<FlagValue>, operands: Array<OperandValues>, };

export type StepRequest = { thread: number, step: number,
/**
 * Go on from `step` to one of `breakpoints`, or else to that end of the thread.
 */
seek: Direction | null, breakpoints: Array<number>,
/**
 * The type of the value that is being traced, as which a plain copy of it is shown.
 */
elementType: string | null, };

/**
 * The outcome of a compilation. After a failed one, the views still answer for the last good one.
 */
export type Summary = { problems: Array<Problem>,
/**
 * Sentences that say what was recognised, skipped and guessed.
 */
recognised: Array<string>, kernels: Array<string>,
/**
 * What to call each of them.
 */
titles: Array<string>,
/**
 * The text is OpenCL C, which clang must turn into IR first.
 */
needsClang: boolean,
/**
 * For each line of the text, the line of its C source, or 0. Empty without debug info.
 */
sourceLines: Array<number>,
/**
 * Null if the input was refused.
 */
code: Code | null, };

/**
 * Whose syntax assembly is in.
 */
export type Syntax = "iga" | "mesa";

export type TargetChoice = { name: string, title: string,
/**
 * What people know it by.
 */
products: string,
/**
 * The heading that it is listed under.
 */
family: string, };

/**
 * One row of the table of all targets.
 */
export type TargetFigures = { target: string, simd: number | null, figures: Figures | null,
/**
 * Why there are no figures.
 */
refusal: string | null, };

export type TextEdit = { range: TextRange, insert: string, };

export type TextRange = { from: number, to: number, };

export type Timeline = {
/**
 * Rows in the block.
 */
total: number, cycles: number, rows: Array<TimelineRow>, };

export type TimelineRequest = { stage: string, block: number,
/**
 * Counts from the block's first row.
 */
start: number, count: number, };

/**
 * Stalled from `issue - stall`, issuing until `issued`, and in flight until `done`.
 */
export type TimelineRow = { row: number, text: string,
/**
 * Of a message, such as "load y".
 */
name: string | null, stall: number, issue: number, issued: number, done: number, waitsFor: Wait | null,
/**
 * On a target whose pipes run side by side.
 */
pipe: string | null,
/**
 * The token that it takes, and all whose holders are not done when it issues.
 */
token: number | null, tokensInFlight: Array<number>, critical: boolean, };

export type Token = { text: string, role: Role, };

/**
 * Asks who last wrote one lane of an operand, before the step read it.
 */
export type TraceRequest = { thread: number, step: number,
/**
 * An index into `Step.operands`.
 */
operand: number, lane: number, };

export type Verdict = "right" | "doubtful" | "failed" | "unchecked";

export type Wait = { row: number, reason: string, };

export type Window = { start: number, count: number, };

/**
 * The step and lane that wrote a value.
 */
export type Writer = { thread: number, step: number, row: number,
/**
 * An index into `Step.operands`: the destination, or a store's data.
 */
operand: number, lane: number, };
