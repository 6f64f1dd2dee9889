"""The list of models to train."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Spec:
    """One model to train. `older` lists the earlier releases that also train it."""

    name: str
    data: str
    objective: str
    params: dict[str, Any] = field(default_factory=dict)
    older: str = ""
    rounds: int | None = None
    named: bool = False
    frame: bool = False
    early_stopping: bool = False


def specs(rng: Any) -> list[Spec]:
    """List the models, with their free parameters drawn from `rng`."""

    def draw(low: float, high: float) -> float:
        return round(float(rng.uniform(low, high)), 2)

    every, recent = "1.0 1.3 1.7 2.1 3.0 3.1 3.2", "2.1 3.0 3.1 3.2"
    squared, logistic, softprob = "reg:squarederror", "binary:logistic", "multi:softprob"
    quantile, expectile = "reg:quantileerror", "reg:expectileerror"
    alphas, close = [draw(0.05, 0.25), 0.5, draw(0.75, 0.95)], [0.48, 0.5, 0.52]
    wine = {"num_class": 3, "max_depth": 2}
    dart = {"booster": "dart", "rate_drop": draw(0.2, 0.5), "one_drop": 1}
    linear = {"booster": "gblinear", "updater": "coord_descent", "lambda": draw(0.01, 0.1)}
    vector = {"multi_strategy": "multi_output_tree"}
    forest = {"num_parallel_tree": int(rng.randint(2, 4)), "subsample": 0.7, "max_depth": 2}
    deep = {"grow_policy": "lossguide", "max_depth": 0, "max_leaves": 48, "lambda": 0}
    pruned = {"tree_method": "exact", "gamma": draw(15000, 25000), "max_depth": 5}
    partition = {"max_cat_to_onehot": 1}

    def aft(shape: str) -> dict[str, Any]:
        return {"aft_loss_distribution": shape, "aft_loss_distribution_scale": draw(0.7, 1.5)}

    return [
        Spec("squarederror", "diabetes", squared, {"max_depth": 5}),
        Spec("reg_linear_alias", "diabetes", "reg:linear"),
        Spec("squaredlogerror", "positive", "reg:squaredlogerror"),
        Spec("reg_logistic", "fraction", "reg:logistic"),
        Spec("pseudohuber", "positive", "reg:pseudohubererror", {"huber_slope": draw(1.5, 3)}),
        Spec("absoluteerror", "diabetes", "reg:absoluteerror"),
        Spec("quantile", "diabetes", quantile, {"quantile_alpha": alphas[2]}),
        Spec("quantile_multi", "diabetes", quantile, {"quantile_alpha": alphas, "max_depth": 2}),
        Spec("quantile_crossing", "diabetes", quantile, {"quantile_alpha": close}, "2.1", 5),
        Spec("quantile_vector_leaf", "diabetes", quantile, {"quantile_alpha": alphas, **vector}),
        Spec("expectile", "diabetes", expectile, {"expectile_alpha": alphas[0]}),
        Spec("expectile_multi", "positive", expectile, {"expectile_alpha": alphas}, rounds=5),
        Spec("gamma", "positive", "reg:gamma"),
        Spec("tweedie", "counts", "reg:tweedie", {"tweedie_variance_power": draw(1.1, 1.4)}),
        Spec("poisson", "counts", "count:poisson", older="1.3 2.1"),
        Spec(
            "poisson_inexact_log",
            "counts",
            "count:poisson",
            {"base_score": 1.0063617, "eta": 0.002},
        ),
        Spec("binary_logistic", "cancer", logistic, older="1.7 2.1 3.0 3.1", named=True),
        Spec("binary_base_score", "high", logistic, {"base_score": draw(0.1, 0.4)}, "1.0 1.3"),
        Spec("logitraw", "high", "binary:logitraw", {"base_score": draw(0.6, 0.8)}, "1.0 1.3"),
        Spec("hinge", "cancer", "binary:hinge"),
        Spec("softprob", "wine", softprob, wine, "1.0 1.7 3.0 3.1", named=True),
        Spec("softmax", "wine", "multi:softmax", wine, "1.3"),
        Spec("softprob_digits", "digits", softprob, {"num_class": 10, "max_depth": 2}, rounds=5),
        Spec("softprob_two_classes", "high", softprob, {"num_class": 2, "max_depth": 2}),
        Spec("softprob_vector_leaf", "wine", softprob, {"num_class": 3, **vector}),
        Spec("rank_ndcg", "graded", "rank:ndcg", older="1.7"),
        Spec("rank_ndcg_mean", "graded", "rank:ndcg", {"lambdarank_pair_method": "mean"}),
        Spec("rank_ndcg_linear_gain", "graded", "rank:ndcg", {"ndcg_exp_gain": 0}),
        Spec("rank_map", "relevant", "rank:map", {"lambdarank_num_pair_per_sample": 6}),
        Spec("rank_pairwise", "graded", "rank:pairwise", older="2.1"),
        Spec("cox", "censored", "survival:cox"),
        Spec("aft_normal", "intervals", "survival:aft", aft("normal"), "1.3"),
        Spec("aft_logistic", "intervals", "survival:aft", aft("logistic")),
        Spec("aft_extreme", "intervals", "survival:aft", aft("extreme")),
        Spec("dart", "diabetes", squared, dart, "1.0 1.3 1.7 2.1 3.2"),
        Spec("dart_multiclass", "wine", softprob, {**wine, **dart, "normalize_type": "forest"}),
        Spec("gblinear", "high", logistic, linear, "1.0 1.7 3.0"),
        Spec("gblinear_regression", "diabetes", squared, linear),
        Spec("gblinear_multiclass", "wine", softprob, {"num_class": 3, **linear}, "2.1"),
        Spec("gblinear_multi_target", "three", squared, linear),
        Spec("forest", "diabetes", squared, forest),
        Spec("forest_multiclass", "wine", softprob, {**wine, **forest}, "1.3 1.7", 5),
        Spec("forest_vector_leaf", "three", squared, {**forest, **vector}, rounds=5),
        Spec("multi_target", "three", squared, {"max_depth": 2}, "1.7"),
        Spec("multi_target_vector_leaf", "three", squared, vector, recent),
        Spec("multi_label", "flags", logistic, {"base_score": [0.2, draw(0.3, 0.9)]}, rounds=5),
        Spec("lossguide_deep", "chain", squared, {**deep, "base_score": 0}, rounds=5),
        Spec("pruned", "diabetes", squared, pruned, "1.3", 5),
        Spec("approx", "diabetes", squared, {"tree_method": "approx"}),
        Spec("missing_is_signal", "gaps", squared),
        Spec("infinite_threshold", "huge", squared, rounds=5),
        Spec("zero_trees", "high", logistic, {"base_score": draw(0.1, 0.4)}, rounds=0),
        Spec("zero_trees_unfitted", "high", logistic, rounds=0),
        Spec("single_leaf", "diabetes", squared, {"gamma": 1e12, "base_score": 100}, rounds=1),
        Spec("one_class", "ones", logistic, rounds=5),
        Spec("early_stopping", "high", logistic, {}, "1.3 2.1", early_stopping=True),
        Spec("cat_onehot", "codes", squared, {"max_cat_to_onehot": 100}, "1.7"),
        Spec("cat_partition", "codes", squared, partition, "1.7 2.1 3.0"),
        Spec("cat_vector_leaf", "codes_two", squared, {**partition, **vector}),
        Spec("cat_frame_integers", "integers", squared, frame=True),
        Spec("cat_frame_strings", "words", squared, older="3.1", frame=True),
        Spec("cat_frame_unicode", "wide_words", squared, older="3.2", frame=True),
        Spec("small", "diabetes", squared, {"max_depth": 2}, every, 5),
    ]
