name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The tag names every package's version
        run: |
          for file in Cargo.toml runtime/bindings/{bevy,godot}/Cargo.{toml,lock} \
            runtime/bindings/godot/addon/plugin.cfg runtime/bindings/csharp/package/package.json; do
            grep -qF "\"${GITHUB_REF_NAME#v}\"" "$file" || { echo "$file has another version"; exit 1; }
          done

  # Linux builds use an old Ubuntu, since a program needs at least the C library that it was built with.
  editor:
    needs: version
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-22.04 }
          - { target: x86_64-pc-windows-gnu, os: ubuntu-22.04 }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-apple-darwin, os: macos-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.target }}
      - if: contains(matrix.target, 'windows')
        run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64
      - run: editor/packaging/package.py ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: editor-${{ matrix.target }}
          path: target/downloads
          if-no-files-found: error

  smoke-test:
    needs: editor
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-latest }
          - { target: x86_64-pc-windows-gnu, os: windows-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          # Under Rosetta.
          - { target: x86_64-apple-darwin, os: macos-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: editor-${{ matrix.target }}
          path: downloads
      - run: editor/packaging/smoke-test.sh downloads/*

  bindings:
    needs: version
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-22.04 }
          - { target: x86_64-pc-windows-msvc, os: windows-latest }
          - { target: aarch64-linux-android, os: ubuntu-22.04 }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: aarch64-apple-ios, os: macos-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.target }}
      - uses: actions/setup-dotnet@v4
        with:
          dotnet-version: 8.0.x
      - name: Link with the NDK, for Android 7 and pages of up to 16 KiB
        if: contains(matrix.target, 'android')
        run: |
          {
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android24-clang"
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS=-Clink-arg=-Wl,-z,max-page-size=16384"
          } >>"$GITHUB_ENV"
      - run: for binding in c godot csharp; do "runtime/bindings/$binding/build" ${{ matrix.target }}; done
      - run: tar -czf ${{ matrix.target }}.tar.gz -C target c godot csharp
        env:
          COPYFILE_DISABLE: 1 # Keeps macOS's hidden attribute files out.
      - uses: actions/upload-artifact@v4
        with:
          name: bindings-${{ matrix.target }}
          path: ${{ matrix.target }}.tar.gz
          if-no-files-found: error

  release:
    needs: [smoke-test, bindings]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v4
        with: { pattern: editor-*, path: downloads, merge-multiple: true }
      - uses: actions/download-artifact@v4
        with: { pattern: bindings-*, path: parts, merge-multiple: true }
      - name: Join each binding's libraries into one package
        run: |
          mkdir joined
          for part in parts/*.tar.gz; do tar -xzf "$part" -C joined; done
          editor/packaging/package_bindings.py joined downloads
      - run: sha256sum -- * >../SHA256SUMS
        working-directory: downloads
      - run: gh release create "$GITHUB_REF_NAME" downloads/* SHA256SUMS --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
