from runs.models import Conversation
from tests.support import making
from tests.support.asking import refuse, stream


def test_a_stored_run_keeps_the_sessions_of_an_endpoint_apart(transactional_db, chat_server):
    threads = []

    def answer(body):
        if body["q"] == "Crash":
            return refuse(500, "unknown part S-110")
        if "id" not in body:
            threads.append(body["q"])
        thread = body.get("id", len(threads))
        return stream({"text": "You have the "}, {"text": threads[thread - 1]}, {"thread_id": thread})

    server, suite = chat_server(answer), making.suite()
    for variant in ("Classic", "Nova"):
        making.case(suite, variant, {"user": variant}, {"user": "Which?", "expect": [{"about": variant}]})
    crash = {"user": "Crash", "expect": [{"mentions": "S-110"}]}
    making.case(suite, "crash", {"user": "Hello"}, crash, {"user": "Never sent"})
    target = making.target(server.url)
    target.settings = {
        "protocol": "http",
        "url": server.url,
        "memory": "their_id",
        "body": '{"q": "{{message}}", "id": "{{session}}"}',
        "reply_path": "text",
        "session_path": "thread_id",
    }
    target.save()
    run = making.gate(suite, target, repeats=2)
    making.play_waiting(run)

    assert sorted(Conversation.objects.values_list("verdict", flat=True)) == ["error"] * 2 + ["pass"] * 4
    assert (run.verdict, len(threads), len(server.requests)) == ("incomplete", 6, 12)
