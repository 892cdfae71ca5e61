"""Writes the coefficients of Temme's expansion, which src/numerics/incomplete_centre.c includes.

    python tools/uniform_expansion.py > src/numerics/incomplete_centre.inc

f = zeta / u satisfies f - zeta f' = f^3 + skew zeta f^2 - spread zeta^2 f, and skew^2 is
1 - 4 spread. So its n-th coefficient is a polynomial in the spread, times the skew for odd n.
"""

from fractions import Fraction
from itertools import zip_longest

TERMS = 14

Polynomial = list[Fraction]
SKEW_SQUARED = [Fraction(1), Fraction(-4)]


def total(*terms: Polynomial) -> Polynomial:
    return [sum(column, Fraction()) for column in zip_longest(*terms, fillvalue=Fraction())]


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    return total(*([Fraction()] * i + [c * d for d in q] for i, c in enumerate(p)))


def product(f: list[Polynomial], g: list[Polynomial]) -> list[Polynomial]:
    """Of two series, as far as f goes. Two odd terms each bring a skew."""

    def term(i: int, j: int) -> Polynomial:
        return times(times(f[i], g[j]), SKEW_SQUARED if i % 2 and j % 2 else [Fraction(1)])

    return [total(*(term(i, n - i) for i in range(n + 1))) for n in range(len(f))]


def coefficients() -> list[Polynomial]:
    f = [[Fraction(1)]]
    for n in range(1, TERMS + 1):
        f.append([])
        square = product(f, f)
        skewed = square[n - 1] if n % 2 else times(square[n - 1], SKEW_SQUARED)
        spread = times(f[n - 2], [Fraction(), Fraction(-1)]) if n > 1 else []
        f[n] = [-c / (n + 2) for c in total(product(square, f)[n], skewed, spread)]
    return f[1:]


if __name__ == "__main__":
    print("/* Written by tools/uniform_expansion.py. */")
    for row in coefficients():
        lines = [", ".join(repr(float(c)) for c in row[i : i + 3]) for i in range(0, len(row), 3)]
        print("{" + ",\n ".join(lines) + "},")
