# Tests docsum on the three systems, and builds and tries a wheel and a bundle for each.
name: Build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install uv

      - name: Install the system's packages
        if: runner.os == 'Linux'
        run: make qt test-tools
      - name: Test
        run: uv run --locked pytest

      - name: Build the wheel, and try it in a clean environment
        run: |
          uv build --wheel
          uv tool install dist/docsum-*.whl
          python packaging/check_install.py "$(uv tool dir --bin)/docsum"
      - name: Build the bundle, and try it
        run: |
          uv run --locked --isolated --no-editable --no-dev --group bundle pyinstaller --noconfirm packaging/docsum.spec
          python packaging/check_install.py dist/docsum/docsum
      - name: Pack the bundle  # an upload would lose its links and permissions
        run: |
          if [ "$RUNNER_OS" = macOS ]; then bundle=docsum.app; else bundle=docsum; fi
          tar -C dist -czf "dist/docsum-$RUNNER_OS.tar.gz" "$bundle"

      - uses: actions/upload-artifact@v4
        with:
          name: docsum-${{ runner.os }}
          path: |
            dist/*.whl
            dist/docsum-${{ runner.os }}.tar.gz
          if-no-files-found: error
