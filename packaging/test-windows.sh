#!/bin/sh
# Build docsum for Windows and run the tests that need no Qt, under Wine. Arguments go to pytest.
# Wine 8 crashes on any Qt program, and lacks a library that the sentence model's tokenizer needs, so those are left out.
set -eu
cd "$(dirname "$0")/.."
uv=${UV:-$PWD/.tools/bin/uv}
home=$PWD/build/windows
version=$(python3 -c 'import sysconfig; print(sysconfig.get_python_version())')
site=$home/python/Lib/site-packages

export WINEPREFIX="$home/wine" WINEDEBUG=-all
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree=;mshtml="  # NumPy needs Microsoft's own C library
export WINEPATH="Z:$home/python/Library/bin"

# Python under Wine needs pipes for its standard streams.
python() {
    true | { wine "$home/python/python.exe" "$@" 2>&1 && echo 0 >"$home/status" || echo 1 >"$home/status"; } | cat
    return "$(cat "$home/status")"
}

if [ ! -e "$home/python/python.exe" ]; then
    command -v micromamba >/dev/null || { echo "This needs micromamba, to fetch Python for Windows." >&2; exit 1; }
    micromamba create --quiet --yes --prefix "$home/python" --platform win-64 --channel conda-forge python="$version"
fi
$uv export --quiet --locked --no-hashes --no-emit-project --prune pyside6-essentials --prune pytest-qt \
    --prune mypy --prune ruff >"$home/requirements.txt"
$uv pip install --quiet --python-platform windows --python-version "$version" --target "$site" \
    --requirements "$home/requirements.txt"

# A copy, so that nothing built for Windows lands in the checkout.
mkdir -p "$home/source"
find "$home/source" -mindepth 1 -maxdepth 1 ! -name build -exec rm -r {} +
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents --preserve=timestamps -t "$home/source"
cd "$home/source"
WINDOWS_PYTHON=$home/python SETUPTOOLS_EXT_SUFFIX=.pyd $uv run --quiet --no-project --python "$version" \
    --with cython --with setuptools --with ziglang python -W ignore setup.py --quiet build --build-lib installed
cp -r installed/docsum_gui .
export PYTHONPATH="Z:$home/source"
python -m pytest --ignore tests/ui -m "not network" -W "ignore::pytest.PytestConfigWarning" "$@"
