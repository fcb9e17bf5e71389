using System;
using System.IO;
using System.Linq;
using System.Reflection;
using Treewright;

/// <summary>Assertions, and a runner for every public static method of a class whose name ends in Tests.</summary>
static class Check
{
    public static int RunAll(string filter)
    {
        MethodInfo[] tests = Assembly.GetExecutingAssembly().GetTypes()
            .Where(type => type.Name.EndsWith("Tests"))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .Where(test => $"{test.DeclaringType}.{test.Name}".Contains(filter))
            .ToArray();
        int failed = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException thrown)
            {
                failed++;
                Console.WriteLine($"FAIL {test.DeclaringType}.{test.Name}: {thrown.InnerException}");
            }
        }
        Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
        return failed == 0 && tests.Length > 0 ? 0 : 1;
    }

    public static void Equal<T>(T expected, T found)
    {
        if (!Equals(expected, found)) throw new Exception($"expected <{expected}>, found <{found}>");
    }

    public static void Contains(string part, string text)
    {
        if (!text.Contains(part)) throw new Exception($"expected <{part}> in <{text}>");
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T expected)
        {
            return expected;
        }
        throw new Exception($"expected a {typeof(T).Name}");
    }

    public static void Refused(TreeError error, string part, Action action)
    {
        TreeException refusal = Throws<TreeException>(action);
        Equal(error, refusal.Error);
        Contains(part, refusal.Message);
    }

    /// <summary>What the action prints, with | after each line.</summary>
    public static string Printed(Action action)
    {
        TextWriter console = Console.Out;
        var printed = new StringWriter { NewLine = "|" };
        Console.SetOut(printed);
        try
        {
            action();
        }
        finally
        {
            Console.SetOut(console);
        }
        return printed.ToString();
    }
}
