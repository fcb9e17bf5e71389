#!/usr/bin/env python3
"""Builds the editor's downloads: a zip for Windows, a tar.gz for Linux, or a zipped app for macOS."""

from __future__ import annotations

import argparse
import json
import os
import plistlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from licences import REPOSITORY, output_of, write_licences

HERE: Path = Path(__file__).resolve().parent
WINDOWS: str = "x86_64-pc-windows-gnu"


def system_of(target: str) -> str:
    for word, system in [("windows", "windows"), ("apple-darwin", "macos"), ("linux-gnu", "linux")]:
        if word in target:
            return system
    raise SystemExit(f"there is no download for {target}; choose a target for Windows, macOS or Linux")


def version_and_target_folder() -> tuple[str, Path]:
    metadata = json.loads(output_of("cargo", "metadata", "--no-deps", "--format-version=1"))
    version: str = next(crate["version"] for crate in metadata["packages"] if crate["name"] == "treewright")
    return version, Path(metadata["target_directory"])


def build(target: str, host: str, profile: str, target_folder: Path) -> Path:
    """The host's program is built where `cargo build` puts it, so that the two share their work."""
    is_cross = target != host
    command = [os.environ.get("CARGO", "cargo"), "build", "--locked", "--package", "treewright", "--profile", profile]
    subprocess.run(command + (["--target", target] if is_cross else []), cwd=REPOSITORY, check=True)
    folder = target_folder / (target if is_cross else "") / ("debug" if profile == "dev" else profile)
    return folder / ("treewright.exe" if system_of(target) == "windows" else "treewright")


def copy_program(program: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(program, destination)
    destination.chmod(0o755)


def make_app(program: Path, app: Path, target: str, version: str) -> None:
    """The licences go inside, since people keep only the app."""
    contents = app / "Contents"
    copy_program(program, contents / "MacOS/treewright")
    write_licences(HERE.parent, target, contents / "Resources/licences")
    shutil.copy(HERE / "icon/treewright.icns", contents / "Resources")
    info = {
        "CFBundleName": "Treewright",
        "CFBundleIdentifier": "treewright.editor",
        "CFBundleExecutable": "treewright",
        "CFBundleIconFile": "treewright.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version,
        "CFBundleVersion": version,
        "LSApplicationCategoryType": "public.app-category.developer-tools",
        "NSHighResolutionCapable": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(info))
    if sys.platform == "darwin":
        # Without even an ad-hoc signature, macOS calls a downloaded app damaged.
        subprocess.run(["codesign", "--force", "--sign", "-", app], check=True)


def package(program: Path, target: str, version: str, out: Path) -> str:
    """Returns the archive's path. It holds one folder of the same name."""
    system = system_of(target)
    name = f"treewright-{version}-{system}-{target.split('-')[0]}"
    with tempfile.TemporaryDirectory() as staging:
        folder = Path(staging, name)
        unshipped = shutil.ignore_patterns(".*", "*.rs", "Cargo.*", "target")
        shutil.copytree(REPOSITORY / "trees", folder / "samples", ignore=unshipped)
        shutil.copy(HERE / "README.txt", folder)
        if system == "macos":
            make_app(program, folder / "Treewright.app", target, version)
        else:
            copy_program(program, folder / ("treewright.exe" if system == "windows" else "treewright"))
            write_licences(HERE.parent, target, folder / "licences")
        if system == "linux":
            shutil.copy(HERE / "treewright.desktop", folder)
            shutil.copy(HERE / "icon/treewright.svg", folder)
        return shutil.make_archive(str(out / name), "gztar" if system == "linux" else "zip", staging, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="default: this system, and on Linux also Windows")
    parser.add_argument("--profile", default="release", help="Cargo's profile; default: release")
    parser.add_argument("--program", type=Path, help="a finished program for the one TARGET, in place of a build")
    parser.add_argument("--out", type=Path, help="default: `downloads` in Cargo's target folder")
    arguments = parser.parse_args()
    if arguments.program and len(arguments.targets) != 1:
        parser.error("--program needs exactly one TARGET")
    if arguments.program and not arguments.program.is_file():
        parser.error(f"there is no program at {arguments.program}")

    host = output_of("rustc", "--print", "host-tuple").strip()
    targets: list[str] = arguments.targets or ([host, WINDOWS] if sys.platform == "linux" else [host])
    for target in targets:
        system_of(target)
    version, target_folder = version_and_target_folder()
    out: Path = (arguments.out or target_folder / "downloads").resolve()
    for target in targets:
        program: Path = arguments.program or build(target, host, arguments.profile, target_folder)
        print(package(program, target, version, out))


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"package.py: {error}")
