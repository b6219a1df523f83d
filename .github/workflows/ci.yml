name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian 12 has the oldest driver that Goldvale supports, and RenderDoc's Python module.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: .ci/run
      # Built against Debian 12's C library, it also runs on every later release. A runner's own would be too new.
      - uses: actions/upload-artifact@v4
        with:
          name: goldvale-Linux
          path: target/release/goldvale

  binaries:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Windows'
        run: choco install ninja --no-progress --yes
      # With no prepared library, shaderc-sys builds shaderc from source and links it statically. MSVC needs ninja.
      - run: cargo build --release --locked
        env:
          CMAKE_POLICY_VERSION_MINIMUM: "3.5"
      - uses: actions/upload-artifact@v4
        with:
          name: goldvale-${{ runner.os }}
          path: |
            target/release/goldvale
            target/release/goldvale.exe
