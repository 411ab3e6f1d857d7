"""What a PDF page holds and does not show, so that nothing reveals it.

For a page that is read from its pixels, `covers` turns whatever lies over its print into a black bar.
For one that is read from its text, `words` puts a gap in place of what is hidden, and asks the others:

- `doubts`: where something is painted that might hide text, so that ordinary pages need not be rendered;
- `glyphs`: whether the letters there can be seen in the rendered page;
- `ocr`: whether the words of an OCR layer lie on print, on a bar or on blank paper;
- `bars`: where a redaction was applied, and only its bar is left. Both use the pixels that `ink` sorts.
"""
