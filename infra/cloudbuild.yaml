# Builds _IMAGE, and _IMAGE-gpu and _IMAGE-tpu beside it. docs/vertex.md has the command.
steps:
  - id: cpu
    name: gcr.io/cloud-builders/docker
    args: [build, --file=infra/Dockerfile, --target=cpu, "--tag=${_IMAGE}", .]
  - id: gpu
    name: gcr.io/cloud-builders/docker
    args: [build, --file=infra/Dockerfile, --target=gpu, "--tag=${_IMAGE}-gpu", .]
  - id: tpu
    name: gcr.io/cloud-builders/docker
    args: [build, --file=infra/Dockerfile, --target=tpu, "--tag=${_IMAGE}-tpu", .]
  # An image that cannot compile the pipeline is not pushed.
  - id: check
    name: ${_IMAGE}
    entrypoint: deepfoodie
    dir: /tmp
    args: [compile, "gs://bucket/data", "--root=gs://bucket/root", "--image=${_IMAGE}"]
images: ["${_IMAGE}", "${_IMAGE}-gpu", "${_IMAGE}-tpu"]
timeout: 3600s
options:
  machineType: E2_HIGHCPU_8
  # A build with its own service account has no default bucket for logs.
  logging: CLOUD_LOGGING_ONLY
