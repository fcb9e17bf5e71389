using System;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>Turns the hooks of one node type into calls on its objects, which it reuses.</summary>
    internal sealed unsafe class ActionPool
    {
        private readonly Func<TreeAction> create;
        private readonly RunTable runs;

        /// <summary>The first of a linked list, so that ending a run never allocates.</summary>
        private TreeAction? idle;

        /// <summary>Those that the runtime must call.</summary>
        internal readonly uint Hooks = Native.TW_PREPARE | Native.TW_HALT | Native.TW_END | Native.TW_SAVE;

        /// <summary>A node takes over by having the begin hook. One that does not begins in its first tick.</summary>
        internal ActionPool(Func<TreeAction> create, RunTable runs, bool takesOver)
        {
            (this.create, this.runs) = (create ?? throw new ArgumentNullException(nameof(create)), runs);
            idle = Create();
            if (idle is TickedAction) Hooks |= Native.TW_TICK;
            if (takesOver) Hooks |= Native.TW_BEGIN;
        }

        internal Status Run(Call call)
        {
            uint hook = call.Raw->hook;
            ulong ticket = call.Raw->ticket;
            if (hook == Native.TW_PREPARE || hook == Native.TW_RESTORE) runs[ticket] = Take();
            // There is none if the game's constructor threw.
            if (runs[ticket] is not TreeAction action) return Status.Failure;

            switch (hook)
            {
                case Native.TW_TICK:
                    Status begun = action.Phase == ActionPhase.Begun ? Status.Running : Begin(action, call);
                    return begun == Status.Running && !call.HasFailed ? action.Resume(call) : begun;
                case Native.TW_PREPARE:
                    action.Phase = ActionPhase.Prepared;
                    Status prepared = Status.Failure;
                    try { return prepared = action.Prepare(call); }
                    finally { if (prepared != Status.Running || call.HasFailed) Release(action, ticket); }
                case Native.TW_BEGIN:
                    return Begin(action, call);
                case Native.TW_RESTORE:
                    action.Phase = ActionPhase.Begun;
                    Status restored = runs.Restore(action, call);
                    if (action.Phase == ActionPhase.New && action is not TickedAction) call.TickAfter(0);
                    return restored;
                case Native.TW_HALT:
                    if (action.Phase == ActionPhase.Begun) action.Halt(call);
                    break;
                case Native.TW_END:
                    try { if (action.Phase == ActionPhase.Begun) action.End(call); }
                    finally { Release(action, ticket); }
                    break;
                case Native.TW_SAVE:
                    runs.Save(action, call);
                    break;
                case Native.TW_FORGET:
                    Release(action, ticket);
                    break;
            }
            return Status.Running;
        }

        private static Status Begin(TreeAction action, Call call)
        {
            Status status = action.Phase == ActionPhase.New ? action.Prepare(call) : Status.Running;
            if (status != Status.Running || call.HasFailed) return status;
            action.Phase = ActionPhase.Begun;
            return action.Begin(call);
        }

        private TreeAction Take()
        {
            TreeAction action = idle ?? Create();
            (idle, action.NextIdle) = (action.NextIdle, null);
            return action;
        }

        private TreeAction Create() => create() ?? throw new InvalidOperationException("The function that makes an action returned null");

        private void Release(TreeAction action, ulong ticket)
        {
            runs[ticket] = null;
            action.Release();
            (action.NextIdle, idle) = (idle, action);
        }
    }
}
