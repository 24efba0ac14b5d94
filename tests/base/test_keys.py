import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base.keys import find_keys, may_hold_key, redact_keys

BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PREFIXES = [
    "sk-",
    "sk-ant-api03-",
    "sk-proj-",
    "sk-or-v1-",
    "AIza",
    "ghp_",
    "github_pat_",
    "hf_",
    "gsk_",
    "xai-",
    "xoxb-",
]
KEYS = [*(prefix + BODY for prefix in PREFIXES), "AKIA" + BODY.upper()[:16], "sk_" + "live_" + BODY]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("around", ["{}", "KEY={} ", '"{}"', "line\\n{}\\n", "Bearer {}", "MY_{}", "\x1b[1m{}"])
def test_a_key_is_found_wherever_it_stands(key, around):
    redacted = redact_keys(around.format(key))
    assert BODY[:12].lower() not in redacted.lower()
    assert redacted.count("[REDACTED") == 1


@pytest.mark.parametrize(
    "text",
    [
        "task-" + BODY,
        "sk-learn-is-a-library-for-machine-learning",
        "sk-ant-api03-" + "x" * 30,
        "sk-ant-" + "your-api-key-goes-here-please",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "QUJD" * 20 + "/AIza" + BODY,
        "toolu_01" + BODY,
        "Bearer $TOKEN",
    ],
)
def test_lookalikes_are_left_alone(text):
    assert find_keys(text) == []


def test_a_private_key_goes_whole_and_lines_stay():
    text = "-----BEGIN " + f"PRIVATE KEY-----\n{BODY}\n{BODY}\n-----END\n"
    assert redact_keys(text) == "[REDACTED: private key]\n\n\n-----END\n"
    assert BODY not in json.loads(redact_keys(json.dumps(text)))


@given(st.lists(st.sampled_from([*KEYS, "sk-", " ", "\n", '"', "\\", "é"])).map(" ".join))
def test_redaction_keeps_json_valid_and_leaves_no_key(text):
    redacted = json.loads(redact_keys(json.dumps(text)))
    assert find_keys(redacted) == []
    assert redacted.count("\n") == text.count("\n")


@pytest.mark.parametrize("token", ["Bearer " + BODY, "ya29." + BODY, f"eyJ{BODY}.eyJ{BODY}.{BODY}"])
@pytest.mark.parametrize("before", [f"é {BODY} ", "proxy/headers/authorization/"])
def test_tokens_of_several_parts_are_found_after_any_text(before, token):
    assert redact_keys(f"{before}{token} 例").endswith("token] 例")


@given(
    st.lists(st.sampled_from([*KEYS, "Bearer ", BODY, "-----BEGIN " + "PRIVATE KEY-----", " ", "\r\n", "é"])).map(
        "".join
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
)
def test_the_look_at_a_files_bytes_misses_no_key(text, encoding):
    assert may_hold_key(text.encode(encoding)) or not find_keys(text)
