"""The forms of the editor and of terms."""
