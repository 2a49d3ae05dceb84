"""A tab on a real WebSocket. Like the page, it keeps its own grid from the flips that it hears."""

import itertools
import json
import socket
import ssl
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

import requests
import websocket

PASSPHRASE = "for teachers"
PATIENCE = 60
NOISY = {"start": "3", "seed": 1, "pmax1": 0.75, "pmax2": 0.75}
ENDLESS = {"start": "3", "seed": 1, "temperature": 2.0, "max_sweeps": 10**6}


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held"
        time.sleep(0.01)
    return result


def open_websocket(url, cookie=None, tab="", certificate=None):
    """With the Engine.IO handshake done, and nothing more."""
    address = urlsplit(url)
    plain = socket.create_connection((address.hostname, address.port), PATIENCE)
    if certificate:
        tls = ssl.create_default_context(cafile=certificate)
        plain = tls.wrap_socket(plain, server_hostname=address.hostname)
    target = f"ws{url.removeprefix('http')}/socket.io/?EIO=4&transport=websocket&tab={tab}"
    link = websocket.create_connection(
        target, PATIENCE, socket=plain, cookie=cookie, skip_utf8_validation=True
    )
    assert link.recv().startswith("0{")
    return link


class Refused(Exception):
    pass


class Wire:
    def __init__(self, url, *, deaf=False, **options):
        """A `deaf` tab reads nothing until `listen` is called."""
        self.link = open_websocket(url, **options)
        self.link.send("40")
        if (welcome := self.link.recv()).startswith("44"):
            self.link.close()
            raise Refused(json.loads(welcome[2:]))
        self.events, self.answers = [], {}
        self.snapshot, self.grid, self.seq = None, [], 0
        self.in_step, self.closed = True, False
        self._ids = itertools.count(1)
        self._reader = threading.Thread(target=self._read, daemon=True)
        if not deaf:
            self.listen()

    def listen(self):
        self._reader.start()

    def _read(self):
        with suppress(OSError, websocket.WebSocketException):
            while packet := self.link.recv():
                if packet == "2":
                    self.link.send("3")
                elif packet.startswith("42"):
                    event, payload = json.loads(packet[2:])
                    self._apply(event, payload)
                    self.events.append((event, payload))
                elif packet.startswith("43"):
                    number, bracket, rest = packet[2:].partition("[")
                    [answer] = json.loads(bracket + rest)
                    self._apply("snapshot" if "cue" in answer else "answer", answer)
                    self.answers[int(number)] = answer
        self.closed = True

    def _apply(self, event, payload):
        if event == "snapshot":
            # A snapshot of the place that the flips have led to must show the grid that they made.
            place = [payload[name] for name in ("run", "edits", "seq")]
            if self.snapshot and place == [self.snapshot["run"], self.snapshot["edits"], self.seq]:
                self.in_step &= payload["state"] == "".join(self.grid)
            self.snapshot, self.grid, self.seq = payload, list(payload["state"]), payload["seq"]
        elif event == "flips":
            self.in_step &= (payload["run"], payload["seq"]) == (self.snapshot["run"], self.seq)
            for neuron in payload["neurons"]:
                self.grid[neuron] = "10"[int(self.grid[neuron])]
            self.seq += len(payload["neurons"])

    def tell(self, event, /, **fields):
        """Send a request, and return the number of its answer."""
        number = next(self._ids)
        self.link.send(f"42{number}{json.dumps([event, fields])}")
        return number

    def answer_to(self, number):
        eventually(lambda: number in self.answers or self.closed)
        if number not in self.answers:
            raise ConnectionError("The server hung up")
        return self.answers.pop(number)

    def ask(self, event, /, **fields):
        return self.answer_to(self.tell(event, **fields))

    def do(self, event, /, **fields):
        answer = self.ask(event, **fields)
        assert answer["ok"], answer
        return answer

    def heard(self, event):
        return [payload for name, payload in self.events if name == event]

    def hears(self, event, fits=lambda payload: True):
        return eventually(lambda: [each for each in self.heard(event) if fits(each)])[-1]

    def recall(self, speed=200, **setup):
        """A whole run, checked flip by flip. Returns its settled message."""
        run = self.do("setup", **{**NOISY, **setup})["run"]
        self.do("play", speed=speed)
        settled = self.hears("settled", lambda settled: settled["run"] == run)
        assert self.in_step and "".join(self.grid) == settled["state"]
        return settled

    def drop(self):
        """Vanish without a goodbye."""
        with suppress(OSError, AttributeError):
            socket.socket.shutdown(self.link.sock, socket.SHUT_RDWR)
        if self._reader.is_alive():
            self._reader.join()
        self.link.shutdown()


class Browser:
    """Cookies, forms and tabs."""

    def __init__(self, url, certificate=None):
        self.url, self.certificate = url, certificate
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.verify = str(certificate) if certificate else True

    def get(self, path, **options):
        return self.session.get(self.url + path, timeout=PATIENCE, **options)

    def post(self, path, **options):
        return self.session.post(self.url + path, timeout=PATIENCE, **options)

    def tab(self, tab="", **options):
        cookie = "; ".join(f"{each.name}={each.value}" for each in self.session.cookies)
        return Wire(self.url, cookie=cookie, tab=tab, certificate=self.certificate, **options)

    def create_class(self, name="Lab 4"):
        page = self.post("/class/new", data={"name": name, "passphrase": PASSPHRASE})
        page.raise_for_status()
        return page.url.split("/")[-2]

    def join(self, code, name="Ana"):
        self.post(f"/c/{code}", data={"name": name, "new": "1"}).raise_for_status()
        return self
