"""Where each function of `numeric` is.

Written by `pr-symbolic generate`. Do not edit.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..logistic import logistic_fit
    from ..svm import svm_fit
    from .bayes_gaussian_mean import posterior_mean, posterior_variance
    from .fisher import fisher_direction, fisher_discriminant, scatter_matrices
    from .least_squares import fit_line
    from .least_squares_multiple import least_squares_fit, least_squares_gradient
    from .logistic_gradient import cross_entropy, logistic_gradient, logistic_hessian
    from .map_boundary import map_discriminant, map_hyperplane, map_predict
    from .med_boundary import med_hyperplane, med_predict
    from .mle_covariance_bias import expected_mle_covariance, mle_covariance, unbiased_covariance
    from .svm_kkt import svm_dual_objective, svm_from_multipliers, svm_kkt_residuals, svm_soft_kkt_residuals

__all__ = [
    "cross_entropy",
    "expected_mle_covariance",
    "fisher_direction",
    "fisher_discriminant",
    "fit_line",
    "least_squares_fit",
    "least_squares_gradient",
    "logistic_fit",
    "logistic_gradient",
    "logistic_hessian",
    "map_discriminant",
    "map_hyperplane",
    "map_predict",
    "med_hyperplane",
    "med_predict",
    "mle_covariance",
    "posterior_mean",
    "posterior_variance",
    "scatter_matrices",
    "svm_dual_objective",
    "svm_fit",
    "svm_from_multipliers",
    "svm_kkt_residuals",
    "svm_soft_kkt_residuals",
    "unbiased_covariance",
]

MODULES = {
    "cross_entropy": ".generated.logistic_gradient",
    "expected_mle_covariance": ".generated.mle_covariance_bias",
    "fisher_direction": ".generated.fisher",
    "fisher_discriminant": ".generated.fisher",
    "fit_line": ".generated.least_squares",
    "least_squares_fit": ".generated.least_squares_multiple",
    "least_squares_gradient": ".generated.least_squares_multiple",
    "logistic_fit": ".logistic",
    "logistic_gradient": ".generated.logistic_gradient",
    "logistic_hessian": ".generated.logistic_gradient",
    "map_discriminant": ".generated.map_boundary",
    "map_hyperplane": ".generated.map_boundary",
    "map_predict": ".generated.map_boundary",
    "med_hyperplane": ".generated.med_boundary",
    "med_predict": ".generated.med_boundary",
    "mle_covariance": ".generated.mle_covariance_bias",
    "posterior_mean": ".generated.bayes_gaussian_mean",
    "posterior_variance": ".generated.bayes_gaussian_mean",
    "scatter_matrices": ".generated.fisher",
    "svm_dual_objective": ".generated.svm_kkt",
    "svm_fit": ".svm",
    "svm_from_multipliers": ".generated.svm_kkt",
    "svm_kkt_residuals": ".generated.svm_kkt",
    "svm_soft_kkt_residuals": ".generated.svm_kkt",
    "unbiased_covariance": ".generated.mle_covariance_bias",
}
