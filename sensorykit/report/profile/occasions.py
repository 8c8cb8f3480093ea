"""Whether the serving order or the replicates changed the scores."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ... import plots, profile, show
from ...messages import Text, joined, message
from ...study import Profile, once
from ...words import listing
from ..settings import Settings
from . import findings, phrases, tables
from .phrases import MOST_NAMED


def show_order(study: Profile, settings: Settings) -> None:
    """Say whether the serving position changed the scores, and plot it where it did.

    Parameters
    ----------
    study : Profile
        A study whose serving order was recorded.
    settings : Settings
        Its alpha is used, with Holm's adjustment over the attributes.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, 3, 1).to_frame()
    >>> scores["order"] = [1, 2, 3, 2, 3, 1, 3, 1, 2] * 2
    >>> study = sk.read(scores, order="order")
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_order(study, settings)  # doctest: +ELLIPSIS
    No significant effect of the serving order was found...
    """
    effect = profile.order_effect(study).drop(list(study.jar))
    names = findings.shifted(effect, settings.alpha)
    show.text(order_finding(study, settings.alpha))
    if names:
        caption = message("What each serving position adds to a score, ± its standard error.")
        show.figure(plots.order_panels(study, names[:3]), caption)


def order_finding(study: Profile, alpha: float) -> Text:
    effect = profile.order_effect(study).drop(list(study.jar))
    if effect["p_value"].isna().all():
        return joined([message("The serving order could not be tested."), tables.notes(effect)])
    if not (names := findings.shifted(effect, alpha)):
        return message("No significant effect of the serving order was found.")
    name = (effect["shift"] / effect["product_range"])[names].idxmax()
    return message(
        "The serving order changed the scores for {attributes}. It moved {attribute} by up to "
        "{shift}, where the products differ by up to {products}.",
        attributes=listing(names, most=MOST_NAMED),
        attribute=name,
        shift=phrases.amount(study, name, effect.loc[name, "shift"]),
        products=phrases.amount(study, name, np.ptp(profile.mean_table(study)[name].dropna())),
    )


def show_replicates(study: Profile, settings: Settings) -> None:
    """Say whether the panel's level, or the products' differences, changed between replicates.

    Parameters
    ----------
    study : Profile
        A study with replicates.
    settings : Settings
        Its alpha is used, with Holm's adjustment over the attributes.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_replicates(study, settings)  # doctest: +ELLIPSIS
    The panel’s level did not change significantly between replicates...
    """
    effect, said = profile.replicate_effect(study), []
    if names := findings.shifted(effect, settings.alpha):
        said.append(
            message(
                "The panel’s level changed between replicates for {attributes}. Check whether the "
                "samples or the conditions changed.",
                attributes=listing(names, most=MOST_NAMED),
            )
        )
    elif effect["p_value"].notna().any():
        said.append(message("The panel’s level did not change significantly between replicates."))
    if changes := list(unstable(study, settings.alpha)):
        said += changes
    elif _product_by_replicate(study)["p_value"].notna().any():
        said.append(message("No significant product × replicate interaction was found."))
    if said:
        show.text(joined(said))


def unstable(study: Profile, alpha: float) -> Iterator[Text]:
    """A caveat, if the products' differences changed from one replicate to another."""
    if study.depth.any() and (names := findings.shifted(_product_by_replicate(study), alpha)):
        yield message(
            "The differences between the products changed between replicates for {attributes}, so "
            "another batch may not repeat them.",
            attributes=listing(names, most=MOST_NAMED),
        )


@once
def _product_by_replicate(study: Profile) -> pd.DataFrame:
    return profile.product_by_replicate(study)
