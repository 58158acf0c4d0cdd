"""What headings and labels mean. A heading is never recognised by just a part of it, so
that `Net %`, `Running net` and `Buy-in paid` are not taken for what they mention."""

import re
import unicodedata
from functools import lru_cache

from ledger.amounts import CODES

# Written without spaces or accents. Within a role, an earlier line is preferred to a later.
_ROLES = {
    "name": (
        "player playername players playersname spieler spielername joueur jugador giocatore"
        " jogador speler spelare spiller pelaaja gracz hrac игрок",
        "name names fullname who person participant member attendee namen nom nombre nome naam"
        " namn navn nimi imie teilnehmer имя",
        "nickname playernickname firstname prenom vorname user username"
        " handle alias screenname displayname",
    ),
    "surname": ("lastname surname familyname nachname",),
    "date": (
        "date gamedate sessiondate nightdate dateplayed playdate dateofgame eventdate datum fecha"
        " data dato paivamaara pvm дата",
        "when day played playedon playedat datetime timestamp tag jour dia dag spieltag",
    ),
    "night": (
        "night nightno nightnumber nightid gamenight session sessionno sessionnumber sessionid"
        " gameno gamenumber gamenum gameid abend soiree sesion serata avond kvall",
        "game event week round spiel partie partida",
    ),
    "buy-in": (
        "totalbuyin totalbuyins buyintotal buyinstotal totalin totalbought totalboughtin"
        " totalinvested totalspent totalcost totalstaked totalbuy gesamteinsatz",
        "buyin buyinamount amountin moneyin boughtin bought buy in invested investment"
        " initialbuyin firstbuyin buyin1 1stbuyin einsatz einkauf mise cave entrada compra"
        " inleg inkoop insats inkop innkjop indskud wpisowe puntata закуп",
        "buyins buys buyinsamount",
        "initialstack startingstack startstack startingchips chipsin chipsbought stake staked"
        " entry entryfee cost spent putin start initial starting startingamount cashin",
    ),
    "rebuy": (
        "rebuy rebuys rebuyamount rebuysamount rebuytotal totalrebuys reload reloads topup topups"
        " addon addons reentry reentries extrabuyin extrabuyins additionalbuyin additionalbuyins"
        " nachkauf nachkaufe recave recaves recompra recompras",
    ),
    "rebuy count": (
        "rebuycount rebuyscount norebuys rebuyno rebuysno numrebuys noofrebuys numberofrebuys"
        " rebuytimes rebuysqty timesrebought",
    ),
    "buy-in count": (
        "buyincount buyinscount buyintimes nobuyins buyinsno numbuyins noofbuyins numberofbuyins"
        " entries bullets",
    ),
    "cash-out": (
        "totalcashout totalcashouts cashouttotal totalout totalpayout",
        "cashout cashouts cashedout cashoutamount amountout moneyout out cashed buyout leftwith"
        " walkedwith walkedawaywith walkaway takehome tookhome auszahlung ausgezahlt sortie"
        " salida retiro saida uscita uitbetaling utbetalning uttag udbetaling wyplata выход",
        "finalstack endingstack endstack finalamount endamount endingamount final ending end"
        " endedwith finishedwith closingstack endstand",
        "payout payouts prize prizes prizemoney returned",
        "finalchips endingchips endchips chipsout chipscashed finalcount chipcount stack chips",
        "cash",
    ),
    "net": (
        "net netresult netprofit netwin netwinnings netgain netamount netpl netwinloss netwonlost"
        " netprofitloss netgainloss pl pnl pandl plplayer playerpl profit profitloss profitorloss"
        " profitandloss plusminus wonlost winloss winlose wonorlost winorloss gainloss updown"
        " netto gewinnverlust gainperte neto beneficio lucro profitto zysk прибыль",
    ),
    # Either the result or what was taken home: the figures tell which.
    "winnings": (
        "result results outcome ergebnis resultat resultado risultato resultaat tulos wynik"
        " difference diff delta change wl результат",
        "winnings winning won win gain gains earnings amountwon gewinn ganancia ganancias"
        " vincita ganho winst vinst gevinst",
        "amount score betrag montant importe bedrag belopp",
    ),
    "lost": ("lost loss losses amountlost verlust perte perdida verlies forlust",),
    "chip value": ("chipvalue",),
    "currency": ("currency",),
}
_KEYS = {
    key: (role, rank)
    for role, lines in _ROLES.items()
    for rank, line in enumerate(lines)
    for key in line.split()
}
_START = "initial|starting|start|opening|beginning|issued"
_END = "final|ending|end|closing|finishing|returned|left|remaining"
_CHIPS = "stack|chips?|chipcount|count|balance|money|cash|total"
_PADDING = re.compile(
    r"\b(how much|did you|your|the|for|of|at|poker|session|game|night(ly)?|tonight|amt|amount"
    r"|value)\b"
)
# A note in brackets that makes the column something other than its heading says.
_TELLING = re.compile(r"[%#?]|\b(chips|count|times|paid|owed|running|cum|av|all|ytd|season|total)")
# A rank below that of any heading that is known as it stands.
LOOSE = 9
# How many ranks of each role keep their meaning with Total before or after them.
_SUMMED = {"buy-in": 3, "rebuy": 1, "cash-out": 5, "net": 1, "winnings": 2}
_TOTAL = (
    "totals?|sub ?totals?|sums?|summe|summa|gesamt|gesamtsumme|insgesamt|totaal|totale|totalt"
    "|totales|totaux|somme|suma|soma|razem|yhteensa|итого|checksum|averages?|avg|ytd|cumulative"
)
_SUMMARY = re.compile(
    rf"(.* )?({_TOTAL})( .*)?|(no (of )?|number of )?(games|nights|sessions|players)( played)?"
    r"|(best|worst|biggest|largest|highest|lowest|max|min|per) (win|loss|night|game|session)"
    r"|should be.*|(net|pot|cash|money|chips) (in|out|size|profit|result|check)|.*percent.*"
    r"|net|overall|all|all time|lifetime|season|balance|check|checks|diff|difference|discrepancy"
    r"|variance|error|missing|unaccounted|over short|mean|median|best|worst|rank|place|position"
    r"|played|attendance|count|wins|losses|roi|pot|bank|rake|tips?|summary|saldo|differenz"
    r"|kontrolle|durchschnitt|schnitt|moyenne|promedio|std dev|no|p l|plusminus|profit"
    r"|(19|20)\d\d( season| net)?|q[1-4]|last \d+( \w+)?|off by|\w+ check"
)
_BESIDE_TOTAL = (
    r"\d+|grand|running|night(ly)?|game|session|season|year|month|day|table|check|net|all|for|of"
    r"|the|to|date|pot|in|out|(buy|cash) ?(in|out)?s?|general|(jan|feb|mar|apr|may|ju[nl]|aug|sep"
    r"|oct|nov|dec)[a-z]*|balances?"
)
_TOTALS_ROW = re.compile(rf"(({_BESIDE_TOTAL}) )*({_TOTAL})( ({_BESIDE_TOTAL}|{_TOTAL}))*")
_REMARK = re.compile(
    r"notes?|comments?|remarks?|location|venue|where|host|hostedby|winner|loser|stakes|blinds"
    r"|type|gametype|weekday|month|year|hours|duration|time|ort|notiz|bemerkung|lieu|lugar|id"
    r"|description|category|currency|cost|hand|hands|deal|handno|dealer"
    r"|beschreibung|omschrijving|descri(pcion|zione|cao)|[ck]ategori[ae]|kosten|cout|cost[eo]|custo"
    r"|wahrung|devise|moneda|moeda|valuta"
)
_UNIT = re.compile(
    rf"\b(in )?({CODES}|kr|euros?|dollars|cents|pence)$|\b[dmy]{{2,4}} [dmy]{{2,4}} [dmy]{{2,4}}$"
)
_GROUP = re.compile(r"(poker|home)?(group|club|league|crew|circle|gruppe|groupe|grupo)(name|id)?")
_PAYMENT = re.compile(
    r"(re)?payments?|repaid|paid back|pay ?back|settle(d|ment|s)?( up| all balances)?|transfer"
    r"|reimburse(d|ment)|zahlung|remboursement|pago"
)
_NET_TOTAL = re.compile(
    r"(grand|season|net|overall)?(totals?|sum|summe|gesamt|totaal|totale|totalt)"
    r"(net|balance|profit|pl|result)?"
)
_MAYBE_TOTAL = re.compile(
    "|overall|balance|saldo|season|lifetime|alltime|money|cash|dollars|euros?"
)
_NICKNAME = re.compile("host|tips?|bank|pot|best|count|rank|place|winner|loser|dealer|ort|q[1-4]")


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text[:200].casefold()))
    text = re.sub(r"\+\s*/?\s*[-−–]|±", " plusminus ", text).replace("ø", "o").replace("ł", "l")
    text = text.replace("%", " percent ").replace("#", " no ")
    return " ".join(re.findall(r"[^\W_]+", text))


@lru_cache(maxsize=4096)
def key(heading: str) -> str:
    """A heading without its case, spacing, punctuation, unit or hint of a date's form."""
    words = _words(heading)
    return (_UNIT.sub("", words) or words).replace(" ", "")


@lru_cache(maxsize=4096)
def role_of(heading: str) -> tuple[str, int] | None:
    """What a column with this heading holds, and its rank among others that hold the same."""
    word = "" if heading.endswith("?") else key(heading)
    if word not in _KEYS and re.fullmatch(r"(\d(nd|rd|th|st))?(rebuy|buyin|addon)(no)?\d*", word):
        return "rebuy", 0
    return _KEYS.get(word)


def role_name(heading: str) -> str:
    return known[0] if (known := role_of(heading)) else ""


def likely_role(heading: str) -> tuple[str, int] | None:
    """As `role_of`, but also for a heading in more words: `Your name`, `Stack at start`."""
    if known := role_of(heading):
        return known
    text = heading[:200].casefold()
    text = re.sub(r"\(.*\)", lambda note: note[0] if _TELLING.search(note[0]) else "", text)
    if text.endswith("?") and not text.startswith("how much"):
        return None
    summed = re.fullmatch(r"(?:total|sum(?: of)?) (.+)|(.+) total", _words(text))
    role, rank = _KEYS.get(key(summed[1] or summed[2]), ("", 0)) if summed else ("", 0)
    if rank < _SUMMED.get(role, 0):
        # Beside a plain net, a total net may be the season's.
        return role, LOOSE if role == "net" else rank
    word = key(_PADDING.sub("", _words(text)))
    for role, when in (("buy-in", _START), ("cash-out", _END)):
        if re.fullmatch(f"({when})({_CHIPS})|({_CHIPS})({when})", word):
            return role, LOOSE
    role, rank = _KEYS.get(word, ("", 0))
    return (role, LOOSE) if role in ("name", "buy-in", "cash-out", "net") and rank < 2 else None


def is_stack(heading: str) -> bool:
    """Whether this heads a count of chips, rather than what may be a payment for them."""
    return "stack" in key(heading) or "chip" in key(heading)


def is_total(label: str) -> bool:
    """`Grand total` is one, but `Total Fish` may be a player."""
    return bool(_TOTALS_ROW.fullmatch(_words(label)))


def is_summary(label: str) -> bool:
    """Whether this labels a sum, a check or a statistic rather than a person or a night."""
    return bool(_SUMMARY.fullmatch(_words(label)))


def is_net_total(label: str) -> bool:
    """Whether this can only label the sum of someone's results."""
    return bool(_NET_TOTAL.fullmatch(key(label))) or role_of(label) == ("net", 0)


def may_be_net_total(label: str) -> bool:
    money = (likely_role(label) or "-")[0] in ("net", "winnings") or key(label).startswith("total")
    return "%" not in label and (money or bool(_MAYBE_TOTAL.fullmatch(key(label))))


def may_be_nickname(label: str) -> bool:
    """Whether this label of a summary or a remark is also something that people are called."""
    return bool(_NICKNAME.fullmatch(key(label)))


def is_group(heading: str) -> bool:
    return bool(_GROUP.fullmatch(key(heading)))


def is_payment(label: str) -> bool:
    return bool(_PAYMENT.fullmatch(_words(label)))


def says_cents(heading: str) -> bool:
    """`Net (cents)` and `All in cents` do, but a remark on `25 cents blinds` does not."""
    return bool(re.search(r"(?<!\d) (cents|pence|pennies)$", _words(heading)))


def hints_at_total(remark: str) -> bool:
    return is_summary(remark) or bool(re.search(r"balance|bilan|so far|to date", _words(remark)))


def says_running(title: str) -> bool:
    return bool(re.search(r"\b(running (total|balance|score)s?|cumulative)\b", _words(title)))


def is_remark(heading: str) -> bool:
    """Whether this heads something about a night. Won and Tag may be names."""
    role, rank = role_of(heading) or ("", 0)
    plain = (role in ("date", "net") and not rank) or (
        role in ("night", "buy-in", "cash-out") and rank < 3
    )
    return plain or bool(_REMARK.fullmatch(key(heading)))
