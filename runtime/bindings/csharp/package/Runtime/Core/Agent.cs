using System;
using System.Collections.Generic;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>
    /// One running tree. From inside a node, a change to the agent whose turn it is takes effect when that turn ends,
    /// and of that agent's state only its keys can be read.
    /// </summary>
    public sealed unsafe class Agent : Blackboard, IDisposable
    {
        /// <summary>Its handle, even once <see cref="Blackboard.Handle"/> is 0. After a rollback the library may give that number to another.</summary>
        internal ulong Id;

        internal Agent(TreeHost host, Entity entity, object? owner) : base(host.Context) => (Host, Entity, Owner) = (host, entity, owner);

        /// <summary>The host that ticks it.</summary>
        public TreeHost Host { get; }

        /// <summary>The game's handle for it.</summary>
        public Entity Entity { get; }

        /// <summary>The object that its nodes get from <see cref="Call.Owner{T}"/>.</summary>
        public object? Owner { get; }

        /// <summary>False once it or its host is disposed, or a rollback has undone its creation.</summary>
        public bool IsAlive => !Context.IsDisposed && Host.Table.Contains(this);

        /// <summary>The tree's result, which it keeps until <see cref="Restart"/>.</summary>
        public Status Status => (Status)Info().status;

        /// <summary>The name of the ending, if an <c>End</c> finished the tree.</summary>
        public string? Outcome => Context.Read(Info().outcome);

        /// <summary>Its clock.</summary>
        public double Seconds => Info().seconds;

        /// <summary>The path of its tree.</summary>
        public string Tree => Context.Read(Info().tree)!;

        /// <summary>A record of every key with its value.</summary>
        public Value Keys()
        {
            tw_value raw;
            Context.Check(Native.tw_agent_keys(Context.Handle, Handle, &raw));
            return Context.Read(&raw);
        }

        /// <summary>Delivers an event in the next tick. It throws if the event is neither declared nor listened for.</summary>
        public void Post(TreeEvent posted) => Context.Check(Native.tw_agent_post(Context.Handle, Handle, Context.EventHandle(posted.Symbol), null));

        /// <inheritdoc cref="Post(TreeEvent)"/>
        public void Post<T>(TreeEvent<T> posted, T payload)
        {
            ulong id = Context.EventHandle(posted.Symbol);
            tw_value raw = default;
            posted.Type.Write(payload, &raw, Context);
            Context.Check(Native.tw_agent_post(Context.Handle, Handle, id, &raw));
        }

        /// <summary>Shares its keys of <c>group</c> scope with the group's other members.</summary>
        public void Join(Group group) => Context.Check(Native.tw_agent_join(Context.Handle, Handle, group.Handle));

        /// <summary>Leaves its group, and keeps the current values as its own.</summary>
        public void Leave() => Context.Check(Native.tw_agent_leave(Context.Handle, Handle));

        /// <summary>While it is paused, <see cref="TreeHost.Tick"/> passes it over and its clock stands still.</summary>
        public void SetPaused(bool isPaused) => Context.Check(Native.tw_agent_set_paused(Context.Handle, Handle, isPaused ? 1 : 0));

        /// <summary>Names it in the list of an attached editor.</summary>
        public void SetName(string name) => Context.Check(Native.tw_agent_set_name(Context.Handle, Handle, Context.WriteName(name)));

        /// <summary>Ticks this agent alone, even if it is paused.</summary>
        public Status Tick(double deltaTime)
        {
            int status;
            Host.Complete(Native.tw_agent_tick(Context.Handle, Handle, deltaTime, Dispatcher.Callback, Host.User, &status));
            return (Status)status;
        }

        /// <summary>Halts its running nodes, and runs their clean-ups. The next tick starts at the root.</summary>
        public void Halt() => Host.Complete(Native.tw_agent_halt(Context.Handle, Handle, Dispatcher.Callback, Host.User));

        /// <summary>Halts it, and has it forget its result, its events and what its nodes remember.</summary>
        public void Restart() => Host.Complete(Native.tw_agent_restart(Context.Handle, Handle, Dispatcher.Callback, Host.User));

        /// <summary>Halts and removes it.</summary>
        public void Dispose()
        {
            if (!IsAlive) return;
            Host.Table.Remove(this);
            Host.Complete(Native.tw_agent_destroy(Context.Handle, Handle, Dispatcher.Callback, Host.User));
        }

        /// <summary>Removes it with no halts and no clean-ups, as before loading a saved game.</summary>
        public void Discard()
        {
            if (!IsAlive) return;
            Host.Table.Remove(this);
            Host.Complete(Native.tw_agent_discard(Context.Handle, Handle, Dispatcher.Callback, Host.User));
        }

        /// <summary>Its whole state but its group, for <see cref="TreeHost.RestoreAgent"/>.</summary>
        public byte[] Save(SaveFormat format = SaveFormat.Json)
        {
            byte* bytes;
            nuint size;
            int result = Native.tw_agent_save(Context.Handle, Handle, (int)format, Dispatcher.Callback, Host.User, &bytes, &size);
            byte[] saved = result < 0 ? Array.Empty<byte>() : Context.ReadBytes(bytes, size);
            Host.Complete(result);
            return saved;
        }

        /// <summary>Records its ticks, which keeps it awake.</summary>
        /// <param name="rows"><see cref="GetRows"/> then also shows how the nodes that are not running ended.</param>
        /// <param name="trace">The trace is kept for <see cref="TakeTrace"/>.</param>
        public void Observe(bool rows, bool trace = false)
        {
            uint what = (rows ? Native.TW_OBSERVE_MONITOR : 0) | (trace ? Native.TW_OBSERVE_TRACE : 0);
            Context.Check(Native.tw_agent_observe(Context.Handle, Handle, what));
        }

        /// <summary>Replaces the list's content with a row for each node, or only for the running branches.</summary>
        public void GetRows(List<Row> rows, bool activeOnly = false)
        {
            tw_row* raw;
            nuint count;
            Context.Check(Native.tw_agent_rows(Context.Handle, Handle, activeOnly ? 1 : 0, &raw, &count));
            rows.Clear();
            for (nuint index = 0; index < count; index++) rows.Add(new Row(raw + index, Context));
        }

        /// <summary>The trace since the last call, as the lines of <c>treewright run --json</c>.</summary>
        public string TakeTrace()
        {
            byte* lines;
            Context.Check(Native.tw_agent_take_trace(Context.Handle, Handle, &lines));
            return Context.Read(lines)!;
        }

        private protected override int Read(ulong key, tw_value* raw) => Native.tw_agent_get(Context.Handle, Handle, key, raw);

        private protected override int Write(ulong key, tw_value* raw) => Native.tw_agent_set(Context.Handle, Handle, key, raw);

        private tw_agent_info Info()
        {
            tw_agent_info info;
            Context.Check(Native.tw_agent_get_info(Context.Handle, Handle, &info));
            return info;
        }
    }
}
