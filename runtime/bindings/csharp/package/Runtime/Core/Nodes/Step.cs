using System;
using System.Collections.Generic;

namespace Treewright
{
    /// <summary>What a coroutine yields. It succeeds by coming to its end.</summary>
    public readonly struct Step
    {
        internal readonly double Seconds;
        internal readonly bool IsFailure;
        internal readonly string? Reason;

        private Step(double seconds, bool isFailure, string? reason) => (Seconds, IsFailure, Reason) = (seconds, isFailure, reason);

        /// <summary>Goes on in the next tick.</summary>
        public static Step NextTick => default;

        /// <summary>Goes on in the first later tick that is at least this far on by the agent's clock.</summary>
        public static Step Wait(double seconds) => new Step(seconds, false, null);

        /// <summary>Ends the action in failure, for a reason that designers read under "Why?".</summary>
        public static Step Fail(string? reason = null) => new Step(0, true, reason);
    }

    /// <summary>Runs an iterator. It is latent, and asks for a tick when its next step is due.</summary>
    internal sealed class CoroutineAction : TreeAction
    {
        private readonly Func<Call, IEnumerable<Step>> start;
        private IEnumerator<Step>? steps;

        internal CoroutineAction(Func<Call, IEnumerable<Step>> start) => this.start = start;

        /// <summary>The first step follows in the same turn.</summary>
        public override Status Begin(Call call)
        {
            steps = start(call).GetEnumerator();
            call.TickAfter(0);
            return Status.Running;
        }

        /// <summary>Runs the iterator's <c>finally</c> blocks.</summary>
        public override void End(Call call) => steps?.Dispose();

        internal override Status Resume(Call call)
        {
            if (!steps!.MoveNext()) return Status.Success;
            Step step = steps.Current;
            if (step.IsFailure) return call.Fail(step.Reason);
            call.TickAfter(step.Seconds);
            return Status.Running;
        }

        internal override void Release() => steps = null;
    }
}
