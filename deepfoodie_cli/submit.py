"""deepfoodie submit"""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from deepfoodie.errors import UserError
from deepfoodie_cli import arguments
from deepfoodie_cli.terminal import note, print_json_lines, say
from deepfoodie_cli.vertex_arguments import (
    Accelerator,
    Data,
    Image,
    Out,
    PushTo,
    Root,
    vertex_settings,
)

if TYPE_CHECKING:
    from pipelines.vertex.submitting import Submission


def submit(
    data: Data,
    root: Root = None,
    image: Image = None,
    accelerator: Accelerator = None,
    project: Annotated[str | None, typer.Option(help="By default, the image's.")] = None,
    region: Annotated[str | None, typer.Option(help="By default, the image's.")] = None,
    service_account: Annotated[
        str | None, typer.Option(metavar="EMAIL", help="The account that the job runs as.")
    ] = None,
    out: Out = None,
    push_to: PushTo = None,
    cron: Annotated[
        str | None, typer.Option(help="Run on this schedule, such as '0 3 * * 1', and not now.")
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Follow the job to its end.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the request, and contact nothing.")
    ] = False,
    target: arguments.TargetName = None,
    labels: arguments.LabelsFile = None,
    preset: arguments.PresetName = None,
    backbones: arguments.Backbones = None,
    compare: arguments.Compare = None,
    pretrain_on: arguments.PretrainOn = None,
    config: arguments.ConfigFile = None,
    settings: arguments.Settings = None,
    as_json: arguments.AsJson = False,
) -> None:
    """Run the pipeline on Vertex AI. Local files are uploaded first."""
    if wait and cron:
        raise UserError("A schedule starts no job now, so there is none to --wait for.")
    more = vertex_settings(
        root=root,
        image=image,
        accelerator=accelerator,
        out=out,
        push_to=push_to,
        project=project,
        region=region,
        service_account=service_account,
    )
    chosen = arguments.run_config(
        target, labels, preset, backbones, compare, pretrain_on, config, settings, **more
    )
    from deepfoodie_cli.progress_bars import showing_progress
    from pipelines.vertex import submitting

    with showing_progress():
        sent = submitting.submit(data, chosen, cron, dry_run)
    for upload in sent.uploads:
        count = len(upload.files)
        files = f"{count:,} file{'s' * (count != 1)} ({upload.size / 1e6:,.1f} MB)"
        note(f"{'Would upload' if dry_run else 'Uploaded'} {files} to {upload.destination}")
    if not chosen.vertex.service_account:
        note("Without --service-account, the job runs as Compute Engine's default account.")
    if dry_run:
        print(json.dumps(sent.request, indent=None if as_json else 2))
        return
    if as_json:
        print_json_lines([{"name": sent.name, "link": sent.link, "run": sent.out}])
    else:
        say(f"{'Scheduled' if cron else 'Submitted'}: {sent.link}\nRun's folder: {sent.out}")
    if wait:
        _wait(sent, as_json)


def _wait(sent: "Submission", as_json: bool) -> None:
    from deepfoodie import storage
    from pipelines.vertex.delivery import PUSH_RECORD
    from pipelines.vertex.submitting import follow

    note("Waiting. Ctrl-C stops the wait, not the job.")
    for step, state in follow(sent):
        note(f"{step}: {state}")
    record = storage.join(sent.out, PUSH_RECORD)
    push = storage.read_json(record) if storage.is_file(record) else {}
    if as_json:
        print_json_lines([{"name": sent.name, "state": "succeeded", "run": sent.out, **push}])
        return
    if push:
        say(
            f"{'Pushed' if push['pushed'] else 'Not pushed'} to {push['push_to']}. {push['reason']}"
        )
    say(f"Report: {sent.out}/report.html\nTry it: deepfoodie predict {sent.out} INPUT")
