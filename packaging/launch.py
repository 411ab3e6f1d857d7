"""The bundle's entry. It is a script outside the package, so that PyInstaller takes the installed docsum."""

import sys

from docsum_gui.cli import main

sys.exit(main())
