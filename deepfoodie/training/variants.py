"""The entrants that a depth, a loss or a pre-training adds to a plan, for validation to judge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from deepfoodie.config import Config
from deepfoodie.training.methods import FROZEN_HEAD, METHODS, PHOTO, TUNING, Depth, Method


def asked_variants(config: Config, compared: Sequence[Method]) -> Iterator[Method]:
    """As entries of the table. `compared` are the methods of `--compare`."""
    options, base = config.methods, METHODS["mlp"]
    nothing_deep = not any(method.is_deep for method in compared)
    if options.depth != "head" or config.preset == "best" or (options.pretrain_on and nothing_deep):
        depth: Depth = "full" if options.depth == "full" else "last_stage"
        about = f"The backbone fine-tuned at depth {depth}"
        recipe = replace(TUNING, depth=depth)
        yield (
            base := Method("finetune", about, "network", PHOTO, recipe=recipe, needs=("no groups",))
        )
    if options.loss != "plain":
        yield replace(
            base,
            name=f"{base.name}-{options.loss}",
            about=f"{base.about}, with {options.loss} loss",
            recipe=replace(base.recipe, loss=options.loss),
            sets="each",
            needs=(*base.needs, "one label"),
        )


def companions(methods: Sequence[Method], config: Config) -> Iterator[Method]:
    """For each backbone that is fine-tuned, the head that it starts from and its pre-training."""
    first = {method.backbone: method for method in reversed(methods) if method.is_deep}
    for backbone, method in first.items():
        yield replace(METHODS[FROZEN_HEAD], backbone=backbone)
        if config.methods.pretrain_on:
            yield replace(
                method,
                name=f"{method.name}-pretrained",
                about=f"{method.name}, first fine-tuned on the closest classes of related data",
                recipe=replace(method.recipe, pretrained=True),
            )
