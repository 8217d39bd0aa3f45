from runs.models import Conversation


def waiting_count() -> int:
    return Conversation.objects.exclude(review_reason="").count()
