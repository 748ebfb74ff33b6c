"""A test's level in the words of a paper's methods. ``$name`` cites a source."""

from typing import Any

from ..support.docstrings import texts

SOURCES = texts(
    benjamini_hochberg="""
    Y. Benjamini and Y. Hochberg (1995), Controlling the false discovery rate: a practical and
    powerful approach to multiple testing. Journal of the Royal Statistical Society B 57(1):
    289–300. https://doi.org/10.1111/j.2517-6161.1995.tb02031.x
    """,
    benjamini_yekutieli="""
    Y. Benjamini and D. Yekutieli (2001), The control of the false discovery rate in multiple
    testing under dependency. The Annals of Statistics 29(4): 1165–1188.
    https://doi.org/10.1214/aos/1013699998
    """,
)

FALSE_DISCOVERY = "at a false discovery rate of {alpha:g} over {tests:,} tests, by "
FAMILY_WISE = "at a family-wise error rate of {alpha:g} over {tests:,} tests, by "
LEVELS = {
    "none": "at p ≤ {alpha:g}, with no correction for the {tests:,} tests",
    "bonferroni": FAMILY_WISE + "Bonferroni's correction",
    "holm": FAMILY_WISE + "Holm's procedure",
    "fdr_bh": FALSE_DISCOVERY + "Benjamini and Hochberg's procedure $benjamini_hochberg",
    "fdr_by": FALSE_DISCOVERY + "Benjamini and Yekutieli's procedure $benjamini_yekutieli",
    "fdr_discrete": FALSE_DISCOVERY + "Heyse's procedure for discrete tests (see $doehler)",
}
SIDES = {
    "greater": "one-sided, for more than chance",
    "less": "one-sided, for less than chance",
    "two-sided": "two-sided",
}


def level(step: dict[str, Any]) -> list[str]:
    tests = f"Tests were {SIDES[step.get('alternative', 'greater')]}"
    if "strongest" in step:
        kept = (
            f"up to {step['strongest']:,} links of smallest p-value were kept, significant or not"
        )
    else:
        kept = f"links were kept {LEVELS[step['correction']].format(**step)}"
    return [f"{tests}, and {kept}."]
