# For conda, Binder and JupyterHub. Run from this folder: conda env create -f environment.yml
# The libraries come from pyproject.toml, and their versions from constraints.txt.
name: sensorykit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -c constraints.txt
      - .
