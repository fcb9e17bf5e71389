using System.Collections.Generic;
using System.Linq;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>How a save is written.</summary>
    public enum SaveFormat
    {
        /// <summary>UTF-8 JSON.</summary>
        Json = 0,
        /// <summary>Smaller and quicker.</summary>
        Binary = 1,
    }

    /// <summary>What could not go on, because the tree has changed since the save.</summary>
    public sealed class RestoreReport
    {
        private readonly string text;

        internal unsafe RestoreReport(tw_report* raw, Context context)
        {
            IsExact = raw->is_exact != 0;
            SkippedCleanUps = context.Read(&raw->skipped_clean_ups).Items.Select(id => (string)id).ToArray();
            text = context.Read(raw->text) ?? "";
        }

        /// <summary>Nothing was restarted, dropped, lost or forgotten.</summary>
        public bool IsExact { get; }

        /// <summary>The id of each running <c>Finally</c> that does not go on, so that the game can undo what its body did.</summary>
        public IReadOnlyList<string> SkippedCleanUps { get; }

        /// <summary>The report in words.</summary>
        public override string ToString() => text;
    }

    /// <summary>A text that players see, in a form that suits any language.</summary>
    public sealed class Line
    {
        internal unsafe Line(tw_line* raw, Context context) =>
            (Id, Text, Values, Saved) = (context.Read(raw->id), context.Read(raw->text)!, context.Read(&raw->values), context.Read(raw->saved)!);

        /// <summary>The id that exported files give it. A text that the game or a formula made has none.</summary>
        public string? Id { get; }

        /// <summary>The text as its node got it.</summary>
        public string Text { get; }

        /// <summary>A record of its slots, and the values that filled them.</summary>
        public Value Values { get; }

        /// <summary>The line as a string that can be kept in a saved game, and that <see cref="TreeHost.TextOf"/> words in the language of the moment.</summary>
        public string Saved { get; }
    }

    /// <summary>What a node is doing, or last did. Later versions may add more.</summary>
    public enum RowStatus
    {
        /// <summary>It has not been seen to run since its parent last started.</summary>
        Idle = 0,
        /// <summary>It is running.</summary>
        Running,
        /// <summary>It succeeded.</summary>
        Succeeded,
        /// <summary>It failed.</summary>
        Failed,
        /// <summary>It was stopped while it ran.</summary>
        Halted,
    }

    /// <summary>One node of a running tree, for a debug display.</summary>
    public readonly struct Row
    {
        internal unsafe Row(tw_row* raw, Context context) =>
            (Depth, Caption, Status, Note) = ((int)raw->depth, context.Read(raw->caption)!, (RowStatus)raw->status, context.Read(raw->note) ?? "");

        /// <summary>How far to indent it; 0 for the root.</summary>
        public int Depth { get; }

        /// <summary>Its name, or else what it does: "Wait 2 s".</summary>
        public string Caption { get; }

        /// <summary>What it is doing.</summary>
        public RowStatus Status { get; }

        /// <summary>What decided it, such as "score 0.8", or else empty.</summary>
        public string Note { get; }
    }
}
