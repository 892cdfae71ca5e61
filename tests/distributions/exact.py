"""Judges values and slopes of distributions with mpmath, for the tests beside this file.

    exact.py values < LINES      family d|p|q lower log ARGUMENTS value
    exact.py slopes < LINES      family d|p|q lower log ARGUMENTS STEPS value SLOPES

Numbers are hexadecimal. SLOPES are the first three derivatives in t, at ARGUMENTS + t STEPS. This
prints each line that is wrong, and then the number of lines.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from mpmath import atan2, exp, expm1, inf, log, log1p, loggamma, mp, mpf, ncdf, pi

mp.dps = 90
EPSILON, LEAST, GREATEST = map(
    mpf, (sys.float_info.epsilon, sys.float_info.min, sys.float_info.max)
)
Tails = tuple[mpf, mpf]


def fraction(numerators: Iterator[mpf]) -> mpf:
    """1 / (1 + a1 / (1 + a2 / ...)), by Lentz's method. mpmath's series fail at large shapes."""
    value = c = mpf(1)
    d, calm = mpf(0), 0
    for a in numerators:
        c, d = 1 + a / c, 1 / (1 + a * d)
        value *= c * d
        calm = calm + 1 if abs(c * d - 1) < 1000 * mp.eps else 0
        if calm == 2:
            break
    return 1 / value


def log_beta(a: mpf, b: mpf) -> mpf:
    return loggamma(a) + loggamma(b) - loggamma(a + b)


def gamma_tails(a: mpf, x: mpf) -> Tails:
    """DLMF 8.9.1 and 8.9.2."""

    def below() -> Iterator[mpf]:
        for m in count():
            yield -(a + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
            yield (m + 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))

    def above() -> Iterator[mpf]:
        # The even part, whose denominators are x - a + 1, x - a + 3 and so on.
        for m in count(1):
            yield m * (a - m) / ((x - a + 2 * m - 1) * (x - a + 2 * m + 1))

    kernel = exp(a * log(x) - x - loggamma(a))
    if x < a + 20:
        lower = kernel / a * fraction(below())
        return lower, 1 - lower
    upper = kernel / (x - a + 1) * fraction(above())
    return 1 - upper, upper


def beta_tails(a: mpf, b: mpf, x: mpf, y: mpf) -> Tails:
    """DLMF 8.17.22, where y is 1 - x."""

    def numerators() -> Iterator[mpf]:
        for m in count():
            yield -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
            yield (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))

    if x * (b + 1) > y * (a + 1):
        return beta_tails(b, a, y, x)[::-1]
    lower = exp(a * log(x) + b * log(y) - log_beta(a, b)) / a * fraction(numerators())
    return lower, 1 - lower


def symmetric(lower: Callable[[mpf], mpf], z: mpf) -> Tails:
    return lower(z), lower(-z)


def normal_tails(z: mpf) -> Tails:
    return symmetric(ncdf, max(min(z, 1e100), -1e100))


def hazard_tails(hazard: mpf) -> Tails:
    hazard = min(hazard, 10 * GREATEST)
    return -expm1(-hazard), exp(-hazard)


def t_tails(x: mpf, df: mpf) -> Tails:
    lesser = beta_tails(df / 2, mpf(0.5), df / (df + x * x), x * x / (df + x * x))[0] / 2
    return (lesser, 1 - lesser) if x < 0 else (1 - lesser, lesser)


def log_normal(x: mpf, mean: mpf, sd: mpf) -> mpf:
    return -(((x - mean) / sd) ** 2) / 2 - log(2 * pi * sd**2) / 2


def log_gamma(x: mpf, shape: mpf, scale: mpf) -> mpf:
    return (shape - 1) * log(x) - x / scale - shape * log(scale) - loggamma(shape)


def log_f(x: mpf, m: mpf, n: mpf) -> mpf:
    odds = m * x / n
    return m / 2 * log(odds) - (m + n) / 2 * log1p(odds) - log(x) - log_beta(m / 2, n / 2)


def log_binomial(x: mpf, y: mpf, p: mpf) -> mpf:
    """Of x successes and y failures, in any order."""
    return x * log(p) + y * log1p(-p) - log_beta(x + 1, y + 1) - log1p(x + y)


def log_failures(x: mpf, size: mpf, p: mpf) -> mpf:
    return log_binomial(size, x, p) - log1p(x / size)


class Family(NamedTuple):
    """The first two take a point inside the support, and all three the parameters."""

    log_density: Callable[..., mpf]
    tails: Callable[..., Tails]
    support: Callable[..., tuple[mpf, mpf]] = lambda *_: (0, inf)
    discrete: bool = False


def anywhere(*_: mpf) -> tuple[mpf, mpf]:
    return -inf, inf


FAMILIES = {
    "norm": Family(log_normal, lambda x, m, s: normal_tails((x - m) / s), anywhere),
    "lnorm": Family(
        lambda x, m, s: log_normal(log(x), m, s) - log(x),
        lambda x, m, s: normal_tails((log(x) - m) / s),
    ),
    "unif": Family(
        lambda _, a, b: -log(b - a),
        lambda x, a, b: ((x - a) / (b - a), (b - x) / (b - a)),
        lambda a, b: (a, b),
    ),
    "exp": Family(lambda x, rate: log(rate) - rate * x, lambda x, rate: hazard_tails(rate * x)),
    "weibull": Family(
        lambda x, k, s: log(k / x) + k * log(x / s) - (x / s) ** k,
        lambda x, k, s: hazard_tails((x / s) ** k),
    ),
    "cauchy": Family(
        lambda x, m, s: -log(pi * s * (1 + ((x - m) / s) ** 2)),
        lambda x, m, s: symmetric(lambda z: atan2(1, -z) / pi, (x - m) / s),
        anywhere,
    ),
    "logis": Family(
        lambda x, m, s: -log(s) - 2 * log(2 * mp.cosh((x - m) / (2 * s))),
        lambda x, m, s: symmetric(lambda z: 1 / (1 + exp(-z)), (x - m) / s),
        anywhere,
    ),
    "gamma": Family(log_gamma, lambda x, a, s: gamma_tails(a, x / s)),
    "chisq": Family(lambda x, n: log_gamma(x, n / 2, 2), lambda x, n: gamma_tails(n / 2, x / 2)),
    "beta": Family(
        lambda x, a, b: (a - 1) * log(x) + (b - 1) * log1p(-x) - log_beta(a, b),
        lambda x, a, b: beta_tails(a, b, x, 1 - x),
        lambda *_: (0, 1),
    ),
    "t": Family(
        lambda x, n: -(n + 1) / 2 * log1p(x * x / n) - log(n) / 2 - log_beta(n / 2, mpf(0.5)),
        t_tails,
        anywhere,
    ),
    "f": Family(
        log_f, lambda x, m, n: beta_tails(m / 2, n / 2, m * x / (m * x + n), n / (m * x + n))
    ),
    "binom": Family(
        lambda x, n, p: log_binomial(x, n - x, p),
        lambda x, n, p: beta_tails(n - x, x + 1, 1 - p, p),
        lambda n, _: (0, n),
        discrete=True,
    ),
    "pois": Family(
        lambda x, m: log_gamma(m, x + 1, 1), lambda x, m: gamma_tails(x + 1, m)[::-1], discrete=True
    ),
    "nbinom": Family(log_failures, lambda x, n, p: beta_tails(n, x + 1, p, 1 - p), discrete=True),
    "nbinom_mu": Family(
        lambda x, n, m: log_failures(x, n, n / (n + m)),
        lambda x, n, m: beta_tails(n, x + 1, n / (n + m), m / (n + m)),
        discrete=True,
    ),
    "geom": Family(
        lambda x, p: log_failures(x, 1, p),
        lambda x, p: hazard_tails(-(x + 1) * log1p(-p)),
        discrete=True,
    ),
}


class Function(NamedTuple):
    family: Family
    kind: str
    lower: bool
    log: bool

    def density(self, x: mpf, *parameters: mpf) -> mpf:
        least, greatest = self.family.support(*parameters)
        y = self.family.log_density(x, *parameters) if least <= x <= greatest else -inf
        return y if self.log else exp(max(y, -1e4))

    def probability(self, x: mpf, *parameters: mpf) -> mpf:
        least, greatest = self.family.support(*parameters)
        if x >= greatest or x < least or (x == least and not self.family.discrete):
            tails = mpf(x >= greatest), mpf(x < greatest)
        else:
            tails = self.family.tails(x, *parameters)
        meant, other = tails if self.lower else tails[::-1]
        if not self.log:
            return meant
        return log(meant) if meant < other else log1p(-other)

    def at(self, *arguments: mpf) -> mpf:
        return (self.density if self.kind == "d" else self.probability)(*arguments)


def judge_quantile(f: Function, numbers: Sequence[mpf]) -> str | None:
    """The probability, or one a few roundings from it, is reached within 1e-11 of the value."""
    p, *parameters, x = numbers
    if f.family.discrete:
        ends = [x - 1, x] if abs(x) < 1e11 else [mp.floor(x * (1 + s * 1e-11)) for s in (-1, 1)]
    else:
        ends = [x + side * (1e-11 * abs(x) + LEAST) for side in (-1, 1)]
    if mp.isinf(x):
        ends = [x, mp.sign(x) * GREATEST]
    low, high = sorted(f.probability(end, *parameters) for end in ends)
    slack = 16 * EPSILON * abs(p) + LEAST
    if f.family.discrete:  # On a jump, to the accuracy of a tail, either side will do.
        slack += 2e-12 * (-p if f.log else min(p, 1 - p))
    return None if low - slack <= p <= high + slack else f"between {low:.17g} and {high:.17g}"


def nudged(f: Function, arguments: Sequence[mpf]) -> Iterator[list[mpf]]:
    """The arguments with each in turn a few roundings away, for functions that magnify those."""
    for i in range(f.family.discrete, len(arguments)):
        yield [x * (1 + 2 * EPSILON * (i == j)) for j, x in enumerate(arguments)]


def judge_value(f: Function, numbers: Sequence[mpf]) -> str | None:
    """It must be within 1e-11, and what nudging the arguments would change."""
    *arguments, value = numbers
    if mp.isnan(value):
        return "not NaN"
    if f.kind == "q":
        return judge_quantile(f, numbers)
    exact = f.at(*arguments)
    if value == float(exact):
        return None
    excess = abs(value - exact) - 1e-11 * max(abs(exact), f.kind == "d" and f.log) - LEAST
    if excess > 0:
        changes = (abs(f.at(*near) - exact) for near in nudged(f, arguments))
        excess -= sum(filter(mp.isfinite, changes))
    return None if mp.isfinite(exact) and excess <= 0 else f"{exact:.17g}"


def exact_slopes(
    f: Function, arguments: Sequence[mpf], steps: Sequence[mpf], ours: Sequence[mpf]
) -> list[mpf]:
    def along(t: mpf) -> mpf:
        first, *parameters = (x + t * step for x, step in zip(arguments, steps, strict=True))
        if f.kind != "q":
            return f.at(first, *parameters)
        # A step of Newton's method from our Taylor polynomial doubles its digits.
        x = sum(slope * t**k / mp.factorial(k) for k, slope in enumerate(ours))
        reached = f.probability(x, *parameters)
        rate = exp(f.family.log_density(x, *parameters) - (reached if f.log else 0))
        return x + (first - reached) / (rate if f.lower else -rate)

    # Central differences, over far less than the distance in which the function bends.
    bends = [abs(ours[k] / ours[1]) ** (1 / (k - 1)) for k in (2, 3) if ours[1]]
    h = mpf(1e-14) / max([1, *bends])
    a, b, c, d = (along(k * h) for k in (-1.5, -0.5, 0.5, 1.5))
    return [(c - b) / h, (a - b - c + d) / (2 * h**2), (d - 3 * c + 3 * b - a) / h**3]


def judge_slopes(f: Function, numbers: Sequence[mpf]) -> str | None:
    """Each must be within 1e-10, and what nudging the arguments would change."""
    half = (len(numbers) - 4) // 2
    arguments, steps, ours = numbers[:half], numbers[half:-4], numbers[-4:]
    if not all(map(mp.isfinite, ours)):
        return "finite"
    exact = exact_slopes(f, arguments, steps, ours)
    # A derivative may pass through 0, so the value and the lower derivatives set a floor.
    ends = filter(mp.isfinite, f.family.support(*arguments[1:]) if f.kind == "q" else [])
    floor = 1e-13 * max(abs(ours[0]), f.kind == "d" and f.log, *map(abs, ends))
    for k, slope in enumerate(exact):
        excess = abs(ours[k + 1] - slope) - 1e-10 * abs(slope) - floor
        if excess > 0:
            others = (exact_slopes(f, near, steps, ours) for near in nudged(f, arguments))
            if excess > sum(abs(other[k] - slope) for other in others):
                return f"{slope:.17g} at order {k + 1} ({float(abs(ours[k + 1] / slope - 1)):.0e})"
        floor += 1e-11 * abs(slope)
    return None


def main() -> None:
    judge = {"values": judge_value, "slopes": judge_slopes}[sys.argv[1]]
    lines = [line.split() for line in sys.stdin if line.strip()]
    for name, kind, lower, in_logs, *words in lines:
        numbers = [float.fromhex(word) for word in words]
        f = Function(FAMILIES[name], kind, lower == "1", in_logs == "1")
        expected = judge(f, [mpf(x) for x in numbers])
        if expected:
            print(f"{kind}{name}", f"lower={lower} log={in_logs}", *numbers, "expected", expected)
    print(len(lines), "cases")


if __name__ == "__main__":
    main()
