from django.urls import path

from review.views import candidates, faults, judges, labels, lists, promotion

urlpatterns = [
    path("review/", lists.queue, name="review"),
    path("review/decided/", lists.decided, name="review_decided"),
    path("review/drafts/", lists.drafts, name="review_drafts"),
    path("review/sample/", lists.sample, name="review_sample"),
    path("review/faults/", faults.faults, name="review_faults"),
    path("review/faults/change/", faults.change, name="review_faults_change"),
    path("review/next/", candidates.next_one, name="review_next"),
    path("review/<int:pk>/", candidates.candidate, name="candidate"),
    path("review/<int:pk>/claim/", candidates.claim, name="candidate_claim"),
    path("review/<int:pk>/decide/", candidates.decide, name="candidate_decide"),
    path("review/<int:pk>/undo/", candidates.undo, name="candidate_undo"),
    path("review/<int:pk>/assign/", candidates.assign, name="candidate_assign"),
    path("review/<int:pk>/note/", candidates.note, name="candidate_note"),
    path("review/<int:pk>/separate/", candidates.separate, name="candidate_separate"),
    path("review/<int:pk>/similar/", candidates.similar, name="candidate_similar"),
    path("review/<int:pk>/promotion/", promotion.promotion, name="promotion"),
    path("review/<int:pk>/promotion/proof/", promotion.proof, name="promotion_proof"),
    path("review/<int:pk>/promotion/prove/", promotion.prove, name="promotion_prove"),
    path("review/<int:pk>/promotion/finish/", promotion.finish, name="promotion_finish"),
    path("cases/<int:pk>/origin/", promotion.origin, name="case_origin"),
    path("review/judges/", judges.judges, name="judges"),
    path("review/judges/try/", judges.try_on_labels, name="judge_try"),
    path("review/judges/warning/", judges.warning, name="judge_warning"),
    path("review/judges/<int:pk>/", judges.judge, name="judge"),
    path("review/judges/<int:pk>/stop/", judges.stop_trying, name="judge_stop"),
    path("review/judges/<int:pk>/blind/", labels.blind, name="judge_blind"),
    path("conversations/<int:pk>/marks/", labels.marks, name="judge_marks"),
    path("conversations/<int:pk>/marks/set/", labels.mark, name="judge_mark"),
]
