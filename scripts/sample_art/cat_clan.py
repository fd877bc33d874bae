"""The sample's list of whole cats, and the tints that they name."""
from .cat_recipes import Json

TINTS: Json = {
    "tint_colours": {"rose": [255, 222, 226], "dusk": [214, 208, 255]},
    "dilute_tint_colours": {"dilute": [34, 30, 38]},
    "remove_tone_tint_colours": {"cool": [22, 8, 0]},
}
WHITE_TINTS: Json = {"tint_colours": {"cream": [255, 242, 214]}}


def _cat(called: str, pelt: str, colour: str, pose: str, eyes: str, **fields: object) -> Json:
    return {"id": called, "name": pelt, "colour": colour, "pose": pose, "eye_colour": eyes, "skin": "PINK", **fields}


def _tortie(base: str, pattern: str, colour: str, marking: str) -> Json:
    return {"tortie_base": base, "tortie_pattern": pattern, "tortie_colour": colour, "tortie_marking": marking}


CLAN = [
    _cat("maple", "Tortie", "COCOA", "sitting", "GREEN", **_tortie("Plain", "Tiger", "MARMALADE", "BLOTCHES"),
         tint="rose", white_patches="TUXEDO", white_patches_tint="cream", eye_colour2="BLUE", scars=["CLAWS"],
         shaders=True, accessory=["BELL_blue", "POPPY"]),
    _cat("pip", "Tiger", "MARMALADE", "kitten", "BLUE", white_patches="BIB", accessory=["BUTTERFLY"]),
    _cat("flint", "Tiger", "SLATE", "walking", "AMBER", tint="cool", skin="DUSKY", scars=["EYE", "CLAWS", "EARTIP"],
         shaders=True),
    _cat("pearl", "Plain", "COCOA", "sitting", "BLUE", points="COLOURPOINT", accessory=["BELL_violet"]),
    _cat("domino", "Plain", "INK", "standing", "GREEN", white_patches="APRON", accessory=["BELL_red"], reverse=True),
    _cat("ember", "Tortie", "INK", "walking", "AMBER", **_tortie("Plain", "Plain", "MARMALADE", "BRINDLE"),
         white_patches="TOES", skin="DUSKY", reverse=True),
    _cat("clover", "Calico", "SLATE", "sleeping", "GREEN", **_tortie("Dapple", "Tiger", "MARMALADE", "SPLIT"),
         tint="dilute", accessory=["VIOLET"]),
    _cat("saffron", "Tiger", "MARMALADE", "standing", "BLUE", white_patches="VAN", eye_colour2="AMBER",
         accessory=["BUTTERFLY"]),
    _cat("moth", "Plain", "INK", "kitten", "AMBER", tint="dusk", vitiligo="SNOWFLAKES", accessory=["VIOLET"],
         reverse=True),
]
