#!/usr/bin/env python3
"""Check a JSON Lines export's chain, balances and shuffles, by docs/format.md alone.

Usage: check_export.py BOOK.jsonl [RECEIPT]
"""

import hmac
import json
import re
import sys
from collections import Counter
from hashlib import sha256
from itertools import groupby

ENVELOPE = ["position", "transaction", "command", "stream", "version", "topic", "time", "digest"]
DEALING = ["hand.opened", "deal.shuffle-committed", "deal.stock-shuffled", "deal.cards-dealt"]
PACK = [rank + suit for suit in "SHDC" for rank in [*"23456789", "10", *"JQKA"]]


def sha(data):
    return sha256(data).hexdigest()


def require(holds, event, message):
    if not holds:
        sys.exit(f"Event {event['position']}: {message}")


def check_shuffle(hand, event, secrets):
    """The secrets are the ones committed to, and the hands came off the top of their shuffle."""
    opening, promised = hand[0]["opening"], hand[1]
    pledges = secrets.get("pledges", [])
    shown = [secrets["host"], *(pledge.get("secret", "") for pledge in pledges)]
    sealed = [promised["commitment"], *(p["commitment"] for p in promised.get("pledges", []))]
    for secret, seal in zip(shown, sealed, strict=True):
        require(not secret or sha(bytes.fromhex(secret)) == seal, event, "a commitment is broken")
    pack, key = PACK, bytes.fromhex("".join(shown))
    if opening["game"] == "carousel":
        pack = [*PACK, "JK"] * (1 if len(opening["names"]) == 2 else 2)
    if opening["game"] == "short-deck":
        pack = [card for card in PACK if card[0] not in "2345"]
    order = sorted(range(len(pack)), key=lambda n: hmac.digest(key, b"0:%d" % n, "sha256"))
    # Trash shuffles its discards later on, but only the first shuffle is of a known pack.
    stock, dealt = hand[2]["cards"], [c for b in hand[3:] if "seat" in b for c in b["cards"]]
    require(shown[0] and stock == [pack[n] for n in order], event, "not the secret's shuffle")
    require(dealt == stock[: len(dealt)], event, "the hands are not the top of the shuffle")


def check(lines, receipt):
    last, count, shuffles, held, hands = "0" * 64, 0, 0, Counter(), {}
    withheld, nights, secrets = set(), {}, {}
    for _, transaction in groupby(map(json.loads, lines), lambda event: event["transaction"]):
        drawn_on = set()
        for event in transaction:
            count, text, stream = count + 1, event["body"], event["stream"]
            last = sha("\n".join([last, *(str(event[key]) for key in ENVELOPE)]).encode())
            require((event["position"], event["hash"]) == (count, last), event, "the chain breaks")
            require(text is None or sha(text.encode()) == event["digest"], event, "a changed body")
            topic, body = event["topic"].split("/")[0], json.loads(text or "null")
            # Only tables and hands may keep anything back, and only until their night closes.
            if text is None:
                require(stream.startswith(("hand-", "table-")), event, "a body is withheld")
                withheld.add(stream)
            if receipt and count in (1, int(receipt[2])):
                require(count > 1 or body["book"] == receipt[1], event, "another book's receipt")
                require(count != int(receipt[2]) or last[:32] == receipt[3], event, "rewritten")
            if topic in ("night.chips-moved", "book.money-moved"):
                amount, source = body.get("chips", body.get("amount")), body["source"]
                whole = type(amount) is int and amount > 0 and source != body["target"]
                require(whole, event, "not a positive amount between two accounts")
                held.update({(stream, source): -amount, (stream, body["target"]): amount})
                drawn_on |= {(stream, source)} if source.startswith(("stack:", "pot:")) else set()
            elif topic in DEALING:
                hands.setdefault(stream, []).append(body)
            elif topic == "deal.secrets-kept" and body:
                secrets[stream] = body["secrets"]
            elif topic == "deal.secrets-revealed":
                require(stream not in withheld, event, "part of this finished hand is withheld")
                check_shuffle(hands.pop(stream), event, body["secrets"])
                shuffles += 1
            elif topic in ("night.closed", "night.cancelled"):
                # Poker's secrets are published by this, and not as each hand ends.
                for each in nights.pop(int(stream.partition("-")[2]), ()):
                    require(each not in withheld, event, "part of this closed night is withheld")
                    hand, kept = hands.pop(each, ()), secrets.pop(each, None)
                    if hand and hand[0]["opening"].get("cards") == "dealt":
                        check_shuffle(hand, event, kept)
                        shuffles += 1
            if topic in ("hand.opened", "table.opened"):
                nights.setdefault(body["night"], []).append(stream)
        require(all(held[account] >= 0 for account in drawn_on), event, "an account is overdrawn")
    require(count >= (int(receipt[2]) if receipt else 1), {"position": count + 1}, "missing")
    print(f"Good: {count} events, {shuffles} shuffles{', and the receipt' if receipt else ''}.")
    for (stream, account), amount in sorted(held.items()):
        if stream.startswith("book-") and amount:
            print(f"{account} {amount:+}")


if __name__ == "__main__":
    typed = "".join("".join(sys.argv[2:]).lower().split())
    receipt = re.search(r"ck1-([0-9a-f]{16})-(\d+)-([0-9a-f]{32})", typed)
    if len(sys.argv) < 2 or (typed and not receipt):
        sys.exit(__doc__)
    try:
        with open(sys.argv[1], encoding="utf-8-sig") as export:
            check(filter(str.strip, export), receipt)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        sys.exit(f"Cannot read {sys.argv[1]} as an export: {error!r}")
