"""Messages keep their values, and are worded by a catalogue when they are shown."""

import datetime
import pickle

import pandas as pd
import pytest

import sensorykit as sk
from sensorykit import languages, messages, words
from sensorykit.messages import Who, message, plural, worded

ITALIAN = """
msgid "{products} differ by {size}."
msgstr "{size} è la differenza tra {products}."

msgid "{n} apple"
msgid_plural "{n} apples"
msgstr[0] "{n} mela"
msgstr[1] "{n} mele"
"""


@pytest.fixture
def add_catalogue(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSORYKIT_SETTINGS", str(tmp_path))
    (tmp_path / "languages").mkdir()
    return lambda code, text: (tmp_path / "languages" / f"{code}.po").write_text(text, "utf-8")


def difference():
    products = words.listing(["A", "{B}", "{n} apple"])
    return message("{products} differ by {size}.", products=products, size=words.number(1.5))


def test_a_lab_adds_a_language_and_labels_stay_as_they_are(add_catalogue):
    add_catalogue("it", ITALIAN)
    before = pickle.loads(pickle.dumps(difference()))
    with languages.using("it"):
        assert before == difference() == "A, {B} and {n} apple differ by 1.50."
        assert worded(before) == "1,50 è la differenza tra A, {B} e {n} apple."
        counted = [worded(plural("{n} apple", "{n} apples", n)) for n in (1, 12000)]
        assert counted == ["1 mela", "12.000 mele"]
        assert words.p_phrase(0.0001) == "p < 0,001"
        assert words.date(datetime.date(2024, 3, 9)) == "9 marzo 2024"
    assert worded(before) == before


def test_a_lab_rewords_our_english(add_catalogue):
    add_catalogue("en", 'msgid "These data are simulated."\nmsgstr "Made-up data."\n')
    note = sk.simulate.profile().notes[0]
    assert (note, worded(note)) == ("These data are simulated.", "Made-up data.")


def test_a_translation_with_an_unknown_place_is_refused(add_catalogue):
    add_catalogue("it", 'msgid "{a} won."\nmsgstr "{a.upper} ha vinto."\n')
    with languages.using("it"), pytest.raises(sk.DataError, match=r"it\.po.*\{a\.upper\}"):
        worded(message("{a} won.", a="A"))


def test_an_unknown_language_is_refused():
    with pytest.raises(sk.DataError, match="There is no language 'klingon'"):
        sk.use_language("Klingon")


def test_a_column_keeps_its_messages():
    table = pd.DataFrame({"note": messages.column([difference(), ""])})
    assert isinstance(pd.concat([table, table])["note"].iloc[2], messages.Text)


def test_people_are_found_inside_lists():
    text = message("{who} and {product}", who=words.listing([Who("Al"), Who("Bo")]), product="Al")
    assert list(messages.people(text)) == ["Al", "Bo"]
