"""Lists Tesseract's languages on a worker, so that the window's process loads no image library for it."""


def installed_languages() -> list[str]:
    from docsum_gui.recognize.tesseract import languages

    return languages()
