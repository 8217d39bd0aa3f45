"""Rasa's REST channel as its API describes it, with messages that rasa-sdk makes."""

from collections import defaultdict

from pydantic import BaseModel
from rasa_sdk.executor import CollectingDispatcher

from tests.peers import recital


class UserMessage(BaseModel, extra="forbid"):
    sender: str
    message: str
    metadata: dict = {}


def add_to(app):
    trackers = defaultdict(list)

    @app.post("/webhooks/rest/webhook")
    def receive(user: UserMessage):
        trackers[user.sender].append(user.message)
        dispatcher = CollectingDispatcher()
        if user.message == "buttons":
            dispatcher.utter_message(text="Here it is.")
            dispatcher.utter_message(image="https://example.com/seal.png")
            dispatcher.utter_message(text="Did that help?", buttons=[{"title": "Yes", "payload": "/affirm"}])
        elif user.message != "fail":  # The channel logs an action's error, and answers with no message.
            dispatcher.utter_message(text=recital(trackers[user.sender]))
        return [
            {"recipient_id": user.sender, **{key: value for key, value in message.items() if value}}
            for message in dispatcher.messages
        ]
