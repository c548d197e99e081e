import numpy as np
import pytest
from scipy.optimize import linprog

from reproof.estimate.solvers import quantile as quantile_solver
from reproof.estimate.solvers.quantile import check_loss, solve_quantile


def sample(kind, n, seed=0):
    rng = np.random.default_rng(seed)
    x = np.column_stack([np.ones(n), rng.normal(size=(n, 3))])
    y = x.sum(axis=1) + rng.standard_t(2, size=n) * np.exp(x[:, 1] / 2)
    if kind == "discrete":
        x, y = np.round(x), np.round(y)
    elif kind == "dummies":
        x[:, 1:] = x[:, 1:] > 0.3
    elif kind == "rare dummy":
        x[:, 3] = np.arange(n) < 2
    elif kind == "censored":
        y = np.maximum(y - 1, 0)
    elif kind == "outlier":
        y[0] = 1e9
    elif kind == "no intercept":
        x = x[:, 1:]
    return x, y


KINDS = ["smooth", "discrete", "dummies", "rare dummy", "censored", "outlier", "no intercept"]


def highs(x, y, tau, weights):
    bounds = np.column_stack([(tau - 1) * weights, tau * weights])
    return -linprog(-y, A_eq=x.T, b_eq=np.zeros(x.shape[1]), bounds=bounds).eqlin.marginals


def assert_optimal(x, y, tau, weights, found):
    excess = check_loss(y - x @ found, tau) - check_loss(y - x @ highs(x, y, tau, weights), tau)
    assert weights @ excess < 1e-9 + 1e-15 * np.abs(y).max()
    assert (np.abs(y - x @ found)[weights > 0] < 1e-9).sum() >= x.shape[1]


@pytest.mark.parametrize(("n", "tau"), [(30, 0.5), (200, 0.02), (3500, 0.75)])
@pytest.mark.parametrize("kind", KINDS)
def test_the_fit_is_a_vertex_as_good_as_highs(kind, n, tau):
    x, y = sample(kind, n)
    assert_optimal(x, y, tau, np.ones(n), solve_quantile(x, y, tau))


@pytest.mark.parametrize("n", [36, 600])
@pytest.mark.parametrize("kind", KINDS)
def test_each_bootstrap_draw_is_optimal_or_unidentified(kind, n):
    x, y = sample(kind, n)
    draws = np.random.default_rng(1).multinomial(n, np.full(n, 1 / n), size=10)
    for weights, found in zip(draws, solve_quantile(x, y, 0.5, draws), strict=True):
        if np.linalg.matrix_rank(x[weights > 0]) < x.shape[1]:
            assert np.isnan(found).all()
        else:
            assert_optimal(x, y, 0.5, weights, found)


def test_the_simplex_takes_over_when_the_interior_point_proves_nothing(monkeypatch):
    x, y = sample("smooth", 200)
    expected = solve_quantile(x, y, 0.3)
    monkeypatch.setattr(quantile_solver, "GAPS", (1e3,))
    assert solve_quantile(x, y, 0.3) == pytest.approx(expected, rel=1e-10)


def test_tied_optima_give_the_lower_medians_in_any_row_order():
    x = np.column_stack([np.ones(8), np.arange(8) >= 4])
    y = np.array([1.0, 2, 3, 4, 10, 20, 30, 40])
    for seed in range(5):
        order = np.random.default_rng(seed).permutation(8)
        assert solve_quantile(x[order], y[order], 0.5) == pytest.approx([2, 18])


def test_units_do_not_matter():
    x, y = sample("smooth", 300)
    units = np.array([1, 1e12, 1e-9, 3])
    rescaled = solve_quantile(x * units, y * 1e-8, 0.4) * units * 1e8
    assert rescaled == pytest.approx(solve_quantile(x, y, 0.4), rel=1e-10)


@pytest.mark.parametrize("truth", [[0.0, 0, 0, 0], [5.0, 0, 0, 0], [0.1, 2, -3, 4]])
def test_a_perfect_fit_is_found(truth):
    x, _ = sample("smooth", 50)
    assert solve_quantile(x, x @ truth, 0.3) == pytest.approx(truth, abs=1e-12)


def test_the_start_changes_no_result():
    x, y = sample("smooth", 600)
    draws = np.random.default_rng(1).poisson(size=(5, 600))
    expected = solve_quantile(x, y, 0.5, draws)
    for start in (solve_quantile(x, y, 0.5), np.full(4, 30.0)):
        assert solve_quantile(x, y, 0.5, draws, start) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("rows", [30, 300])
@pytest.mark.parametrize("has_ties", [False, True])
def test_the_simplex_method_finds_the_same_resampled_fits(rows, has_ties, monkeypatch):
    rng = np.random.default_rng(rows)
    x = np.column_stack([np.ones(rows), rng.normal(size=(rows, 2))])
    y = x.sum(axis=1) + rng.normal(size=rows)
    x, y = (x.round(), y.round()) if has_ties else (x, y)
    counts = rng.multinomial(rows, np.full(rows, 1 / rows), 50)
    found = solve_quantile(x, y, 0.5, counts)
    monkeypatch.setattr("reproof.estimate.solvers.quantile.SIMPLEX_CELLS", 0)
    np.testing.assert_allclose(found, solve_quantile(x, y, 0.5, counts), atol=1e-10)


@pytest.mark.parametrize("kind", ["plain", "discrete", "dummies", "rare dummy", "outlier"])
@pytest.mark.parametrize("n", [30, 300])
def test_resamples_solved_together_are_those_solved_a_block_at_a_time(kind, n):
    x, y = sample(kind, n)
    counts = np.random.default_rng(1).multinomial(n, np.ones(n) / n, 130).astype(float)
    start = solve_quantile(x, y, 0.5)
    apart = [solve_quantile(x, y, 0.5, counts[at : at + 50], start) for at in (0, 50, 100)]
    together = solve_quantile(x, y, 0.5, counts, start)
    np.testing.assert_allclose(together, np.vstack(apart), rtol=1e-10, atol=1e-12)
