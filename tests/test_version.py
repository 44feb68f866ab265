from importlib.metadata import distributions

from tfidf_cli import version


def test_the_versions_are_those_that_the_packages_state():
    stated = {
        name: next((found.version for found in distributions(name=name)), "none")
        for name in version._DISTRIBUTIONS
    }
    assert stated.items() <= version.environment().items()


def test_the_first_folder_on_the_path_decides_a_version(tmp_path, monkeypatch):
    (tmp_path / "Firecrawl_Anydoc-9.1+local.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "missing")
    assert version.environment.__wrapped__()["firecrawl-anydoc"] == "9.1+local"
