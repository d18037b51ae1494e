import json
import shutil
from pathlib import Path

import pytest
import yaml
from google.cloud import aiplatform_v1 as api
from typer.testing import CliRunner

from deepfoodie import storage
from deepfoodie.config import load_config
from deepfoodie.datasets.sample import write_sample
from deepfoodie.errors import UserError
from deepfoodie_cli.app import app
from pipelines.vertex import step
from pipelines.vertex.checks import check_cron
from pipelines.vertex.submitting import follow, submit
from tests.pipelines.stand_ins import ACCOUNT, filled_in

pytest_plugins = ["tests.pipelines.stand_ins"]
IMAGE = "europe-west4-docker.pkg.dev/my-project/repo/team/deepfoodie:v1"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return str(write_sample(tmp_path_factory.mktemp("few") / "dishes", count=12))


@pytest.fixture(scope="module")
def remote_data(data, bucket):
    storage.copy_folder(data, f"{bucket}/dishes")
    return f"{bucket}/dishes"


@pytest.fixture
def settings(vertex, folder, monkeypatch):
    monkeypatch.delenv("GOOGLE_CLOUD_PROJECT", raising=False)
    return [f"vertex.root={folder}", f"vertex.image={IMAGE}", f"vertex.endpoint={vertex.endpoint}"]


@pytest.fixture
def send(settings, remote_data):
    return lambda *more, data=remote_data, **options: submit(
        str(data), load_config(settings=[*settings, *more]), **options
    )


@pytest.fixture
def command(settings):
    def call(*arguments):
        given = ["submit", *arguments, *(f"--set={setting}" for setting in settings)]
        return CliRunner().invoke(app, given, catch_exceptions=False)

    return call


def job_with(state, **tasks):
    details = [{"taskName": "deepfoodie-1", "taskId": 1, "state": state}]
    details += [{"taskName": name, "parentTaskId": 1, **own} for name, own in tasks.items()]
    return {"state": f"PIPELINE_STATE_{state}", "jobDetail": {"taskDetails": details}}


def test_the_client_sends_a_job_that_parses_into_googles_proto(command, data, vertex, folder):
    vertex.answers = [job_with("SUCCEEDED", Push={"state": "SUCCEEDED"})]
    more = ["--accelerator=tpu-v5e-8", "--set=vertex.labels.team=food", "--wait"]
    done = command(data, f"--service-account={ACCOUNT}", *more)
    ((collection, query, body),) = vertex.created
    job, (job_id,) = api.PipelineJob.from_json(json.dumps(body)), query["pipelineJobId"]
    assert (collection, job.service_account, job.labels["team"]) == (
        "pipelineJobs",
        ACCOUNT,
        "food",
    )
    assert job.runtime_config.gcs_output_directory == folder
    uploaded = job.runtime_config.parameter_values["data"]
    assert uploaded.startswith(f"{folder}/uploads/")
    assert storage.list_files(uploaded) == storage.list_files(data)
    assert f"locations/europe-west4/pipelines/runs/{job_id}?project=my-project" in done.stdout
    assert f"deepfoodie predict {folder}/runs/{job_id}" in done.stdout
    package = "/v1/projects/my-project/locations/europe-west4/repositories/repo/packages"
    assert vertex.images_asked == [
        f"{package}/team%2Fdeepfoodie/tags/{t}" for t in ("v1", "v1-tpu")
    ]


def test_a_dry_run_shows_the_request_and_changes_nothing(command, data, vertex, folder):
    request = api.CreatePipelineJobRequest.from_json(command(data, "--dry-run").stdout)
    assert request.parent == "projects/my-project/locations/europe-west4"
    assert not (vertex.created or vertex.images_asked or storage.exists(folder))


def test_a_schedule_carries_the_job(send, vertex, remote_data):
    sent = send(f"vertex.service_account={ACCOUNT}", cron="TZ=Europe/Paris 0 3 * * 1")
    schedule = api.Schedule.from_json(json.dumps(vertex.created[0][2]))
    job = schedule.create_pipeline_job_request.pipeline_job
    assert (schedule.cron, job.service_account) == ("TZ=Europe/Paris 0 3 * * 1", ACCOUNT)
    assert job.runtime_config.parameter_values["data"] == remote_data
    assert job.runtime_config.parameter_values["out"].endswith("/{job}")
    assert "/pipelines/schedules/42" in sent.link


def test_a_schedule_needs_data_on_gcs(send, data):
    with pytest.raises(UserError, match="same upload for ever"):
        send(data=data, cron="0 3 * * 1")


@pytest.mark.parametrize("cron", ["", "daily", "0 3 * *", "61 3 * * *", "0 3 0 * *", "0 0 3 * * *"])
def test_a_bad_cron_is_refused(cron):
    check_cron("*/90 0-23 1,15 JAN MON-FRI")
    with pytest.raises(UserError, match="minute, hour"):
        check_cron(cron)


@pytest.mark.parametrize(
    ("status", "said", "advice"),
    [
        (403, "Permission 'aiplatform.pipelineJobs.create' denied", "roles/aiplatform.user"),
        (403, "Vertex AI API has not been used in project 1", "Enable that API"),
        (400, "You do not have permission to act as service_account", "iam.serviceAccountUser"),
        (429, "The following quota metrics exceed quota limits", "more quota in europe-west4"),
        (401, "Request had invalid authentication credentials", "gcloud auth"),
    ],
)
def test_a_refusal_gives_its_cause_and_a_fix(send, vertex, monkeypatch, status, said, advice):
    # After a 401 the client asks its credentials for a new token, which anonymous ones refuse.
    monkeypatch.setattr("google.auth.credentials.AnonymousCredentials.refresh", lambda *_: None)
    vertex.refusal = (status, said)
    with pytest.raises(UserError, match=f"start the job: {said}\n.*{advice}"):
        send()


def test_what_is_missing_is_found_before_any_upload(send, vertex, data, folder, bucket):
    storage.write_bytes(f"{bucket}/thesis/model/chapter.txt", b"")
    vertex.missing_images = ["v1-gpu"]
    for setting, message in {
        "vertex.push_to=gs://absent/models": "bucket of gs://absent/models does not exist",
        "vertex.accelerator=l4": "There is no image .*:v1-gpu",
        "methods.glove=absent.txt": "methods.glove: there is no absent.txt",
        f"methods.glove={bucket}/absent.txt": "methods.glove: there is no gs://",
        f"vertex.out={bucket}/thesis": "not a run's",
        f"vertex.push_to={bucket}/thesis": "not a model of ours",
        "target.name=vintage": "vintage",
    }.items():
        with pytest.raises(UserError, match=message):
            send(setting, data=data)
    assert not vertex.created and not storage.exists(folder)


def test_only_a_tables_own_photos_and_the_named_files_go(send, data, tmp_path):
    home = Path(shutil.copytree(data, tmp_path / "home"))
    (table,) = home.glob("*.csv")
    for name in ("taxes.txt", ".env", "holiday.jpg", "glove.txt"):
        (home / name).write_text("private 0.1")
    sent = send(f"methods.glove={home}/glove.txt", data=table)
    dishes, glove = sent.uploads
    assert storage.list_files(dishes.destination) == storage.list_files(data)
    tasks = sent.request["pipelineJob"]["pipelineSpec"]["root"]["dag"]["tasks"]
    settings = tasks["FineTune"]["inputs"]["parameters"]["settings"]["runtimeValue"]["constant"]
    assert json.loads(settings)["methods"]["glove"] == f"{glove.destination}/glove.txt"
    assert storage.list_files(glove.destination) == ["glove.txt"]
    assert str(tmp_path) not in json.dumps(sent.request)


def test_changed_data_gets_another_address(send, data, tmp_path):
    copy = Path(shutil.copytree(data, tmp_path / "dishes"))
    (tmp_path / "secret.txt").write_text("secret")
    (copy / "link.md").symlink_to(tmp_path / "secret.txt")
    same = send(data=copy, dry_run=True).uploads[0].destination
    assert same == send(data=data, dry_run=True).uploads[0].destination
    with next(copy.rglob("*.jpg")).open("ab") as photo:
        photo.write(b"\0")
    assert same != send(data=copy, dry_run=True).uploads[0].destination


@pytest.mark.parametrize(
    ("photo", "message"),
    [("../out.jpg", r"out\.jpg is outside"), ("{}/in.jpg", "read differently")],
)
def test_no_photo_is_left_behind(send, data, vertex, tmp_path, photo, message):
    (home := tmp_path / "home").mkdir()
    for file in (tmp_path / "out.jpg", home / "in.jpg"):
        shutil.copy(next(Path(data).rglob("*.jpg")), file)
    photos = [photo.format(home), *["in.jpg"] * 11]
    rows = "".join(f"{number},{name},egg\n" for number, name in enumerate(photos))
    (home / "dishes.csv").write_text(f"id,image,ingredients\n{rows}")
    with pytest.raises(UserError, match=message):
        send(f"data.allow_outside={photo.startswith('..')}", data=home / "dishes.csv")
    assert not vertex.created


def test_waiting_reports_the_failing_step_in_its_own_words(send, vertex, folder):
    sent, seen = send(), []
    failed = {"state": "FAILED", "error": {"message": "exited with a non-zero status of 2"}}
    vertex.answers = [
        job_with("RUNNING", Ingest={"state": "RUNNING"}),
        503,
        job_with("RUNNING", Ingest={"state": "RUNNING"}),
        job_with("FAILED", Ingest=failed),
    ]
    parameters = {"parameterValues": {"settings": "{}", "out": "runs/latest"}}
    given = json.dumps({"inputs": parameters, "outputs": {}})
    place = ["--project=p", "--region=r", "--service-account=", f"--job={sent.name}"]
    with pytest.raises(SystemExit, match="2"):
        step.main(["--step=Ingest", "--executor=e", f"--root={folder}", "--input", given, *place])
    with pytest.raises(UserError, match=r"Ingest failed: out: 'runs/latest' would be lost.*\nLogs"):
        seen += follow(sent)
    assert seen == [("Ingest", "running"), ("Ingest", "failed")]


@pytest.fixture
def launch(vertex, folder):
    """Runs the example's FineTune container, which hands its work to a CustomJob."""
    example = Path(__file__).parents[2] / "infra" / "pipeline.example.yaml"
    executors = yaml.safe_load(example.read_text())["deploymentSpec"]["executors"]
    arguments = filled_in(executors["FineTune_executor"]["container"]["args"], {"inputs": {}})
    return lambda: step.main([*arguments, f"--root={folder}", f"--endpoint={vertex.endpoint}"])


def test_the_custom_job_parses_into_googles_proto(launch, vertex):
    vertex.answers = [{"state": "JOB_STATE_PENDING"}, {"state": "JOB_STATE_SUCCEEDED"}]
    launch()
    spec = api.CustomJob.from_json(json.dumps(vertex.created[0][2])).job_spec
    (pool,) = spec.worker_pool_specs
    machine, container = pool.machine_spec, pool.container_spec
    assert (machine.machine_type, machine.tpu_topology) == ("ct5lp-hightpu-8t", "2x4")
    assert (pool.replica_count, spec.service_account) == (1, ACCOUNT)
    assert container.image_uri.endswith(":v1-tpu")
    assert {own.name: own.value for own in container.env}["KERAS_BACKEND"] == "jax"
    options = step.parse_arguments(list(container.args))
    assert (options.step, options.input, options.custom_job) == ("FineTune", {"inputs": {}}, None)
    assert not vertex.answers and not vertex.cancelled


def test_a_custom_job_without_quota_fails_its_step(launch, vertex, folder):
    vertex.answers = [{"state": "JOB_STATE_FAILED", "error": {"code": 8, "message": "No TPUs."}}]
    with pytest.raises(SystemExit, match="2"):
        launch()
    said = storage.read_bytes(step.failure_address(folder, "job-1", "FineTune")).decode()
    assert "failed: No TPUs.\nAsk for more quota in us-central1" in said


def test_a_cancelled_step_cancels_its_custom_job(launch, vertex, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("pipelines.vertex.cloud.time.sleep", interrupt)
    vertex.answers = [{"state": "JOB_STATE_RUNNING"}]
    with pytest.raises(KeyboardInterrupt):
        launch()
    assert vertex.cancelled == [
        "/v1/projects/my-project/locations/us-central1/customJobs/42:cancel"
    ]
