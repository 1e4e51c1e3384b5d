"""Where each function of `numeric` is.

Written by `pr-symbolic generate`. Do not edit.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..boosting import adaboost_fit, adaboost_predict
    from ..densities import histogram_density
    from ..impurities import entropy, gain_ratio, gini, information_gain
    from ..logistic import logistic_fit
    from ..metrics import accuracy, confusion_matrix, f_score, pr_curve, precision, recall, roc_curve
    from ..neighbours import nearest_neighbour_predict
    from ..perceptrons import augment, perceptron_batch, perceptron_serial
    from ..quadrics import micd_shape
    from ..risks import empirical_risk, loss, structural_risk
    from ..splits import best_split
    from ..svm import svm_fit
    from ..thresholds import map_thresholds
    from ..trees import decision_tree_fit, decision_tree_predict
    from ..validation import holdout_error, kfold_error, loo_error
    from .adaboost import adaboost_bound, adaboost_reweight, adaboost_vote, adaboost_weight, weighted_error
    from .bayes_gaussian_mean import posterior_mean, posterior_variance
    from .bayes_predictive import predictive_density
    from .bayes_risk import bayes_decide, conditional_risk, mean_risk
    from .bayes_rule_error import map_error, posterior
    from .bayes_sequential import posterior_update
    from .classification_metrics import (
        accuracy_from_counts,
        f_score_from_counts,
        precision_from_counts,
        recall_from_counts,
    )
    from .cross_validation import leverages, loo_residuals, prediction_error
    from .decision_tree import entropy_by_row, gini_by_row, impurity_fall, relative_gain
    from .density_basics import count_moments, density_from_count
    from .distances import euclidean, manhattan, weighted_euclidean
    from .fisher import fisher_direction, fisher_discriminant, scatter_matrices
    from .histogram_density import bin_heights
    from .hoeffding_pac import hoeffding_bound, pac_sample_size
    from .kernel_density import kernel_density
    from .knn_density import knn_density
    from .lagrange_kkt import kkt_residuals, project_to_halfspace
    from .least_squares import fit_line
    from .least_squares_multiple import least_squares_fit, least_squares_gradient
    from .linear_discriminant import foot_point, signed_distance
    from .logistic_gradient import cross_entropy, logistic_gradient, logistic_hessian
    from .mahalanobis import mahalanobis, mahalanobis_squared
    from .map_boundary import map_discriminant, map_hyperplane, map_predict
    from .map_boundary_1d import map_shared_threshold, map_threshold_discriminant, map_threshold_pair
    from .mean_prototype import class_means, prototype_error
    from .med_boundary import med_hyperplane, med_predict
    from .micd_boundary import micd_ellipsoid, micd_predict, micd_quadric
    from .mle_covariance_bias import expected_mle_covariance, unbiased_covariance
    from .mle_gaussian import mle_covariance, mle_mean
    from .mle_prior import mle_prior
    from .multiclass_lda import lda_projection
    from .naive_bayes import naive_bayes_fit, naive_bayes_log_joint
    from .nearest_neighbour import nearest_sample
    from .pca import pca_projection, reconstruction_error
    from .perceptron_batch import perceptron_batch_step, perceptron_loss
    from .perceptron_serial import mistake_bound, perceptron_step
    from .polynomial_ridge import polynomial_design, ridge_fit
    from .reject_option import decide_or_reject
    from .risk_minimisation import absolute_loss, log_loss, mean_loss, penalised_risk, squared_loss, zero_one_loss
    from .roc_pr_auc import auc, precision_from_rates, roc_point
    from .sigmoid_logit import logit, sigmoid
    from .svm_kkt import svm_dual_objective, svm_from_multipliers, svm_kkt_residuals, svm_soft_kkt_residuals
    from .svm_margin import margin, svm_primal
    from .vector_geometry import cosine, project, residual
    from .whitening import decoupling_matrix, whitening_matrix

__all__ = [
    "absolute_loss",
    "accuracy",
    "accuracy_from_counts",
    "adaboost_bound",
    "adaboost_fit",
    "adaboost_predict",
    "adaboost_reweight",
    "adaboost_vote",
    "adaboost_weight",
    "auc",
    "augment",
    "bayes_decide",
    "best_split",
    "bin_heights",
    "class_means",
    "conditional_risk",
    "confusion_matrix",
    "cosine",
    "count_moments",
    "cross_entropy",
    "decide_or_reject",
    "decision_tree_fit",
    "decision_tree_predict",
    "decoupling_matrix",
    "density_from_count",
    "empirical_risk",
    "entropy",
    "entropy_by_row",
    "euclidean",
    "expected_mle_covariance",
    "f_score",
    "f_score_from_counts",
    "fisher_direction",
    "fisher_discriminant",
    "fit_line",
    "foot_point",
    "gain_ratio",
    "gini",
    "gini_by_row",
    "histogram_density",
    "hoeffding_bound",
    "holdout_error",
    "impurity_fall",
    "information_gain",
    "kernel_density",
    "kfold_error",
    "kkt_residuals",
    "knn_density",
    "lda_projection",
    "least_squares_fit",
    "least_squares_gradient",
    "leverages",
    "log_loss",
    "logistic_fit",
    "logistic_gradient",
    "logistic_hessian",
    "logit",
    "loo_error",
    "loo_residuals",
    "loss",
    "mahalanobis",
    "mahalanobis_squared",
    "manhattan",
    "map_discriminant",
    "map_error",
    "map_hyperplane",
    "map_predict",
    "map_shared_threshold",
    "map_threshold_discriminant",
    "map_threshold_pair",
    "map_thresholds",
    "margin",
    "mean_loss",
    "mean_risk",
    "med_hyperplane",
    "med_predict",
    "micd_ellipsoid",
    "micd_predict",
    "micd_quadric",
    "micd_shape",
    "mistake_bound",
    "mle_covariance",
    "mle_mean",
    "mle_prior",
    "naive_bayes_fit",
    "naive_bayes_log_joint",
    "nearest_neighbour_predict",
    "nearest_sample",
    "pac_sample_size",
    "pca_projection",
    "penalised_risk",
    "perceptron_batch",
    "perceptron_batch_step",
    "perceptron_loss",
    "perceptron_serial",
    "perceptron_step",
    "polynomial_design",
    "posterior",
    "posterior_mean",
    "posterior_update",
    "posterior_variance",
    "pr_curve",
    "precision",
    "precision_from_counts",
    "precision_from_rates",
    "prediction_error",
    "predictive_density",
    "project",
    "project_to_halfspace",
    "prototype_error",
    "recall",
    "recall_from_counts",
    "reconstruction_error",
    "relative_gain",
    "residual",
    "ridge_fit",
    "roc_curve",
    "roc_point",
    "scatter_matrices",
    "sigmoid",
    "signed_distance",
    "squared_loss",
    "structural_risk",
    "svm_dual_objective",
    "svm_fit",
    "svm_from_multipliers",
    "svm_kkt_residuals",
    "svm_primal",
    "svm_soft_kkt_residuals",
    "unbiased_covariance",
    "weighted_error",
    "weighted_euclidean",
    "whitening_matrix",
    "zero_one_loss",
]

MODULES = {
    "absolute_loss": ".generated.risk_minimisation",
    "accuracy": ".metrics",
    "accuracy_from_counts": ".generated.classification_metrics",
    "adaboost_bound": ".generated.adaboost",
    "adaboost_fit": ".boosting",
    "adaboost_predict": ".boosting",
    "adaboost_reweight": ".generated.adaboost",
    "adaboost_vote": ".generated.adaboost",
    "adaboost_weight": ".generated.adaboost",
    "auc": ".generated.roc_pr_auc",
    "augment": ".perceptrons",
    "bayes_decide": ".generated.bayes_risk",
    "best_split": ".splits",
    "bin_heights": ".generated.histogram_density",
    "class_means": ".generated.mean_prototype",
    "conditional_risk": ".generated.bayes_risk",
    "confusion_matrix": ".metrics",
    "cosine": ".generated.vector_geometry",
    "count_moments": ".generated.density_basics",
    "cross_entropy": ".generated.logistic_gradient",
    "decide_or_reject": ".generated.reject_option",
    "decision_tree_fit": ".trees",
    "decision_tree_predict": ".trees",
    "decoupling_matrix": ".generated.whitening",
    "density_from_count": ".generated.density_basics",
    "empirical_risk": ".risks",
    "entropy": ".impurities",
    "entropy_by_row": ".generated.decision_tree",
    "euclidean": ".generated.distances",
    "expected_mle_covariance": ".generated.mle_covariance_bias",
    "f_score": ".metrics",
    "f_score_from_counts": ".generated.classification_metrics",
    "fisher_direction": ".generated.fisher",
    "fisher_discriminant": ".generated.fisher",
    "fit_line": ".generated.least_squares",
    "foot_point": ".generated.linear_discriminant",
    "gain_ratio": ".impurities",
    "gini": ".impurities",
    "gini_by_row": ".generated.decision_tree",
    "histogram_density": ".densities",
    "hoeffding_bound": ".generated.hoeffding_pac",
    "holdout_error": ".validation",
    "impurity_fall": ".generated.decision_tree",
    "information_gain": ".impurities",
    "kernel_density": ".generated.kernel_density",
    "kfold_error": ".validation",
    "kkt_residuals": ".generated.lagrange_kkt",
    "knn_density": ".generated.knn_density",
    "lda_projection": ".generated.multiclass_lda",
    "least_squares_fit": ".generated.least_squares_multiple",
    "least_squares_gradient": ".generated.least_squares_multiple",
    "leverages": ".generated.cross_validation",
    "log_loss": ".generated.risk_minimisation",
    "logistic_fit": ".logistic",
    "logistic_gradient": ".generated.logistic_gradient",
    "logistic_hessian": ".generated.logistic_gradient",
    "logit": ".generated.sigmoid_logit",
    "loo_error": ".validation",
    "loo_residuals": ".generated.cross_validation",
    "loss": ".risks",
    "mahalanobis": ".generated.mahalanobis",
    "mahalanobis_squared": ".generated.mahalanobis",
    "manhattan": ".generated.distances",
    "map_discriminant": ".generated.map_boundary",
    "map_error": ".generated.bayes_rule_error",
    "map_hyperplane": ".generated.map_boundary",
    "map_predict": ".generated.map_boundary",
    "map_shared_threshold": ".generated.map_boundary_1d",
    "map_threshold_discriminant": ".generated.map_boundary_1d",
    "map_threshold_pair": ".generated.map_boundary_1d",
    "map_thresholds": ".thresholds",
    "margin": ".generated.svm_margin",
    "mean_loss": ".generated.risk_minimisation",
    "mean_risk": ".generated.bayes_risk",
    "med_hyperplane": ".generated.med_boundary",
    "med_predict": ".generated.med_boundary",
    "micd_ellipsoid": ".generated.micd_boundary",
    "micd_predict": ".generated.micd_boundary",
    "micd_quadric": ".generated.micd_boundary",
    "micd_shape": ".quadrics",
    "mistake_bound": ".generated.perceptron_serial",
    "mle_covariance": ".generated.mle_gaussian",
    "mle_mean": ".generated.mle_gaussian",
    "mle_prior": ".generated.mle_prior",
    "naive_bayes_fit": ".generated.naive_bayes",
    "naive_bayes_log_joint": ".generated.naive_bayes",
    "nearest_neighbour_predict": ".neighbours",
    "nearest_sample": ".generated.nearest_neighbour",
    "pac_sample_size": ".generated.hoeffding_pac",
    "pca_projection": ".generated.pca",
    "penalised_risk": ".generated.risk_minimisation",
    "perceptron_batch": ".perceptrons",
    "perceptron_batch_step": ".generated.perceptron_batch",
    "perceptron_loss": ".generated.perceptron_batch",
    "perceptron_serial": ".perceptrons",
    "perceptron_step": ".generated.perceptron_serial",
    "polynomial_design": ".generated.polynomial_ridge",
    "posterior": ".generated.bayes_rule_error",
    "posterior_mean": ".generated.bayes_gaussian_mean",
    "posterior_update": ".generated.bayes_sequential",
    "posterior_variance": ".generated.bayes_gaussian_mean",
    "pr_curve": ".metrics",
    "precision": ".metrics",
    "precision_from_counts": ".generated.classification_metrics",
    "precision_from_rates": ".generated.roc_pr_auc",
    "prediction_error": ".generated.cross_validation",
    "predictive_density": ".generated.bayes_predictive",
    "project": ".generated.vector_geometry",
    "project_to_halfspace": ".generated.lagrange_kkt",
    "prototype_error": ".generated.mean_prototype",
    "recall": ".metrics",
    "recall_from_counts": ".generated.classification_metrics",
    "reconstruction_error": ".generated.pca",
    "relative_gain": ".generated.decision_tree",
    "residual": ".generated.vector_geometry",
    "ridge_fit": ".generated.polynomial_ridge",
    "roc_curve": ".metrics",
    "roc_point": ".generated.roc_pr_auc",
    "scatter_matrices": ".generated.fisher",
    "sigmoid": ".generated.sigmoid_logit",
    "signed_distance": ".generated.linear_discriminant",
    "squared_loss": ".generated.risk_minimisation",
    "structural_risk": ".risks",
    "svm_dual_objective": ".generated.svm_kkt",
    "svm_fit": ".svm",
    "svm_from_multipliers": ".generated.svm_kkt",
    "svm_kkt_residuals": ".generated.svm_kkt",
    "svm_primal": ".generated.svm_margin",
    "svm_soft_kkt_residuals": ".generated.svm_kkt",
    "unbiased_covariance": ".generated.mle_covariance_bias",
    "weighted_error": ".generated.adaboost",
    "weighted_euclidean": ".generated.distances",
    "whitening_matrix": ".generated.whitening",
    "zero_one_loss": ".generated.risk_minimisation",
}
