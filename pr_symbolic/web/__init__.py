"""The student's page: `app` answers requests, `lanes` runs them in workers, and `views` is what the workers run."""
