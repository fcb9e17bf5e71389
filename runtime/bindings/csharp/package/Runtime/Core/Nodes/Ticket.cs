using Treewright.Interop;

namespace Treewright
{
    /// <summary>
    /// One run of an action, for the game to finish at any time. The tree sees the answer in the node's next turn.
    /// Once the run has ended or been halted, the methods do nothing and return false.
    /// </summary>
    public readonly unsafe struct Ticket
    {
        private readonly Context? context;
        private readonly ulong handle;
        private readonly NodeType type;

        internal Ticket(Context context, ulong handle, NodeType type) => (this.context, this.handle, this.type) = (context, handle, type);

        /// <summary>Whether the run still waits for an answer.</summary>
        public bool IsRunning => IsOpen && Native.tw_action_is_running(context!.Handle, handle) != 0;

        private bool IsOpen => context is { IsDisposed: false };

        /// <summary>Ends the run in success.</summary>
        public bool Succeed() => Finish(Status.Success, null);

        /// <summary>Ends the run in failure, for a reason that designers read under "Why?".</summary>
        public bool Fail(string? reason = null) => Finish(Status.Failure, reason);

        /// <summary>Gives an output, which is written in the node's next turn.</summary>
        public bool Set<T>(Output<T> output, T value)
        {
            if (!IsOpen) return false;
            tw_value raw = default;
            output.Type.Write(value, &raw, context!);
            return context!.CheckTicket(Native.tw_action_set_output(context.Handle, handle, type.PositionOf(output), &raw));
        }

        /// <summary>What an input is now. False if it has no value.</summary>
        public bool TryGet<T>(Input<T> input, out T value)
        {
            tw_value raw = default;
            bool isSet = IsOpen
                && context!.CheckTicket(Native.tw_action_input(context.Handle, handle, type.PositionOf(input), &raw))
                && raw.kind != (int)ValueKind.Unset;
            value = isSet ? input.Read(&raw, context!) : default!;
            return isSet;
        }

        private bool Finish(Status status, string? reason) =>
            IsOpen && context!.CheckTicket(Native.tw_action_finish(context.Handle, handle, (int)status, context.WriteMessage(reason)));
    }
}
