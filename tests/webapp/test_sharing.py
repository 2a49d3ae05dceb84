"""Who can reach the server, who can open it to the room, and who can start a class."""

import errno
import select
import socket
import sys
from types import SimpleNamespace

import click
import pytest
import requests

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.commands import serve
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.storage.server_key import ServerKey
from hopfield_lab.webapp.web import addresses, services
from hopfield_lab.webapp.web.hosts import local_name
from tests.live import LiveServer
from tests.webapp.people import Pupil, Teacher
from tests.wire import Browser

LAPTOP = "http://192.168.1.20:8000"
PHONE = {"REMOTE_ADDR": "192.168.1.77"}


def create(browser, passphrase="", **options):
    form = {"name": "Lab", "passphrase": passphrase}
    return browser.post("/class/new", data=form, **options).status_code


def test_only_the_laptop_or_a_teacher_starts_a_class(app):
    teacher = Teacher(app)
    for browser in (app.test_client(), Pupil(app, teacher.code).browser):
        assert create(browser, environ_base=PHONE) == 403
    assert create(teacher.browser, environ_base=PHONE) == 303
    at_its_own_address = {"base_url": LAPTOP, "environ_base": {"REMOTE_ADDR": "192.168.1.20"}}
    assert create(app.test_client(), **at_its_own_address) == 303


@pytest.mark.parametrize("header", ["X-Forwarded-For", "Forwarded", "Via", "X-Real-IP"])
def test_a_request_through_a_proxy_is_never_the_laptop(app, header):
    app.extensions["hub"].listener = SimpleNamespace()
    headers = {header: "127.0.0.1"}
    assert create(app.test_client(), headers=headers) == 403
    assert (
        app.test_client().post("/sharing", json={"share": True}, headers=headers).status_code == 403
    )


def test_a_student_cannot_open_or_close_the_server(app):
    moves = []
    app.extensions["hub"].listener = SimpleNamespace(move_to=moves.append)
    for sender, allowed in ((PHONE, False), ({}, True)):
        browser = app.test_client()
        assert browser.post("/share", json={}, environ_base=sender).json["can_switch"] is allowed
        answer = browser.post("/sharing", json={"share": True}, environ_base=sender)
        assert (answer.status_code == 200, bool(moves)) == (allowed, allowed)


@pytest.mark.parametrize(
    ("options", "is_behind"),
    [
        ({"proxies": 1}, True),
        ({"public_url": "https://lab.example.edu"}, True),
        ({"public_url": "http://lab.example.edu:8000"}, True),
        ({"public_url": "http://lab.example.edu", "share": True}, True),
        ({"public_url": "http://lab.example.edu:8000", "share": True}, False),
    ],
)
def test_behind_a_proxy_a_class_needs_the_servers_passphrase(tmp_path, options, is_behind):
    app = create_app(Config(data=tmp_path, **options))
    assert create(app.test_client()) == (403 if is_behind else 303)
    teacher = app.test_client()
    assert (create(teacher, services.get(ServerKey, app).passphrase()), create(teacher)) == (
        303,
        303,
    )


def test_the_operator_is_told_the_passphrase_and_it_lasts(tmp_path):
    with LiveServer(tmp_path / "data", "--proxies", 1) as live:
        line = next(each for each in live.process.stdout if "passphrase" in each)
        live.kill()
        live.start()
        form = {"name": "Lab", "passphrase": line.split()[-1]}
        assert Browser(live.url).post("/class/new", data=form).url.endswith("/teacher")


def test_only_its_own_names_are_answered(tmp_path):
    with LiveServer(tmp_path / "data") as live:

        def status(host, path):
            headers = {"Host": f"{host}:{live.port}", "Origin": f"http://{host}:{live.port}"}
            return requests.get(live.url + path, headers=headers, timeout=30).status_code

        for path in ("/class/new", "/socket.io/?EIO=4&transport=polling"):
            own = ("localhost", "LOCALHOST.", "[::1]", socket.gethostname(), local_name())
            assert {status(host, path) for host in own} == {200}
            foreign = ("elsewhere.test", "localhost.elsewhere.test", "192.0.2.1", "[")
            assert {status(host, path) for host in foreign} == {400}


@pytest.mark.skipif(sys.platform == "darwin", reason="its loopback has only 127.0.0.1")
def test_it_opens_and_closes_with_no_restart(tmp_path):
    with LiveServer(tmp_path / "data") as live:
        # Another address of this computer stands for the room's network.
        laptop, phone = Browser(live.url), Browser(f"http://127.0.0.2:{live.port}")
        own_tab = laptop.tab()
        for _ in range(2):
            with pytest.raises(requests.ConnectionError):
                phone.get("/healthz")
            assert laptop.post("/sharing", json={"share": True}).json() == {"ok": True}
            assert phone.get("/healthz").ok
            with socket.create_connection(("127.0.0.2", live.port), timeout=30) as held:
                held.sendall(b"GET /healthz HTTP/1.1\r\n")
                assert phone.get("/healthz").ok
                assert laptop.post("/sharing", json={"share": False}).json() == {"ok": True}
                assert held.recv(1) == b""
            assert own_tab.ask("setup", seed=1)["ok"]
        assert live.errors() == ""


def test_a_port_in_use_is_refused_where_the_system_would_share_it(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as first, socket.socket() as granted:
        monkeypatch.setattr(socket, "create_server", lambda *_, **__: granted)
        with pytest.raises(InputError, match="is in use"):
            event_loop.Listener("0.0.0.0", first.getsockname()[1])


def test_a_stalled_socket_counts_once_towards_the_limit_of_select(monkeypatch):
    sizes, hub = [], event_loop.selects.Hub()
    monkeypatch.setattr(
        select, "select", lambda *lists: sizes.extend(map(len, lists[:3])) or [[]] * 3
    )
    for descriptor in range(1000, 1300):
        for kind in (hub.READ, hub.WRITE):
            hub.add(kind, descriptor, print, print, print)
    hub.wait(0)
    assert sizes == [300, 300, 300]


def test_a_connection_that_windows_calls_aborted_prints_nothing(tmp_path):
    program = f"""
from hopfield_lab.webapp import cli
from hopfield_lab.webapp.server import event_loop
send = event_loop._FairSocket.send
def abort(self, data, *flags):
    if b"text/html" in bytes(data):
        raise ConnectionAbortedError({errno.ECONNABORTED}, "aborted")
    return send(self, data, *flags)
event_loop._FairSocket.send = abort
cli.main()
"""

    class Aborting(LiveServer):
        def command(self):
            return [sys.executable, "-c", program, *super().command()[3:]]

    with Aborting(tmp_path / "data") as live:
        with pytest.raises(requests.ConnectionError):
            Browser(live.url).get("/")
        assert (Browser(live.url).get("/healthz").text, live.errors()) == ("ok", "")


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("bridge100", "192.168.0.1"),
        ("ipsec0", "10.0.0.2"),
        ("TAP-Windows Adapter V9", "10.8.0.2"),
        ("Wintun Userspace Tunnel", "10.8.0.2"),
        ("en7", "10.211.55.2"),
    ],
)
@pytest.mark.parametrize("room", ["en0", "Intel(R) Ethernet Connection"])
def test_the_rooms_network_comes_before_a_virtual_one(monkeypatch, name, address, room):
    found = [
        SimpleNamespace(nice_name=each, ips=[SimpleNamespace(ip=ip, is_IPv4=True)])
        for each, ip in ((name, address), (room, "192.168.1.20"))
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: found)
    assert addresses.network_addresses() == ["192.168.1.20", address]


def test_the_terminals_qr_code_brings_its_own_colours(capsys):
    with click.Context(click.Command("lab"), color=True):
        serve._print_qr(LAPTOP)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) > 10 and all(line.startswith("\x1b[97m\x1b[40m█") for line in lines[:-1])
