"""Writes coefficients.lib: `python3 coefficients.py > coefficients.lib`. It needs mpmath."""

import struct
import textwrap
from collections.abc import Callable

import mpmath as mp

mp.mp.prec = 1400

DIGITS = {"f32": 24, "f64": 53}
Function = Callable[[mp.mpf], mp.mpf]


def rounded(number: mp.mpf, ty: str) -> float:
    with mp.workprec(DIGITS[ty]):
        return float(+number)


def shortest(number: float, ty: str) -> str:
    """The fewest digits that give the number back."""
    form = "f" if ty == "f32" else "d"
    texts = (f"{number:.{digits}g}" for digits in range(1, 18))
    return next(text for text in texts if struct.pack(form, float(text)) == struct.pack(form, number))


def define(head: str, body: str) -> None:
    line = f"def {head} = {body}"
    print(textwrap.fill(line, 100, subsequent_indent="  ", break_on_hyphens=False))


def constant(name: str, value: mp.mpf, parts: int = 2) -> None:
    for ty in DIGITS:
        terms: list[float] = []
        for _ in range(parts):
            terms.append(rounded(value - mp.fsum(terms), ty))
        define(f"{name}(x: {ty})", ", ".join(map(repr, terms)))


def series(name: str, ty: str, function: Function, ends: tuple[float, float], slack: float) -> None:
    """The shortest polynomial through Chebyshev's nodes that is within `slack` × 2^-digits."""
    with mp.workprec(300):
        # No node may be zero, where most of the functions are 0 ÷ 0.
        interval = [ends[0] - 1e-9 * (ends[0] < 0), ends[1]]
        nudged: Function = lambda x: function(x or mp.mpf(2) ** -60)
        for count in range(2, 40):
            terms, error = mp.chebyfit(nudged, interval, count, error=True)
            if error < slack * 2.0 ** -DIGITS[ty]:
                break
        texts = [shortest(rounded(term, ty), ty) for term in reversed(terms)]
    define(f"{name}(x: {ty})", f"@polynomial(x, {', '.join(texts)})")


def odd(function: Function, leading: Function = lambda root: root, power: int = 3) -> Function:
    """What follows the leading terms of an odd function, over x^power, as a function of x²."""

    def rest(square: mp.mpf) -> mp.mpf:
        with mp.workprec(900):
            root = mp.sqrt(abs(square))
            return (function(root) - leading(root)) / root**power

    return rest


def erfc_rest(t: mp.mpf) -> mp.mpf:
    a = 3 * (1 + t) / (1 - t)
    return mp.erfc(a) * mp.exp(a * a) * (1 + 2 * a)


def stirling_rest(inverse: mp.mpf) -> mp.mpf:
    a = 1 / inverse
    return mp.loggamma(a) - (a - 0.5) * mp.log(a) + a - mp.log(2 * mp.pi) / 2


print("// Written by coefficients.py.\n\n// Constants, each as a sum of ever smaller parts.")
constant("pi", mp.pi)
constant("half_pi", mp.pi / 2, 3)
constant("inverse_pi", 1 / mp.pi)
constant("ln2", mp.log(2))
constant("ln10", mp.log(10))
constant("log2_e", 1 / mp.log(2))
constant("log10_e", 1 / mp.log(10))
constant("log10_2", mp.log10(2))
constant("two_thirds", mp.mpf(2) / 3)
constant("stirling_term", (mp.log(2 * mp.pi) - 1) / 2, 1)

print("\n// A word of zeros, then the bits of 2/π.")
for bits, count in ((32, 8), (64, 20)):
    words = (int(2 / mp.pi * 2 ** (bits * index)) % 2**bits for index in range(count))
    define(f"two_over_pi(model: u{bits}, index)", f"@table(model, index, {', '.join(map(hex, words))})")

print("\n// Polynomials, the constant term first.")
series("log_series", "f32", lambda f: (mp.log1p(f) - f) / f**2, (-0.2929, 0.4143), 1)
series("log2_erfc_series", "f32", lambda t: mp.log(mp.erfc(1 + t), 2), (0, 3), 32)
for ty, erfc_end in (("f32", 10.5), ("f64", 28)):
    series("expm1_series", ty, lambda r: (mp.expm1(r) - r) / r**2, (-0.347, 0.347), 0.5)
    atanh_rest = odd(lambda s: 2 * mp.atanh(s), lambda s: 2 * s + 2 * s**3 / 3, 5)
    series("atanh_series", ty, atanh_rest, (0, 0.0295), 8)
    series("sinh_series", ty, odd(mp.sinh), (0, 1), 0.5)
    series("sine_series", ty, odd(mp.sin), (0, 0.65), 0.5)
    series("cosine_series", ty, odd(lambda r: r * mp.cos(r)), (0, 0.65), 0.3)
    series("atan_series", ty, odd(mp.atan), (0, 1), 0.4)
    series("asin_series", ty, odd(mp.asin), (0, 0.25), 0.5)
    series("erf_series", ty, odd(mp.erf, lambda _: 0, 1), (0, 1), 1)
    series("erfc_series", ty, erfc_rest, (-1, (erfc_end - 3) / (erfc_end + 3)), 1)
    series("inverse_gamma_series", ty, lambda r: (mp.rgamma(1 + r) - 1) / r, (-0.5, 0.5), 0.5)
    series("stirling_series", ty, odd(stirling_rest, lambda _: 0, 1), (0, 0.01), 1)
