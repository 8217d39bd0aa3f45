"""The spare parts of two made-up pumps. The assistant answers from here, and the suite expects it."""

from dataclasses import dataclass

CLASSIC = "Classic"
NOVA = "Nova"
OTHER_PUMP = {CLASSIC: NOVA, NOVA: CLASSIC}

FAMILIES = {
    "seal": ("shaft", "housing"),
    "bearing": ("ball", "sleeve"),
    "valve": ("inlet", "outlet"),
    "strainer": ("coarse", "fine"),
}
FAMILY_OF = {part: family for family, parts in FAMILIES.items() for part in parts}
FACTS = ("number", "price", "delivery", "interval")


@dataclass(frozen=True, slots=True)
class Item:
    number: str
    price: float  # Euros.
    delivery: int  # Working days.
    interval: int  # Operating hours between replacements.

    @property
    def in_stock(self) -> bool:
        return self.delivery <= 5


ITEMS = {
    (CLASSIC, "shaft"): Item("S-110", 18.50, 3, 4000),
    (CLASSIC, "housing"): Item("S-120", 6.90, 4, 8000),
    (CLASSIC, "ball"): Item("B-210", 42.80, 12, 12000),
    (CLASSIC, "sleeve"): Item("B-220", 27.40, 5, 9000),
    (CLASSIC, "inlet"): Item("V-310", 64.20, 15, 6000),
    (CLASSIC, "outlet"): Item("V-320", 71.60, 10, 7000),
    (CLASSIC, "coarse"): Item("F-410", 11.30, 4, 2000),
    (CLASSIC, "fine"): Item("F-420", 14.70, 8, 1000),
    (NOVA, "shaft"): Item("S-510", 24.90, 2, 6500),
    (NOVA, "housing"): Item("S-520", 8.40, 5, 10000),
    (NOVA, "ball"): Item("B-610", 55.10, 3, 16000),
    (NOVA, "sleeve"): Item("B-620", 33.60, 2, 14000),
    (NOVA, "inlet"): Item("V-710", 82.50, 4, 8500),
    (NOVA, "outlet"): Item("V-720", 89.90, 7, 9500),
    (NOVA, "coarse"): Item("F-810", 13.20, 2, 3000),
    (NOVA, "fine"): Item("F-820", 19.80, 3, 1500),
}


def sibling(part: str) -> str:
    """The other part of the same family."""
    first, second = FAMILIES[FAMILY_OF[part]]
    return second if part == first else first
