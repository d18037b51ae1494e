"""The heads, a row each."""

from collections.abc import Callable
from dataclasses import dataclass

from deepfoodie.training import attention, ensembles, kernels, linear, via_title
from deepfoodie.training.problem import Head, Problem


@dataclass(frozen=True)
class HeadKind:
    fit: Callable[[Problem], Head]
    cheap: bool = True
    """Quick, and needs no held-out dishes: it can be cross-validated, and refitted on more."""


def _network(problem: Problem) -> Head:
    from deepfoodie.training.trainer import fit_network

    return fit_network(problem)


HEADS = {
    "ridge": HeadKind(linear.ridge),
    "naive-bayes": HeadKind(linear.naive_bayes),
    "logistic": HeadKind(linear.logistic),
    "linear-svm": HeadKind(linear.linear_svm),
    "label-names": HeadKind(linear.label_names),
    "kernel": HeadKind(kernels.kernel),
    "via-title": HeadKind(via_title.via_title),
    "attention": HeadKind(attention.attention),
    "network": HeadKind(_network, cheap=False),
    "forest": HeadKind(ensembles.forest, cheap=False),
    "vote": HeadKind(ensembles.vote, cheap=False),
}
