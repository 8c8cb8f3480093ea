# Run from this folder: conda env create -f environment.yml
# The libraries and their versions come from pyproject.toml.
name: sensorykit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - pip
  - pip:
      - .
