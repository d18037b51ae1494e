# Build from the repository's root: docker build -f infra/Dockerfile [--target gpu|tpu] .
# Dataflow needs its workers to have the launcher's Python and Beam, so one image is both.
FROM apache/beam_python3.11_sdk:2.79.0 AS beam

FROM python:3.11.13-slim-bookworm AS libraries
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
COPY requirements.lock pipelines/tfx-requirements.txt /locks/
RUN pip install --no-deps -r /locks/requirements.lock \
    && pip install --no-deps --require-hashes -r /locks/tfx-requirements.txt
COPY --from=beam /opt/apache/beam /opt/apache/beam
# Without the second, each Dataflow worker would first make a virtual environment of its own.
ENV PYTHONUNBUFFERED=1 RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1 DEEPFOODIE_CACHE=/tmp/deepfoodie
# Dataflow starts this. Steps and `deepfoodie serve` name their own command.
ENTRYPOINT ["/opt/apache/beam/boot"]

FROM libraries AS source
COPY . /source
RUN pip install --no-deps --prefix /installed /source

FROM libraries AS gpu
COPY infra/gpu.lock /locks/
RUN pip install --no-deps -r /locks/gpu.lock
# Where Vertex AI mounts the host's driver.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
COPY --from=source /installed /usr/local

FROM libraries AS tpu
# The locked JAX stays, and names the libtpu that goes with it.
RUN pip install "jax[tpu]"
COPY --from=source /installed /usr/local

FROM libraries AS cpu
COPY --from=source /installed /usr/local
