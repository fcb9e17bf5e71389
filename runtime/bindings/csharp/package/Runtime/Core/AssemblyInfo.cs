[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Treewright.Tests")]
