using System;
using System.Collections.Generic;
using Treewright.Interop;

namespace Treewright
{
    public sealed unsafe partial class TreeHost
    {
        /// <summary>The node types and events that were added, as the text of a <c>*.nodes.json</c> for the editor.</summary>
        public string CatalogJson()
        {
            byte* json;
            Context.Check(Native.tw_catalog(Context.Handle, &json));
            return Context.Read(json)!;
        }

        /// <summary>Adds a question that changes nothing.</summary>
        public void AddCondition(NodeType type, Func<Call, bool> test)
        {
            if (test == null) throw new ArgumentNullException(nameof(test));
            Add(type, "condition", 0, call => test(call) ? Status.Success : Status.Failure);
        }

        /// <summary>Adds something that is done at once. It succeeds unless it calls <see cref="Call.Fail"/>.</summary>
        public void AddCommand(NodeType type, Action<Call> act)
        {
            if (act == null) throw new ArgumentNullException(nameof(act));
            Add(type, "command", 0, call =>
            {
                act(call);
                return Status.Success;
            });
        }

        /// <summary>Adds an action with no state, which is called on every tick until it returns something other than <see cref="Status.Running"/>.</summary>
        public void AddAction(NodeType type, Func<Call, Status> tick) =>
            Add(type, "action", Native.TW_TICK, tick ?? throw new ArgumentNullException(nameof(tick)));

        /// <summary>Adds an action that is a class. The function makes an object whenever none is free for reuse, and one at once.</summary>
        public void AddAction(NodeType type, Func<TreeAction> create) => Add(type, "action", new ActionPool(create, runs, takesOver: true));

        /// <summary>
        /// Adds an action that is an iterator. Its <c>finally</c> blocks also run if it is halted.
        /// Each start allocates the iterator, and a load or rollback starts it again.
        /// </summary>
        public void AddCoroutine(NodeType type, Func<Call, IEnumerable<Step>> steps)
        {
            if (steps == null) throw new ArgumentNullException(nameof(steps));
            AddAction(type, () => new CoroutineAction(steps));
        }

        /// <summary>Adds a node with one child, which it runs with <see cref="Call.TickChild"/>.</summary>
        public void AddDecorator(NodeType type, Func<TickedAction> create) => Add(type, "decorator", new ActionPool(create, runs, type.TakesOver));

        /// <summary>Adds a node with any number of children, which it runs with <see cref="Call.TickChild"/>.</summary>
        public void AddComposite(NodeType type, Func<TickedAction> create) => Add(type, "composite", new ActionPool(create, runs, type.TakesOver));

        /// <summary>Declares an event that the game posts or listens for.</summary>
        public void AddEvent(TreeEventBase declared) => AddEvent(declared.Name, Json.WriteEntry(declared.Describe()));

        internal void AddEvent(string name, string entry) =>
            Context.Check(Native.tw_declare_event(Context.Handle, Context.WriteName(name), Context.WriteName(entry), null));

        private void Add(NodeType type, string kind, ActionPool pool) => Add(type, kind, pool.Hooks, pool.Run);

        private void Add(NodeType type, string kind, uint hooks, Func<Call, Status> run)
        {
            string entry = type.Describe(kind);
            uint index;
            Context.Check(Native.tw_declare_node(Context.Handle, Context.WriteName(type.Name), Context.WriteName(entry), hooks, &index));
            dispatcher.Add(index, type, run);
        }
    }
}
