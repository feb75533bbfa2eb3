"""Ray and MLflow."""
