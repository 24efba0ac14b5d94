from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.writeup.dates import dates_in
from studio.writeup.languages import in_digits

SPELLINGS = ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d %B %Y", "%b %d, %Y", "%Y/%m/%d 10:30", "%Y%m%d")


@given(st.dates(date(2000, 1, 1), date(2099, 12, 31)), st.sampled_from(SPELLINGS))
def test_a_date_is_among_the_readings_of_any_spelling(day, spelling):
    assert day in dates_in(f"on {day.strftime(spelling)}.")


@given(st.text("0123456789 ./-年月日十〇二mayo²٣"))
def test_any_text_is_read(text):
    assert all(1900 <= day.year <= 2099 for day in dates_in(text, 2026))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("二〇二六年十二月二十五日", "2026年12月25日"), ("第一百零五至一百一十行", "第105至110行"), ("一些行", "一些行")],
)
def test_chinese_numerals(text, wanted):
    assert in_digits(text) == wanted
