using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Treewright.Interop;

namespace Treewright
{
    /// <summary>The one way from the native library into the game's code. No exception gets past it.</summary>
    internal sealed unsafe class Dispatcher
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int NativeCallback(IntPtr user, tw_call* raw);

        /// <summary>IL2CPP and Mono know this attribute by its name alone.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) { }
        }

        /// <summary>Keeps the function behind <see cref="Callback"/> from the collector.</summary>
        private static readonly NativeCallback Entry = OnCall;
        internal static readonly IntPtr Callback = Marshal.GetFunctionPointerForDelegate(Entry);

        private readonly Call call;
        private (NodeType Type, Func<Call, Status> Run)[] nodes = new (NodeType, Func<Call, Status>)[16];
        /// <summary>Weak, so that a host that nobody disposes is still collected.</summary>
        private GCHandle self;

        /// <summary>What the game's code has thrown, to be reported when the library has returned.</summary>
        internal readonly Queue<(Agent Agent, Exception Exception)> Errors = new Queue<(Agent, Exception)>();

        internal Dispatcher(Call call)
        {
            this.call = call;
            self = GCHandle.Alloc(this, GCHandleType.Weak);
        }

        ~Dispatcher() => self.Free();

        /// <summary>The <c>user</c> pointer that goes with <see cref="Callback"/>.</summary>
        internal void* User => (void*)GCHandle.ToIntPtr(self);

        internal bool IsInsideNode => call.Current != null;

        internal void Add(uint index, NodeType type, Func<Call, Status> run)
        {
            if (index >= nodes.Length) Array.Resize(ref nodes, 2 * (int)index);
            nodes[index] = (type, run);
        }

        [MonoPInvokeCallback(typeof(NativeCallback))]
        private static int OnCall(IntPtr user, tw_call* raw) => (int)((Dispatcher)GCHandle.FromIntPtr(user).Target).Dispatch(raw);

        private Status Dispatch(tw_call* raw)
        {
            // A composite's children have their turns inside its own.
            tw_call* outer = call.Current;
            bool hasOuterFailed = call.HasFailed;
            call.Current = raw;
            call.HasFailed = false;

            Status status;
            try
            {
                ref (NodeType Type, Func<Call, Status> Run) node = ref nodes[raw->node_type];
                call.Type = node.Type;
                status = node.Run(call);
                if (call.HasFailed) status = Status.Failure;
            }
            catch (Exception exception)
            {
                status = Fail(exception);
            }

            call.Current = outer;
            call.Type = outer == null ? null : nodes[outer->node_type].Type;
            call.HasFailed = hasOuterFailed;
            return status;
        }

        private Status Fail(Exception exception)
        {
            try
            {
                if (exception is TreeException { IsNodeFailure: true }) return call.Fail(exception.Message);
                Errors.Enqueue((call.Agent, exception));
                return call.Fail($"{exception.GetType().Name}: {exception.Message}");
            }
            catch (Exception)
            {
                // Even `Message` is the game's code. The node fails with no reason.
                return Status.Failure;
            }
        }
    }
}
