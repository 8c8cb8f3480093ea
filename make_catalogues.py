"""Bring templates/languages/*.po up to date with the source: python3 run.py catalogues

`python make_catalogues.py fr` rewrites only the catalogues that it names.
A new message is added with no translation, and one that the source no longer has is removed.
"""

import ast
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, pofile

from sensorykit.report import notebooks, prose

ROOT = Path(__file__).resolve().parent
CATALOGUES = ROOT / "templates" / "languages"
LANGUAGES = ("fr", "de", "es")
# These use `plural` for text that stays English.
ENGLISH_ONLY = ("cli.py", "course", "widgets", "study/display.py")
PLURAL_RULES = {"fr": "(n > 1)", "de": "(n != 1)", "es": "(n != 1)"}
HEADER = """\
# The wording of sensorykit's reports. The translations are model-made, and no native speaker
# has checked them. Keep every name in braces as it is.
msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=2; plural={rule};\\n"

"""

Id = str | tuple[str, str]


def source_messages() -> dict[Id, str]:
    """Every message that a report can print, with the first file that has it."""
    places: dict[Id, str] = {}
    for file in sorted((ROOT / "sensorykit").rglob("*.py")):
        name = file.relative_to(ROOT / "sensorykit").as_posix()
        if not name.startswith(ENGLISH_ONLY):
            for text in _in_code(file.read_text(encoding="utf-8")):
                places.setdefault(text, f"sensorykit/{name}")
    for file in sorted((ROOT / "templates").glob("*.ipynb")):
        notebook = notebooks.load(file)
        code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        for text in [*prose.paragraphs(notebook), *_in_code(code)]:
            places.setdefault(text, f"templates/{file.name}")
    return places


def _in_code(code: str) -> Iterator[Id]:
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: call.lineno):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        texts = [argument.value for argument in call.args if isinstance(argument, ast.Constant)]
        if name == "message" and texts:
            yield str(texts[0])
        elif name == "plural" and len(texts) >= 2:
            yield str(texts[0]), str(texts[1])


def read(language: str) -> Catalog:
    """The entries of a language's catalogue, if it has one yet."""
    file = CATALOGUES / f"{language}.po"
    return pofile.read_po(io.StringIO(file.read_text("utf-8") if file.exists() else ""))


def update(language: str, messages: dict[Id, str]) -> int:
    """Rewrite a catalogue, and return the number of messages that it does not translate."""
    known = {entry.id: entry.string for entry in read(language)}
    catalogue = Catalog()
    for text, place in messages.items():
        entry = catalogue.add(text, known.get(text), locations=[(place, None)])
        entry.flags.clear()
    body = io.BytesIO()
    pofile.write_po(body, catalogue, omit_header=True, width=100)
    header = HEADER.format(language=language, rule=PLURAL_RULES[language]).encode("utf-8")
    CATALOGUES.mkdir(exist_ok=True)
    (CATALOGUES / f"{language}.po").write_bytes(header + body.getvalue().rstrip() + b"\n")
    return sum(not any(known.get(text) or "") for text in messages)


if __name__ == "__main__":
    messages = source_messages()
    for language in sys.argv[1:] or LANGUAGES:
        print(f"{language}.po: {update(language, messages)} of {len(messages)} are not translated")
