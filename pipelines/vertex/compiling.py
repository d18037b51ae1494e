"""The graph as a pipeline spec for Vertex AI. It needs no cloud and no credentials."""

import json
import os
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from typing import Any

import yaml

from beam_jobs.runners import DATAFLOW, runner_of
from deepfoodie import storage
from deepfoodie.config import Config
from deepfoodie.errors import UserError
from deepfoodie.ingredients.cleaner import Cleaner
from pipelines.logs import logging_to
from pipelines.tfx_install import ensure_tfx
from pipelines.vertex.machines import STEP_SIZES, Accelerator, find_accelerator, training_image
from pipelines.vertex.named_files import named_files

Spec = dict[str, Any]
COMMAND = ["python", "-m", "pipelines.vertex.step"]
SHOWN = {"metrics": "system.Metrics", "report": "system.HTML"}
"""Evaluate's further outputs, of the types that the console draws."""


def for_vertex(config: Config) -> Config:
    """Checks the options, and fills in the defaults that differ from a local run's."""
    options, methods = config.vertex, config.methods
    if not options.root or not options.image:
        raise UserError("Give --root gs://BUCKET/FOLDER and --image IMAGE.")
    training_image(options)
    Cleaner(config.ingredients)
    if config.cache and not storage.is_remote(config.cache):
        raise UserError(f"cache: steps cannot reach {config.cache}. Unset it, or give it gs://.")
    if find_accelerator(options.accelerator) and "depth" not in methods.model_fields_set:
        methods = methods.model_copy(update={"depth": "full"})
    named = any(flag.startswith("--runner") for flag in config.beam)
    chosen = config.beam if "beam" in config.model_fields_set else ()
    out = options.out or storage.join(options.root, "runs", "{job}")
    if options.push_to == out:
        raise UserError("--push-to must differ from --out, which gets every model, good or bad.")
    return config.model_copy(
        update={
            "methods": methods,
            "beam": chosen if chosen and named else (f"--runner={DATAFLOW}", *chosen),
            "cache": config.cache or storage.join(options.root, "cache"),
            "vertex": options.model_copy(update={"out": out}),
        }
    )


def compile_pipeline(data: str | None, config: Config) -> Spec:
    """Without `data`, whoever starts a run must give it."""
    config = for_vertex(config)
    _check_addresses(data, config)
    ensure_tfx()
    with logging_to(Path(os.devnull)):
        spec = _tfx_spec(config)
    options = config.vertex
    defaults = {"data": data, "out": options.out, "push_to": options.push_to or ""}
    defaults["runner"] = runner_of(config.beam)
    spec["defaultPipelineRoot"] = options.root
    spec["root"]["inputDefinitions"]["parameters"] = {
        name: {"parameterType": "STRING"}
        | ({} if default is None else {"defaultValue": default, "isOptional": True})
        for name, default in defaults.items()
    }
    for name in spec["root"]["dag"]["tasks"]:
        _complete_step(spec, name, config)
    return spec


def write_pipeline(spec: Spec, address: str) -> None:
    text = "# Written by `deepfoodie compile`.\n" + yaml.safe_dump(spec, width=100)
    storage.write_bytes(storage.absolute(address), text.encode())


def _check_addresses(data: str | None, config: Config) -> None:
    for key, address in [("DATA", data or storage.GCS), *named_files(config)]:
        if not storage.is_remote(address):
            raise UserError(
                f"{key}: steps cannot reach {address}. Copy it to a bucket and give its gs:// "
                "address, or use `deepfoodie submit`, which uploads it."
            )
    options = config.vertex
    for written in (options.root, options.out, options.push_to, config.cache):
        if data and written and storage.is_within(written, data):
            raise UserError(
                f"{written} is inside the data, so the next run would read it as dishes. "
                "Choose a folder beside the data."
            )


def _tfx_spec(config: Config) -> Spec:
    from tfx.orchestration.data_types import RuntimeParameter
    from tfx.orchestration.kubeflow.v2 import kubeflow_v2_dag_runner as kubeflow
    from tfx.orchestration.pipeline import Pipeline

    from pipelines.graph import build_steps

    options, steps = config.vertex, build_steps(RuntimeParameter("data", ptype=str), config)
    settings = kubeflow.KubeflowV2DagRunnerConfig(
        default_image=options.image, default_commands=COMMAND, use_pipeline_spec_2_1=True
    )
    pipeline = Pipeline(options.name, options.root, components=steps)
    return kubeflow.KubeflowV2DagRunner(settings).run(pipeline, write_out=False)["pipelineSpec"]


def _complete_step(spec: Spec, name: str, config: Config) -> None:
    task, component = spec["root"]["dag"]["tasks"][name], spec["components"][name]
    container = spec["deploymentSpec"]["executors"][component["executorLabel"]]["container"]
    options, parameters = config.vertex, task["inputs"]["parameters"]
    # Vertex would key a cached step by the data's address, not by its content.
    task["cachingOptions"] = {"enableCache": False}
    uses_beam = "beam" in json.loads(parameters["settings"]["runtimeValue"]["constant"])
    for key in ["runner"] * uses_beam + {"Ingest": ["out"], "Push": ["out", "push_to"]}.get(
        name, []
    ):
        parameters[key] = {"componentInputParameter": key}
        component["inputDefinitions"]["parameters"][key] = {"parameterType": "STRING"}
    if name == "Evaluate":
        component["outputDefinitions"]["artifacts"] |= {
            key: {"artifactType": {"schemaTitle": title, "schemaVersion": "0.0.1"}}
            for key, title in SHOWN.items()
        }

    executor = container["args"][container["args"].index("--executor_class_path") + 1]
    container["args"] = [f"--step={name}", f"--executor={executor}", "--input", "{{$}}"]
    container["args"] += _place(config)
    if uses_beam:
        container["args"] += [f"--dataflow={flag}" for flag in _dataflow_flags(config)]
    cpus, memory = (ceil(amount * options.step_size) for amount in STEP_SIZES[name])
    container["resources"] = _resources(cpus, memory)
    if name == "FineTune" and (accelerator := find_accelerator(options.accelerator)):
        _accelerate(container, accelerator, config)


def _place(config: Config) -> Iterator[str]:
    """Vertex fills in what the options leave open, so one file serves several projects."""
    options = config.vertex
    yield f"--root={options.root}"
    yield "--job={{$.pipeline_job_resource_name}}"
    yield "--project=" + (options.project or "{{$.pipeline_google_cloud_project_id}}")
    yield "--region={{$.pipeline_google_cloud_location}}"
    yield "--service-account={{$.pipeline_service_account}}"


def _dataflow_flags(config: Config) -> Iterator[str]:
    options = config.vertex
    yield f"--sdk_container_image={options.image}"
    yield "--sdk_location=container"
    yield f"--temp_location={options.root}/tmp"
    yield f"--max_num_workers={options.max_workers}"
    yield "--machine_type=n2-standard-8"
    yield "--disk_size_gb=100"
    # A task already uses every core, and each process would load its own copy of the model.
    yield "--experiments=no_use_multiple_sdk_containers"
    yield "--number_of_worker_harness_threads=2"
    yield from (f"--labels={key}={value}" for key, value in options.labels.items())


def _resources(cpus: int, memory: int) -> Spec:
    """In both of the schema's spellings, as kfp writes them."""
    numbers = {"cpuLimit": float(cpus), "memoryLimit": float(memory)}
    return numbers | {"resourceCpuLimit": str(cpus), "resourceMemoryLimit": f"{memory}G"}


def _accelerate(container: Spec, accelerator: Accelerator, config: Config) -> None:
    image, options = training_image(config.vertex), config.vertex
    gpu, count = accelerator.gpu, accelerator.count
    container["resources"] = _resources(*accelerator.size)
    container["args"] += ["--needs-gpu"] * bool(gpu)
    if not accelerator.machine:
        container["image"] = image
        container["resources"]["accelerator"] = {"type": gpu, "count": str(count)}
        container["resources"]["accelerator"] |= {"resourceType": gpu, "resourceCount": str(count)}
        return
    machine: Spec = {"machineType": accelerator.machine}
    worker: Spec = {"imageUri": image, "command": COMMAND}
    if gpu:
        machine |= {"acceleratorType": gpu, "acceleratorCount": count}
    else:
        machine["tpuTopology"] = accelerator.topology
        # With its platforms named, JAX fails on a missing TPU and never falls back to the CPU.
        variables = {"KERAS_BACKEND": "jax", "JAX_PLATFORMS": "tpu,cpu"}
        worker["env"] = [{"name": name, "value": value} for name, value in variables.items()]
    pool = {"machineSpec": machine, "replicaCount": 1, "containerSpec": worker}
    job = {"labels": options.labels, "jobSpec": {"workerPoolSpecs": [pool]}}
    container["args"] += [f"--custom-job={json.dumps(job)}"]
    container["args"] += [f"--endpoint={options.endpoint}"] * bool(options.endpoint)
