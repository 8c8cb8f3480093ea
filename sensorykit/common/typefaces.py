"""The typefaces that pages and figures share."""

from pathlib import Path

import font_source_sans_pro

TEXT, FALLBACK = "Source Sans Pro", "DejaVu Sans"
FILES = {
    face: Path(font_source_sans_pro.font_directory, f"SourceSansPro-{face}.ttf")
    for face in ("Regular", "It", "Bold", "BoldIt")
}
