"""The few words that must be known in each language: those for a line, yes and no, small numbers and the months."""

import re
import unicodedata
from functools import lru_cache

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Scripts that put no space between words."""
START = r"(?<!(?=\w)[\0-\u0dff])"
END = r"(?!(?=\w)[\0-\u0dff])"
"""The edges of a word. The scripts that come after these in Unicode may touch one."""

LINE_BEFORE = (
    r"lines?|lns?\.?|ll?\.?|l[ií]neas?|lignes?|linhas?|rig(?:a|he)|zeilen?|regels?|lini[aeiy]+|wiersz\w{0,3}|baris"
    r"|satır|dòng|строк\w{0,3}|ряд\w{2,4}|ال?سطر|سطر|خط|שורה|पंक्ति|लाइन|บรรทัด(?:ที่)?|라인|줄|行"
)
LINE_AFTER = r"行目|行|번째 ?줄|번 ?줄|줄|행|\. ?satır"

_NO = re.compile(
    rf"{START}(?:no|not|never|neither|nor|none|nothing|without|cannot|\w{{2,6}}n['’]t|(?:is|was|are|ca|do)nt"
    r"|unavailable|invisible|hidden|absent|missing|false|omit\w{0,4}|lacks?|(?:leaves?|left) out|unknown"
    r"|ni|sin|ocult[oa]s?|não|nem|non|pas|aucune?|nicht|kein\w{0,2}|nein|niet|geen|nie|tidak|không|değil|yok"
    rf"|не|нет|ні|لا|غير|ليس|לא|नहीं){END}|[不没沒未无無否✗✘❌]|ない|ません|없|않|아니|안 |ไม่"
)
_YES = re.compile(
    rf"{START}(?:yes|true|visible|can see|s[ií]|sim|visível|visibil[ei]|oui|ja|sichtbar|да|вид\w{{2,4}}){END}"
    r"|可见|可見|是|はい|보임|[✓✔✅]"
)
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen",
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    "zéro un deux trois quatre cinq six sept huit neuf dix onze douze",
    "zero um dois três quatro cinco seis sete oito nove dez onze doze",
    "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    "零 一 二 三 四 五 六 七 八 九 十 十一 十二 十三 十四 十五 十六",
)
_NUMBERS = {word: value for words in _NUMBER_WORDS for value, word in enumerate(words.split())} | {"两": 2, "兩": 2}
del _NUMBERS["once"], _NUMBERS["un"], _NUMBERS["um"]  # Far more often they are other words.
_SPELLED = "|".join(sorted(_NUMBERS, key=len, reverse=True))
NUMBER = rf"(?<![\d.-]){START}(?:\d{{1,7}}(?![.,–-]?\d|[a-z])|(?<!二)(?:{_SPELLED})(?![-十]){END})"
_NUMERALS = "[〇零一二三四五六七八九十百]{1,5}"
_COUNTED = rf"第(?:{_NUMERALS}[、至到和—-]?){{1,4}}行|{_NUMERALS}[年月日号]"
_MONTHS = (
    "jan ene gen янв", "feb fev фев", "mar maa мар", "apr abr avr апр", "may mai mag mei мая", "jun juin giu июн",
    "jul juil lug июл", "aug ago aou авг", "sep set сен", "oct okt out ott окт", "nov ноя", "dec dez dic des дек",
)  # fmt: skip


def denials(text: str) -> int:
    """How many words in it say no."""
    return len(_NO.findall(text.lower()))


def affirms(text: str) -> bool:
    return _YES.search(text.lower()) is not None


def is_bare_yes_or_no(text: str) -> bool:
    """It holds one word for yes or for no, or a denied yes, and nothing else."""
    rest, denied = _NO.subn("", text.lower())
    return denied < 2 and not re.search(r"\w", _YES.sub("", rest)) and not (denied and _YES.match(text.lower()))


def number_of(written: str) -> int:
    return int(written) if written.isdecimal() else _NUMBERS[written]


def _chinese_number(found: re.Match[str]) -> str:
    digits = found[0].translate(str.maketrans("〇零一二三四五六七八九", "00123456789"))
    if not (parts := re.fullmatch(r"(?:(\d)百0?)?(\d?十)?(\d)?", digits)):
        return digits  # A year is given digit by digit.
    hundreds, tens, ones = parts.groups()
    return str(100 * int(hundreds or 0) + 10 * int(tens[:-1] or 1 if tens else 0) + int(ones or 0))


def in_digits(text: str) -> str:
    """With the Chinese numerals of a date, or of "line number so and so", as digits."""
    return text if text.isascii() else re.sub(_COUNTED, lambda run: re.sub(_NUMERALS, _chinese_number, run[0]), text)


@lru_cache(maxsize=256)
def month_of(word: str) -> int | None:
    bare = "".join(c for c in unicodedata.normalize("NFKD", word.lower()) if not unicodedata.combining(c))
    return next((number for number, starts in enumerate(_MONTHS, 1) if bare.startswith(tuple(starts.split()))), None)
