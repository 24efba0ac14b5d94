"""The checks on the write-up. They decide form and fact, and leave meaning to a person.

So a `met` that rests on prose is provisional, `unmet` needs a blank or a false fact, and the rest is `review`.
"""
