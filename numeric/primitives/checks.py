"""Reads arguments, and turns every failure into a ValueError that names the argument and the cause."""

import inspect
import math
import operator
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, ParamSpec, TypeAlias, TypedDict, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Numbers: TypeAlias = Any  # A number or an array, as the arguments were.
Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")

NOT_FINITE = "a value is too large for float64"
_COMPARISONS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}


def checked(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Never lets NaN or infinity out. A large argument is searched for them only once something has failed."""
    quiet = np.errstate(all="ignore")(function)

    @wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned:
        try:
            result = quiet(*args, **kwargs)
            for part in result if isinstance(result, tuple) else (result,):
                screened(part)
        except (ValueError, ArithmeticError, MemoryError) as error:
            arguments = inspect.signature(function).bind(*args, **kwargs).arguments
            raise ValueError(_diagnosis(error, arguments)) from None
        return result

    return call


def _diagnosis(error: Exception, arguments: dict[str, Any]) -> str:
    for name, value in arguments.items():
        if value is not None and not np.isfinite(array := _as_floats(name, value)).all():
            return f"{name} contains {'NaN' if np.isnan(array).any() else 'infinity'}"
    if isinstance(error, ArithmeticError | MemoryError):
        cause = NOT_FINITE if isinstance(error, ArithmeticError) else "the computation does not fit in memory"
        return f"{', '.join(arguments) or 'the formula'}: {cause}"
    return str(error)


def all_finite(values: Numbers) -> bool:
    if not isinstance(values, np.ndarray):
        return math.isfinite(values)
    if values.dtype.kind != "f":
        return True
    flat = values.ravel("K")
    # Neither warns of overflow, and a long product would wake BLAS's threads.
    total = np.vdot(flat, flat) if flat.size < 8192 else np.einsum("i->", flat)
    return math.isfinite(total) or bool(np.isfinite(flat).all())


def screened(values: Numbers) -> Numbers:
    """Stops NaN and infinity before a step that would hide them. `checked` finds where they came from."""
    if not all_finite(values):
        raise FloatingPointError(NOT_FINITE)
    return values


def _as_floats(name: str, value: ArrayLike) -> Array:
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value
    if hasattr(value, "filled") and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries")
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biufO" and value is not None:
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"{name} must hold real numbers, in rows of equal length")


class Limits(TypedDict, total=False):
    """Where each entry of an argument must lie."""

    above: float
    at_least: float
    below: float
    at_most: float
    among: tuple[float, ...]


class Sizes(dict[str, int]):
    """Reads the arguments of one call, and holds the sizes that they agree on. A dimension is a name or a number."""

    def __init__(self) -> None:
        self._sources: dict[str, str] = {}
        self._broadcast: tuple[int, ...] = ()

    def array(
        self, name: str, value: ArrayLike, *dimensions: str | int, scan: bool = True, **limits: Unpack[Limits]
    ) -> Array:
        """Without `scan`, the caller sees to it that NaN and infinity are noticed."""
        array = _as_floats(name, value)
        self._fit(name, array.shape, dimensions)
        if scan or limits:
            _admit(name, array, scan, limits)
        return array

    def number(self, name: str, value: ArrayLike, **limits: Unpack[Limits]) -> Numbers:
        array = _as_floats(name, value)
        if array.ndim:
            raise ValueError(f"{name} must be a number, but has shape {array.shape}")
        _admit(name, number := array[()], True, limits)
        return number

    def numbers(self, name: str, value: ArrayLike, scan: bool = True, **limits: Unpack[Limits]) -> Numbers:
        """A number, or an array of them that broadcasts against those read before."""
        array = _as_floats(name, value)
        if array.ndim:
            require(array.size > 0, f"{name} is empty")
            try:
                self._broadcast = np.broadcast_shapes(self._broadcast, array.shape) if self._broadcast else array.shape
            except ValueError:
                raise ValueError(f"{name} has shape {array.shape}, which does not match {self._broadcast}") from None
        _admit(name, numbers := array[()], scan, limits)
        return numbers

    def spread(self, result: Numbers) -> Numbers:
        """A result of `numbers`, in the shape that they broadcast to."""
        if not self._broadcast:
            return float(result)
        # `numbers` gives views, so an array that owns its memory is no argument, and needs no copy.
        if np.shape(result) == self._broadcast and result.base is None and result.dtype == np.float64:
            return result
        return np.broadcast_to(result, self._broadcast).astype(np.float64)

    def bound(self, name: str, value: ArrayLike) -> float:
        """A positive number, where infinity means that there is no bound."""
        array = _as_floats(name, value)
        require(array.ndim == 0 and array > 0, f"{name} must be a positive number, or infinity")
        return float(array)

    def count(self, name: str, value: ArrayLike, least: int = 1) -> int:
        number = self.number(name, value)
        require(number >= least and number % 1 == 0, f"{name} must be a whole number, at least {least}")
        self[name], self._sources[name] = int(number), name
        return int(number)

    def labels(self, name: str, value: ArrayLike, *dimensions: str | int, classes: str | int) -> Array:
        """Whole numbers from 0. If nothing read before gives the number of classes, the largest label does."""
        if isinstance(value, np.ndarray) and type(value) is np.ndarray and value.dtype.kind in "iu":
            array = value
            self._fit(name, array.shape, dimensions)
        else:
            array = self.array(name, value, *dimensions)
            require(array == np.floor(array), f"{name} must hold whole numbers")
        largest = int(array.max())
        if isinstance(classes, str) and classes not in self:
            require(largest < array.size + 65536, f"{name} must count from 0, but holds {largest}")
            self[classes], self._sources[classes] = largest + 1, name
        count = self[classes] if isinstance(classes, str) else classes
        require(array.min() >= 0 and largest < count, f"{name} must lie between 0 and {max(count - 1, 0)}")
        return array.astype(np.intp, copy=False)

    def _fit(self, name: str, shape: tuple[int, ...], dimensions: tuple[str | int, ...]) -> None:
        if 0 in shape:
            raise ValueError(f"{name} is empty")
        if len(shape) != len(dimensions):
            raise _misfit(name, shape, dimensions, "")
        for size, dimension in zip(shape, dimensions, strict=True):
            if isinstance(dimension, int):
                if size != dimension:
                    raise _misfit(name, shape, dimensions, "")
            elif dimension not in self:
                self[dimension], self._sources[dimension] = size, name
            elif size != self[dimension]:
                source = f", and {self._sources[dimension]} gives {dimension} = {self[dimension]}"
                raise _misfit(name, shape, dimensions, source)


def _misfit(name: str, shape: tuple[int, ...], dimensions: tuple[str | int, ...], source: str) -> ValueError:
    wanted = ", ".join(map(str, dimensions)) + "," * (len(dimensions) == 1)
    return ValueError(f"{name} has shape {shape}, but must have shape ({wanted}){source}")


def _admit(name: str, values: Numbers, scan: bool, limits: Mapping[str, Any]) -> None:
    # What is among a few numbers is finite, and needs no scan unless it fails.
    if "among" in limits:
        found = 0
        for each in limits["among"]:
            found += int(np.count_nonzero(values == each))
        if found < values.size:
            _admit(name, values, True, {})
            raise ValueError(f"{name} must hold only {' and '.join(map(str, limits['among']))}")
    elif scan and not all_finite(values):
        raise ValueError(f"{name} contains {'NaN' if np.isnan(values).any() else 'infinity'}")
    for kind in limits:
        if kind != "among":
            holds = _COMPARISONS[kind](values, limits[kind])
            if not (np.count_nonzero(holds) == holds.size if holds.ndim else holds):
                raise ValueError(f"{name} must be {kind.replace('_', ' ')} {limits[kind]}")


def require(condition: Numbers, problem: str) -> None:
    if not (np.count_nonzero(condition) == condition.size if isinstance(condition, np.ndarray) else condition):
        raise ValueError(problem)


def any_nonzero(values: Array) -> Numbers:
    """The first entry nearly always settles it."""
    return np.True_ if values.size and values.item(0) else np.any(values != 0)


def nonzero(values: Numbers, problem: str) -> Numbers:
    require(values != 0, problem)
    return values


def positive(values: Numbers, problem: str) -> Numbers:
    require(np.logical_not(values <= 0), problem)
    return values


def nonnegative(values: Numbers, problem: str) -> Numbers:
    require(np.logical_not(values < 0), problem)
    return values


def defined(values: Numbers, problem: str) -> Numbers:
    """The result of a function that gives NaN or infinity outside its domain."""
    require(all_finite(values), problem)
    return values


def nearly_equal(left: Numbers, right: Numbers) -> bool:
    """An equation among the givens holds as well as data that was once float32 can meet it."""
    return bool(np.abs(left - right).max() <= 1e-6 * max(np.abs(left).max(), np.abs(right).max(), 1.0))
