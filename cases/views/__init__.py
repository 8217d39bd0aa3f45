"""The pages of the editor, of terms, and of a case's history and comments."""
