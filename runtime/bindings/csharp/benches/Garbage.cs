using System;

static class Garbage
{
    /// <summary>The bytes that this thread has allocated. Mono and .NET both count them, but .NET Standard 2.0 lacks the method.</summary>
    public static readonly Func<long> Bytes = (Func<long>)Delegate.CreateDelegate(typeof(Func<long>), typeof(GC), "GetAllocatedBytesForCurrentThread");
}
