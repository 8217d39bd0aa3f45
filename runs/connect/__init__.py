"""The pages on which targets are set up and tried."""
