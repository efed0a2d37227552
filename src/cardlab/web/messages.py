"""The messages that a browser may send."""

from __future__ import annotations

from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from cardlab.core.errors import quote
from cardlab.web import limits
from cardlab.web.limits import Refusal

T = TypeVar("T")

_JOINERS = "\u200c\u200d"  # Persian words and many emoji need these


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name.strip(_JOINERS + " ") or len(name) > limits.NAME_LENGTH:
        raise Refusal(f"a name has 1 to {limits.NAME_LENGTH} characters")
    if not all(char.isprintable() or char in _JOINERS for char in name):
        raise Refusal("a name may not hold control characters")
    return name


Name = Annotated[str, AfterValidator(_checked_name)]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class NewTable(_Strict):
    """The body of a request for a new table."""

    game: str
    mode: Literal["solo", "room", "daily", "lesson"]
    name: Name
    bot: str | None = None
    seats: int | None = None
    length: int | None = None


class MoveMessage(_Strict):
    type: Literal["move"]
    step: int
    """The moves made before it, so that one sent twice is not played twice."""
    action: int
    ms: float | None = Field(None, allow_inf_nan=False)


class SitMessage(_Strict):
    type: Literal["sit"]
    name: Name
    seat: int | None = None


class RenameMessage(_Strict):
    type: Literal["rename"]
    name: Name


class FreeMessage(_Strict):
    type: Literal["free"]
    seat: int


class SignalMessage(_Strict):
    type: Literal["start", "ready", "hint", "back", "again", "ping"]


Message = MoveMessage | SitMessage | RenameMessage | FreeMessage | SignalMessage

NEW_TABLE = TypeAdapter(NewTable)
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def parse(kind: TypeAdapter[T], text: str | bytes) -> T:
    data = text.encode(errors="replace") if isinstance(text, str) else text
    if len(data) > limits.MESSAGE_BYTES:
        raise Refusal(f"a message has at most {limits.MESSAGE_BYTES:,} bytes", 413)
    try:
        return kind.validate_json(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = f" at {quote(first['loc'][-1])}" if first["loc"] else ""
        raise Refusal(f"malformed message{where}: {first['msg'][:200]}") from None
