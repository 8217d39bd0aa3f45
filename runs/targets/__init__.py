"""One package per protocol that an assistant, a judge or a simulated user can be reached by."""
