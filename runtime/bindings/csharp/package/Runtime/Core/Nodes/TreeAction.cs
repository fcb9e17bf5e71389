using System.IO;

namespace Treewright
{
    internal enum ActionPhase { New, Prepared, Begun }

    /// <summary>
    /// A latent action: it begins something, and the game finishes it through its <see cref="Call.Ticket"/>. Meanwhile it costs nothing.
    /// An object serves one run at a time and is then reused, so give its fields their first values in <see cref="Prepare"/> or <see cref="Begin"/>.
    /// </summary>
    public abstract class TreeAction
    {
        internal ActionPhase Phase;
        internal TreeAction? NextIdle;

        /// <summary>Runs first, while the action that this would replace still runs. Success or failure ends this one, and halts nothing.</summary>
        public virtual Status Prepare(Call call) => Status.Running;

        /// <summary>Runs once, after the branches that it displaces have been halted. Success or failure ends it.</summary>
        public virtual Status Begin(Call call) => Status.Running;

        /// <summary>Runs if it is stopped before it finishes.</summary>
        public virtual void Halt(Call call) { }

        /// <summary>Runs last, however it ends once it has begun.</summary>
        public virtual void End(Call call) { }

        /// <summary>Writes what <see cref="Restore"/> needs, for a save or a snapshot.</summary>
        public virtual void Save(Call call, BinaryWriter writer) { }

        /// <summary>
        /// Takes the place of <see cref="Prepare"/> and <see cref="Begin"/> after a load or a rollback.
        /// Unless it is overridden, the action starts again in its next turn.
        /// </summary>
        public virtual Status Restore(Call call, BinaryReader reader)
        {
            Phase = ActionPhase.New;
            return Status.Running;
        }

        /// <summary>A turn of a run that has begun.</summary>
        internal virtual Status Resume(Call call) => Status.Running;

        /// <summary>The run is over, with or without <see cref="End"/>.</summary>
        internal virtual void Release() { }
    }

    /// <summary>An action, decorator or composite that is called on every tick.</summary>
    public abstract class TickedAction : TreeAction
    {
        /// <summary>Runs on every tick, the first included, until it returns something other than <see cref="Status.Running"/>.</summary>
        public abstract Status Tick(Call call);

        internal override Status Resume(Call call) => Tick(call);
    }
}
