"""Work in a real thread leaves nothing behind."""

import gc
import weakref
from contextlib import suppress

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop


def test_a_refusal_frees_its_arrays_without_the_garbage_collector():
    made = []

    def train():
        weights = np.zeros(10)
        made.append(weakref.ref(weights))
        raise InputError("Refused.")

    gc.disable()
    try:
        with suppress(InputError):
            event_loop.off_loop(train)
        assert [each() for each in made] == [None]
    finally:
        gc.enable()
