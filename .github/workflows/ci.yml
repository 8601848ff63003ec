name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: bash .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable && rustup default stable
      - run: cargo test --locked --lib --test library
      - run: cargo run --locked -- solve examples/boards.txt

  oldest-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.89 --profile minimal
      - run: cargo +1.89 check --locked
