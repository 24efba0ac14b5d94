from math import ceil


def scale(recipe, factor):
    scaled = {item: amount * factor for item, amount in recipe.items()}
    return {item: ceil(amount) if item == "eggs" else amount for item, amount in scaled.items()}
