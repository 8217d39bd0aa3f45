"""A command that writes to standard output, for tests that close or break it."""

from convlab.commands.files import write_out

if __name__ == "__main__":
    write_out([b"cases"])
