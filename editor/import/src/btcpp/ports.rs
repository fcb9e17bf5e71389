//! The nodes that come with BehaviorTree.CPP, and their ports.

use treewright_model::Kind;

/// The ports of one of the library's nodes, or `None` for any other name.
pub fn ports_of(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "Sequence"
        | "SequenceStar"
        | "SequenceWithMemory"
        | "AsyncSequence"
        | "ReactiveSequence"
        | "Fallback"
        | "AsyncFallback"
        | "ReactiveFallback"
        | "IfThenElse"
        | "WhileDoElse"
        | "Inverter"
        | "ForceSuccess"
        | "ForceFailure"
        | "KeepRunningUntilFailure"
        | "AlwaysSuccess"
        | "AlwaysFailure"
        | "ManualSelector"
        | "WasEntryUpdated"
        | "SkipUnlessUpdated"
        | "WaitValueUpdate" => &[],
        "Parallel" => &["success_count", "failure_count", "success_threshold", "failure_threshold", "threshold"],
        "Switch2" | "Switch3" | "Switch4" | "Switch5" | "Switch6" => {
            &["variable", "case_1", "case_2", "case_3", "case_4", "case_5", "case_6"]
        }
        "ParallelAll" => &["max_failures"],
        "TryCatch" => &["catch_on_halt"],
        "Repeat" => &["num_cycles"],
        "RetryUntilSuccessful" | "RetryUntilSuccesful" => &["num_attempts"],
        "Timeout" | "Sleep" => &["msec"],
        "Delay" => &["delay_msec"],
        "RunOnce" => &["then_skip"],
        "Precondition" => &["if", "else"],
        "Script" | "ScriptCondition" => &["code"],
        "SetBlackboard" => &["value", "output_key"],
        "UnsetBlackboard" => &["key"],
        "LoopInt" | "LoopBool" | "LoopDouble" | "LoopString" => &["queue", "value", "if_empty"],
        "BlackboardCheckInt" | "BlackboardCheckDouble" | "BlackboardCheckString" | "BlackboardCheckBool" => {
            &["value_A", "value_B", "return_on_mismatch"]
        }
        _ => return None,
    })
}

/// The kind of a library node with no equivalent, where the number of its children suggests the wrong one.
pub fn library_kind(name: &str) -> Option<Kind> {
    (name == "WasEntryUpdated").then_some(Kind::Condition)
}
