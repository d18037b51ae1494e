"""The compiled YAML's own commands, each in its own process, folder and cache, sharing only GCS."""

import os
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import yaml
from google.protobuf.json_format import MessageToDict, Parse
from kfp.pipeline_spec.pipeline_spec_pb2 import ExecutorInput, ExecutorOutput

import deepfoodie
from deepfoodie import storage
from deepfoodie.config import load_config
from pipelines.vertex.compiling import compile_pipeline, write_pipeline
from tests.pipelines.stand_ins import filled_in, timeless

pytest_plugins = ["tests.pipelines.stand_ins"]
pytestmark = pytest.mark.slow


def start(command, arguments, folder):
    environment = os.environ | {"DEEPFOODIE_CACHE": str(folder / "cache")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [*command, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]


def executor_input(spec, name, values, outputs):
    task, message = spec["root"]["dag"]["tasks"][name], ExecutorInput()
    home = f"{spec['defaultPipelineRoot']}/123/job-1/{name}_7"
    for key, source in task["inputs"]["parameters"].items():
        shared = source.get("componentInputParameter")
        value = values[shared] if shared else source["runtimeValue"]["constant"]
        message.inputs.parameter_values[key].string_value = value
    for key, source in task["inputs"].get("artifacts", {}).items():
        made = source["taskOutputArtifact"]
        artifacts = outputs[made["producerTask"]].artifacts[made["outputArtifactKey"]]
        message.inputs.artifacts[key].CopyFrom(artifacts)
    for key in spec["components"][name]["outputDefinitions"]["artifacts"]:
        message.outputs.artifacts[key].artifacts.add(name=f"{name}/{key}", uri=f"{home}/{key}")
    message.outputs.output_file = f"{home}/executor_output.json"
    return message


@pytest.fixture(scope="module")
def outputs(bucket, vertex_server, sample_data, tiny_settings, tmp_path_factory):
    """Each step's ExecutorOutput. The fake Vertex runs the CustomJob's command too, on the CPU."""
    settings = [f"vertex.root={bucket}/root", "vertex.image=gcr.io/project/deepfoodie:v1"]
    settings += [f"vertex.endpoint={vertex_server.endpoint}", "vertex.accelerator=tpu-v5e-8"]
    config = load_config(settings=[*tiny_settings, *settings, "methods.depth=head"])
    write_pipeline(compile_pipeline(f"{bucket}/other", config), f"{bucket}/pipeline.yaml")
    spec = yaml.safe_load(storage.read_bytes(f"{bucket}/pipeline.yaml"))
    storage.copy_folder(str(sample_data), f"{bucket}/dishes")

    def run_custom_job(job):
        worker = job["jobSpec"]["workerPoolSpecs"][0]["containerSpec"]
        start(worker["command"], worker["args"], tmp_path_factory.mktemp("custom-job"))

    vertex_server.run_custom_job = run_custom_job
    parameters = spec["root"]["inputDefinitions"]["parameters"]
    values = {name: own["defaultValue"] for name, own in parameters.items()}
    values |= {"data": f"{bucket}/dishes", "runner": "FnApiRunner", "push_to": f"{bucket}/live"}
    tasks, outputs = spec["root"]["dag"]["tasks"], {}
    order = TopologicalSorter({name: own.get("dependentTasks", ()) for name, own in tasks.items()})
    for name in order.static_order():
        container = spec["deploymentSpec"]["executors"][f"{name}_executor"]["container"]
        given = executor_input(spec, name, values, outputs)
        arguments = filled_in(container["args"], MessageToDict(given))
        start(container["command"], arguments, tmp_path_factory.mktemp(name))
        if name == "FineTune":
            vertex_server.running.result()
        outputs[name] = Parse(storage.read_bytes(given.outputs.output_file), ExecutorOutput())
    return outputs


def test_the_metrics_are_those_of_the_local_run(outputs, bucket, trained_run):
    remote = storage.read_json(f"{bucket}/root/runs/job-1/metrics.json")
    assert timeless(remote) == timeless(storage.read_json(f"{trained_run}/metrics.json"))


def test_the_console_gets_figures_and_the_report(outputs, bucket):
    metrics = storage.read_json(f"{bucket}/root/runs/job-1/metrics.json")
    figures, report = (outputs["Evaluate"].artifacts[k].artifacts[0] for k in ("metrics", "report"))
    assert figures.metadata["baseline_micro_f1"] == metrics["baseline"]["micro_f1"]["value"]
    assert figures.metadata["micro_f1"] > figures.metadata["baseline_micro_f1"]
    assert b"<html" in storage.read_bytes(report.uri)


def test_the_run_and_the_pushed_model_predict(outputs, bucket, trained_run, sample_data):
    assert outputs["Push"].artifacts["result"].artifacts[0].metadata["pushed"] is True
    photo = next(Path(sample_data).rglob("*.jpg"))
    (expected,) = deepfoodie.load(trained_run).predict(photo)
    for run in (f"{bucket}/root/runs/job-1", f"{bucket}/live"):
        assert deepfoodie.load(run).predict(photo)[0].scores == pytest.approx(expected.scores)


def test_features_and_encoders_are_kept_for_the_next_run(outputs, bucket):
    kept = {name.partition("/")[0] for name in storage.list_files(f"{bucket}/root/cache")}
    assert {"features", "converted"} <= kept
