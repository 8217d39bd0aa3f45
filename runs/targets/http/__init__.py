"""Any endpoint that takes JSON by POST."""
