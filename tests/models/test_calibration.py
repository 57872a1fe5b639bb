import pytest
import torch

from timeloom.models.single_pass.calibration import fit_scaling


def drawn(temperature, shift):
    """Logits, and gold drawn from them at a temperature, with the last label shifted."""
    torch.manual_seed(0)
    logits = 3 * torch.randn(20_000, 4)
    truth = logits / temperature + torch.tensor([0, 0, 0, shift])
    return logits, torch.multinomial(truth.softmax(1), 1)[:, 0]


@pytest.mark.parametrize("truth", [(2, -0.7), (1.3, 0.4), (0.8, 1.5)])
def test_the_fit_finds_the_temperature_and_the_shift(truth):
    assert fit_scaling(*drawn(*truth), shifted=3) == pytest.approx(truth, abs=0.06)


def test_no_label_is_shifted_unasked():
    assert fit_scaling(*drawn(2, 0)) == (pytest.approx(2, abs=0.06), 0)


def test_a_few_items_are_not_fitted_to():
    assert fit_scaling(*(part[:10] for part in drawn(5, 1)), shifted=3) == (1, 0)
