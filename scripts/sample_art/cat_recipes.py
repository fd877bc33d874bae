"""The cats' palettes and pelt recipes."""
Json = dict[str, object]

COLOUR_NAMES = "coat underside marking socks shadow sheen line nose iris pupil".split()
PALETTES = {
    name: {key: f"#{value.upper()}" for key, value in zip(COLOUR_NAMES, values.split())}
    for name, values in {
        "MARMALADE": "f2a04a ffe6b8 bf5a2a fff8ec cfa5ae ffe9a8 55272b f08a8f 62b04f 2a1c2e",
        "BISCUIT": "efd6a6 fff6de a06f4c fffbf2 cdb2b8 fffbe6 54343a f09a9c 4c9be6 2a1c2e",
        "COCOA": "9c6a4a e0bb8e 553230 fbf0de bea2b8 dfae7c 301b26 e8898c f7c540 22162a",
        "SLATE": "8f9db8 d9e0ea 4d5478 f6f8fc aeabd2 dfeaf5 282741 eb9bb0 f7b53c 1e1b33",
        "INK": "4a4763 76738f 2e2a45 f0f0f8 aeaad0 8f96bf 171426 d9809a b5e061 171426",
        "FROST": "eef1f7 ffffff 9aa6c7 ffffff bfbfe0 ffffff 434468 f5a3b5 56b8e8 24213f",
    }.items()
}


def _part(group: str, colour: str | None = None, **options: object) -> Json:
    return {"group_name": group, **({"color": colour} if colour else {}), **options}


COAT = {"coat": _part("FUR", "coat"), "underside": _part("UNDERSIDE", "underside")}
SADDLE = {"saddle": _part("SADDLE", "marking", opacity=30)}
SOCKS = {"socks": _part("SOCKS", "socks")}
SHEEN = {"sheen": _part("SHEEN", "sheen", opacity=50)}

# Multiply ignores its source's alpha, so the shadow is first laid on plain white fur.
SHADING = {"white": _part("FUR"), "shadow": _part("SHADOW", "shadow")}
SHADE = ["white", "shadow", "+blend_mode:multiply"]

# A baked coat gets no lineart, so every recipe ends with its own outline and face.
FACE = {
    "lines": _part("LINES", "line"),
    "nose": _part("NOSE_AND_EARS", "nose"),
    "irises": _part("IRISES", "iris"),
    "pupils": _part("PUPILS", "pupil"),
    "glints": _part("GLINTS"),
}

# These layers read fields of a cat, so the recipes that have them are drawn only for a list of cats.
TORTIE = {
    "under": {"pelt_name": "{tortie_base}", "palette": "{colour}"},
    "second_coat": {"pelt_name": "{tortie_pattern}", "palette": "{tortie_colour}"},
    "patches": _part("{tortie_marking}", spritesheet="patches_tortie", blend_mode="mask"),
}


def _recipe(order: list[object], layers: Json, *exceptions: Json) -> Json:
    return {"layer_order": [*order, list(FACE)], "layers": {**layers, **SHADING, **FACE},
            "exceptions": list(exceptions)}


RECIPES: dict[str, Json] = {
    "Plain": _recipe(["coat", "saddle", "underside", "sheen", SHADE], {**COAT, **SADDLE, **SHEEN}),
    "Tiger": _recipe(
        ["coat", "saddle", "underside", "stripes", "sheen", SHADE],
        {**COAT, **SADDLE, "stripes": _part("STRIPES", "marking"), **SHEEN},
        {"poses": "kitten", "layers": {"stripes": {"opacity": 65}}},
        {"colors": "INK", "layers": {"stripes": {"color": "sheen", "opacity": 70}}},
        {"colors": "INK", "poses": "kitten", "layers": {"stripes": {"color": "sheen", "opacity": 45}}}),
    "Dapple": _recipe(
        ["coat", "underside", ["saddle", "spots", "+opacity:85"], "sheen", SHADE],
        {**COAT, **SADDLE, "spots": _part("SPOTS", "marking"), **SHEEN},
        {"colors": "INK", "layers": {"spots": {"color": "sheen"}}}),
    "Pointed": _recipe(
        ["pale", "tan", "points", "sheen", SHADE],
        {"pale": _part("FUR", "underside"), "tan": _part("SADDLE", "coat", opacity=60),
         "points": _part("POINTS", "marking", opacity=90), **SHEEN},
        {"poses": "kitten", "layers": {"points": {"opacity": 55}}}),
    "Mittens": _recipe(
        ["under", ["socks", SHADE]],
        {"under": {"pelt_name": "Plain", "palette": "{colour}"}, **SOCKS},
        {"colors": "FROST", "layers": {"socks": {"color": "marking"}}}),
    "Patchwork": _recipe(
        ["under", ["second_coat", "patches"], ["socks", SHADE]],
        {"under": {"pelt_name": "Plain", "palette": "{colour}"},
         "second_coat": {"pelt_name": "Tiger", "palette": "MARMALADE"},
         "patches": _part("PATCHES", blend_mode="mask"), **SOCKS},
        {"colors": ["MARMALADE", "BISCUIT"], "layers": {"second_coat": {"palette": "COCOA"}}}),
    "Tortie": {"layer_order": ["under", ["second_coat", "patches"]], "layers": TORTIE, "exceptions": []},
    "Calico": _recipe(["under", ["second_coat", "patches"], ["socks", SHADE]], {**TORTIE, **SOCKS}),
}
