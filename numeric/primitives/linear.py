"""Inverses, determinants, roots and eigenvectors. Each takes a stack of matrices as well as one."""

from contextlib import suppress

import numpy as np

from .checks import Array, Numbers, require, screened

# Past this condition number, after scaling, rounding alone could have made the matrix invertible.
SINGULAR_CONDITION = 1e14


def _equilibrated(A: Array) -> tuple[Array, Array, Array]:
    """A with its rows and columns scaled by powers of two, and those scales. Units must not make a matrix singular."""
    size = np.abs(screened(A))
    rows = np.ldexp(1.0, -(np.frexp(size.diagonal(0, -2, -1))[1] // 2))[..., None]
    columns = rows.mT
    if (size * rows * columns).max() > 4 or not size.diagonal(0, -2, -1).all():
        # No dominant diagonal gives the units away, as that of a covariance does.
        rows = np.ldexp(1.0, -np.frexp(size.max(axis=-1, keepdims=True))[1])
        columns = np.ldexp(1.0, -np.frexp((size * rows).max(axis=-2, keepdims=True))[1])
    return A * rows * columns, rows, columns


def condition_and_inverse(A: Array) -> tuple[float, Array]:
    """The largest condition number in the stack, which is infinite where the inverse means nothing."""
    try:
        inverse = np.linalg.inv(A)
    except np.linalg.LinAlgError:
        return np.inf, A
    condition = (np.abs(A).sum(axis=-1).max(axis=-1) * np.abs(inverse).sum(axis=-1).max(axis=-1)).max()
    return (condition if condition < np.inf else np.inf), inverse


def inverse_of(A: Array, problem: str) -> Array:
    scaled, rows, columns = _equilibrated(A)
    condition, inverse = condition_and_inverse(scaled)
    require(condition < SINGULAR_CONDITION, problem)
    return np.asarray(columns.mT * inverse * rows.mT)


def solve_columns(A: Array, B: Array, problem: str) -> Array:
    """A⁻¹B."""
    scaled, rows, columns = _equilibrated(A)
    require(condition_and_inverse(scaled)[0] < SINGULAR_CONDITION, problem)
    return np.asarray(columns.mT * np.linalg.solve(scaled, rows * B))


def solve_vector(A: Array, b: Array, problem: str) -> Array:
    return solve_columns(A, b[..., None], problem)[..., 0]


def is_symmetric(A: Array) -> bool:
    skew = A - A.mT
    if not np.count_nonzero(skew):
        return True
    # A matrix that is symmetric but for rounding is seen to be so at a glance.
    diagonal = np.abs(A.diagonal(0, -2, -1))
    if np.vdot(skew, skew) < 1e-12 * diagonal.flat[diagonal.argmin()] ** 2:
        return True
    scale = np.sqrt(np.abs(screened(A)).max(axis=-1, keepdims=True))
    return bool((np.abs(skew) <= 1e-6 * scale * scale.mT).all())


def cholesky_factor(A: Array, problem: str) -> Array:
    """The lower triangle L with LLᵀ = A, for a symmetric A that is positive definite by more than rounding."""
    require(is_symmetric(A), problem)
    try:
        factor = np.linalg.cholesky(A)
    except np.linalg.LinAlgError:
        raise ValueError(problem) from None
    # Their product is the determinant of the correlations, which is below e times the least eigenvalue.
    pivots = np.square(factor.diagonal(0, -2, -1)) / A.diagonal(0, -2, -1)
    if not (np.multiply.reduce(pivots, None) > 1e-9 or _has_margin(A)):
        require(pivots * SINGULAR_CONDITION > 1, problem)
        require(condition_and_inverse(_equilibrated(A)[0])[0] < SINGULAR_CONDITION, problem)
    return factor


def _has_margin(A: Array) -> bool:
    """Still definite with a share of its diagonal taken off, A is far from singular. An inverse would cost more."""
    shrunk = A.copy()
    np.einsum("...ii->...i", shrunk)[...] *= 1 - 1e-12 * A.shape[-1] ** 2
    try:
        np.linalg.cholesky(shrunk)
    except np.linalg.LinAlgError:
        return False
    return True


def inverse_triangle(factor: Array) -> Array:
    """L⁻¹. The transpose is inverted, because elimination on an upper triangle never swaps rows."""
    return np.linalg.inv(factor.mT).mT


def whitened_square(v: Array, factor: Array) -> Numbers:
    """‖L⁻¹v‖², for one vector."""
    white = _forward_solved(factor, v)
    return white.dot(white)


def _forward_solved(factor: Array, v: Array) -> Array:
    """L⁻¹v. NumPy takes cubic time over a triangle, so a large one is cut in halves."""
    if len(v) <= 48:
        # Read backwards, L is an upper triangle, whose rows elimination never swaps.
        return np.linalg.solve(factor[::-1, ::-1], v[::-1])[::-1]
    half = len(v) // 2
    first = _forward_solved(factor[:half, :half], v[:half])
    return np.append(first, _forward_solved(factor[half:, half:], v[half:] - factor[half:, :half] @ first))


def is_semidefinite(A: Array) -> bool:
    values = np.linalg.eigvalsh(screened(A))
    return is_symmetric(A) and bool((values[..., 0] >= -1e-6 * values[..., -1]).all())


def log_det_from_factor(factor: Array) -> Numbers:
    return 2.0 * np.add.reduce(np.log(factor.diagonal(0, -2, -1)), -1)


def log_determinant(A: Array, problem: str) -> Numbers:
    sign, logarithm = np.linalg.slogdet(screened(A))
    require(sign > 0, problem)
    require(condition_and_inverse(_equilibrated(A)[0])[0] < SINGULAR_CONDITION, problem)
    return logarithm


def real_matrix_power(A: Array, exponent: Numbers, problem: str) -> Array:
    """A whole power of any matrix, or the symmetric root or another power of a positive semidefinite one."""
    if exponent % 1 == 0:
        return np.linalg.matrix_power(A if exponent >= 0 else inverse_of(A, problem), abs(int(exponent)))
    if exponent < 0:
        # Small eigenvalues of A drown in rounding, but they are the large singular values of L⁻¹.
        _, singular, transposed = np.linalg.svd(inverse_triangle(cholesky_factor(A, problem)))
        return np.asarray((transposed.mT * singular[..., None, :] ** (-2 * exponent)) @ transposed)
    require(is_semidefinite(A), problem)
    values, vectors = np.linalg.eigh(A)
    return np.asarray((vectors * np.maximum(values, 0)[..., None, :] ** exponent) @ vectors.mT)


def eigenpairs(A: Array, B: Array | None, problem: str) -> tuple[Array, Array]:
    """Solves A v = λ B v for symmetric A and positive definite B, which is I if left out.

    The largest λ comes first. The columns have VᵀBV = I, and the largest entry of each is positive.
    """
    require(is_symmetric(screened(A)), problem)
    if B is None:
        values, vectors = np.linalg.eigh(A)
        if A.ndim == 2 and abs(values[0]) < 1e-6 * values[-1]:
            with suppress(ValueError):
                values, vectors = _graded_eigenpairs(A, problem)
    else:
        whitener = inverse_triangle(cholesky_factor(B, problem))
        values, vectors = np.linalg.eigh(whitener @ A @ whitener.mT)
        vectors = whitener.mT @ vectors
    signs = np.sign(np.take_along_axis(vectors, np.abs(vectors).argmax(axis=-2, keepdims=True), axis=-2))
    return values[..., ::-1], (vectors * signs)[..., ::-1]


def _graded_eigenpairs(A: Array, problem: str) -> tuple[Array, Array]:
    """The small eigenvalues of a badly scaled definite matrix keep their digits in the SVD of its sorted factor."""
    order = np.argsort(-A.diagonal(), kind="stable")
    vectors, roots, _ = np.linalg.svd(cholesky_factor(A[np.ix_(order, order)], problem))
    return roots[::-1] ** 2, vectors[np.argsort(order), ::-1]
