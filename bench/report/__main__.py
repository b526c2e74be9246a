"""Write the report as Markdown beside the results, and as one HTML file for the demo."""

from pathlib import Path

from bench.report.pages import as_html, as_markdown
from bench.stage import Stage


def main() -> None:
    stage = Stage.from_command_line(__doc__)
    text = as_markdown(stage)
    (stage.results / "report.md").write_text(text, "utf-8")
    (page := Path(f"demo/reports/{stage.profile}.html")).parent.mkdir(exist_ok=True)
    page.write_text(as_html(text, stage.results), "utf-8")


if __name__ == "__main__":
    main()
