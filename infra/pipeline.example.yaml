# Written by `deepfoodie compile`.
components:
  Augment:
    executorLabel: Augment_executor
    inputDefinitions:
      artifacts:
        cleaned:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        dishes:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        vocabulary:
          artifactType:
            instanceSchema: 'title: tfx.TransformGraph

              type: object

              '
      parameters:
        fingerprint:
          parameterType: STRING
        runner:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        records:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
  CleanIngredients:
    executorLabel: CleanIngredients_executor
    inputDefinitions:
      artifacts:
        dishes:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
      parameters:
        fingerprint:
          parameterType: STRING
        runner:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        cleaned:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
  Cluster:
    executorLabel: Cluster_executor
    inputDefinitions:
      artifacts:
        features:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        model:
          artifactType:
            instanceSchema: 'title: tfx.Model

              type: object

              '
        plan:
          artifactType:
            instanceSchema: 'title: tfx.HyperParameters

              type: object

              '
        records:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        tuned_features:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
      parameters:
        fingerprint:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        space:
          artifactType:
            instanceSchema: 'title: tfx.Model

              type: object

              '
  Encode:
    executorLabel: Encode_executor
    inputDefinitions:
      artifacts:
        plan:
          artifactType:
            instanceSchema: 'title: tfx.HyperParameters

              type: object

              '
        records:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
      parameters:
        fingerprint:
          parameterType: STRING
        runner:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        features:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
  Evaluate:
    executorLabel: Evaluate_executor
    inputDefinitions:
      artifacts:
        cleaned:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        dishes:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        model:
          artifactType:
            instanceSchema: 'title: tfx.Model

              type: object

              '
        plan:
          artifactType:
            instanceSchema: 'title: tfx.HyperParameters

              type: object

              '
        records:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        space:
          artifactType:
            instanceSchema: 'title: tfx.Model

              type: object

              '
      parameters:
        fingerprint:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        evaluation:
          artifactType:
            instanceSchema: 'title: tfx.ModelEvaluation

              type: object

              '
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        report:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
  FineTune:
    executorLabel: FineTune_executor
    inputDefinitions:
      artifacts:
        features:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        plan:
          artifactType:
            instanceSchema: 'title: tfx.HyperParameters

              type: object

              '
        records:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
      parameters:
        fingerprint:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        model:
          artifactType:
            instanceSchema: 'title: tfx.Model

              type: object

              '
  Ingest:
    executorLabel: Ingest_executor
    inputDefinitions:
      parameters:
        data:
          parameterType: STRING
        fingerprint:
          parameterType: STRING
        out:
          parameterType: STRING
        runner:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        dishes:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
  Push:
    executorLabel: Push_executor
    inputDefinitions:
      artifacts:
        cleaned:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        evaluation:
          artifactType:
            instanceSchema: 'title: tfx.ModelEvaluation

              type: object

              '
        features:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        model:
          artifactType:
            instanceSchema: 'title: tfx.Model

              type: object

              '
        plan:
          artifactType:
            instanceSchema: 'title: tfx.HyperParameters

              type: object

              '
        records:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
        space:
          artifactType:
            instanceSchema: 'title: tfx.Model

              type: object

              '
        tuned_features:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
      parameters:
        fingerprint:
          parameterType: STRING
        out:
          parameterType: STRING
        push_to:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        result:
          artifactType:
            instanceSchema: 'title: tfx.PushedModel

              type: object

              '
  Reencode:
    executorLabel: Reencode_executor
    inputDefinitions:
      artifacts:
        model:
          artifactType:
            instanceSchema: 'title: tfx.Model

              type: object

              '
        plan:
          artifactType:
            instanceSchema: 'title: tfx.HyperParameters

              type: object

              '
        records:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
      parameters:
        fingerprint:
          parameterType: STRING
        runner:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        features:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
  SelectBackbone:
    executorLabel: SelectBackbone_executor
    inputDefinitions:
      artifacts:
        records:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
      parameters:
        fingerprint:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        plan:
          artifactType:
            instanceSchema: 'title: tfx.HyperParameters

              type: object

              '
  Transform:
    executorLabel: Transform_executor
    inputDefinitions:
      artifacts:
        cleaned:
          artifactType:
            instanceSchema: "title: tfx.Examples\ntype: object\nproperties:\n  span:\n    type: integer\n\
              \    description: Span for an artifact.\n  version:\n    type: integer\n    description:\
              \ Version for an artifact.\n  split_names:\n    type: string\n    description: JSON-encoded\
              \ list of splits for an artifact. Empty string means artifact has no split.\n"
      parameters:
        fingerprint:
          parameterType: STRING
        runner:
          parameterType: STRING
        settings:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        vocabulary:
          artifactType:
            instanceSchema: 'title: tfx.TransformGraph

              type: object

              '
defaultPipelineRoot: gs://my-bucket/deepfoodie
deploymentSpec:
  executors:
    Augment_executor:
      container:
        args:
        - --step=Augment
        - --executor=components.augment.Augment_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        - --dataflow=--sdk_container_image=us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        - --dataflow=--sdk_location=container
        - --dataflow=--temp_location=gs://my-bucket/deepfoodie/tmp
        - --dataflow=--max_num_workers=16
        - --dataflow=--machine_type=n2-standard-8
        - --dataflow=--disk_size_gb=100
        - --dataflow=--experiments=no_use_multiple_sdk_containers
        - --dataflow=--number_of_worker_harness_threads=2
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 2.0
          memoryLimit: 8.0
          resourceCpuLimit: '2'
          resourceMemoryLimit: 8G
    CleanIngredients_executor:
      container:
        args:
        - --step=CleanIngredients
        - --executor=components.clean_ingredients.CleanIngredients_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        - --dataflow=--sdk_container_image=us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        - --dataflow=--sdk_location=container
        - --dataflow=--temp_location=gs://my-bucket/deepfoodie/tmp
        - --dataflow=--max_num_workers=16
        - --dataflow=--machine_type=n2-standard-8
        - --dataflow=--disk_size_gb=100
        - --dataflow=--experiments=no_use_multiple_sdk_containers
        - --dataflow=--number_of_worker_harness_threads=2
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 2.0
          memoryLimit: 8.0
          resourceCpuLimit: '2'
          resourceMemoryLimit: 8G
    Cluster_executor:
      container:
        args:
        - --step=Cluster
        - --executor=components.cluster.Cluster_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 8.0
          memoryLimit: 32.0
          resourceCpuLimit: '8'
          resourceMemoryLimit: 32G
    Encode_executor:
      container:
        args:
        - --step=Encode
        - --executor=components.encode.Encode_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        - --dataflow=--sdk_container_image=us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        - --dataflow=--sdk_location=container
        - --dataflow=--temp_location=gs://my-bucket/deepfoodie/tmp
        - --dataflow=--max_num_workers=16
        - --dataflow=--machine_type=n2-standard-8
        - --dataflow=--disk_size_gb=100
        - --dataflow=--experiments=no_use_multiple_sdk_containers
        - --dataflow=--number_of_worker_harness_threads=2
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 4.0
          memoryLimit: 16.0
          resourceCpuLimit: '4'
          resourceMemoryLimit: 16G
    Evaluate_executor:
      container:
        args:
        - --step=Evaluate
        - --executor=components.evaluate.Evaluate_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 4.0
          memoryLimit: 32.0
          resourceCpuLimit: '4'
          resourceMemoryLimit: 32G
    FineTune_executor:
      container:
        args:
        - --step=FineTune
        - --executor=components.fine_tune.FineTune_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        - '--custom-job={"labels": {}, "jobSpec": {"workerPoolSpecs": [{"machineSpec": {"machineType":
          "ct5lp-hightpu-8t", "tpuTopology": "2x4"}, "replicaCount": 1, "containerSpec": {"imageUri":
          "us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1-tpu", "command": ["python",
          "-m", "pipelines.vertex.step"], "env": [{"name": "KERAS_BACKEND", "value": "jax"}, {"name":
          "JAX_PLATFORMS", "value": "tpu,cpu"}]}}]}}'
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 2.0
          memoryLimit: 8.0
          resourceCpuLimit: '2'
          resourceMemoryLimit: 8G
    Ingest_executor:
      container:
        args:
        - --step=Ingest
        - --executor=components.ingest.Ingest_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        - --dataflow=--sdk_container_image=us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        - --dataflow=--sdk_location=container
        - --dataflow=--temp_location=gs://my-bucket/deepfoodie/tmp
        - --dataflow=--max_num_workers=16
        - --dataflow=--machine_type=n2-standard-8
        - --dataflow=--disk_size_gb=100
        - --dataflow=--experiments=no_use_multiple_sdk_containers
        - --dataflow=--number_of_worker_harness_threads=2
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 4.0
          memoryLimit: 16.0
          resourceCpuLimit: '4'
          resourceMemoryLimit: 16G
    Push_executor:
      container:
        args:
        - --step=Push
        - --executor=components.push.Push_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 8.0
          memoryLimit: 32.0
          resourceCpuLimit: '8'
          resourceMemoryLimit: 32G
    Reencode_executor:
      container:
        args:
        - --step=Reencode
        - --executor=components.encode.Encode_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        - --dataflow=--sdk_container_image=us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        - --dataflow=--sdk_location=container
        - --dataflow=--temp_location=gs://my-bucket/deepfoodie/tmp
        - --dataflow=--max_num_workers=16
        - --dataflow=--machine_type=n2-standard-8
        - --dataflow=--disk_size_gb=100
        - --dataflow=--experiments=no_use_multiple_sdk_containers
        - --dataflow=--number_of_worker_harness_threads=2
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 4.0
          memoryLimit: 16.0
          resourceCpuLimit: '4'
          resourceMemoryLimit: 16G
    SelectBackbone_executor:
      container:
        args:
        - --step=SelectBackbone
        - --executor=components.select_backbone.SelectBackbone_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 16.0
          memoryLimit: 32.0
          resourceCpuLimit: '16'
          resourceMemoryLimit: 32G
    Transform_executor:
      container:
        args:
        - --step=Transform
        - --executor=components.transform.Transform_Executor
        - --input
        - '{{$}}'
        - --root=gs://my-bucket/deepfoodie
        - --job={{$.pipeline_job_resource_name}}
        - --project={{$.pipeline_google_cloud_project_id}}
        - --region={{$.pipeline_google_cloud_location}}
        - --service-account={{$.pipeline_service_account}}
        - --dataflow=--sdk_container_image=us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        - --dataflow=--sdk_location=container
        - --dataflow=--temp_location=gs://my-bucket/deepfoodie/tmp
        - --dataflow=--max_num_workers=16
        - --dataflow=--machine_type=n2-standard-8
        - --dataflow=--disk_size_gb=100
        - --dataflow=--experiments=no_use_multiple_sdk_containers
        - --dataflow=--number_of_worker_harness_threads=2
        command:
        - python
        - -m
        - pipelines.vertex.step
        image: us-central1-docker.pkg.dev/my-project/deepfoodie/deepfoodie:v1
        resources:
          cpuLimit: 2.0
          memoryLimit: 8.0
          resourceCpuLimit: '2'
          resourceMemoryLimit: 8G
pipelineInfo:
  name: deepfoodie
root:
  dag:
    tasks:
      Augment:
        cachingOptions:
          enableCache: false
        componentRef:
          name: Augment
        dependentTasks:
        - CleanIngredients
        - Ingest
        - Transform
        inputs:
          artifacts:
            cleaned:
              taskOutputArtifact:
                outputArtifactKey: cleaned
                producerTask: CleanIngredients
            dishes:
              taskOutputArtifact:
                outputArtifactKey: dishes
                producerTask: Ingest
            vocabulary:
              taskOutputArtifact:
                outputArtifactKey: vocabulary
                producerTask: Transform
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            runner:
              componentInputParameter: runner
            settings:
              runtimeValue:
                constant: '{"seed":0,"beam":["--runner=DataflowRunner"],"augment":{"views":1}}'
        taskInfo:
          name: Augment
      CleanIngredients:
        cachingOptions:
          enableCache: false
        componentRef:
          name: CleanIngredients
        dependentTasks:
        - Ingest
        inputs:
          artifacts:
            dishes:
              taskOutputArtifact:
                outputArtifactKey: dishes
                producerTask: Ingest
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            runner:
              componentInputParameter: runner
            settings:
              runtimeValue:
                constant: '{"beam":["--runner=DataflowRunner"],"ingredients":{"cleaner":"lexicon","foods":[],"synonyms":{},"allergens":{},"stop_words":[]}}'
        taskInfo:
          name: CleanIngredients
      Cluster:
        cachingOptions:
          enableCache: false
        componentRef:
          name: Cluster
        dependentTasks:
        - Augment
        - Encode
        - FineTune
        - Reencode
        - SelectBackbone
        inputs:
          artifacts:
            features:
              taskOutputArtifact:
                outputArtifactKey: features
                producerTask: Encode
            model:
              taskOutputArtifact:
                outputArtifactKey: model
                producerTask: FineTune
            plan:
              taskOutputArtifact:
                outputArtifactKey: plan
                producerTask: SelectBackbone
            records:
              taskOutputArtifact:
                outputArtifactKey: records
                producerTask: Augment
            tuned_features:
              taskOutputArtifact:
                outputArtifactKey: features
                producerTask: Reencode
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            settings:
              runtimeValue:
                constant: '{"seed":0,"encoding":{"view_budget":256,"exact":false},"clustering":{"count":null,"max_count":40,"temperature":0.3,"epochs":10}}'
        taskInfo:
          name: Cluster
      Encode:
        cachingOptions:
          enableCache: false
        componentRef:
          name: Encode
        dependentTasks:
        - Augment
        - SelectBackbone
        inputs:
          artifacts:
            plan:
              taskOutputArtifact:
                outputArtifactKey: plan
                producerTask: SelectBackbone
            records:
              taskOutputArtifact:
                outputArtifactKey: records
                producerTask: Augment
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            runner:
              componentInputParameter: runner
            settings:
              runtimeValue:
                constant: '{"cache":"gs://my-bucket/deepfoodie/cache","beam":["--runner=DataflowRunner"],"encoding":{"view_budget":256,"exact":false}}'
        taskInfo:
          name: Encode
      Evaluate:
        cachingOptions:
          enableCache: false
        componentRef:
          name: Evaluate
        dependentTasks:
        - Augment
        - CleanIngredients
        - Cluster
        - FineTune
        - Ingest
        - SelectBackbone
        inputs:
          artifacts:
            cleaned:
              taskOutputArtifact:
                outputArtifactKey: cleaned
                producerTask: CleanIngredients
            dishes:
              taskOutputArtifact:
                outputArtifactKey: dishes
                producerTask: Ingest
            model:
              taskOutputArtifact:
                outputArtifactKey: model
                producerTask: FineTune
            plan:
              taskOutputArtifact:
                outputArtifactKey: plan
                producerTask: SelectBackbone
            records:
              taskOutputArtifact:
                outputArtifactKey: records
                producerTask: Augment
            space:
              taskOutputArtifact:
                outputArtifactKey: space
                producerTask: Cluster
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            settings:
              runtimeValue:
                constant: '{"seed":0,"drawn":false,"ingredients":{"cleaner":"lexicon","foods":[],"synonyms":{},"allergens":{},"stop_words":[]}}'
        taskInfo:
          name: Evaluate
      FineTune:
        cachingOptions:
          enableCache: false
        componentRef:
          name: FineTune
        dependentTasks:
        - Augment
        - Encode
        - SelectBackbone
        inputs:
          artifacts:
            features:
              taskOutputArtifact:
                outputArtifactKey: features
                producerTask: Encode
            plan:
              taskOutputArtifact:
                outputArtifactKey: plan
                producerTask: SelectBackbone
            records:
              taskOutputArtifact:
                outputArtifactKey: records
                producerTask: Augment
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            settings:
              runtimeValue:
                constant: '{"seed":0,"cache":"gs://my-bucket/deepfoodie/cache","methods":{"compare":[],"defaults":true,"sentences":"minilm","glove":null,"onnx":null,"seven_crops":false,"depth":"full","loss":"plain","pretrain_on":[],"pretrain_classes":30},"encoding":{"view_budget":256,"exact":false},"training":{"epochs":null,"batch":null,"learning_rate":null,"loss_weight":null,"weights":"pretrained","precision":"auto"},"evaluation":{"folds":0,"splits":null}}'
        taskInfo:
          name: FineTune
      Ingest:
        cachingOptions:
          enableCache: false
        componentRef:
          name: Ingest
        inputs:
          parameters:
            data:
              componentInputParameter: data
            fingerprint:
              runtimeValue:
                constant: ''
            out:
              componentInputParameter: out
            runner:
              componentInputParameter: runner
            settings:
              runtimeValue:
                constant: '{"seed":0,"beam":["--runner=DataflowRunner"],"data":{"labels":null,"join":null,"id":null,"title":null,"ingredients":null,"text":null,"photos":null,"label":null,"group":null,"split":null,"sheet":null,"encoding":null,"allow_outside":false},"target":{"name":null,"modalities":["photo","title","ingredients","text"],"absence_tags":false},"ingest":{"validation_share":0.1,"test_share":0.1,"photo_size":256}}'
        taskInfo:
          name: Ingest
      Push:
        cachingOptions:
          enableCache: false
        componentRef:
          name: Push
        dependentTasks:
        - Augment
        - CleanIngredients
        - Cluster
        - Encode
        - Evaluate
        - FineTune
        - Reencode
        - SelectBackbone
        inputs:
          artifacts:
            cleaned:
              taskOutputArtifact:
                outputArtifactKey: cleaned
                producerTask: CleanIngredients
            evaluation:
              taskOutputArtifact:
                outputArtifactKey: evaluation
                producerTask: Evaluate
            features:
              taskOutputArtifact:
                outputArtifactKey: features
                producerTask: Encode
            model:
              taskOutputArtifact:
                outputArtifactKey: model
                producerTask: FineTune
            plan:
              taskOutputArtifact:
                outputArtifactKey: plan
                producerTask: SelectBackbone
            records:
              taskOutputArtifact:
                outputArtifactKey: records
                producerTask: Augment
            space:
              taskOutputArtifact:
                outputArtifactKey: space
                producerTask: Cluster
            tuned_features:
              taskOutputArtifact:
                outputArtifactKey: features
                producerTask: Reencode
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            out:
              componentInputParameter: out
            push_to:
              componentInputParameter: push_to
            settings:
              runtimeValue:
                constant: '{"seed":0,"data":{"labels":null,"join":null,"id":null,"title":null,"ingredients":null,"text":null,"photos":null,"label":null,"group":null,"split":null,"sheet":null,"encoding":null,"allow_outside":false},"ingest":{"validation_share":0.1,"test_share":0.1,"photo_size":256},"ingredients":{"cleaner":"lexicon","foods":[],"synonyms":{},"allergens":{},"stop_words":[]},"methods":{"compare":[],"defaults":true,"sentences":"minilm","glove":null,"onnx":null,"seven_crops":false,"depth":"full","loss":"plain","pretrain_on":[],"pretrain_classes":30},"encoding":{"view_budget":256,"exact":false},"training":{"epochs":null,"batch":null,"learning_rate":null,"loss_weight":null,"weights":"pretrained","precision":"auto"}}'
        taskInfo:
          name: Push
      Reencode:
        cachingOptions:
          enableCache: false
        componentRef:
          name: Reencode
        dependentTasks:
        - Augment
        - FineTune
        - SelectBackbone
        inputs:
          artifacts:
            model:
              taskOutputArtifact:
                outputArtifactKey: model
                producerTask: FineTune
            plan:
              taskOutputArtifact:
                outputArtifactKey: plan
                producerTask: SelectBackbone
            records:
              taskOutputArtifact:
                outputArtifactKey: records
                producerTask: Augment
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            runner:
              componentInputParameter: runner
            settings:
              runtimeValue:
                constant: '{"cache":"gs://my-bucket/deepfoodie/cache","beam":["--runner=DataflowRunner"],"encoding":{"view_budget":256,"exact":false}}'
        taskInfo:
          name: Reencode
      SelectBackbone:
        cachingOptions:
          enableCache: false
        componentRef:
          name: SelectBackbone
        dependentTasks:
        - Augment
        inputs:
          artifacts:
            records:
              taskOutputArtifact:
                outputArtifactKey: records
                producerTask: Augment
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            settings:
              runtimeValue:
                constant: '{"preset":"balanced","seed":0,"cache":"gs://my-bucket/deepfoodie/cache","selection":{"candidates":["efficientnet-b0","resnet18","resnet50","dinov2-small","siglip2-base"],"backbones":null,"first_round":160,"last_round":1280},"methods":{"compare":[],"defaults":true,"sentences":"minilm","glove":null,"onnx":null,"seven_crops":false,"depth":"full","loss":"plain","pretrain_on":[],"pretrain_classes":30},"encoding":{"view_budget":256,"exact":false}}'
        taskInfo:
          name: SelectBackbone
      Transform:
        cachingOptions:
          enableCache: false
        componentRef:
          name: Transform
        dependentTasks:
        - CleanIngredients
        inputs:
          artifacts:
            cleaned:
              taskOutputArtifact:
                outputArtifactKey: cleaned
                producerTask: CleanIngredients
          parameters:
            fingerprint:
              runtimeValue:
                constant: ''
            runner:
              componentInputParameter: runner
            settings:
              runtimeValue:
                constant: '{"beam":["--runner=DataflowRunner"],"vocabulary":{"min_dishes":5,"max_size":1000}}'
        taskInfo:
          name: Transform
  inputDefinitions:
    parameters:
      data:
        defaultValue: gs://my-bucket/dishes
        isOptional: true
        parameterType: STRING
      out:
        defaultValue: gs://my-bucket/deepfoodie/runs/{job}
        isOptional: true
        parameterType: STRING
      push_to:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      runner:
        defaultValue: DataflowRunner
        isOptional: true
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: tfx-1.21.0
