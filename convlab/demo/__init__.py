"""The demo: a model-written spare-parts suite, and rule-based stand-ins for an assistant and a user."""
