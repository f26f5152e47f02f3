import pytest

from wordrace_shared.runtime.public_url import parse_public_url
from wordrace_shared.runtime.settings import SettingsError


@pytest.mark.parametrize(
    ("typed", "origin", "prefix"),
    [
        ("", "", ""),
        ("https://example.org/", "https://example.org", ""),
        ("HTTPS://Example.ORG:443/Games/wordrace/", "https://example.org", "/Games/wordrace"),
        ("http://example.org:80//a//b", "http://example.org", "/a/b"),
        ("https://example.org:80", "https://example.org:80", ""),
        ("http://[FD00::1]:8000/~ann", "http://[fd00::1]:8000", "/~ann"),
        ("https://straße.example/wörter", "https://xn--strae-oqa.example", "/w%C3%B6rter"),
        ("https://example.org/w%c3%b6rter", "https://example.org", "/w%C3%B6rter"),
    ],
)
def test_an_address_is_taken_as_typed_and_given_as_a_browser_sends_it(typed, origin, prefix):
    assert parse_public_url(typed) == (origin, prefix)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("example.org/wordrace", "must start with https://"),
        ("example.org:8000", "must start with https://"),
        ("wss://example.org", "must start with https://"),
        ("https://example.org/?game=1", "query"),
        ("https://example.org/#play", "fragment"),
        ("https://a.example,https://b.example", "one address"),
        ("https://", "host"),
        ("https://my site", "host"),
        ("https://example.org:port", "port"),
        ("https://example.org:70000", "port"),
        ("https://ann:hunter2@example.org", "password"),
        ("https://example.org/a;b", "path"),
        ('https://example.org/"$title"', "path"),
        ("https://example.org/%2e%2e/a", "path"),
        ("https://example.org/api/v1", "home page"),
    ],
)
def test_an_address_that_cannot_work_is_refused_with_the_reason(typed, reason):
    with pytest.raises(SettingsError, match=f"WORDRACE_PUBLIC_URL is not valid: .*{reason}") as bad:
        parse_public_url(typed)
    assert "hunter2" not in str(bad.value)
