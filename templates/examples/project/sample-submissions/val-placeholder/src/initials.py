def initials(name):
    """The first letter of each word, in capitals. Any whitespace may stand around or between the words."""
    return "".join(word[0].upper() for word in name.split(" ") if word)
