"""Writes the table of test_special.c: special functions and their first three derivatives.

    python tests/numerics/reference.py [ROWS [SEED]] > tests/numerics/reference.inc

ROWS is the number of random rows for each function, so a larger one makes a sweep. Derivatives are
differences at 100 digits. mpmath's incomplete functions are too slow at large shapes, so the
textbook's fractions stand in for them, and are checked against them at the others.
"""

import itertools
import math
import random
import sys
from collections.abc import Callable, Iterator
from decimal import Decimal, getcontext

from mpmath import mp, mpf

mp.dps = getcontext().prec = 100
getcontext().Emin, getcontext().Emax = -(10**15), 10**15

Point = tuple[float, float, float]


def fraction(numerators: Iterator[Decimal]) -> mpf:
    """1 / (1 + n_1 / (1 + n_2 / ...)), by Lentz's method."""
    value, c, d, steady = Decimal(1), Decimal("1e999"), Decimal(1), 0
    for n in numerators:
        c, d = 1 + n / c or Decimal("1e-999"), 1 / (1 + n * d or Decimal("1e-999"))
        value *= c * d
        steady = steady + 1 if abs(c * d - 1) < Decimal("1e-92") else 0
        if steady == 2 or n == 0:
            break
    return mpf(str(value))


def gamma_tails(a: mpf, x: mpf) -> tuple[mpf, mpf]:
    """DLMF 8.9.1 and 8.9.2."""
    p, z = Decimal(str(a)), Decimal(str(x))
    factor = mp.exp(a * mp.log(x) - x - mp.loggamma(a))
    if x < a + 9:
        pairs = (
            (-(p + k) * z / (p + 2 * k), (k + 1) * z / (p + 2 * k + 2)) for k in itertools.count()
        )
        terms = (n / (p + 2 * k + 1) for k, pair in enumerate(pairs) for n in pair)
        lower = factor / a * fraction(terms)
        return lower, 1 - lower
    terms = (n / z for k in itertools.count(1) for n in (k - p, k))
    upper = factor / x * fraction(terms)
    return 1 - upper, upper


def beta_tails(a: mpf, b: mpf, x: mpf, y: mpf) -> tuple[mpf, mpf]:
    """DLMF 8.17.22."""
    if x * (b + 9) > y * (a + 9) * (1 + mpf("1e-50")):
        return beta_tails(b, a, y, x)[::-1]
    p, q, z = (Decimal(str(v)) for v in (a, b, x))
    pairs = (
        (-(p + k) * (p + q + k) / (p + 2 * k), (k + 1) * (q - k - 1) / (p + 2 * k + 2))
        for k in itertools.count()
    )
    terms = (n * z / (p + 2 * k + 1) for k, pair in enumerate(pairs) for n in pair)
    log_beta = mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)
    log_x, log_y = (mp.log(x), mp.log1p(-x)) if x < y else (mp.log1p(-y), mp.log(y))
    lower = mp.exp(a * log_x + b * log_y - log_beta) / a * fraction(terms)
    return lower, 1 - lower


def tails(a: mpf, b: mpf, x: mpf) -> tuple[mpf, mpf]:
    """A b of 0 stands for the gamma function, and a negative x for 1 + x."""
    if b == 0:
        return gamma_tails(a, x)
    return beta_tails(a, b, x, 1 - x) if x > 0 else beta_tails(a, b, 1 + x, -x)


def check_against_mpmath(a: float, b: float, x: float) -> None:
    if max(a, b) < 300 and x > 0:
        theirs = mp.betainc(a, b, 0, x, True) if b else mp.gammainc(a, 0, x, True)
        assert mp.almosteq(tails(mpf(a), mpf(b), mpf(x))[0], theirs, 1e-50), (a, b, x)


def less_a_constant(both: tuple[mpf, mpf], lower: bool, log: bool, is_most: bool) -> mpf:
    """A tail. One that is near 1 is given less 1, so that its differences keep their digits."""
    tail, other = both if lower else both[::-1]
    if log:
        return mp.log1p(-other) if is_most else mp.log(tail)
    return -other if is_most else tail


def derivatives(f: Callable[[mpf], mpf], step: mpf) -> list[mpf]:
    v = [f(k * step) for k in range(-2, 3)]
    third = (v[4] - 2 * v[3] + 2 * v[1] - v[0]) / 2
    return [v[2], (v[3] - v[1]) / (2 * step), (v[3] - 2 * v[2] + v[1]) / step**2, third / step**3]


def secant(f: Callable[[mpf], mpf], s: mpf) -> mpf:
    before, f_before, s = s, f(s), s + mpf("1e-20")
    while abs(s - before) > mpf("1e-55") * (1 + abs(s)):
        f_s = f(s)
        before, f_before, s = s, f_s, s - f_s * (s - before) / (f_s - f_before)
    return s


def write(name: str, options: tuple[bool, ...], at: Point, along: Point, values: list[mpf]) -> None:
    groups = (", ".join(repr(float(v)) for v in group) for group in (at, along, values))
    flags = ", ".join(str(int(option)) for option in options)
    print(f"{{{name}, {flags}, " + ", ".join(f"{{{group}}}" for group in groups) + "},")


def rounded(x: float, digits: int = 3) -> float:
    return float(f"{x:.{digits}g}")


def shape(rng: random.Random) -> float:
    whole = rng.choice([1, 2, 3, 10, 50])
    return rounded(rng.choice([10 ** rng.uniform(-8, 8), 10 ** rng.uniform(-1, 3), whole]))


def random_point(rng: random.Random, is_beta: bool) -> Point:
    """Near the mean, far from it, or on the border of a regime."""
    a, b = shape(rng), shape(rng) if is_beta else 0
    size, odds = (a * b / (a + b), (a + 2) / (b + 2)) if b else (a, a + 2)
    if rng.random() < 0.7:
        deviations = rng.choice([rng.gauss(0, 2), rng.gauss(0, 12), -4, 4]) / math.sqrt(1 + size)
        odds *= math.exp(rng.choice([deviations, deviations, rng.uniform(-40, 15)]))
    if not b:
        return a, b, rounded(odds, 8)
    return a, b, rounded(odds / (1 + odds) if odds < 1 else -1 / (1 + odds), 8)


def direction(rng: random.Random, at: Point) -> Point:
    """One operand moves, or all do, each in proportion to its size."""
    moving = rng.choice([(0,), (1 if at[1] else 0,), (2,), (0, 1, 2)])
    weights = (1, -0.5, -2) if len(moving) > 1 else (1, 1, 1)
    a, b, x = (rounded(at[k] * weights[k], 1) * (k in moving) + 0.0 for k in range(3))
    return a, b, x


def moved(at: Point, along: Point, t: mpf) -> list[mpf]:
    return [v + t * d for v, d in zip(at, along, strict=True)]


def write_tail(rng: random.Random, at: Point, lower: bool, log: bool) -> None:
    check_against_mpmath(*at)
    along, is_most = direction(rng, at), tails(*map(mpf, at))[not lower] > 0.5
    values = derivatives(
        lambda t: less_a_constant(tails(*moved(at, along, t)), lower, log, is_most), mpf("1e-16")
    )
    values[0] += is_most and not log
    write("BETA" if at[1] else "GAMMA", (lower, log), at, along, values)


def write_inverse(rng: random.Random, at: Point, lower: bool, log: bool) -> None:
    a, b, x = at
    both = tails(*map(mpf, at))
    is_most = both[not lower] > 0.5
    p = float(less_a_constant(both, lower, log, is_most) + (is_most and not log))
    if abs(p) < 1e-290 or (not log and p > 1 - 1e-4):
        return
    start = mp.log(x) if not b else mp.log(x / (1 - mpf(x)) if x > 0 else (1 + mpf(x)) / -x)
    along = direction(rng, (a, b, p))

    def solution(t: mpf) -> mpf:
        a_t, b_t, p_t = moved((a, b, p), along, t)

        def miss(s: mpf) -> mpf:
            x = mp.exp(s) if not b else mp.sigmoid(s) if s < 0 else -mp.sigmoid(-s)
            log_tail = less_a_constant(tails(a_t, b_t, x), lower, True, is_most)
            return log_tail - (p_t if log else mp.log(p_t))

        return secant(miss, start) if b else mp.exp(secant(miss, start))

    values = derivatives(solution, mpf("1e-20"))
    write("INVERSE_BETA" if b else "INVERSE_GAMMA", (lower, log), (a, b, p), along, values)


def write_bessel(rng: random.Random, name: str, scaled: bool) -> None:
    nu = rng.choice([10 ** rng.uniform(-8, 2), rng.uniform(-4, 40), rng.choice([-2, 0, 0.5, 1, 3])])
    x = rng.choice([10 ** rng.uniform(-8, 8 if scaled else 2.8), rng.uniform(0, 40), 30])
    at = rounded(nu), 0, rounded(x)
    along = rng.choice([(1, 0, 0), (0, 0, at[2]), (1, 0, -at[2])])

    def value(t: mpf) -> mpf:
        nu, _, x = moved(at, along, t)
        if name == "BESSEL_I":
            return mp.besseli(nu, x) * mp.exp(-x * scaled)
        return mp.besselk(nu, x) * mp.exp(x * scaled)

    values = derivatives(value, mpf("1e-20"))
    if 1e-290 < abs(values[0]) < 1e290:
        write(name, (scaled, False), at, along, values)


def main(rows: int = 80, seed: int = 1) -> None:
    print("/* Written by reference.py. */")
    rng = random.Random(seed)
    for is_beta, row in itertools.product((False, True), range(rows)):
        write_tail(rng, random_point(rng, is_beta), row % 2 == 0, row % 4 < 2)
    for is_beta, row in itertools.product((False, True), range(rows // 2)):
        write_inverse(rng, random_point(rng, is_beta), row % 2 == 0, row % 4 < 2)
    for name, row in itertools.product(("BESSEL_I", "BESSEL_K"), range(rows // 2)):
        write_bessel(rng, name, row % 2 == 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
