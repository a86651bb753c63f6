"""Adapting the aligner to a speaker and a room from seconds of speech, by linear regression.

All the means move by one affine transform (MLLR; Leggetter and Woodland, 1995). That has too few
parameters to memorise a wrong transcript, as training each Gaussian on so little would.
"""

import numpy as np

from fastspeech2.alignment.aligner import SILENCE, Aligner
from fastspeech2.alignment.forward_backward import Ints
from fastspeech2.alignment.gaussians import MEAN_PRIOR_FRAMES
from fastspeech2.audio.spectra import Floats

TRANSFORM_PRIOR_FRAMES = 1500  # the weight of leaving the means where they are
COVARIANCE_PRIOR_FRAMES = 500  # the weight of the aligner's own covariance


def adapted(aligner: Aligner, frames: Floats, gaussians: Ints) -> Aligner:
    """A copy with one covariance. frames: [frames, dimensions], each of which is its Gaussian's."""
    is_speech = gaussians != SILENCE
    speech, spoken, silence = frames[is_speech], gaussians[is_speech], frames[~is_speech]
    inputs = np.c_[aligner.means, np.ones(len(aligner.means))]
    used, errors = inputs[spoken], speech - aligner.means[spoken]
    squares = used.T @ used * (1 + TRANSFORM_PRIOR_FRAMES / len(used)) + np.eye(used.shape[1])
    means = aligner.means + inputs @ np.linalg.solve(squares, used.T @ errors)
    prior = MEAN_PRIOR_FRAMES * aligner.means[SILENCE]
    means[SILENCE] = (silence.sum(0) + prior) / (len(silence) + MEAN_PRIOR_FRAMES)

    errors = speech - means[spoken]
    scatter = errors.T @ errors + COVARIANCE_PRIOR_FRAMES * aligner.covariances[1:].mean(0)
    shared = scatter / (len(errors) + COVARIANCE_PRIOR_FRAMES)
    covariances = np.broadcast_to(shared.astype(np.float32), aligner.covariances.shape)
    return Aligner(means.astype(np.float32), covariances, aligner.tensors["units"])
