"""A gate's report, the same whether files, a stored run or a server produced it, and its writers.

Only `stored` and `simulation` import Django.
"""
