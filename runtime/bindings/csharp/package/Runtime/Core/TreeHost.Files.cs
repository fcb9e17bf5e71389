using System;
using System.Linq;
using System.Text;
using Treewright.Interop;

namespace Treewright
{
    public sealed unsafe partial class TreeHost
    {
        /// <summary>Reads a project's trees and translations, in place of all earlier files. Running agents get them on <see cref="Reload"/>.</summary>
        public void LoadFolder(string folder) => Context.Check(Native.tw_load_folder(Context.Handle, Context.WriteName(folder)));

        /// <summary>Adds or replaces one file, under its path in the project. Running agents get it on <see cref="Reload"/>.</summary>
        public void LoadFile(string path, byte[] content)
        {
            fixed (byte* bytes = content) Context.Check(Native.tw_load_file(Context.Handle, Context.WriteName(path), bytes, (nuint)content.Length));
        }

        /// <inheritdoc cref="LoadFile(string, byte[])"/>
        public void LoadFile(string path, string content) => LoadFile(path, Encoding.UTF8.GetBytes(content));

        /// <summary>The paths of the trees that were loaded.</summary>
        public string[] Trees()
        {
            tw_value list;
            Context.Check(Native.tw_tree_paths(Context.Handle, &list));
            return ReadTexts(&list);
        }

        /// <summary>Gives a tree's warnings, one a line. It throws, with every cause, if the tree does not compile.</summary>
        public string Check(string tree)
        {
            byte* warnings;
            Context.Check(Native.tw_check(Context.Handle, Context.WriteName(tree), &warnings));
            return Context.Read(warnings) ?? "";
        }

        /// <summary>
        /// Moves all agents to the files as they are now, and halts what does not go on.
        /// If a tree is broken, its agents keep the old one, and this throws when the others have moved.
        /// </summary>
        /// <returns>What was restarted or lost, in a line for each agent that it happened to.</returns>
        public string Reload()
        {
            byte* text = null;
            int result = Native.tw_reload(Context.Handle, Dispatcher.Callback, User, &text);
            string? losses = result < 0 ? null : Context.Read(text);
            Complete(result);
            return losses ?? "";
        }

        /// <summary>The languages that have a translation.</summary>
        public string[] Languages()
        {
            tw_value list;
            Context.Check(Native.tw_languages(Context.Handle, &list));
            return ReadTexts(&list);
        }

        /// <summary>Chooses the language of lines, such as <c>fr</c>, and reloads. Null, or one with no translation, gives the lines as written.</summary>
        /// <returns>Whether the language has a translation.</returns>
        public bool SetLanguage(string? language)
        {
            RefuseInsideNode("change the language");
            int isTranslated;
            Context.Check(Native.tw_set_language(Context.Handle, language == null ? null : Context.WriteName(language), &isTranslated));
            Reload();
            return isTranslated != 0;
        }

        /// <summary>Words a <see cref="Line.Saved"/> in the current language.</summary>
        public string TextOf(string savedLine)
        {
            byte* text;
            Context.Check(Native.tw_line_text(Context.Handle, Context.WriteName(savedLine), &text));
            return Context.Read(text)!;
        }

        private string[] ReadTexts(tw_value* list) => Context.Read(list).Items.Select(text => (string)text).ToArray();
    }
}
