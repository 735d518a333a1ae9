//! The table of queries that a session answers.

/// Calls `$consumer` with every query: its name, what it takes and what it gives.
macro_rules! for_each_query {
    ($consumer:ident) => {
        $consumer! {
            catalog(()) -> source::Catalog;
            /// Replaces the compilation, and ends any run, comparison or reduction.
            compile(source::Input) -> source::Summary;
            /// Runs the verifiers and the checkers, which `compile` leaves out so that the views come
            /// sooner. A run and an export wait for them. After a problem, the code is refused.
            check(()) -> Option<source::Problem>;
            /// About the word at a position of the text that was last given to `compile`.
            hover(u32) -> Option<source::Hover>;

            rows(listing::RowsRequest) -> listing::Rows;
            related(listing::RelatedRequest) -> listing::Related;
            /// Where these lines went, which made no code.
            fate(Vec<u32>) -> Option<String>;
            /// The IR of a stage, as text that can be given as input.
            stage_text(String) -> String;
            /// The rows whose text holds this, in any letter case.
            find(listing::FindRequest) -> Vec<u32>;

            flow(listing::StageRequest) -> schedule::FlowGraph;
            graph(schedule::GraphRequest) -> schedule::Graph;
            timeline(schedule::TimelineRequest) -> schedule::Timeline;
            registers(()) -> schedule::RegisterMap;

            /// Shows the instruction as edited, and changes nothing.
            instruction(binary::EditRequest) -> binary::Instruction;
            /// The edited code as a new input: a kernel image, or hex for bare machine code.
            patch(binary::EditRequest) -> String;
            export(binary::ExportRequest) -> share::File;

            compare(source::Input) -> compare::Comparison;
            pairs(compare::Window) -> Vec<compare::Pair>;
            /// Compiles the input for one more target.
            figures(String) -> compare::TargetFigures;

            /// The text of a launch file that fits the kernel, from a seed.
            propose_launch(u32) -> String;
            /// Whether a launch is meant for this kernel.
            launch_fits(String) -> bool;
            /// The launch under this kernel's name, or why it is not for this kernel.
            adopt_launch(String) -> String;
            /// Refuses a launch or expected results that cannot be read.
            check_run(run::RunRequest) -> ();
            launch_form(String) -> run::LaunchForm;
            launch_text(run::LaunchEdit) -> String;
            /// The launch with one argument's data taken from a NumPy file.
            launch_array(run::ArrayRequest) -> String;
            start_run(run::RunRequest) -> run::Progress;
            /// Runs a short slice. To stop, ask no more.
            continue_run(()) -> run::Progress;
            elements(run::ElementsRequest) -> Vec<run::Element>;
            picture(run::PictureRequest) -> run::Picture;
            step(run::StepRequest) -> run::Step;
            /// The lanes that are on at each step of a thread, as far as a grid can show.
            lane_masks(u32) -> Vec<u32>;
            /// The store that last wrote an element of a buffer.
            trace_element(run::ElementRequest) -> Option<run::Writer>;
            /// Null where the value is as the thread began.
            trace_operand(run::TraceRequest) -> Option<run::Writer>;
            start_reduce(run::RunRequest) -> run::Reduction;
            /// Tries a few smaller kernels. To stop, ask no more.
            continue_reduce(()) -> run::Reduction;

            start_bisect(run::RunRequest) -> run::Bisecting;
            /// Judges one more pass. To stop, ask no more.
            continue_bisect(()) -> run::Bisecting;

            make_link(share::LinkRequest) -> String;
            /// Takes a whole address or its fragment, and compiles nothing.
            open_link(String) -> share::Shared;
            /// Ask once the link's input is compiled.
            check_link(share::Provenance) -> share::Agreement;
            open_file(share::FileRequest) -> share::Opened;
            bug_report(share::BugRequest) -> share::BugReport;
        }
    };
}

pub(crate) use for_each_query;
