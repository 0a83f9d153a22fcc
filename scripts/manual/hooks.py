"""MkDocs hooks that add the generated pages to the site. Nothing is written into docs/."""

import re
from pathlib import Path

import audio_gallery
import reference
import vision_gallery
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File

ROOT = Path(__file__).parents[2]
LINK_OUT_OF_DOCS = re.compile(r"\]\(\.\./([^)#]+)\)")


def on_files(files, config):
    linked = {
        name for page in files.documentation_pages() for name in LINK_OUT_OF_DOCS.findall(page.content_string)
    }
    generated = {
        "style.css": Path(__file__).with_name("style.css").read_text("utf-8"),
        **{f"files/{name}.md": listing(name) for name in linked},
        **reference.pages(),
        **vision_gallery.files(),
        **audio_gallery.files(),
    }
    for name, content in generated.items():
        files.append(File.generated(config, name, content=content))
    return files


def on_page_markdown(markdown, page, **_):
    """Send a link to a file of the repository, such as an example, to the page that lists it."""
    return markdown if page.file.generated_by else LINK_OUT_OF_DOCS.sub(r"](files/\1.md)", markdown)


def listing(name):
    path = ROOT / name
    if not path.is_file():
        raise PluginError(f"the manual links to {name}, which is not a file")
    return f"# {name}\n\n````{path.suffix[1:]}\n{path.read_text('utf-8')}````\n"
