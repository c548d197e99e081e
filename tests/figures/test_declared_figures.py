"""Figures, judged by the data that they plot."""

import re
from itertools import combinations

import numpy as np
import pytest
from scipy import special

from reproof.errors import InputError
from reproof.figures import build_figure, write_figures

RNG = np.random.default_rng(3)
X, Z, NOISE = RNG.uniform(1, 5, 40), RNG.normal(size=40), RNG.normal(size=40)
Y = 1 + 2 * X + Z + NOISE
DATA = {
    "x": X,
    "y": Y,
    "z": Z,
    "g": np.arange(40) % 2,
    "t": np.arange(40)[::-1],
    "name": [f"Place ${index}" for index in range(40)],
}
STUDY = """
data: data.csv
samples: {even: g == 0, odd: g == 1}
labels: {x: Price ($), y: Sales, g=0: Even, g=1: Odd}
models:
  line: {formula: y ~ x, samples: [all, even, odd]}
  both: {formula: y ~ x + z}
  curve: {formula: y ~ x + I(x**2)}
  logged: {formula: y ~ log(x)}
  q: {formula: y ~ x, estimator: quantile, tau: [0.75, 0.25]}
figures:
"""


@pytest.fixture
def draw(run_study):
    def build(declaration, script=None):
        return build_figure(run_study(f"{STUDY}  f: {declaration}", DATA, script), "f")

    return build


def curves(axes):
    return [line.get_data() for line in axes.lines if line.get_linestyle() != "None"]


def dots(axes):
    return [line.get_data() for line in axes.lines if line.get_linestyle() == "None"]


def band_at(band, x):
    vertices = band.get_paths()[0].vertices
    heights = vertices[np.isclose(vertices[:, 0], x), 1]
    return heights.min(), heights.max()


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_a_fit_and_its_bands_follow_the_textbook_beyond_the_data(draw):
    fit = "{model: line, band: [confidence, prediction]}"
    (axes,) = draw(f"{{kind: scatter, x: x, y: y, fits: {fit}, x_range: [0, 9]}}").axes
    assert np.allclose(dots(axes), [(X, Y)])
    line = np.polyfit(X, Y, 1)
    ((x, y),) = curves(axes)
    assert (x[0], x[-1]) == (0, 9) and y == pytest.approx(np.polyval(line, x))
    variance = ((Y - np.polyval(line, X)) ** 2).sum() / 38
    share = 1 / 40 + (9 - X.mean()) ** 2 / ((X - X.mean()) ** 2).sum()
    for band, new in zip(axes.collections, (0, 1), strict=True):
        reach = special.stdtrit(38, 0.975) * np.sqrt(variance * (new + share))
        assert band_at(band, 9) == pytest.approx((y[-1] - reach, y[-1] + reach))
    assert (axes.get_xlabel(), axes.get_ylabel()) == (r"Price (\$)", "Sales")


def test_a_fit_is_drawn_along_a_function_of_its_regressor(draw):
    (axes,) = draw("{kind: scatter, x: log(x), y: y, fits: logged}").axes
    ((x, y),) = curves(axes)
    assert y == pytest.approx(np.polyval(np.polyfit(np.log(X), Y, 1), x))


@pytest.mark.parametrize("x", ["diff(x, 6)", "lag(x)", "I(x - mean(x, by=g))", "I(x / y)"])
def test_a_fit_is_drawn_along_an_expression_of_other_rows_or_columns(run_study, x):
    study = f"""
    data: data.csv
    time: t
    models: {{m: {{formula: 'z ~ {x} + I({x}**2)'}}}}
    figures: {{f: {{kind: scatter, x: '{x}', y: z, fits: m}}}}"""
    (axes,) = build_figure(run_study(study, DATA), "f").axes
    (cloud,), ((across, up),) = dots(axes), curves(axes)
    assert (across[0], across[-1]) == pytest.approx((cloud[0].min(), cloud[0].max()))
    assert up == pytest.approx(np.polyval(np.polyfit(*cloud, 2), across))


def test_other_regressors_are_held_where_asked(draw):
    (axes,) = draw("{kind: scatter, x: x, y: y, fits: {model: both, at: {z: max(z)}}}").axes
    ((x, y),) = curves(axes)
    constant, slope, on_z = np.linalg.lstsq(np.column_stack([np.ones(40), X, Z]), Y)[0]
    assert y == pytest.approx(constant + slope * x + on_z * Z.max())


def test_the_reverse_regression_is_drawn_on_its_side(draw):
    (axes,) = draw("{kind: scatter, x: y, y: x, fits: line}").axes
    ((sales, price),) = curves(axes)
    assert sales == pytest.approx(np.polyval(np.polyfit(X, Y, 1), price))


def test_a_groups_fit_shares_its_colour_and_its_legend_entry(draw):
    figure = draw("{kind: scatter, x: x, y: y, by: g, fits: [line/odd, line/even]}")
    even, odd, odd_fit, even_fit = (line.get_color() for line in figure.axes[0].lines)
    assert even == even_fit != odd == odd_fit
    assert legend(figure) == ["Even", "Odd"]


def test_residuals_join_each_point_to_the_fit(draw):
    (axes,) = draw("{kind: scatter, x: x, y: y, fits: line, residuals: true}").axes
    ends = curves(axes)[1][1].reshape(-1, 3)
    assert ends[:, 1] - ends[:, 0] == pytest.approx(Y - np.polyval(np.polyfit(X, Y, 1), X))


def test_names_stand_at_their_points_and_never_overlap(draw):
    (axes,) = draw("{kind: scatter, x: x, y: y, names: name}").axes
    assert len(axes.texts) > 20
    for text in axes.texts:
        index = int(text.get_text().removeprefix(r"Place \$"))
        assert tuple(text.xy) == pytest.approx((X[index], Y[index]))
    boxes = [text.get_window_extent().shrunk(1, 0.8) for text in axes.texts]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_all_chosen_points_are_named(draw):
    (axes,) = draw("{kind: scatter, x: x, y: y, names: name, named: t < 12}").axes
    assert len(axes.texts) == 12


def test_bins_hold_equal_counts(draw):
    (axes,) = draw("{kind: binned, x: x, y: y, bins: 4}").axes
    order = np.argsort(X).reshape(4, 10)
    assert np.allclose(dots(axes), [(X[order].mean(axis=1), Y[order].mean(axis=1))])


def test_a_histogram_counts_frequencies_and_what_lies_outside_its_range(draw):
    (axes,) = draw("{kind: histogram, x: x, frequency: t, bins: 2, x_range: [1, 3]}").axes
    heights, edges, _ = axes.patches[0].get_data()
    shares = [DATA["t"][np.floor(X) == low].sum() / DATA["t"].sum() for low in (1, 2)]
    assert list(edges) == [1, 2, 3] and heights == pytest.approx(shares)


def test_whole_numbers_stand_at_the_centres_of_their_bins(draw):
    (axes,) = draw("{kind: histogram, x: t % 10}").axes
    heights, edges, _ = axes.patches[0].get_data()
    assert edges == pytest.approx(np.arange(11) - 0.5) and heights == pytest.approx(0.1)


def test_diagnostics_standardise_residuals_by_their_leverage(draw):
    (axes,) = draw("{kind: diagnostics, model: both, show: leverage}").axes
    design = np.column_stack([np.ones(40), X, Z])
    hat = design @ np.linalg.pinv(design)
    residuals, leverage = Y - hat @ Y, hat.diagonal()
    expected = residuals / np.sqrt(residuals @ residuals / 37 * (1 - leverage))
    assert np.allclose(dots(axes), [(leverage, expected)])


def test_an_added_variable_plot_nets_out_the_other_regressors(draw):
    (axes,) = draw("{kind: added_variable, model: both, term: x}").axes
    net = [values - np.polyval(np.polyfit(Z, values, 1), Z) for values in (X, Y)]
    assert np.allclose(dots(axes), [net])


@pytest.mark.parametrize("weights", ["", ", weights: w"])
def test_a_binned_added_variable_plot_nets_out_fixed_effects(run_study, weights):
    data = DATA | {"w": 1 + np.arange(40) % 3}
    study = f"""
data: data.csv
models: {{m: {{formula: y ~ x + z, absorb: g{weights}}}}}
figures:
  f: {{kind: added_variable, model: m, term: x, bins: 2}}
  refused: {{kind: binned, x: x, y: y, fits: m}}
"""
    results = run_study(study, data)
    (axes,) = build_figure(results, "f").axes
    w, others = data["w"] if weights else np.ones(40), np.c_[Z, DATA["g"], np.ones(40)]
    hat = others @ np.linalg.solve(others.T * w @ others, others.T * w)
    x, y = X - hat @ X, Y - hat @ Y
    is_low = np.array(
        [w[x < at].sum() + own / 2 < w.sum() / 2 for at, own in zip(x, w, strict=True)]
    )
    means = [[np.average(v[rows], weights=w[rows]) for rows in (is_low, ~is_low)] for v in (x, y)]
    assert np.allclose(dots(axes), [means])
    assert axes.get_xlabel() == "x, net of controls and fixed effects"
    with pytest.raises(InputError, match="use `kind: added_variable`"):
        build_figure(results, "refused")


@pytest.mark.parametrize(
    "declaration",
    [
        "kind: binned, x: x, y: y, width: 1, fits: line",
        "kind: coefficients, fits: line",
        "kind: diagnostics, model: both",
        "kind: panels, columns: 1, panels: [{kind: histogram, x: x}, {kind: histogram, x: y}]",
    ],
)
def test_a_figure_for_one_column_is_narrower_with_type_of_the_same_size(draw, declaration):
    usual, narrow = (draw(f"{{{declaration}{key}}}") for key in ("", ", figure_width: 3.3"))
    assert narrow.get_figwidth() == 3.3 < usual.get_figwidth()
    assert len({figure.axes[0].xaxis.label.get_fontsize() for figure in (usual, narrow)}) == 1


def test_long_row_names_do_not_push_the_axis_label_off_a_narrow_figure(draw):
    fits = "[{model: both, label: Without the Central African Republic}, curve]"
    label = "Coefficient on the price, with a 95% interval"
    keys = f"fits: {fits}, terms: x, x_label: '{label}', figure_width: 3.3"
    figure = draw(f"{{kind: coefficients, {keys}}}")
    figure.draw_without_rendering()
    assert figure.axes[0].xaxis.label.get_window_extent().x1 <= figure.bbox.x1


def test_an_effect_is_the_fitted_curves_slope(draw):
    (axes,) = draw("{kind: effect, model: curve, of: x}").axes
    x, effect = curves(axes)[0]
    assert effect == pytest.approx(np.polyval(np.polyder(np.polyfit(X, Y, 2)), x))


def test_coefficients_have_a_row_for_each_sample(draw):
    (axes,) = draw("{kind: coefficients, fits: line, terms: x}").axes
    slopes = [np.polyfit(X[rows], Y[rows], 1)[0] for rows in np.s_[:, ::2, 1::2]]
    assert dots(axes)[0][0] == pytest.approx(slopes)
    assert [label.get_text() for label in axes.get_yticklabels()] == ["All", "even", "odd"]


def test_quantiles_are_drawn_in_order_against_the_mean(run_study):
    results = run_study(STUDY + "  f: {kind: quantiles, model: q, term: x, against: line}", DATA)
    (taus, slopes), (_, mean) = curves(build_figure(results, "f").axes[0])
    assert list(taus) == [0.25, 0.75]
    assert list(slopes) == [results.numbers[f"q@{tau}/all/x/estimate"] for tau in taus]
    assert mean == pytest.approx(np.polyfit(X, Y, 1)[0])


def test_a_series_is_drawn_in_order_of_time(draw):
    (axes,) = draw("{kind: line, x: t, y: y}").axes
    assert np.allclose(curves(axes), [(np.arange(40), Y[::-1])])


def test_dates_are_drawn_as_years(run_study):
    study = "data: data.csv\ntime: day\nfigures: {f: {kind: line, y: y}}"
    results = run_study(study, {"day": ["2001-01-01", "2000-07-02"], "y": [1, 2]})
    assert np.allclose(curves(build_figure(results, "f").axes[0]), [([2000.5, 2001], [2, 1])])


def test_panels_share_axes_and_a_sloping_line_does_not_stretch_them(draw):
    first = "{kind: scatter, x: x + 100, y: y, lines: {slope: line/all/x/estimate}}"
    figure = draw(f"{{kind: panels, share: y, panels: [{first}, {{kind: binned, x: z, y: y}}]}}")
    left, right = figure.axes
    assert left.get_ylim() == right.get_ylim() and left.get_xlim()[0] > 100
    assert (left.get_ylabel(), right.get_ylabel()) == ("Sales", "")


def test_a_diagram_has_its_nodes_and_arrows(draw):
    (axes,) = draw("{kind: diagram, nodes: {x: [0, 0], y: [1, 0]}, arrows: x -> y}").axes
    assert [text.get_text() for text in axes.texts] == ["Price", "Sales"]
    assert len(axes.patches) == 1


SCRIPT = r"""
from reproof import plot

def f(results, axes):
    plot.line(axes, [1, 2], [3, 4], "_from $1 to $2")
    plot.labels(axes, r"$x^2$ and \(\hat\beta\)", "α")
    plot.ticks(axes, "x", [1, 2], ["$1", "$2 or $3"])
"""


def test_a_scripts_text_stays_text(draw):
    figure = draw("{kind: script}", SCRIPT)
    assert figure.axes[0].get_xlabel().startswith(r"\$x^2\$ and $")
    assert figure.axes[0].get_xticklabels()[1].get_text() == r"\$2 or \$3"
    assert legend(figure)[0].endswith(r"_from \$1 to \$2")


def test_a_fault_in_a_script_names_its_line(draw):
    with pytest.raises(InputError, match=r"study.py, line 5 \(f\): unknown colour 'blu'"):
        draw("{kind: script}", SCRIPT.replace('"_from $1 to $2"', 'colour="blu"'))


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("{kind: scatter, x: x, y: log(y), fits: line}", "outcome of 'line' is 'y'"),
        ("{kind: scatter, x: z, y: y, fits: line}", "'z' is not a regressor"),
        ("{kind: scatter, x: name, y: y}", "holds text"),
        ("{kind: scatter, x: x, y: log(-x)}", "missing in every row"),
        ("{kind: scatter, x: z, y: y, log: x}", "logarithmic"),
        ("{kind: scatter, x: x, y: y, x_range: [1, 1]}", "two different numbers"),
        ("{kind: scatter, x: x, y: y, lines: {y: nothing}}", "unknown key"),
        (r"{kind: scatter, x: x, y: y, x_label: '\(\nosuch\)'}", "nosuch"),
        ("{kind: scatter, x: x, y: x, log: x, x_range: [0, 5]}", "above zero"),
        ("{kind: histogram, x: 0 * x, normal: fitted}", "standard deviation"),
        (f"{{kind: scatter, x: x, y: y, height: 1, x_label: {'long ' * 200}}}", "no room"),
        ("{kind: histogram, x: y, frequency: x, normal: fitted}", "whole numbers"),
        ("{kind: line, x: g, y: y}", "'g' has repeated values"),
        ("{kind: histogram, x: x, width: 0.00001}", "more than 1,000 bins"),
        ("{kind: histogram, x: x, residuals: line}", "exactly one"),
        ("{kind: diagram, nodes: {a: [0, 0]}, arrows: a -> b}", "unknown node 'b'"),
        ("{kind: quantiles, model: line, term: x}", "list of quantiles"),
    ],
)
def test_faults_name_their_line(draw, declaration, cause):
    with pytest.raises(InputError, match=r"study.yaml, line 12 \(figures.f.*" + cause):
        draw(declaration)


def test_files_are_the_same_bytes_and_can_share_a_page(run_study, tmp_path):
    study = STUDY + "  a: &same {kind: scatter, x: x, y: y, fits: line}\n  b: *same"
    results = run_study(study, DATA)
    for folder in ("first", "second"):
        write_figures(results, tmp_path / folder)
    first, second = (
        {p.name: p.read_bytes() for p in (tmp_path / f).iterdir()} for f in ("first", "second")
    )
    assert first == second and len(first) == 5
    assert b"/Type3" not in first["a.pdf"] and b"CreationDate" not in first["a.pdf"]
    ids = {name: set(re.findall(rb' id="([^"]+)"', first[name])) for name in ("a.svg", "b.svg")}
    assert not ids["a.svg"] & ids["b.svg"]
    assert set(re.findall(rb'(?:href="|url\()#([^")]+)', first["a.svg"])) <= ids["a.svg"]


def test_a_crowd_of_points_makes_a_small_file(run_study, tmp_path):
    script = """
from reproof import plot

def f(results, axes):
    plot.points(axes, *results.rng("points").normal(size=(2, 200_000)))
"""
    write_figures(run_study("figures: {f: {kind: script}}", script=script), tmp_path / "figures")
    assert max(path.stat().st_size for path in (tmp_path / "figures").iterdir()) < 600_000


def test_the_layout_keeps_none_of_the_solvers_last_bits(run_study):
    """They differ between runs, and would reach the SVG's bytes."""
    results = run_study(STUDY + "  f: {kind: diagnostics, model: both}", DATA)
    corners = [axes.get_position().get_points() for axes in build_figure(results, "f").axes]
    np.testing.assert_array_equal(corners, np.round(corners, 6))


def test_an_influence_figure_names_units_by_their_labels(run_study):
    study = f"{STUDY}  f: {{kind: influence}}\ninfluence:\n  f: {{model: line, term: x, by: g}}\n"
    (axes,) = build_figure(run_study(study, DATA), "f").axes
    assert {one.get_text() for one in axes.get_yticklabels()} == {"Without Even", "Without Odd"}
