# Sourced by the other scripts. Each `need_` function puts a tool on PATH, and installs it only if it is missing.
# They assume Debian or Ubuntu on x86-64.

TOOLS=${TREEWRIGHT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/treewright-ci}
TARGET=$(realpath -m "${CARGO_TARGET_DIR:-target}")
mkdir -p "$TOOLS/bin"
export PATH=$TOOLS/bin:$PATH

have() { command -v "$1" >/dev/null; }

# Naming the examples gives the dependencies the features that they have in the tests, so one build serves both.
build_programs() { cargo build --locked --workspace --lib --bins --examples; }

as_root() { if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi; }

need_packages() {
    if dpkg -s "$@" >/dev/null 2>&1; then return; fi
    as_root apt-get -qq update
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$@"
}

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
    have micromamba || { echo "Install ${*:2}, or micromamba, which can fetch it." >&2; return 1; }
    micromamba create --yes --quiet --channel conda-forge --prefix "$TOOLS/$1" "${@:2}"
}

# add_command NAME LINE: a command that runs LINE with its arguments.
add_command() {
    printf '#!/bin/sh\n%s "$@"\n' "$2" >"$TOOLS/bin/$1"
    chmod +x "$TOOLS/bin/$1"
}

# `cross-cargo` is a cargo that can build for these targets. Where rustup cannot fetch their standard libraries,
# a copy of the toolchain builds them from source.
need_targets() {
    if rustup target add "$@" 2>/dev/null; then
        add_command cross-cargo "exec cargo"
        return
    fi
    local version rust
    version=$(rustc --version | cut -d ' ' -f 2)
    rust=$TOOLS/rust-$version
    if [ ! -d "$rust/lib/rustlib/src" ]; then
        from_conda_forge rust-src --no-deps "rust-src=$version"
        cp -aT "$(rustc --print sysroot)" "$rust"
        cp -a "$TOOLS/rust-src/lib/rustlib/src" "$rust/lib/rustlib/"
    fi
    add_command cross-cargo "PATH='$rust/bin':\$PATH RUSTC_BOOTSTRAP=1 exec cargo -Zbuild-std=std,panic_abort"
}

need_arm() {
    need_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
}

need_wine() {
    need_packages wine wine64 gcc-mingw-w64-x86-64-win32
    export WINEPREFIX=$TOOLS/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    if [ ! -d "$WINEPREFIX" ]; then wine wineboot --init; fi
    # Rust's standard library takes its random bytes from a library that Wine has only from version 9 on.
    if [ ! -f "$library" ]; then
        x86_64-w64-mingw32-gcc -shared -o "$library" "$(dirname "${BASH_SOURCE[0]}")/bcryptprimitives.c" -ladvapi32
    fi
}

need_node() { have node || need_packages nodejs; }

need_actionlint() {
    if have actionlint; then return; fi
    from_conda_forge actionlint actionlint
    add_command actionlint "exec '$TOOLS/actionlint/bin/actionlint'"
}

# Debian has Godot 4 from its forky suite on. It needs that suite's C library, so both are unpacked in a folder of their own.
need_godot() {
    if have godot; then return; fi
    local folder=$TOOLS/godot mirror package
    as_root apt-get -qq update
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | tail -n 1)
    mkdir -p "$folder/lists/partial" "$folder/archives/partial"
    : >"$folder/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror forky main" >"$folder/sources.list"
    local options=(-qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$folder"
        -o "Dir::State::Lists=$folder/lists" -o "Dir::State::Status=$folder/status")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install -y --download-only --no-install-recommends godot
    for package in "$folder"/archives/*.deb; do dpkg-deb --extract "$package" "$folder/root"; done
    local lib=$folder/root/usr/lib/x86_64-linux-gnu
    add_command godot "exec '$lib/ld-linux-x86-64.so.2' --library-path '$lib:$lib/pulseaudio' '$folder/root/usr/bin/godot'"
}

need_csharp() {
    export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_TELEMETRY_OPTOUT=1
    if ! have dotnet; then
        from_conda_forge dotnet dotnet-sdk
        add_command dotnet "exec '$TOOLS/dotnet/lib/dotnet/dotnet'"
    fi
    if ! have mono; then
        from_conda_forge mono mono
        add_command mono "exec '$TOOLS/mono/bin/mono'"
    fi
}

# Debian's is too old to sort functions by name.
need_binaryen() {
    if [[ $(wasm-opt --help 2>&1) == *--reorder-functions-by-name* ]]; then return; fi
    from_conda_forge binaryen binaryen=121
    add_command wasm-opt "exec '$TOOLS/binaryen/bin/wasm-opt'"
    hash -r
}
