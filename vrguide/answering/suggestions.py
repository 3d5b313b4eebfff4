"""Questions to offer a visitor, each of which the site can answer."""

from collections.abc import Collection

from vrguide.site.site import Site


def suggestions(
    site: Site, language: str, near: str | None = None, asked: Collection[str] = (), most: int = 6
) -> list[str]:
    """Those about the feature `near` come first, then those about the whole site, then one of each feature.

    A site with no questions of its own offers the titles of its features.
    """
    offers = [
        (each.feature, each.wordings[0]) for each in site.questions.entries if each.language == language
    ]
    offers = offers or [
        (name, site.title(name, language)) for name in site.features if site.story(name, language)
    ]
    turns: dict[str | None, int] = {}
    ranked = []
    for feature, wording in offers:
        if wording not in asked:
            turns[feature] = turns.get(feature, 0) + 1
            ranked.append((0 if near and feature == near else turns[feature], feature is not None, wording))
    return [wording for *_, wording in sorted(ranked, key=lambda offer: offer[:2])[:most]]
