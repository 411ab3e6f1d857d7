"""The bundle's entry. It is a script outside the package, so that PyInstaller takes the installed docsum."""

import os
import sys

from docsum_gui.cli import main

if sys.platform == "linux":
    # The system's programs, such as Tesseract, must not load the bundle's libraries. Workers find them for themselves.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

sys.exit(main())
