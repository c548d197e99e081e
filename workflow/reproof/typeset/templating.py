"""Fill Jinja templates. Their tags are `<% %>` and `<< >>`, since LaTeX and Typst use braces."""

from functools import cache
from pathlib import Path

import jinja2

from reproof.typeset.text import slug, to_html, to_latex, to_plain, to_typst, to_unicode_latex
from reproof.typeset.widths import with_breaks


@cache
def _environment(folder: Path) -> jinja2.Environment:
    environment = jinja2.Environment(
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        loader=jinja2.FileSystemLoader(folder),
        # Compiling a template takes longer than filling it, and every job is a new process.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="reproof-%s.cache"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "latex": to_latex,
        "prose": to_unicode_latex,
        "plain": to_plain,
        "html": to_html,
        "typst": to_typst,
        "slug": slug,
        "breakable": with_breaks,
        "em": lambda width: f"{width:.2f}em",
    }
    return environment


def fill(template: Path, /, **values: object) -> str:
    """The text of the template file, filled with these values."""
    return _environment(template.parent).get_template(template.name).render(values)
