"""`hopfield-lab recall`: one hrec in the terminal."""

import json
from typing import Any

import click
import numpy as np

from hopfield_lab.core import judge, perturb, recall, train
from hopfield_lab.core.errors import check_choice
from hopfield_lab.core.formats.drawings import draw
from hopfield_lab.core.patterns import Cells, PatternSet, to_bits
from hopfield_lab.core.randomness import check_seed
from hopfield_lab.webapp.commands.network_options import network_options
from hopfield_lab.webapp.commands.pattern_options import pattern_options

SENTENCES = {
    "recalled": 'Recognised "{pattern}".',
    "other": 'Ended on another stored pattern, "{pattern}".',
    "inverse": 'Ended on the inverse of "{pattern}".',
    "mixture": "Ended on the mixture {mixture}.",
    "spurious": 'Ended on a spurious state, at distance {distance} from "{pattern}".',
    "cycle": 'Ended at distance {distance} from "{pattern}".',
    "limit": 'Ended at distance {distance} from "{pattern}".',
}
STOPS = {
    "stable": "A whole sweep changed nothing.",
    "cycle": "The run stopped in a two-cycle.",
    "limit": "The run stopped at the sweep limit.",
}


@click.command("recall")
@click.option("--pattern", help="The name of the pattern to damage.  [default: the first]")
@click.option("--pmax1", default=0.75, show_default=True, help="1 − the noise on ink.")
@click.option("--pmax2", default=0.75, show_default=True, help="1 − the noise on background.")
@click.option("--seed", type=int, help="Fixes the noise and the order.  [default: a new one]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of pictures.")
@pattern_options
@network_options()
def recall_command(
    patterns: PatternSet,
    pattern: str | None,
    pmax1: float,
    pmax2: float,
    seed: int | None,
    as_json: bool,
    rule: str,
    degree: int,
    threshold: float,
    self_connections: bool,
    **dynamics: Any,
) -> None:
    """Damage one pattern and let the network repair it."""
    names = patterns.names
    index = 0 if pattern is None else names.index(check_choice("--pattern", pattern, names))
    seed = check_seed(seed)
    network = train(patterns.cells, rule, threshold, self_connections, degree=degree)
    if not network.finished:
        click.echo("Training stopped at its limit, unfinished.", err=True)
    original = patterns.cells[index]
    perturbed = perturb(original, pmax1, pmax2, seed)
    run = recall(network, perturbed, seed, **dynamics)
    found = judge(patterns.cells, run.state, index, run.stop)
    verdict = {
        "kind": found.kind,
        "stop": found.stop,
        "pattern": names[found.pattern],
        "distance": found.distance,
        "mixture": found.formula(names) or None,
    }
    pictures = {"original": original, "perturbed": perturbed, "recognised": run.state}
    before, after = network.energy(perturbed), network.energy(run.state)

    if as_json:
        rows, cols = patterns.shape
        report = {"pattern": names[index], "seed": seed, "rows": rows, "cols": cols}
        report |= {name: to_bits(cells) for name, cells in pictures.items()}
        report |= {"flips": run.flips, "sweeps": run.sweeps, "stop": run.stop, "energy": after}
        click.echo(json.dumps({**report, "verdict": verdict}))
        return
    click.echo(_side_by_side(pictures))
    click.echo(f"\n{SENTENCES[found.kind].format(**verdict)} {STOPS[found.stop]}")
    damaged = np.count_nonzero(perturbed != original)
    click.echo(
        f"Damaged cells {damaged}, flips {len(run.flips)}, sweeps {run.sweeps}, "
        f"energy {before:.2f} to {after:.2f}, seed {seed}"
    )


def _side_by_side(pictures: dict[str, Cells]) -> str:
    columns = [[title, *draw(cells)] for title, cells in pictures.items()]
    width = max(len(line) for column in columns for line in column) + 3
    lines = zip(*columns, strict=True)
    return "\n".join("".join(part.ljust(width) for part in line).rstrip() for line in lines)
