"""A recipe is a setup and the edits made in mid-run. Together they determine the run."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from hopfield_lab.core.dynamics import MAX_SWEEPS, MAX_TEMPERATURE
from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.core.patterns import MAX_NAME_LENGTH, MAX_NEURONS, MAX_PATTERNS
from hopfield_lab.core.randomness import MAX_SEED
from hopfield_lab.core.setup import MAX_TIME, Setup
from hopfield_lab.webapp.web.messages import Message, Payload, parse

# A title is the label of the field in the page, by which errors call it.
Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Pmax = Annotated[float, Meta(ge=0, le=1)]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED, title=N_("Seed"))]
Count = Annotated[int, Meta(ge=0, le=MAX_TIME)]
CoolDown = Annotated[int, Meta(ge=0, le=MAX_SWEEPS, title=N_("Sweeps to cool to 0"))]
Temperature = Annotated[float, Meta(ge=0, le=MAX_TEMPERATURE, title=N_("Temperature"))]
Neuron = Annotated[int, Meta(ge=0, lt=MAX_NEURONS)]
Neurons = Annotated[tuple[Neuron, ...], Meta(max_length=MAX_NEURONS)]
Bits = Annotated[str, Meta(max_length=MAX_NEURONS, pattern=r"\A[01]+\Z")]
Indices = Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(max_length=MAX_PATTERNS)]

DEFAULT_SETUP = Setup()
MAX_EDITS = 200
MAX_EDITED_CELLS = 6000


def merged(setup: Setup, changes: Payload) -> Setup:
    """The setup with a user's changes. Once its noise is drawn afresh, a run is no rerun."""
    afresh: Payload = {"drawn": False} if "cue" in changes else {}
    if changes.keys() & {"patterns", "start", "seed", "trial", "pmax1", "pmax2"}:
        afresh["noise_seed"] = None
    return parse({**setup.as_dict(), **afresh, **changes}, Setup)


class Edit(Message, frozen=True, kw_only=True, omit_defaults=True):
    """A change made in mid-run, after `time` updates and `seq` flips."""

    time: Count
    seq: Count = 0
    cells: Neurons = ()
    """The cells that it inverted."""
    temperature: Temperature | None = None
    cool_down: CoolDown = 0


class Recipe(Message, frozen=True, kw_only=True):
    """All that it takes to rebuild a run: made up to `time`, and shown after `seq` flips."""

    setup: Setup = DEFAULT_SETUP
    edits: Annotated[tuple[Edit, ...], Meta(max_length=MAX_EDITS)] = ()
    time: Count = 0
    seq: Count | None = None
    cursor_time: Count | None = None
    """The updates shown, which may go past flip `seq` by some that changed nothing."""

    def __post_init__(self) -> None:
        if sum(len(edit.cells) for edit in self.edits) > MAX_EDITED_CELLS:
            raise InputError("edits may change at most {most} cells.", most=MAX_EDITED_CELLS)

    def as_dict(self) -> Payload:
        """As JSON holds it, without the setup's defaults."""
        fields: Payload = msgspec.to_builtins(
            msgspec.structs.asdict(self) | {"setup": self.setup.as_dict()}
        )
        return fields

    @property
    def is_edited(self) -> bool:
        """Whether cells were changed in mid-run."""
        checkpoint = self.setup.checkpoint
        return any(edit.cells for edit in self.edits) or bool(checkpoint and checkpoint.by_hand)

    @property
    def edit_count(self) -> int:
        return len(self.edits) + (self.setup.checkpoint.edits if self.setup.checkpoint else 0)

    @property
    def damage(self) -> Literal["noise", "rerun", "cue", "hand"]:
        """What the network was given to repair. pmax1 and pmax2 describe only the first two."""
        setup = self.setup
        if self.is_edited or (setup.cue is not None and setup.drawn):
            return "hand"
        if setup.cue is not None:
            return "cue"
        return "noise" if setup.noise_seed in (None, setup.seed) else "rerun"

    def rewound(self) -> "Recipe":
        """The same flips, from the run's own start.

        A very long run with edits can only be repeated from its checkpoint: the edits before that
        are forgotten, and those after it are too far from the start to be reached in one request.
        """
        setup = self.setup
        if setup.checkpoint and not self.edit_count:
            setup = setup.changed(checkpoint=None, since=setup.checkpoint.since)
        return Recipe(setup=setup, edits=self.edits, seq=0)
