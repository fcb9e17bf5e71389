#!/usr/bin/env python3
"""Zips what the bindings' `build` scripts made, each package with the licences of what is built into its libraries."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from licences import REPOSITORY, write_licences
from package import version_and_target_folder

# For each zip: the folder that it holds, where in that the licences go, and the binding whose library it has.
# Unity ignores a folder whose name ends in a tilde, and so asks for no `.meta` files in it.
PACKAGES: dict[str, tuple[str, str, str]] = {
    "c": ("c", "licences", "c"),
    "godot": ("godot/addons", "treewright/licences", "godot"),
    "dotnet": ("csharp/dotnet", "licences", "c"),
    "unity": ("csharp/com.treewright.runtime", "Licences~", "c"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the folder that holds `c`, `godot` and `csharp`, such as target")
    parser.add_argument("out", type=Path, help="the folder for the zips")
    arguments = parser.parse_args()
    version, _ = version_and_target_folder()
    for name, (folder, licences, binding) in PACKAGES.items():
        built: Path = arguments.built / folder
        if not built.is_dir():
            parser.error(f"there is no {built}; run each binding's `build` first")
        with tempfile.TemporaryDirectory() as staging:
            copy = shutil.copytree(built, Path(staging, built.name))
            write_licences(REPOSITORY / "runtime/bindings" / binding, "all", copy / licences)
            print(shutil.make_archive(str(arguments.out.resolve() / f"treewright-{version}-{name}"), "zip", staging))


if __name__ == "__main__":
    main()
