"""The driver of Chromium, which the tests of the preview and of the npm package share."""
from devtools import open_chromium


def test_code_that_a_reload_cuts_off_runs_in_the_new_page(tmp_path):
    page = tmp_path / "index.html"
    page.write_text("<p>A page")
    with open_chromium(tmp_path) as tab:
        tab.visit(page.as_uri())
        tab.run("window.isOld = true")
        assert tab.run("window.isOld ? new Promise(() => location.reload()) : 'new'") == "new"
