"""Natural reading of English and German: values in any spelling, contrast, affirming and denying.

Checks import these modules when they first need them, so that a literal gate does not pay for their patterns.
"""
