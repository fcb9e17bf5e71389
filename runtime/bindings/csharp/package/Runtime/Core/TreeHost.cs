using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>
    /// Holds the game's node types, its trees and the agents that run them.
    /// A host, with its agents and tickets, is for one thread at a time. Separate hosts share nothing.
    /// </summary>
    public sealed unsafe partial class TreeHost : IDisposable
    {
        internal readonly Context Context = new Context();
        internal readonly AgentTable Table = new AgentTable();

        private readonly Dispatcher dispatcher;
        private readonly RunTable runs;
        private bool isReporting, isListening;

        /// <summary>A host with no node types, trees or agents.</summary>
        public TreeHost() => (dispatcher, runs) = (new Dispatcher(new Call(Context, Table)), new RunTable(Context));

        /// <summary>A tree emitted an event for the game: its name and payload. It is raised after the tick, so a handler may do anything.</summary>
        public event Action<Agent, string, Value>? Emitted;

        /// <summary>A tree finished: its result, and the name of its ending if it has one. It is raised after the tick.</summary>
        public event Action<Agent, Status, string?>? Finished;

        /// <summary>
        /// A node or a handler threw, or a change that a node had asked for was refused. It is raised after the tick, which is always completed.
        /// With no handler, the exception is thrown then, and several as an <see cref="AggregateException"/>.
        /// </summary>
        public event Action<Agent, Exception>? Error;

        /// <summary>Whether an editor is attached to the live link.</summary>
        public bool IsEditorAttached
        {
            get
            {
                int isAttached;
                Context.Check(Native.tw_link_is_attached(Context.Handle, &isAttached));
                return isAttached != 0;
            }
        }

        internal void* User => dispatcher.User;

        /// <summary>Makes an agent. It throws, with every cause, if the tree does not compile.</summary>
        /// <param name="tree">The tree's path in the project, such as <c>ai/guard.tree.json</c>.</param>
        /// <param name="entity">The game's handle for the agent.</param>
        /// <param name="owner">What its nodes get from <see cref="Call.Owner{T}"/>.</param>
        /// <param name="seed">Decides its random choices. With none, the entity's id does.</param>
        public Agent CreateAgent(string tree, Entity entity, object? owner = null, ulong? seed = null)
        {
            ulong handle;
            Context.Check(Native.tw_agent_create(Context.Handle, Context.WriteName(tree), entity.Id, seed ?? entity.Id, &handle));
            return Table.Add(new Agent(this, entity, owner), handle);
        }

        /// <summary>Makes a new agent from <see cref="Agent.Save"/>, even if its tree has changed since. Join it to its group again.</summary>
        public Agent RestoreAgent(byte[] saved, Entity entity, object? owner, out RestoreReport report, SaveFormat format = SaveFormat.Json)
        {
            RefuseInsideNode("restore an agent");
            Agent agent = Table.Arriving = new Agent(this, entity, owner);
            ulong handle;
            tw_report raw;
            int result;
            fixed (byte* bytes = saved)
                result = Native.tw_agent_restore(Context.Handle, (int)format, bytes, (nuint)saved.Length, entity.Id, Dispatcher.Callback, User, &handle, &raw);
            Table.Arriving = null;
            Context.Check(result);
            report = new RestoreReport(&raw, Context);
            Table.Add(agent, handle);
            try
            {
                Complete(result);
                return agent;
            }
            catch
            {
                agent.Discard();
                throw;
            }
        }

        /// <summary>A new list of the agents that are alive.</summary>
        public List<Agent> Agents() => Table.ToList();

        /// <summary>Makes a group with no keys and no members.</summary>
        public Group CreateGroup()
        {
            ulong handle;
            Context.Check(Native.tw_group_create(Context.Handle, &handle));
            return new Group(Context, handle);
        }

        /// <summary>Makes a new group from <see cref="Group.Save"/>.</summary>
        public Group RestoreGroup(byte[] saved, SaveFormat format = SaveFormat.Json)
        {
            ulong handle;
            fixed (byte* bytes = saved) Context.Check(Native.tw_group_restore(Context.Handle, (int)format, bytes, (nuint)saved.Length, &handle));
            return new Group(Context, handle);
        }

        /// <summary>Copies all agents and their groups, for rollback.</summary>
        public Snapshot TakeSnapshot()
        {
            RefuseInsideNode("take a snapshot");
            ulong handle;
            Context.Check(Native.tw_snapshot_create(Context.Handle, &handle));
            var snapshot = new Snapshot(this, handle);
            snapshot.Retake();
            return snapshot;
        }

        /// <summary>Ticks all agents, in the order of their creation. One that only waits is asleep, and is passed over.</summary>
        /// <returns>False if an attached editor has the game paused. Nothing was ticked then, and the rest of the game should stand still too.</returns>
        public bool Tick(double deltaTime)
        {
            int mayStep = 1;
            if (isListening) Complete(Native.tw_link_sync(Context.Handle, Dispatcher.Callback, User, &mayStep));
            if (mayStep != 0) Complete(Native.tw_tick(Context.Handle, deltaTime, Dispatcher.Callback, User));
            return mayStep != 0;
        }

        /// <summary>Lets the editor attach to the game, and push trees to it. Any program on the machine may do so: leave it out of builds that ship.</summary>
        /// <returns>The port, which is a free one if 0 was given.</returns>
        public ushort Listen(string game, ushort port = Native.TW_LINK_PORT)
        {
            Context.Check(Native.tw_link_listen(Context.Handle, Context.WriteName(game), port, &port));
            isListening = true;
            return port;
        }

        /// <summary>Closes the live link.</summary>
        public void StopListening()
        {
            Context.Check(Native.tw_link_close(Context.Handle));
            isListening = false;
        }

        /// <summary>Halts every agent, closes the live link, and frees everything.</summary>
        public void Dispose()
        {
            if (Context.IsDisposed) return;
            RefuseInsideNode("dispose the host");
            try
            {
                foreach (Agent agent in Agents()) Native.tw_agent_halt(Context.Handle, agent.Handle, Dispatcher.Callback, User);
                Complete(0);
            }
            finally
            {
                Context.Dispose();
            }
        }

        internal void RefuseInsideNode(string what)
        {
            if (dispatcher.IsInsideNode) throw new TreeException(TreeError.InsideNode, $"a node cannot {what}");
        }

        /// <summary>Ends a native call that may have run nodes. The outermost one reports what came of them.</summary>
        internal void Complete(int result)
        {
            if (dispatcher.IsInsideNode || isReporting)
            {
                Context.Check(result);
                return;
            }
            // The message must be read before a handler makes another call.
            Exception? refusal = Context.Failure(result);
            isReporting = true;
            try
            {
                Report(refusal);
            }
            finally
            {
                isReporting = false;
            }
        }

        /// <summary>Goes on until the handlers have caused nothing new.</summary>
        private void Report(Exception? refusal)
        {
            List<Exception>? unhandled = refusal == null ? null : new List<Exception> { refusal };
            while (RaiseNotices() || dispatcher.Errors.Count > 0)
            {
                while (dispatcher.Errors.Count > 0)
                {
                    (Agent agent, Exception exception) = dispatcher.Errors.Dequeue();
                    if (Raise(agent, exception) is Exception left) (unhandled ??= new List<Exception>()).Add(left);
                }
            }
            Table.ForgetDeparted();
            if (unhandled == null) return;
            if (unhandled.Count == 1) ExceptionDispatchInfo.Capture(unhandled[0]).Throw();
            throw new AggregateException(unhandled);
        }

        /// <summary>Gives what is still to be thrown.</summary>
        private Exception? Raise(Agent agent, Exception exception)
        {
            if (Error == null) return exception;
            try
            {
                Error(agent, exception);
                return null;
            }
            catch (Exception thrown)
            {
                return thrown;
            }
        }

        /// <summary>Whether there were any.</summary>
        private bool RaiseNotices()
        {
            if (Context.IsDisposed) return false;
            tw_notice* notices;
            nuint count;
            Context.Check(Native.tw_take_notices(Context.Handle, &notices, &count));
            for (nuint index = 0; index < count && !Context.IsDisposed; index++)
            {
                tw_notice* notice = notices + index;
                Agent agent = Table.Find(notice->agent);
                try
                {
                    if (notice->kind == Native.TW_EMITTED) Emitted?.Invoke(agent, Context.Read(notice->text)!, Context.Read(&notice->payload));
                    else if (notice->kind == Native.TW_FINISHED) Finished?.Invoke(agent, (Status)notice->status, Context.Read(notice->text));
                    else if (notice->kind == Native.TW_LATE_ERROR) throw new TreeException(TreeError.Refused, Context.Read(notice->text)!);
                }
                catch (Exception exception)
                {
                    dispatcher.Errors.Enqueue((agent, exception));
                }
            }
            return count > 0;
        }
    }
}
