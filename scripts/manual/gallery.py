"""Lay out a page of pictures, one for each op."""

import io

import numpy as np
from reference import classes_in, link_to

import arrayprep as ap
from arrayprep import ops


def build(code):
    """The op that `code` spells. The page shows the same text, so the two cannot drift apart."""
    return eval(code, {"np": np} | {name: getattr(home, name) for home in (ap, ops) for name in home.__all__})


def each(draw, *codes):
    return dict.fromkeys(codes, draw)


def page(module, introduction, sections, ending=""):
    """The files of the page for `module`. A section maps each op, as code, to a function that draws it."""
    domain = module.__name__.split(".")[-1]
    files, parts = {}, [introduction]
    for title, entries in sections.items():
        parts += [f"## {title}", '<div class="gallery" markdown>']
        for code, draw in entries.items():
            name = code.partition("(")[0]
            picture = io.BytesIO()
            draw(code).save(picture, "WEBP", quality=90)
            files[f"gallery/{domain}/{name}.webp"] = picture.getvalue()
            parts += [
                "<div markdown>",
                f"### [{name}]({link_to(name)})",
                f"![The input of {name}, and its result]({domain}/{name}.webp)",
                f"`{code}`",
                "</div>",
            ]
        parts.append("</div>")
    text = "\n\n".join([*parts, ending])
    if missing := [kind.__name__ for kind in classes_in(module) if f"`{kind.__name__}(" not in text]:
        raise LookupError(f"add {', '.join(missing)} to scripts/manual/{domain}_gallery.py")
    return files | {f"gallery/{domain}.md": text}
