from django.db import models

from runs.models.conversations import Conversation


class KeptReply(models.Model):
    """A stored reply as an example, where the text that a case's own examples hold does not say enough."""

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="kept", db_index=False)
    number = models.PositiveIntegerField()  # Of its turn, or 0 for the whole conversation.
    right = models.BooleanField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["conversation", "number"], name="reply_is_kept_once")]

    def __str__(self) -> str:
        return f"{self.conversation}, turn {self.number}"
