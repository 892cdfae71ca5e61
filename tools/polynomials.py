"""Derives the polynomials and the table of 2/pi that the scalar functions use.

Needs mpmath. To rewrite the file:

    python tools/polynomials.py | clang-format > src/backend/math/polynomials.inc

Each polynomial is a weighted least-squares fit at Chebyshev nodes, which comes within a
small factor of the least possible error.
"""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from mpmath import mp

Number = Any
mp.prec = 200


class Fit(NamedTuple):
    """A polynomial to derive. `sizes` gives its number of coefficients by dtype, and
    `weight` how much of its error reaches the result."""

    name: str
    meaning: str
    function: Callable[[Number], Number]
    low: float
    high: float
    sizes: dict[str, int]
    weight: Callable[[Number], Number] = lambda _: 1


def atanh_rest(z: Number) -> Number:
    return 2 * (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1) / z


def erfc_root(t: Number) -> Number:
    return mp.root(mp.erfc(1 + t), 8)


def erfc_root_weight(t: Number) -> Number:
    return 8 * erfc_root(t) ** 7


def erfc_rest(t: Number) -> Number:
    a = 4 * (1 + t) / (1 - t)
    return (1 + 2 * a) * mp.exp(a * a) * mp.erfc(a) - 1


def erf_inv_rest(v: Number) -> Number:
    return mp.erfinv(mp.sqrt(-mp.expm1(-v * v))) / v - 1


def digamma_rest(t: Number) -> Number:
    x = t + 1.5
    return x * mp.digamma(x) / (x - mp.findroot(mp.digamma, 1.46))


def lgamma_tail(w: Number) -> Number:
    a = 1 / mp.sqrt(w)
    return a * (mp.loggamma(a) - (a - 0.5) * mp.log(a) + a - mp.log(2 * mp.pi) / 2)


def digamma_tail(w: Number) -> Number:
    a = 1 / mp.sqrt(w)
    return (mp.log(a) - 0.5 / a - mp.digamma(a)) / w


FITS = [
    Fit("exp", "(exp(x) - 1 - x) / x^2", lambda x: (mp.expm1(x) - x) / x**2,
        -0.3466, 0.34661, {"f32": 5, "f64": 10}),
    Fit("log", "(2 atanh(s) - 2 s) / s^3 at x = s^2", atanh_rest,
        0, 0.02944, {"f32": 3, "f64": 7}),
    Fit("pow", "(2 atanh(s) - 2 s - 2 s^3 / 3) / s^5 at x = s^2",
        lambda z: (atanh_rest(z) - mp.mpf(2) / 3) / z, 0, 0.02944, {"f64": 8}),
    Fit("sin", "(sin(r) - r) / r^3 at x = r^2", lambda z: (mp.sinc(mp.sqrt(z)) - 1) / z,
        0, 0.63, {"f32": 3, "f64": 6}),
    Fit("cos", "(cos(r) - 1) / r^2 at x = r^2", lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
        0, 0.63, {"f32": 4, "f64": 7}),
    Fit("atan", "(atan(t) - t) / t^3 at x = t^2",
        lambda z: (mp.atan(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, 0, 0.1716, {"f32": 5, "f64": 11}),
    Fit("asin", "(asin(s) - s) / s^3 at x = s^2",
        lambda z: (mp.asin(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, 0, 0.25, {"f32": 5, "f64": 13}),
    Fit("erf", "erf(a) / a - 1 at x = a^2", lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        0, 1, {"f32": 7, "f64": 12}),
    Fit("erf_tail", "erfc(1 + x)^(1/8)", erfc_root, 0, 3, {"f32": 8}, erfc_root_weight),
    Fit("erf_tail", "erfc(1 + x)^(1/8)", erfc_root, 0, 5, {"f64": 19}, erfc_root_weight),
    Fit("erfc", "(1 + 2 a) exp(a^2) erfc(a) - 1 at x = (a - 4) / (a + 4)", erfc_rest,
        -1, 0.75, {"f32": 12, "f64": 23}),
    Fit("erf_inv", "erf_inv(a) / v - 1 at v^2 = -log(1 - a^2), x = v^2 - 2",
        lambda x: erf_inv_rest(mp.sqrt(x + 2)), -2, 2, {"f32": 7, "f64": 17}),
    Fit("erf_inv_tail", "the same at x = (v - 4) / (v + 4)",
        lambda x: erf_inv_rest(4 * (1 + x) / (1 - x)), -0.3334, 0.2005, {"f32": 10, "f64": 26}),
    Fit("lgamma", "lgamma(2 + x) / x", lambda t: mp.loggamma(2 + t) / t, -0.75, 0.5, {"f64": 21}),
    Fit("lgamma_tail", "a (lgamma(a) - Stirling's formula) at x = 1 / a^2", lgamma_tail,
        0, 0.0947, {"f64": 10}, mp.sqrt),
    Fit("digamma", "a digamma(a) / (a - its root) at x = a - 1.5", digamma_rest,
        -0.5, 0.5, {"f64": 17}),
    Fit("digamma_tail", "a^2 (log(a) - 1 / (2 a) - digamma(a)) at x = 1 / a^2", digamma_tail,
        0, 0.1112, {"f64": 11}, lambda w: w),
]  # fmt: skip


def literal(value: Number, dtype: str) -> str:
    if dtype == "f64":
        return repr(float(value))
    return f"{struct.unpack('f', struct.pack('f', float(value)))[0]:#.9g}f"


def solve(fit: Fit, size: int) -> tuple[list[Number], Number]:
    """The coefficients, highest first, and the largest weighted error at the nodes."""
    middle, radius = (fit.high + fit.low) / 2, (fit.high - fit.low) / 2
    nodes = [middle + radius * mp.cospi((i + mp.mpf(0.5)) / (2 * size)) for i in range(2 * size)]
    powers = mp.matrix([[fit.weight(x) * x**k for k in reversed(range(size))] for x in nodes])
    values = mp.matrix([fit.weight(x) * fit.function(x) for x in nodes])
    coefficients, _ = mp.qr_solve(powers, values)
    return list(coefficients), mp.norm(powers * coefficients - values, mp.inf)


def print_polynomial(fit: Fit, dtype: str) -> None:
    exact, error = solve(fit, fit.sizes[dtype])
    first, *rest = (literal(coefficient, dtype) for coefficient in exact)
    real = "double" if dtype == "f64" else "float"
    print(f"\n/* {fit.meaning}, within {float(error):.0e} on [{fit.low}, {fit.high}] */")
    print(f"SWI_MATH({real}, {fit.name}_polynomial_{dtype}, ({real} x), {{")
    print(f"{real} p = {first};")
    while len(rest) % 4:
        print(f"p = swi_fma_{dtype}(x, p, {rest.pop(0)});")
    for start in range(0, len(rest), 4):
        print(f"p = swi_horner_{dtype}(x, p, {', '.join(rest[start : start + 4])});")
    print("return p;\n})")


def print_two_over_pi() -> None:
    """Three parts of 51 bits, which leaves room for exact differences, then the rest."""
    parts = []
    with mp.workprec(1400):
        for row in range(31):
            rest = mp.ldexp(2 / mp.pi, 32 * row)
            rest -= 4 * mp.nint(rest / 4)
            for bits in (49, 100, 151):
                parts.append(mp.ldexp(mp.nint(mp.ldexp(rest, bits)), -bits))
                rest -= parts[-1]
            parts.append(rest)
    print("\n/* Four parts that sum to 2^(32 row) 2 / pi, modulo 4 */")
    print("SWI_MATH(double, two_over_pi, (uint64_t row, uint64_t part), {")
    print(f"static const double parts[] = {{{', '.join(float(p).hex() for p in parts)}}};")
    print("return parts[4 * row + part];\n})")


def main() -> None:
    print("/* Polynomials and constants, written by tools/polynomials.py. */")
    for fit in FITS:
        for dtype in fit.sizes:
            print_polynomial(fit, dtype)
    print_two_over_pi()


if __name__ == "__main__":
    main()
