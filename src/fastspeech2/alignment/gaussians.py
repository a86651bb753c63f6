"""Gaussians with full covariances. Scoring them and learning them are each one matrix product."""

import numpy as np

from fastspeech2.audio.spectra import Floats

COVARIANCE_PRIOR_FRAMES = 50  # the weight of the shared covariance, on which rare units rely
MEAN_PRIOR_FRAMES = 5  # the weight of the prior means


def products(frames: Floats) -> Floats:
    """[products, frames]: of each pair among a frame's dimensions and a final 1."""
    rows = np.vstack([frames.T, np.ones(len(frames), np.float32)]).copy()
    return np.vstack([row * rows[i:] for i, row in enumerate(rows)])


def weights(means: Floats, covariances: Floats) -> Floats:
    """[Gaussians, products]: what turns a frame's products into its log likelihoods."""
    precisions = np.linalg.inv(covariances.astype(np.float64))
    centred = np.dstack([np.broadcast_to(np.eye(means.shape[1]), precisions.shape), -means])
    forms = centred.mT @ precisions @ centred
    forms[:, -1, -1] -= np.linalg.slogdet(precisions)[1]
    rows, columns = np.triu_indices(forms.shape[1])
    return (forms[:, rows, columns] * np.where(rows == columns, -0.5, -1)).astype(np.float32)


def estimate(moments: np.ndarray, prior: Floats, shared: bool) -> tuple[Floats, Floats]:
    """Means and covariances, from the summed products of the frames that each accounts for.

    moments: [Gaussians, products]. prior: [Gaussians, dimensions], means.
    shared: whether all have one covariance. The first, which is silence, always has its own.
    """
    size = prior.shape[1]
    rows, columns = np.triu_indices(size + 1)
    squares = np.empty((len(moments), size + 1, size + 1))
    squares[:, rows, columns] = squares[:, columns, rows] = moments
    counts, sums = squares[:, -1:, -1:], squares[:, :-1, -1:]
    means = (sums + MEAN_PRIOR_FRAMES * prior[..., None]) / (counts + MEAN_PRIOR_FRAMES)
    scatters = squares[:, :-1, :-1] - sums @ sums.mT / (counts + 1e-6)
    pooled = scatters[1:].sum(0) / counts[1:].sum() + 1e-3 * np.eye(size)
    covariances = (scatters + COVARIANCE_PRIOR_FRAMES * pooled) / (counts + COVARIANCE_PRIOR_FRAMES)
    if shared:
        covariances[1:] = pooled
    return means[..., 0].astype(np.float32), covariances.astype(np.float32)
