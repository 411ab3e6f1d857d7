# PyInstaller's recipe for dist/docsum/. Build it with `make bundle`.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

ROOT = Path(SPECPATH).parent
WITH_DATA = ("docsum_gui", "citeproc", "docx", "nameparser", "py3langid")
# Parts of Qt that its hooks bring along. The GTK theme would mix the system's GTK with the bundle's GLib.
UNUSED = {"translations", "egldeviceintegrations", "generic", "libqgtk3.so"}
# One program is both the window and the command line. Started from Windows' desktop, it hides its console.
CONSOLE = {"hide_console": "hide-early"} if sys.platform == "win32" else {}
OPENS = ["com.adobe.pdf", "public.image", "public.folder"]  # what macOS may hand over


def used(entries):
    return [entry for entry in entries if UNUSED.isdisjoint(Path(entry[0]).parts)]


analysis = Analysis(
    [str(ROOT / "packaging" / "launch.py")],
    # Workers import their tasks by name, and imagecodecs its codecs.
    hiddenimports=[*collect_submodules("docsum_gui"), "imagecodecs._tiff", "imagecodecs._shared_cython", "imagecodecs._shared"],
    datas=[*(file for package in WITH_DATA for file in collect_data_files(package)), (str(ROOT / "LICENSE"), ".")],
    excludes=["tkinter", "PySide6.QtNetwork"],
    module_collection_mode={"docx": "py"},  # it finds its templates through the folder of one of its modules
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="docsum", **CONSOLE)
folder = COLLECT(program, used(analysis.binaries), used(analysis.datas), name="docsum")
if sys.platform == "darwin":
    kinds = {"CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate", "LSItemContentTypes": OPENS}
    facts = {"CFBundleDocumentTypes": [kinds], "LSBackgroundOnly": False, "NSHighResolutionCapable": True}
    BUNDLE(folder, name="docsum.app", bundle_identifier="local.docsum.docsum", info_plist=facts)
