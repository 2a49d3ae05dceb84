"""An experiment's errors as the page words them. Python and the command keep their own names."""

from collections.abc import Mapping

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.core.experiments.parameters import Parameter
from hopfield_lab.webapp.field_errors import Label

SETUP_LABELS = {"max_sweeps": N_("Sweep limit (it)")}
"""The fields of a setup for which experiments allow less than the lab does."""


def in_page_words(error: InputError, parameters: Mapping[str, Parameter]) -> InputError:
    """The same error, with its field's label and in its field's unit."""
    name = str(error.values.get("field"))
    labels = SETUP_LABELS | {key: parameter.label for key, parameter in parameters.items()}
    if name not in labels:
        return error
    values = error.values | {"field": Label(labels[name])}
    if name in parameters and parameters[name].kind == "share":
        percents = {key: _percent(values[key]) for key in ("low", "high", "value")}
        return InputError(
            "{field} (%) must be a number from {low} to {high}, not {value}.",
            code=error.code,
            **values | percents,
        )
    return InputError(error.template, code=error.code, **values)


def _percent(share: object) -> object:
    return 100.0 * share if isinstance(share, (int, float)) else share
