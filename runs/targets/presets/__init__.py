"""Well-known protocols on the HTTP target: settings as data, and a dialect where paths are not enough."""
