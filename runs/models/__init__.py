from runs.models.conversations import Conversation, JudgeVerdict, Turn
from runs.models.demo import Demo
from runs.models.diagnoses import Diagnosis, Experiment
from runs.models.installation import Installation, WorkerSeen
from runs.models.judge_probes import JudgeProbe
from runs.models.kept_replies import KeptReply
from runs.models.runs import Campaign, Run, RunCase, SuiteSettings
from runs.models.schedules import Schedule
from runs.models.summaries import RunSlice, RunSummary, VersionSummary
from runs.models.targets import Target, TargetSnapshot
from runs.models.webhooks import Delivery, Topic, Webhook

__all__ = [
    "Campaign",
    "Conversation",
    "Delivery",
    "Demo",
    "Diagnosis",
    "Experiment",
    "Installation",
    "JudgeProbe",
    "JudgeVerdict",
    "KeptReply",
    "Run",
    "RunCase",
    "RunSlice",
    "RunSummary",
    "Schedule",
    "SuiteSettings",
    "Target",
    "TargetSnapshot",
    "Topic",
    "Turn",
    "VersionSummary",
    "Webhook",
    "WorkerSeen",
]
