"""What is wrong with a site. All of its problems are gathered and reported together."""

from dataclasses import dataclass
from typing import Literal

from vrguide.errors import InputError


@dataclass(frozen=True, slots=True)
class Problem:
    where: str
    cause: str
    remedy: str
    severity: Literal["error", "warning"] = "error"
    blocking: bool = True  # False for an error that the check reports, but that keeps nobody from a visit

    @classmethod
    def of(cls, error: InputError) -> "Problem":
        return cls(error.place, error.cause, error.remedy)

    @property
    def message(self) -> str:
        return f"{self.cause.rstrip('.')}. {self.remedy}"

    def as_row(self) -> dict[str, str]:
        return {"severity": self.severity, "where": self.where, "message": self.message}

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"


class SiteError(InputError):
    """A site that cannot be visited, with every reason."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__(problems[0].where, problems[0].cause, problems[0].remedy)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def refuse_errors(problems: list[Problem]) -> None:
    errors = [problem for problem in problems if problem.severity == "error"]
    if any(error.blocking for error in errors):
        raise SiteError(errors)
