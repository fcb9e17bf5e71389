using System;
using System.Collections.Generic;

namespace Treewright
{
    /// <summary>Finds the object for an agent's handle, whose low half is a small index.</summary>
    internal sealed class AgentTable
    {
        private Agent?[] slots = new Agent?[16];
        /// <summary>Those that were removed, whose hooks and events may still come.</summary>
        private Dictionary<ulong, Agent> departed = new Dictionary<ulong, Agent>();

        /// <summary>The one that is being restored. Its hooks run before the library has returned its handle.</summary>
        internal Agent? Arriving;

        internal Agent Find(ulong handle)
        {
            int index = (int)handle;
            if (index < slots.Length && slots[index] is Agent agent && agent.Id == handle) return agent;
            return departed.TryGetValue(handle, out Agent gone) ? gone : Add(Arriving!, handle);
        }

        internal bool Contains(Agent agent) => slots[(int)agent.Id] == agent;

        internal Agent Add(Agent agent, ulong handle)
        {
            int index = (int)handle;
            if (index >= slots.Length) Array.Resize(ref slots, 2 * index);
            agent.Id = agent.Handle = handle;
            return slots[index] = agent;
        }

        internal void Remove(Agent agent)
        {
            slots[(int)agent.Id] = null;
            departed[agent.Id] = agent;
        }

        internal void ForgetDeparted()
        {
            if (departed.Count == 0) return;
            foreach (Agent agent in departed.Values)
            {
                if (!Contains(agent)) agent.Handle = 0;
            }
            // Clear costs as much as the most that it has ever held.
            if (departed.Count > 1024) departed = new Dictionary<ulong, Agent>();
            else departed.Clear();
        }

        internal List<Agent> ToList()
        {
            var agents = new List<Agent>();
            foreach (Agent? agent in slots)
            {
                if (agent != null) agents.Add(agent);
            }
            return agents;
        }

        internal void CopyTo(ref Agent?[] copy)
        {
            Array.Resize(ref copy, slots.Length);
            slots.CopyTo(copy, 0);
        }

        internal void RollBack(Agent?[] copy)
        {
            for (int index = 0; index < slots.Length; index++)
            {
                Agent? earlier = index < copy.Length ? copy[index] : null;
                if (slots[index] is Agent agent && agent != earlier) Remove(agent);
                slots[index] = earlier;
                if (earlier != null) earlier.Handle = earlier.Id;
            }
        }
    }
}
