"""The catalogue holds the whole syllabus, in order, and `numeric` has every function that it names."""

import pytest

import numeric
from pr_symbolic.derive import catalogue

SYLLABUS = [
    ("vector-geometry", "点积、投影与残差向量", "cosine project residual"),
    ("polynomial-ridge", "多项式拟合与正则化", "polynomial_design ridge_fit"),
    ("cross-validation", "留出法、K折交叉验证与留一验证", "holdout_error kfold_error loo_error"),
    ("classification-metrics", "准确度、精度、召回率与F-Score", "confusion_matrix accuracy precision recall f_score"),
    ("roc-pr-auc", "ROC曲线、PR曲线与AUC", "roc_curve pr_curve auc"),
    ("mean-prototype", "均值是误差最小的原型", "class_means prototype_error"),
    ("distances", "距离度量", "euclidean manhattan weighted_euclidean"),
    ("nearest-neighbour", "最近邻原型", "nearest_neighbour_predict"),
    ("med-boundary", "MED分类器的决策边界", "med_hyperplane med_predict"),
    ("whitening", "特征解耦与白化", "decoupling_matrix whitening_matrix"),
    ("mahalanobis", "马氏距离", "mahalanobis mahalanobis_squared"),
    ("micd-boundary", "MICD分类器的决策边界", "micd_quadric micd_shape micd_predict"),
    ("bayes-rule-error", "贝叶斯规则与MAP决策误差", "posterior map_error"),
    ("map-boundary-1d", "单维高斯观测概率的MAP决策边界", "map_thresholds"),
    ("map-boundary", "高维高斯观测概率的MAP决策边界", "map_discriminant map_hyperplane map_predict"),
    ("bayes-risk", "决策风险与贝叶斯分类器", "conditional_risk bayes_decide mean_risk"),
    ("naive-bayes", "朴素贝叶斯分类器", "naive_bayes_fit naive_bayes_log_joint"),
    ("reject-option", "拒绝选项", "decide_or_reject"),
    ("mle-prior", "先验概率的最大似然估计", "mle_prior"),
    ("mle-gaussian", "高斯分布参数的最大似然估计", "mle_mean mle_covariance"),
    ("mle-covariance-bias", "最大似然的估计偏差", "expected_mle_covariance unbiased_covariance"),
    ("bayes-gaussian-mean", "高斯均值的贝叶斯估计", "posterior_mean posterior_variance"),
    ("bayes-sequential", "贝叶斯估计的串行学习", "posterior_update"),
    ("bayes-predictive", "观测似然概率的贝叶斯估计", "predictive_density"),
    ("density-basics", "概率密度估计基本理论", "count_moments density_from_count"),
    ("knn-density", "K近邻估计", "knn_density"),
    ("histogram-density", "直方图估计", "histogram_density"),
    ("kernel-density", "核密度估计", "kernel_density"),
    ("linear-discriminant", "线性判据的几何意义", "signed_distance foot_point"),
    ("perceptron-batch", "并行感知机算法", "augment perceptron_loss perceptron_batch"),
    ("perceptron-serial", "串行感知机、Margin约束与收敛性", "perceptron_serial mistake_bound"),
    ("fisher", "Fisher线性判据", "scatter_matrices fisher_direction fisher_discriminant"),
    ("svm-margin", "支持向量机的间隔", "margin svm_primal"),
    ("lagrange-kkt", "拉格朗日乘数法与KKT条件", "kkt_residuals project_to_halfspace"),
    ("svm-kkt", "支持向量机的KKT条件与对偶问题", "svm_dual_objective svm_from_multipliers svm_kkt_residuals"),
    ("risk-minimisation", "损失函数、经验风险与结构风险", "loss empirical_risk structural_risk"),
    ("least-squares", "一元线性回归", "fit_line"),
    ("least-squares-multiple", "多元线性回归", "least_squares_gradient least_squares_fit"),
    ("sigmoid-logit", "sigmoid函数与对数几率", "sigmoid logit"),
    ("logistic-gradient", "逻辑斯蒂回归的梯度、MLE和MAP", "cross_entropy logistic_gradient logistic_fit"),
    ("decision-tree", "信息熵、信息增益、增益率与Gini", "entropy information_gain gain_ratio gini best_split"),
    ("multiclass-lda", "多分类线性区别分析", "lda_projection"),
    ("pca", "主成分分析", "pca_projection reconstruction_error"),
    ("hoeffding-pac", "霍夫丁不等式与概率近似正确", "hoeffding_bound pac_sample_size"),
    ("adaboost", "Ada Boosting自适应提升", "adaboost_weight adaboost_reweight adaboost_bound"),
]


def test_the_45_topics_are_listed_in_order():
    assert len(SYLLABUS) == 45
    assert [(entry.name, entry.chinese_title) for entry in catalogue.entries()] == [row[:2] for row in SYLLABUS]


@pytest.mark.parametrize("function", [name for *_, functions in SYLLABUS for name in functions.split()])
def test_the_function_imports_from_numeric(function):
    assert getattr(numeric, function).__name__ == function
