import sys

from docsum_gui.cli import main

sys.exit(main())
