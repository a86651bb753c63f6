"""A voice with impossible or missing parts is refused."""

from dataclasses import replace

import numpy as np
import pytest

WEIGHT = "encoder.symbol.weight"


@pytest.mark.parametrize("figure", ["pitch", "low", "high", "tuning"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -1e9])
def test_a_speakers_figures_must_be_possible(file, refuses, figure, value):
    refuses(replace(file, speakers=[replace(file.speakers[0], **{figure: value})]), "pitch")


def test_missing_and_misshapen_parts_are_found(file, refuses):
    weights, aligner, graphs = file.weights, file.aligner, file.graphs
    refuses(replace(file, weights={n: x for n, x in weights.items() if n != WEIGHT}), WEIGHT)
    refuses(replace(file, weights=weights | {WEIGHT: weights[WEIGHT][1:]}), WEIGHT)
    refuses(replace(file, speakers=2 * file.speakers), "speakers")
    refuses(replace(file, aligner={}), "aligner")
    refuses(replace(file, aligner=aligner | {"means": aligner["means"][3:]}), "aligner")
    refuses(replace(file, aligner=aligner | {"covariances": 0 * aligner["covariances"]}), "aligner")
    cut = replace(graphs["decode"], onnx=graphs["decode"].onnx[:1000])
    refuses(replace(file, graphs=graphs | {"decode": cut}))
