"""deepfoodie embed"""

from typing import Annotated

import typer

from deepfoodie.errors import UserError
from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import note


def embed(
    run: arguments.RunFolder,
    inputs: arguments.Inputs,
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="FILE.npz", help="The arrays to write.")
    ],
    use: arguments.Use = None,
) -> None:
    """Write each dish's vector in the space that clustering and search use."""
    import deepfoodie
    from deepfoodie.serving.tables import check_output, write_embeddings
    from deepfoodie_cli.progress_bars import showing_progress

    check_output(output, inputs)
    model = deepfoodie.load(run)
    with showing_progress():
        embeddings = model.embed(inputs, use)
    skipped = [f"{name}: {reason}" for name, reason in embeddings.skipped.items()]
    if not embeddings.ids:
        raise UserError(f"There is nothing to embed. {'. '.join(skipped[:3])}")
    write_embeddings(output, embeddings)
    for line in skipped:
        note(f"Left out {line}")
    note(f"Wrote {len(embeddings.ids):,} vectors to {output}.")
