"""One module per kind of check, and the text matching that they share."""
