name: nnhelpers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - ipywidgets>=8.1.2
  - jupyterlab>=4.2
  - matplotlib-base>=3.10.7  # matplotlib itself would bring Qt
  - numpy>=2.0
  - pillow>=10.4
  - scipy>=1.15
  - threadpoolctl>=3.5
  # For the tests
  - nbval>=0.11
  - pandas>=2.2.2
  - pytest>=8.3
  - scikit-learn>=1.6
  - pip
  - pip:
      - -e .
