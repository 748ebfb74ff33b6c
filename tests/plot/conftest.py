import pytest
from matplotlib.figure import Figure


@pytest.fixture
def ax():
    """Whatever a test leaves here must also be drawable."""
    axes = Figure((7.2, 5.4), dpi=72).subplots()
    yield axes
    if axes.figure.stale:
        axes.figure.draw_without_rendering()
