name: nnhelpers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - ipywidgets>=8.1.5
  - jupyterlab>=4.2
  - matplotlib-base>=3.10.7  # matplotlib itself would bring Qt
  - numpy>=2.0
  - pillow>=10.4
  - psutil>=5.9
  - scipy>=1.15
  - threadpoolctl>=3.5
  # For the tests
  - autograd>=1.7
  - nbformat>=5.10
  - nbval>=0.11
  - pandas>=2.2.2
  - pytest>=8.3
  - pytest-xdist>=3.6
  - scikit-learn>=1.6
  - pip
  - pip:
      - -e .
