using System;
using System.Diagnostics;
using System.IO;
using System.Linq;

/// <summary>Usage: bench SOLDIER_TREE</summary>
static class Bench
{
    public const double DeltaTime = 1.0 / 60;
    const int Frames = 600, WarmUp = 300, Runs = 5;

    public interface IWorkload : IDisposable
    {
        void Frame(int frame);

        /// <summary>What the leaves did, which is the same in every run and on every runtime.</summary>
        ulong Checksum { get; }
    }

    static void Main(string[] args)
    {
        Console.WriteLine("| workload | ms a frame | ns an agent | bytes of garbage a frame | checksum |");
        Measure("soldier", Soldiers.Count, () => new Soldiers(File.ReadAllText(args[0])));
        Measure("latent actions", Errands.Count, () => new Errands(asCoroutines: false));
        Measure("coroutines", Errands.Count, () => new Errands(asCoroutines: true));
    }

    /// <summary>Each frame counts with the best of the runs, which is the one that was disturbed least.</summary>
    static void Measure(string name, int agents, Func<IWorkload> create)
    {
        long[] best = Enumerable.Repeat(long.MaxValue, Frames).ToArray();
        (long garbage, ulong checksum) = (0, 0);
        for (int run = 0; run < Runs; run++)
        {
            using IWorkload workload = create();
            for (int frame = 0; frame < Frames; frame++)
            {
                if (frame == WarmUp) garbage = Garbage.Bytes();
                long start = Stopwatch.GetTimestamp();
                workload.Frame(frame);
                best[frame] = Math.Min(best[frame], Stopwatch.GetTimestamp() - start);
            }
            (garbage, checksum) = (Garbage.Bytes() - garbage, workload.Checksum);
        }
        double seconds = best.Average() / Stopwatch.Frequency;
        Console.WriteLine($"| {name} | {seconds * 1e3:F2} | {seconds * 1e9 / agents:F1} | {garbage / (Frames - WarmUp)} | {checksum} |");
    }
}
