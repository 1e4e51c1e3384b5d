"""A cached property for values that are made by the million."""

from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    cached = cached_property
else:

    class cached(cached_property):
        """Without the lock that Python 3.11 takes, which costs more than most of the values do to work out."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value
