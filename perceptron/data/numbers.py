"""Exact decimals. A number means the decimal that is written, and a float means its `repr`."""

from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal, InvalidOperation

from perceptron.messages import InputError

# The default context rounds at 28 digits. This one never does, so it must not be used to divide.
EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
# For quotients and roots, whatever the caller has done to the thread's own context.
ROUGH = Context(prec=34, Emax=MAX_EMAX, Emin=MIN_EMIN)
ZERO, ONE = Decimal(0), Decimal(1)

# Powers of ten. Coordinates stay far inside a float's range; weights may be any float.
DATA_RANGE = range(-100, 101)
WEIGHT_RANGE = range(-400, 401)


def exact(value: object, what: str, powers: range = DATA_RANGE) -> Decimal:
    """`value` as a finite decimal in its one canonical spelling. `what` names its place in a refusal."""
    try:
        # str() of a NumPy float32 is its own shortest spelling, which float() would lose.
        number = value if isinstance(value, Decimal) else Decimal(str(value).replace("−", "-"))
    except (InvalidOperation, ValueError):
        raise InputError(f"{what}: {value!r} is not a number.") from None
    if not number.is_finite():
        raise InputError(f"{what}: {value} is not a finite number.")
    if not number:
        return ZERO
    if number.adjusted() not in powers:
        raise InputError(f"{what}: {value} is outside the range from 1e{powers[0]} to 1e{powers[-1]}.")
    return canonical(number)


def canonical(number: Decimal) -> Decimal:
    """The same value without trailing zeros or a negative zero, so that 10.0, 1e1 and 10 save alike."""
    return EXACT.add(EXACT.normalize(number), ZERO)


def significant(number: Decimal, digits: int) -> Decimal:
    """`number` rounded to at most so many significant digits."""
    return Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN).plus(number)
