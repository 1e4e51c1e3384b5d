"""Shapes of sums that a primitive computes better than plain array operations do. None knows of any model.

A rule gives back an equal expression, or None. The first that applies is used, and the result is planned afresh.
"""

from . import algebra, distances, statistics

PRODUCT_RULES = (
    algebra.drop_delta,
    algebra.cancel,
    algebra.times_log,
    statistics.least_squares,
    statistics.gram_form,
    statistics.by_class,
    distances.whitened,
    distances.euclidean,
    distances.total,
    distances.gaussian,
    algebra.ranks,
    algebra.distribute,
    statistics.mean,
    statistics.scatter,
    statistics.covariance,
)

VALUE_RULES = (
    algebra.release,
    algebra.plain_log,
    algebra.plain_sign,
    algebra.successive_powers,
    algebra.not_zero,
    distances.nearest,
    distances.ranked,
    statistics.within_classes,
    statistics.intercept,
)
