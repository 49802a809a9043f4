import pytest

from postmortem_lsp.settings import Settings, load_settings, settings_file
from tests.support.cli import postmortem, refusal_of


def configure(text):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_bytes(text.encode())


def test_the_environment_outranks_the_file(monkeypatch):
    configure('\ufeffnotify = "off"\r\nidle_minutes = 5\r\n[model]\r\nname = "small"\r\n')
    monkeypatch.setenv("POSTMORTEM_IDLE_MINUTES", "7")
    monkeypatch.setenv("POSTMORTEM_MODEL_BASE_URL", "http://127.0.0.1:1/v1")
    settings = load_settings()
    assert (settings.notify, settings.idle_minutes) == ("off", 7)
    assert (settings.model.name, settings.model.base_url) == ("small", "http://127.0.0.1:1/v1")


def test_an_editor_cannot_name_an_endpoint():
    chosen = Settings().with_editor({"notify": "all", "model": {"base_url": "http://127.0.0.1:1"}})
    assert chosen == Settings(notify="all")


def test_excerpts_can_be_turned_off_for_good():
    configure("excerpts = false")
    timeline = postmortem("demo", "show").stdout
    assert "pytest" in timeline
    assert "invoice" not in timeline


@pytest.mark.parametrize(
    ("text", "cause"), [("excerpt = false", "excerpt"), ('notify = "x"', "notify"), ("=", "line 1")]
)
def test_a_mistake_in_the_file_is_named(text, cause):
    configure(text)
    message = refusal_of("demo")
    assert "config.toml" in message
    assert cause in message
