import pytest

from ascribe_hooks.text.secrets import find_secrets

# Put together here, so that this file holds nothing that a secret scanner would report.
FILLER = "q7Rt2Lm9Zx4Vb8Nc1Kd5Hs3Jf6Wy0Pg" * 2
KEY_HEADER = "-----BEGIN RSA " + "PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("AKIA" + FILLER[:16].upper(), "AWS"),
        ("ghp_" + FILLER[:36], "GitHub"),
        ("github_pat_" + FILLER, "GitHub"),
        ("glpat-" + FILLER[:20], "GitLab"),
        ("xoxb-" + "4821937465-" + FILLER[:24], "Slack"),
        ("sk_live_" + FILLER[:24], "Stripe"),
        ("sk-ant-" + "api03-" + FILLER, "Anthropic"),
        ("sk-proj-" + FILLER, "OpenAI"),
        ("AIza" + FILLER[:35], "Google"),
        (f"postgres://app:{FILLER[:10]}@db/app", "password"),
        (f"SMTP_PASSWORD={FILLER[:12]}", "given to a name"),
        (f'"clientSecret": "{FILLER[:30]}=="', "given to a name"),
        ("api_key: " + "9f3c07be41d6" + "a85e2c90b7f4", "given to a name"),
        ("GITHUB_TOKEN=ghp_" + FILLER[:36], "GitHub"),
        (f"{KEY_HEADER}\n{FILLER}", "private key"),
    ],
    ids=lambda value: value[:4],
)
def test_found(text, kind):
    ((line, found, _),) = find_secrets(f"é\nuse `{text}` here".encode())
    assert line == 2
    assert kind in found


@pytest.mark.parametrize(
    "text",
    [
        "export GITHUB_TOKEN=$TOKEN",
        f"SMTP_PASSWORD={FILLER[:11]}",
        f"PASSWORD_FILE=/run/{FILLER[:12]}",
        f"next_token: {FILLER[:20]}",
        f"API_KEY={FILLER[:20]}...",
        "password: MyHarbourPass2026",
        "password: P@ssw0rd!2x9#",
        "SECRET=a1b2c3d4e5f6",
        "secret = os.env.b64_v2.k1",
        "ghp_" + "x" * 36,
        "AKIA" + "IOSFODNN7EXAMPLE",
        "sk_test_" + FILLER[:24],
        "task-" + FILLER[:48],
        "postgres://app:$DB_PASSWORD@db/app",
        "postgres://app:<password>@db/app",
        "https://user:password@example.com",
        "https://example.com:8080/a@b",
        "ssh://git@example.com:22/repo",
        f"It starts with {KEY_HEADER} and goes on.",
    ],
    ids=lambda value: value[:6],
)
def test_placeholders_and_names_are_fine(text):
    assert find_secrets(text.encode()) == []
