output "bucket" {
  value = google_storage_bucket.files.url
}

output "root" {
  description = "For --root."
  value       = "${google_storage_bucket.files.url}/root"
}

output "image" {
  description = "For --image, with a tag added."
  value       = "${var.region}-docker.pkg.dev/${var.project}/${google_artifact_registry_repository.images.repository_id}/deepfoodie"
}

output "service_account" {
  description = "For --service-account."
  value       = google_service_account.runner.email
}

output "builder" {
  description = "For the --service-account of gcloud builds submit."
  value       = google_service_account.builder.name
}
