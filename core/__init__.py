"""Neurodraw without a window: the public Python API. Its names are listed in `__init__.pyi`."""

import lazy_loader

# Each name is imported when first used, so `check` does not wait for numba, torch or ONNX.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# `import *` and `help` ask for every name that is listed, and these two need scikit-learn.
__all__ = [name for name in __all__ if name not in ("NetworkClassifier", "NetworkRegressor")]
__dir__ = __all__.copy
