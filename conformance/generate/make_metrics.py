"""Write metrics.json: inputs for every metric with the value that XGBoost computes."""

from __future__ import annotations

import math

import numpy as np
import xgboost as xgb

from common import F32, argument_parser, write_json
from metric_recorder import Recorder, probe_name
from reference import Case

NAN, INF = math.nan, math.inf
NAME_SPECS = (
    "rmse rmsle mae mape logloss mphe poisson-nloglik gamma-deviance gamma-nloglik quantile "
    "expectile merror mlogloss auc aucpr cox-nloglik aft-nloglik interval-regression-accuracy "
    "error error@0.5 error@0.50 error@.25 error@-1 error@1e-7 error@0.123456789 error@0.7x "
    "error@ error- error@abc tweedie-nloglik tweedie-nloglik@1 tweedie-nloglik@1.50 "
    "tweedie-nloglik@2 tweedie-nloglik@0.9 tweedie-nloglik@abc ndcg ndcg- ndcg@3 ndcg@3- "
    "ndcg@0 map map- map@10 map@10- pre pre@5 ams ams@0 ams@0.150 RMSE mse accuracy"
).split()
# Accepted by XGBoost only because it does not look at the argument closely.
LAX_SPECS = "rmse@3 rmse- auc@2 ndcg@abc ndcg@03 ndcg@- pre- ams@abc".split()


class Suite(Recorder):
    """The cases, by family of metrics."""

    def elementwise(self) -> None:
        tweedie = "tweedie-nloglik@" + self.decimal(1.1, 1.9)
        domains = {
            "real": ["rmse", "mae", "mape", "mphe"],
            "binary": ["logloss", "error"],
            "count": ["poisson-nloglik", tweedie],
            "positive": ["rmsle", "gamma-deviance", "gamma-nloglik"],
        }
        for domain, metrics in domains.items():
            for metric in metrics:
                self.both("random", Case(metric, *self.draw(domain, self.rows())))
                n, k = self.rows(30), self.rng.integers(2, 5)
                self.add("multi_target", Case(metric, *self.draw(domain, (n, k)), self.weights(n)))
        self.add("300_rows", Case("rmse", *self.draw("real", 300), self.weights(300)))
        self.add("2400_elements", Case("mae", *self.draw("real", (300, 8)), self.weights(300)))
        for slope in (self.decimal(0.05, 0.9), self.decimal(2, 8), "-2"):
            params = {"huber_slope": slope}
            self.add(f"slope_{slope}", Case("mphe", *self.draw("real", self.rows()), None, params))
        cut = self.decimal(0.6, 0.9)
        self.both("random", Case(f"error@{cut}", *self.draw("binary", self.rows())))
        for metric, edge in (("error", F32(0.5)), (f"error@{cut}", F32(cut))):
            p = [edge, np.nextafter(edge, F32(1)), np.nextafter(edge, F32(0)), edge]
            self.add("on_threshold", Case(metric, p, [1, 1, 0, 0], [1, 2, 4, 8]))
        self.add("margins", Case("error@0", self.rng.normal(size=30), self.rng.integers(0, 2, 30)))
        for metric in ("error", "logloss"):
            self.add("soft_labels", Case(metric, *self.rng.random((2, self.rows(40)))))
        for rho in ("1.01", "1.99"):
            self.add("near_limit", Case(f"tweedie-nloglik@{rho}", *self.draw("count", self.rows())))

    def asymmetric(self) -> None:
        for metric in ("quantile", "expectile"):
            key = metric + "_alpha"
            bands = ((0.03, 0.25), (0.4, 0.6), (0.7, 0.97))
            three = "[" + ",".join(self.decimal(*band) for band in bands) + "]"
            one = {key: self.decimal(0.1, 0.4)}
            self.both("one_alpha", Case(metric, *self.draw("real", self.rows()), None, one))
            self.add("multi_target", Case(metric, *self.draw("real", (20, 3)), None, one))
            for tag, alphas, count, targets in (
                ("three_alphas", three, 3, 1),
                ("three_alphas_two_targets", three, 3, 2),
                ("alphas_0_and_1", "[0, 1]", 2, 1),
            ):
                y = self.rng.normal(size=(self.rows(30), targets)) + 5 * np.arange(targets)
                p = np.tile(y, count) + self.rng.normal(size=(len(y), count * targets))
                p[0] = np.tile(y[0], count)
                self.both(tag, Case(metric, p, y, None, {key: alphas}))
            self.reject("no_alpha", Case(metric, [1], [2]))
            self.reject("alpha_above_1", Case(metric, [1], [2], None, {key: "1.5"}))
            self.reject("descending", Case(metric, [[1, 2]], [2], None, {key: "[0.9,0.1]"}))
            self.reject("too_few_columns", Case(metric, [1], [2], None, {key: three}))
            self.reject("zero_weights", Case(metric, [1, 2], [2, 2], [0, 0], one))
            self.reject("empty", Case(metric, [], [], None, one))

    def edges(self) -> None:
        tweedie, v = "tweedie-nloglik@1.5", self.rng.uniform(0.2, 0.8)
        table: list[tuple[str, str, list[float], list[float]]] = [
            ("rmse", "one_row", [v], [3]),
            ("rmse", "nan_prediction", [NAN, v], [0, 1]),
            ("mae", "inf_prediction", [INF, v], [0, 1]),
            ("rmsle", "negative_above_minus_1", [-v, 0], [-0.9, 2]),
            ("rmsle", "prediction_minus_1", [-1, v], [0, 1]),
            ("rmsle", "prediction_below_minus_1", [-2, v], [0, 1]),
            ("mape", "label_0", [v, 2], [0, 1]),
            ("mape", "label_0_prediction_0", [0, v], [0, 1]),
            ("logloss", "certain_and_right", [0, 1], [0, 1]),
            ("logloss", "p0_label_1", [0, v], [1, 1]),
            ("logloss", "p1_label_0", [1, v], [0, 0]),
            ("logloss", "around_clamp", [1e-20, 1e-16, 1e-15, 0.99999994], [1, 1, 1, 0]),
            ("logloss", "outside_unit_interval", [-v, 1 + v, 3, -2], [0, 1, 0, 1]),
            ("logloss", "nan_prediction", [NAN, v], [1, 0]),
            ("error", "nan_prediction", [NAN, NAN, NAN, 0.9], [1, 0, 0, 1]),
            ("poisson-nloglik", "prediction_0_or_less", [0, 0, -v], [0, 2, 1]),
            ("poisson-nloglik", "fractional_labels", [v, 2, 7], [0.5, 2.25, 6.1]),
            ("poisson-nloglik", "label_minus_1", [v, 2], [-1, 2]),
            ("gamma-deviance", "zeros", [0, v, 0], [0, 0, 1e-5]),
            ("gamma-deviance", "negative_prediction", [-v, 1], [1, 1]),
            ("gamma-nloglik", "prediction_0_or_less", [0, -v, 1e-7], [1e-5, 0, v]),
            (tweedie, "prediction_0", [0, v], [1, 1]),
            (tweedie, "prediction_0_label_0", [0, v], [0, 1]),
        ]
        for metric, tag, p, y in table:
            self.add(tag, Case(metric, p, y))
        for metric in ("rmse", "logloss", "gamma-deviance", "auc", "ndcg", "map"):
            self.add("empty", Case(metric, [], []))
        for metric in ("rmse", "mphe", "gamma-deviance"):
            self.add("zero_weights", Case(metric, [v, 2], [1, 3], [0, 0]))
        for tag, w in (("zero_weight_sum", [2, -2]), ("negative_weight_sum", [1, -2])):
            self.add(tag, Case("gamma-deviance", [v, 2], [4, 9], w), "weight_sum_epsilon")
        self.add("label_0_weight_0", Case("mape", [v, 2], [0, 1], [0, 1]), "zero_weight_nan")
        self.add("power_1", Case("tweedie-nloglik@1", [v, 2], [1, 3]), "division_by_zero")

        near, counts = 1 + self.rng.normal(size=40) * 1e-4, self.rng.poisson(1e6, 40)
        lossy = {
            "overflow": Case("rmse", [3e19, v], [0, 1]),
            "small_residuals": Case("mphe", near, np.ones(40)),
            "close_fit": Case("gamma-deviance", near, np.ones(40)),
            "large_counts": Case("poisson-nloglik", np.full(40, 1e6), counts),
            "tiny_probabilities": Case("logloss", self.rng.uniform(1e-9, 2e-8, 20), np.zeros(20)),
            "large_values": Case("rmsle", counts + 1, counts),
        }
        for tag, case in lossy.items():
            self.add(tag, case, "float32_overflow" if tag == "overflow" else "float32_cancellation")
        self.reject("slope_0", Case("mphe", [1], [2], None, {"huber_slope": "0"}))
        self.reject("size_mismatch", Case("rmse", [[1, 2]], [2]))
        self.reject("nan_label", Case("rmse", [1], [NAN]))
        self.reject("inf_weight", Case("rmse", [1], [1], [INF]))
        self.reject("group_weights", Case("rmse", [1, 2, 3], [1, 2, 2], [1, 2], groups=[2, 1]))

    def classification(self) -> None:
        for metric in ("merror", "mlogloss", "auc", "aucpr"):
            self.both("multiclass", Case(metric, *self.classes(int(self.rng.integers(3, 7)))))
            p, y = self.classes(3)
            self.add("multiclass_ties", Case(metric, (p * 4).round() / 4, y))
            self.add("two_classes", Case(metric, *self.classes(2)))
            self.add("absent_class", Case(metric, p, np.minimum(y, 1)))
        for metric in ("merror", "mlogloss"):
            p = [[0, 0, 1], [0.5, 0.5, 0], [2, 5, 5]]
            self.add("unnormalised_and_zero", Case(metric, p, [0, 1, 1]))
            self.add("fractional_labels", Case(metric, p, [2.9, -0.5, 1.5]), "label_truncated")
            self.add("zero_weights", Case(metric, p, [0, 1, 1], [0, 0, 0]))
            self.reject("label_too_large", Case(metric, p, [0, 1, 3]))
            self.reject("label_negative", Case(metric, p, [0, 1, -1]))
        self.add("nan_prediction", Case("mlogloss", [[NAN, 0.5], [0.5, 0.5]], [0, 1]), "nan_hidden")
        for metric in ("auc", "aucpr"):
            p, y = self.draw("binary", self.rows(180))
            self.both("binary", Case(metric, p, y))
            self.both("binary_ties", Case(metric, p.round(1), y))
            self.both("multi_label", Case(metric, *self.draw("binary", (self.rows(50), 3))))
            p, y = p[:20], y[:20]
            self.add("all_tied", Case(metric, 0 * p, y))
            self.add("perfect", Case(metric, y + p / 2, y))
            self.add("reversed", Case(metric, -(y + p / 2), y))
            self.add("only_positives", Case(metric, p, np.ones(20)))
            self.add("only_negatives", Case(metric, p, np.zeros(20)))
            self.add("soft_labels", Case(metric, p, self.rng.random(20)))
            p = [0.0, -0.0, INF, -INF, -0.0, 1, INF]
            self.add("signed_zero_and_inf", Case(metric, p, [0, 1, 1, 0, 1, 0, 0]))
        for ratio in ("0", self.decimal(0.1, 0.4), "1"):
            self.both("random", Case(f"ams@{ratio}", *self.draw("binary", self.rows(120))))
        p, y = self.draw("binary", self.rows())
        self.add("ties", Case("ams@0", p.round(1), y))
        self.add("cut_rounds_to_0", Case("ams@0.001", p, y), "ams_searches_best")
        self.add("float32_cut", Case("ams@0.7", np.arange(10, 0, -1), [1, 0, 1, 1, 0, 1, 1, 0, 1, 0]))

    def ranking(self) -> None:
        for family, levels in (("ndcg", 5), ("map", 2), ("pre", 2)):
            cut = f"{family}@{self.rng.integers(2, 8)}"
            for metric in (family, cut):
                p, y, groups = self.queries(levels)
                self.both("random", Case(metric, p, y, groups=groups))
            self.add("ties", Case(cut, p.round(), y, groups=groups))
            self.add("no_groups", Case(cut, p, y))
            y[: groups[0]] = 0
            variants = [family, cut] if family == "pre" else [family, family + "-", cut, cut + "-"]
            for metric in variants:
                self.add("group_without_positives", Case(metric, p, y, groups=groups))
            w = self.rng.uniform(2, 5, len(groups)).round(2)
            quirk = "ndcg_ignores_weight" if family == "ndcg" else ""
            self.add("group_without_positives_weighted", Case(cut, p, y, w, {}, groups), quirk)
            p, y, groups = self.queries(levels, [self.rng.integers(60, 99).item(), 45, 8])
            self.add("long_groups", Case(family, p, y, groups=groups), "implicit_cutoff_32")
            self.add("long_groups", Case(family + "@1000", p, y, groups=groups))
            self.add("single_rows", Case(family, [1, 2, 3], [1, 0, 1], groups=[1, 1, 1]))
            self.add("zero_weights", Case(family, [1, 2, 3, 4], [1, 0, 1, 1], [0, 0], {}, [2, 2]))
            self.reject("row_weights", Case(family, [1, 2, 3], [1, 0, 1], [1, 1, 1], {}, [2, 1]))
        for family in ("ndcg", "map"):
            self.add("group_of_size_0", Case(family, [1, 2, 3], [1, 0, 0], groups=[2, 0, 1]))
        p, y, groups = self.queries(4)
        self.add("linear_gain", Case("ndcg@5", p, y * 12.5, None, {"ndcg_exp_gain": "0"}, groups))
        self.add("label_31", Case("ndcg", [3, 2, 1], [30, 31, 0]))
        self.reject("label_32", Case("ndcg", [1, 2], [32, 0]))
        self.reject("fractional_label", Case("ndcg", [1, 2], [0.5, 0]))
        self.reject("score_above_1", Case("ndcg", [1, 2, 3], [0, 0, 1], [0.1, 0.1], {}, [2, 1]))
        self.reject("empty", Case("pre", [], []))
        for metric in ("map", "pre", "aucpr"):
            self.reject("graded_labels", Case(metric, [1, 2, 3], [2, 0, 1], groups=[3]))
        for metric, levels in (("auc", 4), ("aucpr", 2)):
            quirk = "equal_labels_count_as_pairs" if metric == "auc" else ""
            p, y, groups = self.queries(levels)
            self.add("ranking", Case(metric, p, y, groups=groups), quirk)
            self.add("ranking_ties", Case(metric, p.round(), y, groups=groups), quirk)
            w = self.rng.uniform(0.5, 4, len(groups)).round(2)
            self.add("ranking_weighted", Case(metric, p, y, w, {}, groups), "group_weight_cancels")
            w[1] = 0
            self.add("ranking_weight_0", Case(metric, p, y, w, {}, groups), "group_weight_cancels")
            y[: groups[0]] = 0
            self.add("ranking_without_positives", Case(metric, p, y, groups=groups), quirk)
            p, y = [1, 2, 3, 5, 4, 6], [0, 1, 1, 1, 0, 1]
            self.add("ranking_small_groups", Case(metric, p, y, groups=[2, 1, 3]), quirk)
        self.add("ranking_no_valid_group", Case("auc", [1, 2, 3, 4], [0, 1, 1, 0], groups=[2, 2]))
        self.add("ranking_distinct_labels", Case("auc", [4, 1, 3, 2], [3, 2, 1, 0], groups=[4]))
        perfect = Case("auc", [1, 2, 3, 4], [0, 0, 1, 1], groups=[4])
        self.add("ranking_perfect", perfect, "equal_labels_count_as_pairs")

    def survival(self) -> None:
        p, t = self.draw("positive", self.rows())
        sign = self.rng.choice([1, 1, -1], len(t))
        self.add("censored", Case("cox-nloglik", 1 / p, t * sign))
        self.add("tied_times", Case("cox-nloglik", 1 / p, np.ceil(t) * sign))
        self.add("weighted", Case("cox-nloglik", p, t * sign, self.weights(len(t))), "weights_unused")
        self.add("no_events", Case("cox-nloglik", [1, 2, 3], [-1, -2, 0]))
        self.add("prediction_0", Case("cox-nloglik", [0, 2, 3], [1, 2, 3]))
        for shape in ("normal", "logistic", "extreme", ""):
            p, t = self.draw("positive", self.rows(60))
            kind = self.rng.integers(0, 4, len(t))
            low, high = np.where(kind == 1, 0, t), np.choose(kind, [t, t, t * INF, t * 2.5])
            params = {
                "aft_loss_distribution": shape,
                "aft_loss_distribution_scale": self.decimal(0.6, 1.8),
            }
            metric, params = ("aft-nloglik", params) if shape else ("aft-nloglik", {})
            self.both(shape or "defaults", Case(metric, np.log(p), None, None, params, None, low, high))
            if shape:
                tails = ([80, -80, 900, -900, 1], [1, 1, 0, 2, 0], [1, INF, 3, 2, INF])
                case = Case(metric, tails[0], None, None, params, None, tails[1], tails[2])
                self.add(shape + "_far_tails", case, "likelihood_floor")
        metric = "interval-regression-accuracy"
        self.both("random", Case(metric, np.log(p), lower=low, upper=high))
        bounds = ([1, 0, 1, 2], [2, 1, 1, INF])
        self.add("on_bounds", Case(metric, [0, 0, 0, 0], None, [1, 2, 4, 8], {}, None, *bounds))


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    xgb.set_config(verbosity=0)
    np.seterr(all="ignore")
    suite = Suite(args.state, args.scale)
    suite.elementwise()
    suite.asymmetric()
    suite.edges()
    suite.classification()
    suite.ranking()
    suite.survival()
    ids = [record["id"] for record in suite.cases + suite.rejected]
    assert len(ids) == len(set(ids))
    names = [probe_name(spec) for spec in NAME_SPECS]
    names += [{**probe_name(spec), "quirk": "lax_parsing"} for spec in LAX_SPECS]
    document = {
        "xgboost_version": xgb.__version__,
        "cases": suite.cases,
        "rejected": suite.rejected,
        "names": names,
    }
    write_json(args.out / "metrics.json", document)
    print(f"{len(suite.cases)} cases, {len(suite.rejected)} rejected, {len(names)} names")


if __name__ == "__main__":
    main()
