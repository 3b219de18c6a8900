# Checked with actionlint. It has never run.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: "0"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    # The checks install Debian's packages. Tests need orphans reaped, namespaces, and memory that Chromium can share.
    container:
      image: debian:12
      options: --init --privileged --shm-size 2g
    steps:
      - name: Install Git
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates curl git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check and test
        run: .ci/run
      - name: Bundle
        if: ${{ !cancelled() }}
        run: ./x bundle
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ploy-deb
          path: target/bundle/*.deb

  macos:
    runs-on: macos-26
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Bundle
        # An artifact would lose the program's mode, and the signature with it.
        run: |
          ./x bundle
          ditto -c -k --keepParent target/bundle/Ploy.app target/bundle/Ploy.zip
      - uses: actions/upload-artifact@v4
        with:
          name: ploy-app
          path: target/bundle/Ploy.zip
      - name: Test
        # With an argument, `x` leaves the self-test out.
        run: ./x test --tests
      - name: Self-test on TextEdit, Calculator and WebKit
        # A runner may not grant Accessibility, so read its report.
        if: ${{ !cancelled() }}
        continue-on-error: true
        timeout-minutes: 10
        run: echo y | target/bundle/Ploy.app/Contents/MacOS/ploy doctor --self-test
