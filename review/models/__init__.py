from review.models.candidates import Candidate, Decision, Fault, Note, Promotion
from review.models.judging import JudgedReply, Label, Opinion
from review.models.traffic import Screened, TrafficCount

__all__ = [
    "Candidate",
    "Decision",
    "Fault",
    "JudgedReply",
    "Label",
    "Note",
    "Opinion",
    "Promotion",
    "Screened",
    "TrafficCount",
]
