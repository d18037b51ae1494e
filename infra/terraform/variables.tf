variable "project" {
  description = "The id of a project with billing enabled."
  type        = string
}

variable "region" {
  description = "For the bucket, the registry and the runs. TPUs are offered in few regions."
  type        = string
  default     = "us-central1"
}
