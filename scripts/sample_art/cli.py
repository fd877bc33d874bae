"""The command line of make-sample-art."""
import argparse
from pathlib import Path

from . import aseprite, banners, cats, characters, hats, props, slimes

WRITERS = {"props": props.write, "banners": banners.write,
           "cats": cats.write, "characters": characters.write, "heroes": characters.write_heroes,
           "hats": hats.write, "slimes": slimes.write, "aseprite": aseprite.write}


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw the sample project's art.")
    parser.add_argument("--only", choices=list(WRITERS), help="draw the art of one atlas")
    parser.add_argument("--out", type=Path, default=Path(__file__).resolve().parents[2] / "art_src",
                        metavar="DIR", help="where to write (default: the checkout's art_src)")
    arguments = parser.parse_args()
    for name, write in WRITERS.items():
        if arguments.only in (None, name):
            write(arguments.out / name)
