from studio.base.diffs import unified_diff


def test_a_diff_holds_no_key():
    key = "ghp_" + "a1B2" * 9
    assert unified_diff("f", "", f"token = {key}\n").endswith("+token = [REDACTED: GitHub token]\n")
