"""The target file: one target as YAML, with ${NAME} for what comes from the environment."""
