"""Serve them all on a free port, and print it."""

import socket

import uvicorn
from fastapi import FastAPI

from tests.peers import a2a_agent, ag_ui_agent, chains, model_apis, rasa_channel

app = FastAPI()
for module in (a2a_agent, ag_ui_agent, chains, model_apis, rasa_channel):
    module.add_to(app)
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="critical", lifespan="off")).run([listener])
