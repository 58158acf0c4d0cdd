"""The base of everything that a book stores."""

from typing import ClassVar

from msgspec import Struct

TOPICS: dict[str, type["Fact"]] = {}


class Fact(Struct, frozen=True, omit_defaults=True):
    """Something that happened.

    Its topic, `area.what-happened/version`, and its fields are part of the stored format. Defaults
    are left out when it is stored, so they are part of the format too.
    """

    topic: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "topic" in vars(cls) and TOPICS.setdefault(cls.topic, cls) is not cls:
            raise TypeError(f"Two events have the topic {cls.topic}")
