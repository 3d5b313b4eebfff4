"""Loading the scripts that a site's features name."""

from vrguide.app.stories import is_story, read_story
from vrguide.bml.actions import Speech
from vrguide.bml.readers.files import read_file
from vrguide.bml.reading import Reading
from vrguide.errors import InputError
from vrguide.site.problems import Problem, SiteError, refuse_errors
from vrguide.site.site import Site
from vrguide.visit.adapting import actions


def read_scripts(site: Site) -> dict[str, Reading]:
    """By feature."""
    scripts, problems = {}, []
    for feature in site.features.values():
        try:
            if feature.script and is_story(feature.script):
                scripts[feature.id] = read_story(feature.script, site)
            elif feature.script:
                scripts[feature.id] = read_file(feature.script, (site.file.parent,))
        except SiteError as error:
            problems += error.problems
        except InputError as error:
            problems.append(Problem.of(error))
    refuse_errors(list(dict.fromkeys(problems)))
    return scripts


def spoken_rows(script: Reading) -> list[str]:
    """Those of the site's texts that it names."""
    speeches = (action for _, action in actions(script) if isinstance(action, Speech))
    return list(dict.fromkeys(speech.row.strip().casefold() for speech in speeches if speech.row))
