"""Setting a target up from pasted cURL commands. They are only read: nothing is run, no file is opened."""
