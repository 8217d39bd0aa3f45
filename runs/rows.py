from cases.rows import update_rows

__all__ = ["update_rows"]
