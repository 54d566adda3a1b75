"""Logistic regression that starts from a prior, which scikit-learn's cannot."""

from dataclasses import dataclass

import numpy as np

from stubwise.recommend.arrays import Array, logistic

# The penalty on standardised weights. It is this high because a wiki's future differs from its past: with a tenth of
# it, nDCG in backtests on history falls by 0.01.
PENALTY = 4000.0


@dataclass(frozen=True)
class Linear:
    weights: Array
    bias: float

    @classmethod
    def fit(cls, features: Array, labels: Array, counts: Array) -> Linear:
        """The first feature is the prior, in log odds. The weights are drawn towards taking it as it is."""
        from scipy.optimize import minimize

        means, spreads = features.mean(axis=0), features.std(axis=0) + 1e-3
        table = np.column_stack([(features - means) / spreads, np.ones(len(features), np.float32)])
        penalties = np.append(np.full(len(means), PENALTY), 1)

        def loss(weights: Array) -> tuple[float, Array]:
            odds = features[:, 0] + table @ weights.astype(np.float32)
            value = (counts * (np.logaddexp(0, odds) - labels * odds)).sum(dtype=float) + penalties @ weights**2 / 2
            return value, (counts * (logistic(odds) - labels)).astype(np.float32) @ table + penalties * weights

        found = minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
        weights = found[:-1] / spreads
        bias = found[-1] - weights @ means
        weights[0] += 1
        return cls(weights.astype(np.float32), float(bias))

    def __call__(self, features: Array) -> Array:
        """In double precision, so that a candidate's score does not turn on which others it is scored with."""
        return np.einsum("ij,j->i", features[:, : len(self.weights)], self.weights, dtype=float) + self.bias
