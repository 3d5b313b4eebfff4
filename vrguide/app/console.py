"""Notices and progress, on standard error so that standard output stays clean."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from vrguide.errors import announce as announce

Report = Callable[[str, float], None]  # the step under way, and the share done

_LOGGED_STEPS = 10


@contextmanager
def progress(title: str) -> Iterator[Report]:
    """A bar from the first report on, so cached work shows none. In a log it is a line for each tenth."""
    with ExitStack() as stack:
        shown: Report | None = None

        def report(step: str, share: float) -> None:
            nonlocal shown
            shown = shown or stack.enter_context(_bar(title))
            shown(step, share)

        yield report


@contextmanager
def _bar(title: str) -> Iterator[Report]:
    from rich.console import Console  # late: a start with all in the cache shows no bar
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    label = TextColumn("{task.description}", markup=False)
    bar = Progress(
        label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), console=console, redirect_stdout=False
    )
    task = bar.add_task(title, total=1.0)
    logged = -1

    def report(step: str, share: float) -> None:
        nonlocal logged
        description = f"{title}: {step}" if step else title
        if console.is_terminal:
            bar.start()
            bar.update(task, description=description, completed=share)
        elif (steps := int(share * _LOGGED_STEPS)) > logged:
            logged = steps
            announce(f"[{'#' * steps:.<{_LOGGED_STEPS}}] {share:4.0%} {description}")

    try:
        yield report
        bar.update(task, description=title, completed=1.0)
    finally:
        if bar.live.is_started:
            bar.stop()
