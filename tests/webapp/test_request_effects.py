"""A pause and a worksheet refuse requests by what they declare, whatever they are called."""

import pytest

from hopfield_lab.webapp.sockets.connection import Effect
from hopfield_lab.webapp.web.messages import Message
from tests.webapp.people import Pupil, Teacher


@pytest.mark.parametrize(
    ("declared", "while_paused", "while_concealed"),
    [
        ([], "paused", "forbidden"),
        ([Effect.CHANGES_RUN], "paused", None),
        ([Effect.REVEALS_INSIDES], None, "forbidden"),
        ([Effect.NONE], None, None),
    ],
)
def test_a_new_request_is_refused_by_its_effects(app, hub, declared, while_paused, while_concealed):
    hub.on("novel", Message, lambda *_: {}, *declared)
    teacher = Teacher(app)
    ana = Pupil(app, teacher.code)

    def refusal():
        return ana.tab.ask("novel").get("error", {}).get("code")

    assert refusal() is None
    teacher.do("class_set", paused=True)
    assert refusal() == while_paused
    teacher.do("class_set", paused=False)
    assert ana.do("sheet_open")["waiting_for"]
    assert refusal() == while_concealed
