"""One module per command, each with `configure(parser)` and `run(args)`, which returns the exit code."""

COMMANDS = {
    "serve": ("serve", "Start the web app and, without REDIS_URL, its worker."),
    "worker": ("worker", "Start a Celery worker."),
    "gate": ("gate", "Play scripted cases against an assistant, and exit by the verdict."),
    "simulate": ("simulate", "Let a simulated user play a suite's scenarios."),
    "probe": ("probe", "Try a judge on replies that are clearly good or clearly bad."),
    "derive": ("derive", "Propose conversation cases, made from single questions."),
    "import": ("import_files", "Bring cases, scenarios or transcripts into a suite."),
    "export": ("export", "Write a suite's cases or transcripts to standard output."),
    "link": ("link", "Print a one-time sign-in link for a person."),
    "backup": ("backup", "Write everything that is stored to one file."),
    "restore": ("restore", "Read a backup into an empty installation."),
}

INCOMPLETE = 3  # The exit code when there is no result to rely on.


class UsageError(Exception):
    """Bad usage or input, found before anything was sent or stored. The command exits with 2."""
