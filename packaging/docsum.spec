# PyInstaller's recipe for dist/docsum/. Build it with `make bundle`.
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

ROOT = Path(SPECPATH).parent
# Qt's hooks bring these along, and with them libraries that the window never loads.
UNUSED_QT_PLUGINS = ("egldeviceintegrations", "generic", "networkinformation", "tls")

analysis = Analysis(
    [str(ROOT / "packaging" / "launch.py")],
    hiddenimports=collect_submodules("docsum_gui"),  # workers import their tasks by name
    datas=collect_data_files("docsum_gui"),
    excludes=["tkinter", "PySide6.QtNetwork"],
)
binaries = [entry for entry in analysis.binaries if Path(entry[0]).parent.name not in UNUSED_QT_PLUGINS]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="docsum")
COLLECT(program, binaries, [*analysis.datas, ("LICENSE", str(ROOT / "LICENSE"), "DATA")], name="docsum")
