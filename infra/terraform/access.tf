# The account of the steps, of Dataflow's workers and of the training job.
resource "google_service_account" "runner" {
  account_id   = "deepfoodie"
  display_name = "deepfoodie runs"
  depends_on   = [google_project_service.apis]
}

# roles/aiplatform.user would also let a run change or delete the project's models and endpoints.
resource "google_project_iam_custom_role" "runner" {
  role_id = "deepfoodieRunner"
  title   = "deepfoodie runner"
  permissions = flatten([
    for kind, verbs in {
      artifacts       = ["create", "get", "list", "update"]
      contexts        = ["addContextArtifactsAndExecutions", "addContextChildren", "create", "get", "list", "queryContextLineageSubgraph", "update"]
      customJobs      = ["cancel", "create", "get", "list"]
      executions      = ["addExecutionEvents", "create", "get", "list", "queryExecutionInputsAndOutputs", "update"]
      metadataSchemas = ["create", "get", "list"]
      metadataStores  = ["create", "get", "list"]
      pipelineJobs    = ["create", "get"]
    } : formatlist("aiplatform.${kind}.%s", verbs)
  ])
  depends_on = [google_project_service.apis]
}

resource "google_project_iam_member" "runner" {
  for_each = {
    vertex = google_project_iam_custom_role.runner.name
    launch = "roles/dataflow.developer"
    work   = "roles/dataflow.worker"
  }
  project = var.project
  role    = each.value
  member  = google_service_account.runner.member
}

resource "google_storage_bucket_iam_member" "runner" {
  for_each = toset(["roles/storage.objectUser", "roles/storage.legacyBucketReader"])
  bucket   = google_storage_bucket.files.name
  role     = each.key
  member   = google_service_account.runner.member
}

# A step starts Dataflow jobs and the training job as its own account.
resource "google_service_account_iam_member" "runner" {
  service_account_id = google_service_account.runner.name
  role               = "roles/iam.serviceAccountUser"
  member             = google_service_account.runner.member
}

# Builds have their own account, so a run cannot push images and a build cannot read the data.
resource "google_service_account" "builder" {
  account_id   = "deepfoodie-builder"
  display_name = "deepfoodie image builds"
  depends_on   = [google_project_service.apis]
}

resource "google_project_iam_member" "builder" {
  project = var.project
  role    = "roles/logging.logWriter"
  member  = google_service_account.builder.member
}

resource "google_storage_bucket_iam_member" "builder" {
  bucket = google_storage_bucket.files.name
  role   = "roles/storage.objectViewer"
  member = google_service_account.builder.member

  condition {
    title      = "sources of builds"
    expression = "resource.name.startsWith(\"projects/_/buckets/${google_storage_bucket.files.name}/objects/builds/\")"
  }
}

resource "google_artifact_registry_repository_iam_member" "accounts" {
  for_each = {
    reader = google_service_account.runner.member
    writer = google_service_account.builder.member
  }
  location   = var.region
  repository = google_artifact_registry_repository.images.name
  role       = "roles/artifactregistry.${each.key}"
  member     = each.value
}
