"""An experiment's errors as the page words them. Python and the command keep their own names."""

from collections.abc import Mapping

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.experiments.parameters import Parameter
from hopfield_lab.webapp.web.field_errors import Label


def in_page_words(error: InputError, parameters: Mapping[str, Parameter]) -> InputError:
    """The same error, with its field's label and in its field's unit."""
    name = str(error.values.get("field"))
    if name not in parameters:
        return error
    values = error.values | {"field": Label(parameters[name].label)}
    if parameters[name].kind == "share":
        percents = {key: _percent(values[key]) for key in ("low", "high", "value")}
        return InputError(
            "{field} (%) must be a number from {low} to {high}, not {value}.",
            code=error.code,
            **values | percents,
        )
    return InputError(error.template, code=error.code, **values)


def _percent(share: object) -> object:
    return 100.0 * share if isinstance(share, (int, float)) else share
