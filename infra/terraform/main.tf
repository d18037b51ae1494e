terraform {
  required_version = ">= 1.6"
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "~> 7.0"
    }
  }
}

provider "google" {
  project = var.project
  region  = var.region
}

resource "google_project_service" "apis" {
  for_each = toset([
    "aiplatform", "artifactregistry", "cloudbuild", "cloudresourcemanager", "compute", "dataflow",
    "iam", "logging", "storage",
  ])
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

resource "google_storage_bucket" "files" {
  name                        = "${var.project}-deepfoodie"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"

  # Only scratch expires: Dataflow's temporary files, and the sources of builds.
  lifecycle_rule {
    condition {
      age            = 14
      matches_prefix = ["root/tmp/", "builds/"]
    }
    action {
      type = "Delete"
    }
  }

  depends_on = [google_project_service.apis]
}

resource "google_artifact_registry_repository" "images" {
  repository_id = "deepfoodie"
  location      = var.region
  format        = "DOCKER"

  # A schedule, and every step of a run, keep getting the code that the tag first named.
  docker_config {
    immutable_tags = true
  }

  depends_on = [google_project_service.apis]
}
