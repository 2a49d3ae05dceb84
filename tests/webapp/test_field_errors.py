import pytest
from msgspec import inspect

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.runs.recipe import Recipe
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.messages import parse


def refusal(data, kind=Recipe, **options):
    with pytest.raises(InputError) as refused:
        parse(data, kind, **options)
    return refused.value


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"temperature": "hot"}, "Temperature must be a number from 0 to 100, not 'hot'."),
        ({"degree": 2.5}, "Power n must be a whole number from 2 to 8, not 2.5."),
        ({"seed": -1}, "Seed must be a whole number from 0 to 4294967295, not -1."),
        ({"cool_down": -1}, "Sweeps to cool to 0 must be a whole number from 0 to"),
        ({"pmax1": 1.0000001}, "setup.pmax1 must be a number from 0 to 1, not 1.0000001."),
        ({"off": [1, -2]}, "setup.off must be a whole number from 0 to 1023, not -2."),
        ({"off": 3}, "setup.off must be a list, not 3."),
        ({"off": [0] * 1025}, "setup.off may have at most 1024 items."),
        ({"self_connections": 2}, "setup.self_connections must be true or false, not 2."),
        ({"rule": 7}, "setup.rule must be text, not 7."),
        ({"patterns": "x" * 65}, "setup.patterns may have at most 64 characters."),
        ({"cue": ""}, "setup.cue must not be empty."),
        ({"cue": "12"}, "The field setup.cue is not valid."),
        ({"rule": "oja"}, "setup.rule must be one of hebb,"),
        ({"heat": 1}, "There is no field named setup.heat."),
        ({"checkpoint": {"state": "1", "x": 1}}, "There is no field named setup.checkpoint.x."),
        ({"checkpoint": {"state": "1", "flips": -1}}, "setup.checkpoint.flips must be a whole"),
        ({"checkpoint": {}}, "The field setup.checkpoint.state is missing."),
    ],
)
def test_an_error_says_what_the_field_should_hold(setup, message):
    assert i18n.explain(refusal({"setup": setup}), "en").startswith(message)


def test_a_link_or_a_file_is_told_the_fields_own_name():
    error = refusal({"setup": {"max_sweeps": "x"}}, from_text=True)
    assert i18n.explain(error, "ro") == (
        "setup.max_sweeps trebuie să fie un număr întreg între 1 și 1000000000, nu 'x'."
    )


def test_a_check_of_the_whole_message_is_translated_too():
    error = refusal({"edits": [{"time": 1, "cells": list(range(4000))}] * 2})
    assert error.template == "edits may change at most {most} cells."


def test_no_field_of_any_request_is_refused_in_the_librarys_words(hub):
    for kind, *_ in hub.requests.values():
        for name in (field.name for field in inspect.type_info(kind).fields):
            for value in (None, -1.5, 10**30, "x", [[]], {"x": {}}):
                try:
                    parse({name: value}, kind)
                except InputError as error:
                    assert error.template in i18n.catalogue("ro")
                    assert "`" not in i18n.explain(error, "ro")
