"""What was acknowledged survives kill -9, over a real socket."""

import csv
import threading

import requests
import socketio

from tests.live import LiveServer


def test_acknowledged_runs_survive_a_kill_in_mid_write(tmp_path):
    with LiveServer(tmp_path / "data") as server:
        browser = requests.Session()
        browser.trust_env = False
        code = browser.post(f"{server.url}/class/new", {"name": "Lab"}).url.split("/")[-2]
        browser.post(f"{server.url}/c/{code}", {"name": "Ana"})
        tab = socketio.Client(http_session=browser, reconnection=False)
        tab.connect(server.url, transports=["websocket"])
        saved, enough = set(), threading.Event()

        def note(answer, seed):
            if answer["ok"]:
                saved.add(seed)
            if len(saved) >= 20:
                enough.set()

        for seed in range(300):
            message = {"code": code, "recipe": {"setup": {"seed": seed}, "time": 10_000}}
            tab.emit("class_save", message, callback=lambda answer, seed=seed: note(answer, seed))
        assert enough.wait(30)
        server.kill()
        tab.wait()
        server.start()
        browser.close()  # its kept-alive connection died with the server
        text = browser.get(f"{server.url}/c/{code}/results.csv").text
        assert saved <= {int(row["seed"]) for row in csv.DictReader(text.splitlines())}
