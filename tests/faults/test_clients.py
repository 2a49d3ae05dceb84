"""Clients that drop, stop reading, flood, send junk or only poll. A bystander plays throughout."""

import json
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
import websocket

from tests.webapp.tab import recipe_of
from tests.wire import ENDLESS, NOISY, Browser, Wire, eventually, open_websocket

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
LARGE = {"patterns": "random-64x64-5-1", "rule": "projection", "pmax1": 0.7, "pmax2": 0.7}
JUNK = [
    *["4", "42", "42[]", "42{}", "42[1]", "42[[]]", '42["edit"', "42null", "4null", "4[1]", "4{}"],
    *['42["connect"]', '42["disconnect"]', '42["*"]', '42/other,["pause"]', "431[]", "44", "49"],
    *['451-["edit",{"_placeholder":true,"num":0}]', "42" + "[" * 5000, '42["edit",NaN]', "3", "7"],
    *['42["\\ud800"]', "42" + "9" * 200 + "[]", "4²"],
]


def test_everyone_drops_and_reconnects_at_once(server, bystander):
    def work(seed):
        tab = Wire(server.url)
        tab.do("setup", **{**ENDLESS, "seed": seed})
        tab.do("play", speed=20)
        eventually(lambda: tab.seq > 2)
        return tab, tab.do("edit", cells=list(range(seed, seed + 10)), value=1)

    def come_back(acknowledged):
        tab = Wire(server.url)
        restored = tab.do("restore", **recipe_of(acknowledged))
        tab.drop()
        return restored["state"], restored["edits"]

    with ThreadPoolExecutor(100) as pool:
        tabs, left = zip(*pool.map(work, range(100)), strict=True)
        list(pool.map(Wire.drop, tabs))
        returning = pool.map(come_back, left)
        bystander.carries_on()
        assert list(returning) == [(each["state"], each["edits"]) for each in left]


@on_linux
def test_a_run_waits_for_a_client_that_stops_reading(server, bystander):
    def is_nearly_idle():
        before = server.cpu_seconds()
        time.sleep(0.5)
        return server.cpu_seconds() - before < 0.025

    deaf = Wire(server.url, deaf=True)
    deaf.tell("setup", **ENDLESS)
    deaf.tell("play", speed=10**6)
    bystander.carries_on()
    eventually(is_nearly_idle)
    bystander.carries_on()
    deaf.listen()
    assert deaf.do("pause")["state"] == "".join(deaf.grid)
    assert deaf.in_step and deaf.heard("flips")
    deaf.drop()


def test_unread_answers_do_not_pile_up_and_none_is_lost(server, bystander):
    browser = Browser(server.url)
    code = browser.create_class("Before")
    deaf = browser.tab(deaf=True)
    deaf.tell("setup", **LARGE)
    asked = [deaf.tell("snapshot") for _ in range(800)]  # 13 MB of answers
    last = deaf.tell("class_set", code=code, name="After")
    for _ in range(5):
        bystander.carries_on()
    assert "After" not in browser.get(f"/c/{code}/teacher").text
    deaf.listen()
    assert deaf.answer_to(last)["state"]["name"] == "After"
    assert all(deaf.answer_to(number)["ok"] for number in asked)
    deaf.drop()


@contextmanager
def flooding(send):
    """Calls `send` as fast as the server takes it, up to a bound."""
    over, begun = threading.Event(), threading.Event()

    def flood():
        for count in range(500_000):
            if over.is_set():
                return
            with suppress(OSError, websocket.WebSocketException):  # dropped in mid-send
                send()
            if count == 200:
                begun.set()

    thread = threading.Thread(target=flood, daemon=True)
    thread.start()
    assert begun.wait(60)
    try:
        yield
    finally:
        over.set()


FLOODS = {
    "requests": lambda link: link.send('42["perturb",{}]'),
    "costly requests": lambda link: link.send('42["seek",{"seq":0}]'),
    "junk": lambda link: link.send("42{"),
    "connects": lambda link: link.send("40"),
    "pongs": lambda link: link.pong(),
    "large messages": lambda link: link.send("42" + json.dumps(["draw", {"state": "1" * 4000}])),
}


@pytest.mark.parametrize("kind", FLOODS)
def test_a_flood_holds_up_only_its_sender(server, bystander, kind):
    flooder = Wire(server.url)
    flooder.do("setup", **(LARGE if kind == "costly requests" else NOISY))
    with flooding(lambda: FLOODS[kind](flooder.link)):
        bystander.carries_on()
        assert Wire(server.url).recall()
    flooder.drop()


def test_junk_is_refused_and_leaves_the_run_alone(server):
    tab = Wire(server.url)
    before = tab.do("setup", **NOISY)
    for packet in JUNK:
        tab.link.send(packet)
    tab.link.send_binary(b"\x00\xff")
    tab.link.send('4299["edit",{')
    assert "unreadable" in tab.answer_to(99)["error"]["message"]
    assert tab.do("snapshot") == before
    assert server.errors() == ""


@pytest.mark.parametrize("packet", ["", "x", "4" * 70_000], ids=["empty", "untyped", "huge"])
def test_what_is_not_even_a_packet_ends_only_that_connection(server, bystander, packet):
    link = open_websocket(server.url)
    link.send(packet)
    with pytest.raises((websocket.WebSocketException, ConnectionError)):
        for _ in range(3):
            link.recv()
    bystander.carries_on()


@pytest.mark.parametrize("line", [b"\x16\x03\x01 TLS hello", b"GET /c/CDFHJK a b HTTP/1.1"])
def test_what_is_not_http_is_not_logged(server, line):
    with socket.create_connection(("127.0.0.1", server.port), 60) as link:
        link.sendall(line + b"\r\n\r\n")
        assert b"400" in link.recv(4096)
    assert server.errors() == ""


class Poller:
    def __init__(self, url):
        self.browser, self.path = Browser(url), "/socket.io/?EIO=4&transport=polling"
        self.path += "&sid=" + json.loads(self.poll()[0][1:])["sid"]
        self.post("40")
        assert self.poll()[0].startswith("40")

    def poll(self):
        return self.browser.get(self.path).text.split("\x1e")

    def post(self, *packets):
        return self.browser.post(self.path, data="\x1e".join(packets).encode())


def test_a_client_that_only_polls_may_send_many_requests_together(server, bystander):
    poller = Poller(server.url)
    edits = [f'42["edit",{{"cells":[{cell}],"value":1}}]' for cell in range(60)]
    poller.post(*edits, '42["play",{"speed":100}]', '421["snapshot"]')
    heard = []
    while not any('"settled"' in packet for packet in heard):
        heard += poller.poll()
    [[snapshot]] = [json.loads(packet[3:]) for packet in heard if packet.startswith("431")]
    *flips, (_, settled) = [json.loads(packet[2:]) for packet in heard if packet.startswith("42")]
    grid = [int(bit) for bit in snapshot["cue"]]
    for neuron in (j for _, message in flips for j in message["neurons"]):
        grid[neuron] ^= 1
    assert snapshot["cue"].startswith("1" * 60)
    assert "".join(map(str, grid)) == settled["state"]
    bystander.carries_on()


@pytest.mark.parametrize("body", ["9", "3\x1e2", "4" * 70_000], ids=["unknown", "second", "huge"])
def test_a_bad_poll_is_answered_at_once(server, body):
    assert Poller(server.url).post(body).status_code == 400


def test_a_repeated_poll_ends_the_connection_since_its_answer_was_lost(server):
    poller = Poller(server.url)
    statuses = []
    for stamp in "abb":
        poller.post('421["snapshot"]')
        statuses.append(poller.browser.get(f"{poller.path}&t={stamp}").status_code)
    assert statuses == [200, 200, 400]
    assert poller.post('421["snapshot"]').status_code == 400
