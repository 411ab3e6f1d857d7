# Each target installs what it needs: Python packages into .venv, and on Debian or Ubuntu the system's through apt.

PYTHON ?= python3
BIN := .venv/bin
UV := .tools/bin/uv
INSTALL := sh packaging/debian-install.sh
SAMPLE := resources/sample.pdf
QT_LIBRARIES := libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 libxkbcommon-x11-0 \
	libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin,$(shell uname))
SHARE := $(or $(XDG_DATA_HOME),$(HOME)/.local/share)

.PHONY: run test test-windows check wheel bundle desktop validate fonts environment qt test-tools clean

run: environment $(if $(HAS_DISPLAY),qt)  ## open the window on the sample, or with no display write its sheet
ifneq ($(HAS_DISPLAY),)
	$(BIN)/docsum $(SAMPLE)
else
	@mkdir -p build
	$(BIN)/docsum summarize $(SAMPLE) --sheet build/sample.summary.pdf
	@echo "There is no display, so the sample's summary sheet is in $(CURDIR)/build/sample.summary.pdf"
endif

test: environment qt test-tools  ## run the tests
	$(BIN)/pytest

test-windows: $(UV)  ## build for Windows, and run the tests that need no Qt under Wine. It needs micromamba
	@$(INSTALL) wine wine64
	sh packaging/test-windows.sh

check: environment  ## style, types and the direction of imports
	@status=0; for tool in "ruff check" "ruff format --check" mypy lint-imports; do \
		echo "$$tool"; $(BIN)/$$tool || status=1; done; exit $$status

wheel: $(UV)  ## build dist/docsum-*.whl, by way of the source archive
	$(UV) build --quiet

bundle: $(UV) qt  ## build dist/docsum/, which runs without Python
	@$(INSTALL) binutils
	$(UV) run --quiet --locked --isolated --no-editable --reinstall-package docsum --no-dev --group bundle \
		pyinstaller --noconfirm --log-level WARN packaging/docsum.spec

desktop:  ## offer the installed docsum in the menu and under "Open with", for this user
	@$(INSTALL) desktop-file-utils
	install -D -m 644 resources/icons/docsum.svg "$(SHARE)/icons/hicolor/scalable/apps/docsum.svg"
	install -D -m 644 -t "$(SHARE)/metainfo" packaging/*.metainfo.xml
	desktop-file-install --dir "$(SHARE)/applications" --rebuild-mime-info-cache packaging/docsum.desktop

validate:  ## check the desktop entry and the AppStream file
	@$(INSTALL) desktop-file-utils appstream
	desktop-file-validate packaging/docsum.desktop
	appstreamcli validate --no-net packaging/*.metainfo.xml

fonts:  ## the typefaces that the models are fitted on
	@$(INSTALL) $(sort $(shell grep -oh '^[a-z-]*fonts-[^ ]*' workshop/typeset/families.txt workshop/*/typefaces.txt)) culmus

environment: $(UV)
	@$(UV) sync --quiet --locked --inexact

test-tools:  # Poppler and Tesseract read the exports back, strace watches for sockets, and the rest is for other scripts
	@$(INSTALL) poppler-utils tesseract-ocr djvulibre-bin strace \
		fontconfig libfribidi0 fonts-freefont-ttf fonts-wqy-microhei $(addprefix tesseract-ocr-,ara fas heb jpn-vert)

qt:
	@$(INSTALL) $(QT_LIBRARIES)

$(UV):
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || $(INSTALL) python3-venv ca-certificates
	@$(PYTHON) -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null || $(INSTALL) python3-dev
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

clean:
	rm -rf build dist
