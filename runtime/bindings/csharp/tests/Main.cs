/// <summary>Usage: tests [FILTER], or tests play FOLDER TRANSCRIPT traced|untraced|ticked</summary>
static class TestMain
{
    static int Main(string[] args)
    {
        if (args.Length != 4) return Check.RunAll(args.Length == 1 ? args[0] : "");
        Player.Play(args[1], args[2], isTraced: args[3] != "untraced", isTicked: args[3] == "ticked");
        return 0;
    }
}
