from runs.models.conversations import Conversation, JudgeVerdict, Turn
from runs.models.demo import Demo
from runs.models.diagnoses import Diagnosis, Experiment
from runs.models.installation import Installation
from runs.models.runs import Campaign, Run, RunCase, SuiteSettings
from runs.models.targets import Target, TargetSnapshot
from runs.models.workers import WorkerSeen

__all__ = [
    "Campaign",
    "Conversation",
    "Demo",
    "Diagnosis",
    "Experiment",
    "Installation",
    "JudgeVerdict",
    "Run",
    "RunCase",
    "SuiteSettings",
    "Target",
    "TargetSnapshot",
    "Turn",
    "WorkerSeen",
]
