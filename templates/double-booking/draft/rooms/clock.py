"""Times of day, as minutes after midnight."""


def to_minutes(text):
    hours, minutes = map(int, text.split(":"))
    if not (0 <= hours < 24 and 0 <= minutes < 60):
        raise ValueError(f"{text} is not a time of day")
    return hours * 60 + minutes


def to_text(minutes):
    return f"{minutes // 60:02}:{minutes % 60:02}"
