"""Colour ramps, indexed by tone. Shadows lean to violet and lights to yellow."""
Colour = tuple[int, int, int]
Ramp = tuple[Colour, ...]


def colour(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text)
    return red, green, blue


def ramp(text: str) -> Ramp:
    """Reads five colours: line, deep, shadow, base, light."""
    return tuple(colour(word) for word in text.split())


WOOD = ramp("3b2030 6b3a35 935536 bb7b43 dfa65e")
BARK = ramp("2e1c2b 4d2c31 6b3a35 935536 bb7b43")
LEAF = ramp("1b3340 25594a 38854b 62b04f a8d865")
PINE = ramp("16263a 1c4149 25604f 36875a 6cb86a")
STONE = ramp("2c2a45 4f4f6e 737894 9ba3b5 c9d0d6")
STEEL = ramp("2c2a45 596488 8797b8 bccbdf f0f6fa")
GOLD = ramp("55291f a85a24 dd9229 f7c540 fff0a0")
RED = ramp("451a33 7f2440 b5353f e2554a fa9272")
BLUE = ramp("1d2250 2b3f8c 3566c2 4c9be6 9adcf7")
VIOLET = ramp("2b1b4a 4f2d80 7a43b0 a968d8 deaaf2")
CREAM = ramp("4a2f3a a88578 d3b695 f0dfb8 fff8e0")
FIRE = ramp("7f2440 d9432f f58432 fcc846 fff6c4")
WHITE = colour("ffffff")

# No other prop uses these four shades, so a swap of them recolours the banner's cloth and nothing else.
CLOTH = ramp("3b2030 74204a a52a55 d43f62 f2788a")
