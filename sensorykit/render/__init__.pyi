from .formats import to_docx as to_docx, to_html as to_html, to_pdf as to_pdf, to_pptx as to_pptx
from .kernel import Kernel as Kernel, execute as execute
from .layout import PAPERS as PAPERS, Layout as Layout
from .writers.figure_files import figures as figures
from .writers.workbook import to_workbook as to_workbook
