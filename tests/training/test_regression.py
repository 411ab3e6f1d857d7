import numpy as np

from docsum_gui.training.regression import NO_CURVES, Choices, adapt_ranking


def test_a_few_choices_move_the_one_feature_that_explains_them_and_hardly_any_other():
    rng, choice = np.random.default_rng(0), np.repeat(np.arange(5), 100)
    liked = rng.random(len(choice)) < 0.05
    features = {"liked": liked} | {f"noise {n}": rng.standard_normal(len(choice)) for n in range(60)}
    curves = adapt_ranking(Choices(features, liked * 0.5, np.zeros(len(choice)), choice), NO_CURVES).curves
    rises = {name: np.ptp(curve.weights) for name, curve in curves.items()}
    assert rises.pop("liked") > 3
    assert max(rises.values()) < 0.3
