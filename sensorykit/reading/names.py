"""What panels call their columns and answers, in the main European languages.

A header counts only as a whole, give or take words such as "code" and "name": "Rank" is a
serving order and "Rank odour" is not. Words are listed in lower case, without accents or spaces.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from ..words import squash

_FILLER = (
    "code codes codigo codice kode kod id identifier name names nom nombre nome naam navn namn "
    "nazwa number num numero nummer no nr n unique display label de du del della do da bezeichnung"
)
_HEADERS = {
    "assessor": "assessor assesor judge panelist panellist panelista paneliste panelliste "
    "panelmember panellid juge jure sujet subject subj participant participante observer provador "
    "taster tester rater evaluator evaluateur evaluador avaliador degustateur degustador catador "
    "juez sujeto giudice assaggiatore valutatore soggetto prufer pruefer pruferin prufperson "
    "verkoster proband teilnehmer beoordelaar proever proefpersoon dommer deltager bedomare "
    "domare arvioija oceniajacy hodnotitel julgador consumer consommateur consumidor respondent "
    "biralo degustator ocenjevalec κριτησ δοκιμαστησ дегустатор эксперт nj cj",
    "maybe assessor": "who wer person user expert initials name nom nombre nome naam "
    "navn firstname lastname surname email emailaddress username",
    "product": "product produit producto produkt prodotto produto prod tuote "
    "produs proizvod termek urun προιον продукт",
    "sample": "sample echantillon muestra amostra campione probe prove prov monster muster nayte "
    "probka vzorek vzorka uzorak minta proba numune δειγμα образец "
    "testproduct testsample",
    "maybe product": "treatment traitement tratamiento tratamento trattamento behandlung stimulus "
    "formulation formula prototype recipe variant variety cultivar brand item",
    "replicate": "replicate rep repl repeat repetition replica replication repeticion repeticao "
    "ripetizione wiederholung wdh replikat herhaling gentagelse gjentak upprepning toisto "
    "powtorzenie opakovani ismetles repetare tekrar messwiederholung επαναληψη повтор",
    "session": "session seance sesion sessao sessione sitzung sessie sesjon sesja durchgang round "
    "runde run trial visit sitting",
    "attribute names": "attribute attribut atributo attributo attribuut descriptor descripteur "
    "descrittore descritor deskriptor merkmal eigenschaft egenskab egenskap variable question "
    "characteristic parameter parametre parametro property criterion kriterium",
    "scores": "score value response rating answer intensity result note valeur reponse intensite "
    "valor puntuacion respuesta nota valore punteggio wert bewertung intensitat waarde verdi "
    "vaerdi varde",
    "serving order": "order servingorder serveorder presentationorder sampleorder tastingorder "
    "productorder sequence seq position pos sampleposition servingposition designposition "
    "presentationposition serving servingrank ordre ordredepresentation ordredeservice "
    "rangdepresentation orden ordendepresentacion ordem ordine reihenfolge volgorde raekkefolge "
    "rekkefolge ordning kolejnosc orderofpresentation orderserved ordredepassage",
    "rank": "rank rang rango",
    "blinding code": "blinding blind blindingcode threedigit 3digit random code codigo codice kode",
    "previous product": "previous previousproduct previoussample prev prevproduct prevsample "
    "preceding precedent produitprecedent predecessor carryover anterior vorganger",
    "first product": "servedfirst firstserved presentedfirst firstpresented tastedfirst "
    "firsttasted servienpremier premierservi zuerstgereicht servidoprimero",
    "row number": "row rownames index id obs observation record line ligne zeile no nr unnamed "
    "responseid sn sno slno srno serial",
    "day": "date datum fecha dato day jour dia giorno tag dag testdate sessiondate testday",
    "date or time": "datetime timestamp startdate enddate starttime endtime started finished "
    "submitted completiondate completiontime elapsed elapsedtime heure hora uhrzeit "
    "durationinseconds durationseconds duration duree dauer seconds lastmodifiedtime year",
    "time": "time timepoint temps tiempo tempo zeit zeitpunkt tijd tid week month",
    "comments": "comment commentaire comentario commento commenti kommentar kommentare remark "
    "remarque bemerkung bemerkungen opmerking opmerkingen observaciones observacoes freetext",
    "test details": "test study project panel booth cabin cabine station block bloc set sampleset "
    "triad triade triada section batch lot sampletype status progress trialname completed",
    "site": "site location lab laboratory city country centre center standort labor laboratoire "
    "laboratorio lieu ville pays ciudad pais stadt factory usine werk",
    "assessor details": "gender sex sexe sexo geschlecht age alter edad agegroup locationlatitude "
    "locationlongitude",
    "summary": "mean average avg moyenne mittelwert promedio sum total",
    "control": "control reference ref temoin kontrolle referenz controlproduct controlsample "
    "versus vs against opponent comparator contre gegen",
    "odd": "odd oddsample oddone oddoneout differentsample correctsample correctcode "
    "correctanswer target key",
}
_EDGE = f"(?:{'|'.join(_FILLER.split())}){{0,3}}"
_EXACT = {word: meaning for meaning, words in _HEADERS.items() for word in words.split()}
_EXACT["nr"] = "replicate or row number"
_PATTERNS = {
    meaning: re.compile(
        f"{_EDGE}(?:{'|'.join(w for w in words.split() if w not in _FILLER.split())})"
        f"(?:s|es|en)?{_EDGE}"
    )
    for meaning, words in _HEADERS.items()
}

ASSESSOR = ("assessor", "maybe assessor")
PRODUCT = ("product", "sample", "maybe product")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


YOUR = word_set("your votre ton ihr dein su tu seu suo tuo uw je dit ditt")
PICKED = word_set("chosen choice selected picked answer response guess choisi reponse")
TRIALS = word_set("trials ntrials numberoftrials comparisons essais versuche")
MAYBE_TRIALS = word_set("n total ntotal outof tests ntests numberoftests triads attempts")
TEST, CONTROL = word_set("test"), word_set("control ctrl reference ref")
RIGHT = word_set(
    "right correct ncorrect numbercorrect correctanswers hits juste richtig correcto goed "
    "correcte correcta bonne"
)
CHOSEN = word_set("chosen nchosen timeschosen successes success count yes choisi x") | RIGHT
WRONG = word_set("wrong incorrect incorrecto incorrecte incorrecta fausse fout")
YES = word_set("yes y true t oui ja si sim vrai wahr verdadero x checked ticked") | TEST | RIGHT
NO = (
    word_set("no n false f c non nein nee nej nei nao faux falsch falso unchecked")
    | CONTROL
    | WRONG
)
NO_DIFFERENCE = word_set(
    "nodifference nodiff nd same equal tie tied both neither none nopreference dontknow identical "
    "pasdedifference pasdepreference egal identique gleich keinunterschied keinepraferenz igual "
    "sindiferencia semdiferenca uguale nessunadifferenza geenverschil ingenforskel"
)
SUMMARY = word_set(
    "mean means average avg panelmean panelaverage grandmean overallmean grandtotal median stdev "
    "stddev standarddeviation moyenne ecarttype mittelwert promedio gemiddelde gennemsnit "
    "total totals sum summe gesamt"
)
# These are also people's names and initials, or brands.
MAYBE_SUMMARY = word_set("min max sd std se n count all media overall")
_ALSO_DESCRIPTORS = word_set(
    "rank rang rango round runde run date dates time brand set block lab test line linen index "
    "carryover tag duration duree dauer formula age key target total"
)
PREFERRED = word_set(
    "preferred prefer preference prefere preferee bevorzugt praferenz preferido preferida "
    "preferencia preferito voorkeur choice chosen choix choisi wahl eleccion scelta winner"
)
# The headers of a trial's two products.
SIDES = [
    (
        word_set("winner won gagnant gewinner sieger ganador"),
        word_set("loser lost perdant verlierer perdedor"),
    ),
    (word_set("preferred chosen selected better"), word_set("other rejected worse")),
    (
        word_set("first premier erste erstes primero"),
        word_set("second deuxieme zweite zweites segundo"),
    ),
    (word_set("left gauche links izquierda"), word_set("right droite rechts derecha")),
]
SIDE_WORDS = frozenset("ab").union(*SIDES[2], *SIDES[3])
COMPARISON = word_set("test comparison comparaison vergleich pair")
GOODS = word_set("wine cheese beer bread coffee tea juice yoghurt yogurt cream lotion chocolate")
_DESCRIPTORS = re.compile(
    r"\b(sweet|sour|bitter|salt|acid|umami|astring|aroma|odou?r|smell|flavou?r|taste\b|texture|"
    r"colou?r|creamy|firm|crisp|juicy|fruit|stick|greas|silk|thick|liking|overall|intens|attr|"
    r"sucre|amer\b|sale\b|gout|odeur|suss|sauer|salz|geruch|dulce|amargo|sabor|dolce|amaro|zoet)"
)
_EVERYDAY = 1 / 8  # of a vocabulary has such a word; far fewer surnames do, as Firmin does
_PROTOCOLS = {
    "triangle": "triang|dreieck|driehoek",
    "tetrad": "tetrad",
    "duo-trio": "duotrio",
    "2-afc": "(2|two)afc",
    "3-afc": "(3|three)afc",
}
_LIKING = re.compile(
    r"liking|\b(you|overall) like\b|^like$|\bhedoni|\bedonic|accept[ae](nce|bilit|tion)|"
    r"appreciation|\bpreference|\bpreferred|akzeptanz|gefallen|beliebtheit|gesamturteil|"
    r"aceptacion|aceptabilidad|\bagrado|aceitacao|gradimento|gradevolezza|waardering|"
    r"overall opinion|^(oal|ol)$"
)
_OVERALL = word_set("overall global globale general generale gesamt total totale algemene")
_IDEAL = word_set("ideal ideale idealen ideales ideaal idealprodukt idealproduct")
_NO_ANSWER = word_set(
    "na notapplicable doesnotapply noanswer noresponse missing nottasted didnottaste nottested "
    "notserved notassessed notrated skipped refused nonapplicable sansobjet sansreponse "
    "pasdereponse keineangabe ka nichtzutreffend trifftnichtzu noaplica noaplicable sinrespuesta "
    "naoseaplica nonapplicabile nvt nietvantoepassing dontknow donotknow cantsay cannotsay "
    "nesaispas nesaitpas nsp weissnicht nosabe nose nsnc naosei nonso weetniet"
)
_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=4096)
def meaning(header: str) -> str | None:
    """What a header suggests that its column holds, if anything.

    >>> meaning("Unique_Panelist_ID"), meaning("Séance"), meaning("Session length")
    ('assessor', 'session', None)
    """
    if re.fullmatch(r"#|Unnamed: \d+|\.\.\.\d+|level_\d", header):
        return "row number"
    word = squash(header)
    if word.isdigit():
        return None
    if word.endswith(("comment", "comments")):
        return "comments"
    if re.search("timestamp|time(spent|taken)|responsetime", word):
        return "date or time"
    if re.search("(your|votre)(age|gender|sex)|^age(in)?(years|ans)|howold", word):
        return "assessor details"
    if word in _EXACT:
        return _EXACT[word]
    return next((name for name, pattern in _PATTERNS.items() if pattern.fullmatch(word)), None)


def is_known(header: str) -> bool:
    """Whether a header is made of our own words alone, and so holds nobody's name."""
    word = squash(header)
    return word in _EXACT or any(pattern.fullmatch(word) for pattern in _PATTERNS.values())


def is_liking(header: str) -> bool:
    """Whether a header says that its answers are liking or preference.

    >>> [is_liking(h) for h in ("Informed.liking", "Appréciation", "Cardboard-like")]
    [True, True, False]
    """
    return bool(_LIKING.search(" ".join(words_in(header))))


def is_overall_liking(header: str) -> bool:
    """Whether a liking score is that of the whole product, and not of its colour or its taste."""
    words = words_in(header)
    return len(words) == 1 or not _OVERALL.isdisjoint(words)


def is_ideal(label: str) -> bool:
    """Whether a product is called Ideal, My ideal juice or the like."""
    return has_word(label, _IDEAL)


def says_no_answer(text: str) -> bool:
    """Whether the words of an answer say that there is none.

    >>> says_no_answer("0 - N/A"), says_no_answer("Don't know (9)"), says_no_answer("0 - None")
    (True, True, False)
    """
    return "".join(words_in(text)) in _NO_ANSWER


def words_in(text: str) -> list[str]:
    """The words of a header or a name, each as `squash` gives it.

    >>> words_in("AnnaBerg's copy_2")
    ['anna', 'berg', 's', 'copy']
    """
    return [squash(word) for word in re.findall(r"[^\W\d_]+", _HUMP.sub(" ", text[:200]))]


def has_word(header: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint([squash(header), *words_in(header)])


def is_also_descriptor(header: str) -> bool:
    """Whether only the column's structure can tell what this header means."""
    return squash(header) in _ALSO_DESCRIPTORS


def hints(header: str) -> set[str | None]:
    """What single words of a header suggest, as in "Which sample is this?". It proves nothing."""
    return {meaning(word) for word in words_in(header)}


def are_descriptors(texts: Iterable[str]) -> bool:
    """Whether some of these headers or labels are everyday words for what a panel scores."""
    known = [bool(_DESCRIPTORS.search(" ".join(words_in(text)))) for text in islice(texts, 100)]
    return any(known) and sum(known) >= _EVERYDAY * len(known)


def protocol(text: str) -> str | None:
    """The difference test that a header or a cell names.

    >>> protocol("Duo trio test"), protocol("Sweet")
    ('duo-trio', None)
    """
    return next((name for name, sign in _PROTOCOLS.items() if re.search(sign, squash(text))), None)


def is_arrangement(label: str) -> bool:
    """Whether a label lists the samples of one trial.

    >>> [is_arrangement(label) for label in ("AAB", "B-A-A-B", "482 193 755", "ABC", "Brie")]
    [True, True, True, False, False]
    """
    return bool(re.fullmatch(r"[ab]{2,4}|[rtc]{2,4}|[xy]{2,4}|(\d{3}){2,4}", squash(label)))


def is_bookkeeping(attribute: str) -> bool:
    """Whether a name in the long layout's column of attributes is surely no descriptor."""
    kinds = (
        "comments",
        "day",
        "date or time",
        "serving order",
        "previous product",
        "blinding code",
    )
    return meaning(attribute) in kinds and not is_also_descriptor(attribute)
