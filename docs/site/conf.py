"""Sphinx's settings. The site loads nothing from a network."""

import sensorykit
from sensorykit.render.nodes import Formula
from sensorykit.render.writers import webpage

project = "sensorykit"
release = sensorykit.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]
default_role = "code"

myst_enable_extensions = ["dollarmath", "amsmath"]
myst_dmath_allow_space = myst_dmath_allow_digits = False
myst_heading_anchors = 4
nb_execution_mode = "off"
nb_code_prompt_show, nb_code_prompt_hide = "Show the solution", "Hide the solution"
highlight_language = "none"

autodoc_typehints = "none"
numpydoc_show_class_members = False

html_theme = "pydata_sphinx_theme"
html_title = project
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_show_sphinx = False
html_context = {"default_mode": "light"}
html_sidebars = {"index": [], "gallery": []}
html_theme_options = {
    "navbar_end": [],
    "footer_start": [],
    "footer_end": [],
    "secondary_sidebar_items": ["page-toc"],
}
html_math_renderer = "drawn"


def setup(app):
    """Draw formulas as the reports do, since MathJax would come from a network."""
    from docutils.nodes import SkipNode

    def draw(writer, node):
        formula = Formula(node.astext(), display=node.tagname == "math_block")
        writer.body.append(webpage.write(formula))
        raise SkipNode

    app.add_html_math_renderer("drawn", (draw, None), (draw, None))
