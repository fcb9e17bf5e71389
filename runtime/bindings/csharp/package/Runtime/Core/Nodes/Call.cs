using System;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>The turn of the node whose code is running. To answer at a later time, keep its <see cref="Ticket"/> and not the call.</summary>
    public sealed unsafe class Call
    {
        private readonly Context context;
        private readonly AgentTable agents;

        /// <summary>Null between turns.</summary>
        internal tw_call* Current;
        internal NodeType? Type;
        internal bool HasFailed;

        internal Call(Context context, AgentTable agents) => (this.context, this.agents) = (context, agents);

        internal tw_call* Raw => Current != null ? Current : throw OutsideNode();

        /// <summary>Whose tree it is.</summary>
        public Agent Agent => agents.Find(Raw->agent);

        /// <summary>The seconds since the agent's previous tick.</summary>
        public double DeltaTime => Raw->dt;

        /// <summary>The agent's clock.</summary>
        public double Seconds => Raw->seconds;

        /// <summary>The node's id, after those of the nodes that embed its tree: <c>patrol/move</c>.</summary>
        public string NodeId
        {
            get
            {
                byte* id;
                context.Check(Native.tw_agent_node_id(context.Handle, Raw->agent, Raw->node, &id));
                return context.Read(id)!;
            }
        }

        /// <summary>Stands for this run of a <see cref="TreeAction"/> or coroutine.</summary>
        public Ticket Ticket => Raw->ticket != 0
            ? new Ticket(context, Raw->ticket, Type!)
            : throw new InvalidOperationException($"{Type!.Name} has no ticket: only a TreeAction or a coroutine has one");

        /// <summary>How many children a decorator or composite has.</summary>
        public int ChildCount => (int)Raw->child_count;

        /// <summary>The object that the agent was created for.</summary>
        public T Owner<T>() where T : class => Agent.Owner as T ?? throw WrongOwner(typeof(T));

        /// <summary>An input's value. If it has none, the node's code ends here, and the node fails with that reason.</summary>
        public T Get<T>(Input<T> input) => input.Read(Raw->inputs + Type!.PositionOf(input), context);

        /// <summary>An input's value, or false if it has none.</summary>
        public bool TryGet<T>(Input<T> input, out T value)
        {
            tw_value* raw = Raw->inputs + Type!.PositionOf(input);
            bool isSet = raw->kind != (int)ValueKind.Unset;
            value = isSet ? input.Read(raw, context) : default!;
            return isSet;
        }

        /// <summary>Writes the key that an output names. If the value does not fit it, the node's code ends here, and the node fails.</summary>
        public void Set<T>(Output<T> output, T value)
        {
            uint position = PositionOf(output);
            tw_value raw = default;
            output.Type.Write(value, &raw, context);
            SetOutput(position, &raw);
        }

        /// <summary>Unsets the key that an output names.</summary>
        public void Unset<T>(Output<T> output)
        {
            tw_value raw = default;
            SetOutput(PositionOf(output), &raw);
        }

        /// <summary>Fails the node, for a reason that designers read under "Why?". It gives the status for an action to return.</summary>
        public Status Fail(string? reason = null)
        {
            if (Current == null) throw OutsideNode();
            if (reason != null) context.Check(Native.tw_call_fail(context.Handle, context.WriteMessage(reason)));
            HasFailed = true;
            return Status.Failure;
        }

        /// <summary>A number from 0 up to 1, drawn from the agent's seed, so that saves and rollback repeat it.</summary>
        public double Random()
        {
            double number;
            context.Check(Native.tw_call_random(context.Handle, &number));
            return number;
        }

        /// <summary>One line for each text in an input that is marked <see cref="Input{T}.Translate"/>.</summary>
        public Line[] Lines<T>(Input<T> input)
        {
            tw_line* raw;
            nuint count;
            context.Check(Native.tw_call_lines(context.Handle, PositionOf(input), &raw, &count));
            var lines = new Line[count];
            for (int index = 0; index < lines.Length; index++) lines[index] = new Line(raw + index, context);
            return lines;
        }

        /// <summary>Gives a child of a decorator or composite its turn.</summary>
        public Status TickChild(int child)
        {
            int status;
            context.Check(Native.tw_call_tick_child(context.Handle, (uint)child, &status));
            return (Status)status;
        }

        /// <summary>Halts a child of a decorator or composite, if it is running.</summary>
        public void HaltChild(int child) => context.Check(Native.tw_call_halt_child(context.Handle, (uint)child));

        internal void TickAfter(double seconds) => context.Check(Native.tw_call_tick_after(context.Handle, seconds));

        private uint PositionOf(Parameter parameter) => (Type ?? throw OutsideNode()).PositionOf(parameter);

        private void SetOutput(uint position, tw_value* raw)
        {
            try
            {
                context.Check(Native.tw_call_set_output(context.Handle, position, raw));
            }
            catch (TreeException misfit) when (misfit.Error == TreeError.WrongType)
            {
                misfit.IsNodeFailure = true;
                throw;
            }
        }

        private Exception WrongOwner(Type wanted) =>
            new InvalidCastException($"{Type!.Name} needs an owner of type {wanted.Name}, and this agent's is {Agent.Owner?.GetType().Name ?? "null"}");

        private static Exception OutsideNode() =>
            new TreeException(TreeError.OutsideNode, "a Call works only during its node's turn: keep its Ticket to answer later");
    }
}
