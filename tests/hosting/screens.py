"""Shows text as a terminal would, and reads a QR code off the picture as a phone would."""

import pyte
import zxingcpp

COLUMNS, ROWS = 100, 80
# A character's cell is about twice as tall as it is wide.
HALF_CELL_PIXELS = 6
DARK_THEME = {"ink": 204, "paper": 30}
LIGHT_THEME = {"ink": 40, "paper": 250}
# Whether the upper half and the lower half of each character are in ink.
INKED = {"▀": (True, False), "▄": (False, True), "█": (True, True)}


def scanned(text, theme, *, negative_too=False):
    screen = pyte.Screen(COLUMNS, ROWS)
    pyte.Stream(screen).feed(text.replace("\n", "\r\n"))
    pixels = bytearray()
    for row in range(ROWS):
        for half in (0, 1):
            shades = [_shade(screen.buffer[row][column], half, theme) for column in range(COLUMNS)]
            pixels += b"".join(bytes([s]) * HALF_CELL_PIXELS for s in shades) * HALF_CELL_PIXELS
    shape = (2 * ROWS * HALF_CELL_PIXELS, COLUMNS * HALF_CELL_PIXELS)
    found = zxingcpp.read_barcodes(memoryview(pixels).cast("B", shape), try_invert=negative_too)
    return [code.text for code in found]


def _shade(cell, half, theme):
    inked = INKED.get(cell.data, (False, False))[half] != cell.reverse
    colour, default = (cell.fg, theme["ink"]) if inked else (cell.bg, theme["paper"])
    return default if colour == "default" else sum(bytes.fromhex(colour)) // 3
