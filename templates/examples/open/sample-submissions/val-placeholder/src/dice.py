from random import randint


def roll(count):
    return sum(randint(1, 6) for _ in range(count))
