"""Every training option, declared once. The command line, its help and the checks derive from `TrainingOptions`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, TypedDict, get_args

from perceptron.data.numbers import ZERO, exact
from perceptron.learning import defaults
from perceptron.limits import MAX_STEPS
from perceptron.messages import InputError, require_choice, require_whole
from perceptron.trace.rules import RULES, Flip, Order, Weights, Zero


class Declared(NamedTuple):
    """`read` checks a value, given the option's name. `value` is how help writes one, and None for a flag."""

    read: Callable[[str, Any], Any]
    value: str | None
    meaning: str
    usual: object = None
    whole: bool = False


def _choice(choices: Collection[str], meaning: str, usual: str) -> Declared:
    def read(option: str, value: Any) -> Any:
        require_choice(option, value, choices)
        return value

    return Declared(read, "|".join(choices), meaning, usual)


def _whole(most: int, meaning: str, usual: str | None = None) -> Declared:
    return Declared(lambda option, value: require_whole(option, value, 0, most), "N", meaning, usual, whole=True)


def _flag(meaning: str) -> Declared:
    def read(option: str, value: Any) -> bool:
        if value not in (True, False):
            raise InputError(f"{option} is True or False, not {value!r}.")
        return bool(value)

    return Declared(read, None, meaning)


def _rate(option: str, value: Any) -> Decimal:
    rate = exact(value, option)
    if rate <= 0:
        raise InputError(f"{option} must be above 0, not {rate}.")
    return rate


def _weights(option: str, value: Any) -> tuple[Decimal, ...]:
    parts = value.split(",") if isinstance(value, str) else value
    if not hasattr(parts, "__iter__") or len(parts := list(parts)) not in (2, 3):
        raise InputError(f"{option} takes three weights, such as 1.5,-2,0, not {value!r}.")
    return tuple(exact(part, option) for part in parts)


def _by_rule(field: str) -> str:
    """The commonest default, and then the rules that differ."""
    values = {name: getattr(rule, field) for name, rule in RULES.items()}
    usual = max(values.values(), key=list(values.values()).count)
    return "; ".join([usual, *(f"{value} for {name}" for name, value in values.items() if value != usual)])


_RULES = "; ".join(f"{name} {rule.meaning}" for name, rule in RULES.items()) + "."
_SEEDS = f"{defaults.OTHER_SEED}; {defaults.INSECTS_SEED} for the insects"
_STEPS = (
    f"{defaults.RAW_STEPS}; once scaled, {defaults.SCALED_STEPS}, or {defaults.SEPARABLE_STEPS} if a separating line "
    f"exists; {defaults.GRADIENT_STEPS} for gradient descent"
)


class TrainingOptions(TypedDict, total=False):
    seed: Annotated[int | None, _whole(2**53, "Fixes every random draw.", _SEEDS)]
    textbook: Annotated[
        bool | None, _flag("Rosenblatt's rule, cyclic order, rate 1 and a zero start. Options beside it win.")
    ]
    rule: Annotated[str | None, _choice(RULES, _RULES, "article")]
    flip: Annotated[
        str | None,
        _choice(
            get_args(Flip),
            "Negate the weights when an update raised Q, never, or when that lowers Q.",
            f"{_by_rule('flip')}, or better once scaled",
        ),
    ]
    order: Annotated[str | None, _choice(get_args(Order), "How points are sampled.", "random")]
    zero: Annotated[
        str | None, _choice(get_args(Zero), "A sum of exactly 0 is +1, -1, or always wrong.", _by_rule("zero"))
    ]
    no_bias: Annotated[bool | None, _flag("Hold the bias at 0, so that the line goes through the origin.")]
    learning_rate: Annotated[
        float | str | Decimal | None, Declared(_rate, "RATE", "The size of an update.", defaults.DEFAULT_RATE)
    ]
    max_steps: Annotated[int | None, _whole(MAX_STEPS, "When to give up.", _STEPS)]
    epochs: Annotated[int | None, _whole(MAX_STEPS, "The most passes over the data to make.")]
    start: Annotated[
        str | Sequence[float | str | Decimal] | None,
        Declared(_weights, "W0,W1,W2", "The first weights, with the bias last.", "drawn at random"),
    ]
    scale: Annotated[
        str | None,
        _choice(
            ("auto", "none", "standard"),
            "auto trains again on standardised features if the raw ones leave errors.",
            "auto; none for built-in sets; standard for gradient descent",
        ),
    ]


OPTIONS: dict[str, Declared] = {name: hint.__metadata__[0] for name, hint in TrainingOptions.__annotations__.items()}


def spelled(name: str) -> str:
    return "--" + name.replace("_", "-")


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """The training options that were given, each read and checked."""
    given = {name: options[name] for name in OPTIONS if options.get(name) is not None}
    values = {name: OPTIONS[name].read(spelled(name), value) for name, value in given.items()}
    if "start" in values:
        values["start"] = _full_start(values["start"], given["start"], values.get("no_bias", False))
    return values


def _full_start(weights: tuple[Decimal, ...], given: object, no_bias: bool) -> Weights:
    if len(weights) == 2 and not no_bias:
        raise InputError(f"--start takes three weights, such as 1.5,-2,0, not {given!r}.")
    a, b, bias = (*weights, ZERO)[:3]
    if bias and no_bias:
        raise InputError(f"--start has the bias {bias}, but --no-bias holds it at 0. The bias comes last.")
    return a, b, bias
