"""Names that earlier releases offered, at the places where they offered them. Nothing in studio imports these.

This folder is on `studio.__path__`, so `forwards/intake.py` is what `import studio.intake` finds.
"""
