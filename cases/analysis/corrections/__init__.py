"""The way out of a wrong verdict: small changes to a case that would pass a reply, or fail it."""
