"""Each figure does what the text beside it says."""

import html
import re

import msgspec
import pytest

from hopfield_lab.webapp.theory.figures import figures

ENDINGS = {
    "memory": ["recalled", "recalled"],
    "architecture": ["recalled"],
    "equations": ["recalled"],
    "hebb": ["other", "other"],
    "energy": ["recalled"],
    "order": ["cycle", "other"],
    "spurious": ["mixture", "inverse"],
    "capacity": ["recalled", "spurious", "spurious"],
    "modern": ["recalled", "spurious", "recalled"],
}


@pytest.mark.parametrize("name", figures())
def test_a_figure_ends_as_described(tab, name):
    endings = []
    for setup in figures()[name].choices.values():
        tab.do("setup", msgspec.to_builtins(setup))
        flips, settled = tab.finish()
        assert flips
        endings.append(settled["verdict"]["kind"])
    assert endings == ENDINGS[name]


def test_the_python_example_runs(app, capsys):
    page = app.test_client().get("/theory").text
    exec(html.unescape(re.search("<code>(.*?)</code>", page, re.DOTALL)[1]), {})
    assert capsys.readouterr().out == "True\n"
