"""Writes the font of a report's PDF figures. Needs fontTools, and a folder with Arimo's TrueType files:

python scripts/report_font.py /usr/share/fonts/truetype/croscore && npm run format
"""

import base64
import io
import json
import sys
import zlib
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

SIGNS = "–—\u2018\u2019“”…−→←≤≥≈∞"
# Latin with its accents, Greek, and the signs that labels use.
CODES = [*range(0x20, 0x7F), *range(0xA1, 0x180), *range(0x391, 0x3CA), *map(ord, SIGNS)]


def face(path: Path) -> dict[str, object]:
    font = TTFont(path, recalcTimestamp=False)
    # The names kept include the copyright and the licence.
    cutter = subset.Subsetter(
        subset.Options(hinting=False, layout_features=[], name_IDs=[0, 1, 2, 6, 13, 14])
    )
    cutter.populate(unicodes=CODES)
    cutter.subset(font)
    file = io.BytesIO()
    font.save(file)
    head, names = font["head"], font.getBestCmap()
    scale = 1000 / head.unitsPerEm
    return {
        "name": path.stem,
        "box": [round(scale * edge) for edge in (head.xMin, head.yMin, head.xMax, head.yMax)],
        # By glyph number. A glyph that is only a part of others has a NUL.
        "letters": "".join(
            next((chr(code) for code in names if names[code] == name), "\0") for name in font.getGlyphOrder()
        ),
        "widths": [round(scale * font["hmtx"][name][0]) for name in font.getGlyphOrder()],
        "size": len(file.getvalue()),
        "deflated": base64.b64encode(zlib.compress(file.getvalue(), 9)).decode(),
    }


faces = [face(Path(sys.argv[1]) / f"Arimo-{weight}.ttf") for weight in ("Regular", "Bold")]
Path("src/report/pdf/arimo.json").write_text(json.dumps(faces, ensure_ascii=False), encoding="utf8")
