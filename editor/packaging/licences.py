"""Gathers the licences of every crate, font and icon that is built into a download."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

Package = dict[str, Any]

REPOSITORY: Path = Path(__file__).resolve().parents[2]
LICENCE_NAME: re.Pattern[str] = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
UNSHIPPED_FOLDERS: set[str] = {"tests", "examples", "benches"}
# A crate with no licence file must offer one of these. Of a compiled program, BSL-1.0 asks for no notice, and MPL-2.0
# for the address of the source.
STANDARD_TEXTS: list[str] = ["Apache-2.0", "MIT"]
NEEDS_NO_FILE: set[str] = {*STANDARD_TEXTS, "BSL-1.0", "MPL-2.0"}
MINGW_NOTICES: Path = Path("/usr/share/doc/mingw-w64-common/copyright")


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=REPOSITORY, encoding="utf-8")


def linked_packages(crate: Path, target: str) -> list[Package]:
    """`cargo metadata` alone would add what tests, build scripts and other members of the workspace need."""
    options = ["--locked", f"--manifest-path={crate / 'Cargo.toml'}"]
    tree = output_of("cargo", "tree", *options, "--edges=normal,no-proc-macro", "--prefix=none", f"--target={target}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(output_of("cargo", "metadata", *options, "--format-version=1"))
    packages = [package for package in metadata["packages"] if (package["name"], "v" + package["version"]) in linked]
    return sorted(packages, key=lambda package: (package["name"], package["version"]))


def licence_files(folder: Path) -> list[Path]:
    """A font's licence is a text file beside it, under any name."""

    def is_licence(path: Path) -> bool:
        is_beside_font = path.suffix == ".txt" and any(path.parent.glob("*.[ot]tf"))
        return (
            path.is_file()
            and path.suffix != ".rs"
            and bool(LICENCE_NAME.search(str(path.relative_to(folder))) or is_beside_font)
        )

    shipped = (path for path in folder.rglob("*") if UNSHIPPED_FOLDERS.isdisjoint(path.relative_to(folder).parts))
    return sorted(filter(is_licence, shipped))


def notices(crate: Path, target: str, rust_docs: Path) -> str:
    """A list of the crates, and then each distinct text once, under the names of the files that hold it."""
    listing: list[str] = []
    holders: defaultdict[str, list[str]] = defaultdict(list)

    def add(file: Path, holder: str) -> None:
        holders[file.read_text(encoding="utf-8", errors="replace").strip()].append(holder)

    for package in linked_packages(crate, target):
        if package["name"] == "treewright-diagram":
            add(REPOSITORY / "editor/diagram/assets/fonts/OFL.txt", "The Inter font")
        if package["name"] == "egui-phosphor":
            # The crate has only its own licence, and not that of the font in it.
            listing.append("The Phosphor icon font: MIT\n    Copyright (c) Phosphor Icons\n    https://phosphoricons.com")
        if package["source"] is None:
            continue
        name, licence = f"{package['name']} {package['version']}", package["license"] or "see its licence file"
        folder = Path(package["manifest_path"]).parent
        files = licence_files(folder)
        if not files and (" AND " in licence or NEEDS_NO_FILE.isdisjoint(re.split(" OR |/", licence))):
            raise SystemExit(f"{name} has no licence file, and there is no standard text for it: {licence}")
        details = [f"{name}: {licence}", ", ".join(package["authors"]), package["repository"]]
        listing.append("\n    ".join(filter(None, details)))
        for file in files:
            add(file, f"{name}: {file.relative_to(folder).as_posix()}")
    for licence in STANDARD_TEXTS:
        add(
            rust_docs / "licenses" / f"{licence}.txt",
            f"{licence}, for crates that offer it and have no file of their own",
        )
    if target.endswith("windows-gnu"):
        add(MINGW_NOTICES, "The MinGW-w64 runtime")

    heading = (
        "Treewright contains these Rust crates, with any fonts and icons that they hold. None is modified.\n"
        "The source of each is at the address under its name. Their licences follow the list."
    )
    rule = "=" * 100
    texts = ("\n".join([rule, *names, rule, "", text]) for text, names in holders.items())
    return "\n\n".join([heading, "\n".join(listing), *texts]) + "\n"


def write_licences(crate: Path, target: str, folder: Path) -> None:
    """`crate` is the folder of what is shipped, and `target` a Rust target or "all"."""
    rust_docs = Path(output_of("rustc", "--print", "sysroot").strip()) / "share/doc/rust"
    folder.mkdir(parents=True)
    for name in ["LICENSE-MIT", "LICENSE-APACHE"]:
        shutil.copy(REPOSITORY / name, folder)
    shutil.copy(rust_docs / "COPYRIGHT-library.html", folder / "rust-standard-library.html")
    (folder / "third-party.txt").write_text(notices(crate, target, rust_docs), encoding="utf-8")
