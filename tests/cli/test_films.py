"""Files with many frames stay within `--memory`."""
import pytest
from PIL import Image

from test_memory import MIB, SANITIZED, peak_memory


@pytest.mark.skipif(SANITIZED, reason="it measures only memory")
@pytest.mark.parametrize("sheets", [[], [{"match": "film", "columns": 2}]])
def test_a_long_film_is_never_in_memory_as_a_whole(empty, sheets):
    """Its frames take 120 MiB."""
    frames = [Image.new("P", (512, 512), 1) for _ in range(120)]
    for number, frame in enumerate(frames):
        frame.putpalette(list(range(256)) * 3)
        frame.putpixel((number % 2, 0), 77)
    (empty.root / "art").mkdir()
    frames[0].save(empty.root / "art/film.gif", save_all=True, append_images=frames[1:], duration=50)
    empty.rule("a", source="art", sheets=sheets)
    assert peak_memory(empty, "bake", "--memory", "16M", "-j", "2")[1] < 70 * MIB
    assert len(empty.manifest("a")["sprites"]) == 120 * (1 + len(sheets))
