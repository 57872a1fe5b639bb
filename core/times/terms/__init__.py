"""List the grammar's terms: each is a pattern, with the slots of a ``Phrase`` that it fills.

Patterns ignore case, and a space in one stands for any short run of white space.
"""
