import json
import re
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopfield_lab.core.setup import Checkpoint, Setup
from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.runs.links import from_query, to_query
from hopfield_lab.webapp.runs.recipe import Edit
from hopfield_lab.webapp.web import addresses, i18n
from tests.webapp.tab import Tab


def lab_data(response):
    embedded = re.search(r'id="page-data">(.*?)</script>', response.text)[1]
    return json.loads(embedded)["data"]["lab"]


setups = st.builds(
    Setup,
    start=st.text(max_size=10),
    seed=st.integers(0, 2**32 - 1),
    off=st.lists(st.integers(0, 99)).map(tuple),
    pmax1=st.floats(0, 1),
    threshold=st.floats(-5, 5),
    self_connections=st.booleans(),
    cue=st.none() | st.text("01", min_size=1, max_size=70),
    drawn=st.booleans(),
    noise_seed=st.none() | st.integers(0, 2**32 - 1),
    checkpoint=st.none() | st.builds(Checkpoint, state=st.just("01"), flips=st.integers(0, 10**6)),
    degree=st.integers(2, 8),
)
edits = st.builds(Edit, time=st.integers(1, 999), cells=st.lists(st.integers(0, 99)).map(tuple))


@given(setups, st.lists(edits, max_size=3).map(tuple))
def test_a_link_holds_its_recipe(setup, made):
    recipe = from_query(dict(parse_qsl(to_query(setup, made), keep_blank_values=True)))
    assert (recipe.setup, recipe.edits) == (setup, made)


def test_a_shared_link_replays_the_run_with_its_clicks(app, tab):
    tab.do("setup", start="6", seed=5, pmax1=0.7, pmax2=0.8)
    first = tab.do("edit", cells=[0, 1, 2], value=1)
    for _ in range(5):
        tab.do("step")
    last = tab.do("edit", cells=list(range(60, 80)), value=-1)
    tab.finish()
    flips = tab.do("history", seq=0)["neurons"]

    browser = app.test_client()
    asked = {"setup": last["setup"], "edits": last["edits"], "hide": ["noise", "network"]}
    shared = browser.post("/share", json=asked).json
    assert (shared["reachable"], shared["qr"][:10]) == (False, "data:image")
    data = lab_data(browser.get(f"/?{urlsplit(shared['url']).query}&fbclid=x"))
    assert data["hidden"] == ["noise", "network"]
    other = Tab(app)
    assert other.do("restore", data["link"])["state"] == first["state"]
    assert other.finish()[0] == flips


@pytest.mark.parametrize("query", ["pmax1=2", "seed=x", "edits=abc", "hide=grid", "off=a", "cue=A"])
def test_a_bad_link_names_its_field(app, query):
    assert query.split("=")[0] in lab_data(app.test_client().get(f"/?{query}"))["link_error"]


def test_a_links_text_stays_text(app):
    assert "<img src=x" not in app.test_client().get("/?start=</script><img src=x>").text


def test_a_teacher_on_localhost_gets_the_rooms_address(tmp_path, monkeypatch):
    def adapter(name, ip):
        return SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, is_IPv4=True)])

    found = [adapter("lo", "127.0.0.1"), adapter("docker0", "172.17.0.1")]
    found.append(adapter("wlan0", "192.168.1.20"))
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: found)
    browser = create_app(Config(data=tmp_path, share=True)).test_client()
    shared = browser.post("/share", json={"setup": {"seed": 1}}).json
    assert (shared["url"], shared["reachable"]) == ("http://192.168.1.20:8000/?seed=1", True)


def test_pages_have_a_policy_and_refuse_posts_from_other_sites(app):
    browser = app.test_client()
    assert "default-src 'self'" in browser.get("/").headers["Content-Security-Policy"]
    assert browser.post("/share", json={}, headers={"Origin": "http://x.test"}).status_code == 403
    assert browser.get("/static/x/../webapp/app.py").status_code == 404
    assert browser.get("/healthz").status_code == 200
    assert not app.debug


def test_the_language_is_remembered(app):
    browser = app.test_client()
    assert 'lang="ro"' in browser.get("/", headers={"Accept-Language": "ro-RO,en"}).text[:60]
    browser.get("/?lang=ro")
    assert "Această pagină nu există" in browser.get("/nowhere").text


def test_a_language_may_have_fewer_plural_forms_than_cldr(monkeypatch):
    monkeypatch.setattr(i18n, "catalogue", lambda _: {"{n} cell": ["{n} case", "{n} cases"]})
    said = [i18n.translate_plural("{n} cell", "{n} cells", n, "fr") for n in (0, 1, 5, 10**6)]
    assert said == ["0 case", "1 case", "5 cases", "1000000 cases"]
