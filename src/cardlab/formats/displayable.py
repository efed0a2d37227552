"""What every result offers to a notebook: its report, and its figures as a data frame."""

from __future__ import annotations

from typing import Any, ClassVar

from cardlab.core.errors import UserError
from cardlab.formats.result_rows import rows_of

_LONGEST_TEXT = 2000


class Displayable:
    """A subclass needs only `to_dict`. `report/notebook.py` finds its layout by its name."""

    MAIN_TABLE: ClassVar[str] = ""
    """The table that `to_frame` gives by default. With none, that is one row of figures."""

    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    def to_rows(self, table: str | None = None) -> list[dict[str, Any]]:
        """Return the main table, or the one under a key of the JSON, as a flat dict a row."""
        return rows_of(self.to_dict(), self.MAIN_TABLE if table is None else table)

    def to_frame(self, table: str | None = None) -> Any:
        """Return `to_rows` as a pandas data frame."""
        try:
            import pandas
        except ImportError:
            raise UserError("to_frame needs pandas: pip install pandas; or use to_rows") from None
        return pandas.DataFrame(self.to_rows(table))

    def _repr_html_(self) -> str:
        from cardlab.report.notebook import html_of

        return html_of(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """A notebook saves this text beside the HTML, so it is kept short."""
        text = str(self)
        printer.text(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}...")
